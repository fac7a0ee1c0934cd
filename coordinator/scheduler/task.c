#include "coordinator/scheduler/task.h"

struct task *task_copy(const struct task *task)
{
    const char *label = task->label ? task->label : task->key.hex;
    struct task *copy = g_malloc(sizeof *copy + strlen(task->job) + strlen(label) + 2);
    *copy = *task;
    char *job_copy = (char *)(copy + 1);
    char *label_copy = g_stpcpy(job_copy, task->job) + 1;
    g_stpcpy(label_copy, label);
    copy->job = job_copy;
    copy->label = label_copy;
    copy->host = g_intern_string(task->host);
    return copy;
}
