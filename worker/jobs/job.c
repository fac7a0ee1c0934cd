#include "worker/jobs/job.h"

#include <unistd.h>

#include "base/files.h"
#include "worker/jobs/compare.h"
#include "worker/jobs/compile.h"
#include "worker/jobs/binary.h"
#include "worker/jobs/timing.h"

static const struct {
    const char *kind;
    json_t *(*run)(const json_t *job, const struct workspace *workspace, GError **error);
} kinds[] = {
    {JOB_COMPILE, compile_job},     {JOB_COMPARE, compare_job}, {JOB_BINARY, joint_binary_job},
    {JOB_REPLAY, joint_replay_job}, {JOB_TIMING, timing_job},
};

json_t *job_run(const json_t *job, const struct workspace *workspace, GError **error)
{
    const char *kind = json_string_value(json_object_get(job, "kind"));
    for (size_t i = 0; kind && i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].kind, kind))
            return kinds[i].run(job, workspace, error);
    error_input(error, "this worker knows no job of the kind '%s'", kind ? kind : "");
    return NULL;
}

bool job_check_version(const json_t *job, int version, GError **error)
{
    return json_integer_value(json_object_get(job, "version")) == version ||
           error_system(error, "this worker is of another version than its coordinator");
}

GBytes *job_fetch(const struct workspace *workspace, const struct digest *digest, GError **error)
{
    g_autofree char *path = g_build_filename(workspace->folder, "fetched", NULL);
    if (!cache_link(workspace->cache, digest, path, error))
        return NULL;
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    unlink(path);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

bool job_publish(const struct workspace *workspace, GBytes *content, struct digest *digest,
                 GError **error)
{
    g_autofree char *path = g_build_filename(workspace->folder, "result", NULL);
    struct text text = text_of_bytes(content);
    unlink(path);
    return g_file_set_contents_full(path, text.data, (gssize)text.length, G_FILE_SET_CONTENTS_NONE,
                                    0555, error) &&
           cache_publish(workspace->cache, path, digest, error);
}
