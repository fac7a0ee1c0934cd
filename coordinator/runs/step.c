#include "coordinator/runs/step.h"

#include "base/json.h"

static void clear_step(void *step)
{
    json_decref(((struct step *)step)->job);
}

GArray *step_list_next(const struct stored_run *run, unsigned shard)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_set_clear_func(steps, clear_step);
    run_kind_of(run->plan)->next_steps(run->plan, shard, &run->shards[shard], steps);
    for (unsigned i = 0; i < steps->len; i++)
        g_array_index(steps, struct step, i).is_cacheable &= run->plan->use_cache;
    return steps;
}

struct digest step_data(const struct plan *plan, unsigned shard, const struct step *step)
{
    const struct shard_input *input = plan_input_of(plan, shard, step->side);
    g_autofree char *text = g_strdup_printf("%s %s %d", input->content.hex,
                                            plan_source_of(plan, shard).target, input->minopts);
    return digest_of(text_of(text));
}

struct task step_task(const struct stored_run *run, unsigned shard, const struct step *step)
{
    const struct plan *plan = run->plan;
    char *label = g_strdup_printf("run %" G_GINT64_FORMAT " shard %u %s %s %s", run->id, shard,
                                  step->name, plan_source_of(plan, shard).target,
                                  plan_input_of(plan, shard, step->side)->name);
    /* Equal jobs are otherwise one task, even within a run. */
    if (!step->is_cacheable)
        json_object_set_new(step->job, "only_for", json_from_string(label));
    char *text = json_to_text(step->job);
    return (struct task){
        .key = digest_of(text_of(text)),
        .job = text,
        .label = label,
        .host = step->engine_runs ? plan_toolchain_of(plan, shard, step->side)->host : NULL,
        .data = step_data(plan, shard, step),
        .priority = plan->priority,
        .run = run->id,
        .needs_machine = step->needs_machine,
        .finishes_shard = step->engine_runs == 0,
    };
}

void step_task_fini(struct task *task)
{
    g_free((char *)task->job);
    g_free((char *)task->label);
}
