#include "coordinator/runs/step.h"

const char *step_name(enum step step)
{
    static const char *const names[] = {"base", "diff", "compare", "joint"};
    return names[step];
}

struct digest step_data(const struct plan *plan, unsigned shard)
{
    const struct shard_input *input = &plan_shard_at(plan, shard)->input;
    g_autofree char *text = g_strdup_printf("%s %s %d", input->content.hex,
                                            plan_source_of(plan, shard).target, input->minopts);
    return digest_of(text_of(text));
}

bool step_is_cacheable(const struct plan *plan, enum step step)
{
    return plan->use_cache && step != STEP_JOINT;
}

static json_t *job_of(const struct stored_run *run, unsigned shard, enum step step)
{
    const struct plan *plan = run->plan;
    const struct shard_input *input = &plan_shard_at(plan, shard)->input;
    const struct toolchain *toolchains[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        toolchains[side] = &plan_toolchain_of(plan, shard, side)->toolchain;

    if (step == STEP_COMPARE)
        return job_spec_compare(run->shards[shard].packs, plan->mask_addresses);
    if (step == STEP_JOINT)
        return job_spec_joint(plan->joint_job, toolchains, input, plan->mask_addresses);
    return job_spec_compile(toolchains[step], input);
}

struct task step_task(const struct stored_run *run, unsigned shard, enum step step)
{
    const struct plan *plan = run->plan;
    char *label = g_strdup_printf("run %" G_GINT64_FORMAT " shard %u %s %s %s", run->id, shard,
                                  step_name(step), plan_source_of(plan, shard).target,
                                  plan_shard_at(plan, shard)->input.name);
    json_auto_t *job = job_of(run, shard, step);
    if (step == STEP_JOINT && plan->joint_settings)
        json_object_set(job, "settings", plan->joint_settings);
    /* Equal jobs are otherwise one task, even within a run. */
    if (!step_is_cacheable(plan, step))
        json_object_set_new(job, "only_for", json_from_string(label));
    char *text = json_to_text(job);
    enum side side = step == STEP_BASE ? SIDE_BASE : SIDE_DIFF;
    return (struct task){
        .key = digest_of(text_of(text)),
        .job = text,
        .label = label,
        .host = step == STEP_COMPARE ? NULL : plan_toolchain_of(plan, shard, side)->host,
        .data = step_data(plan, shard),
        .priority = plan->priority,
        .run = run->id,
        .finishes_shard = step == STEP_COMPARE,
    };
}

void step_task_fini(struct task *task)
{
    g_free((char *)task->job);
    g_free((char *)task->label);
}
