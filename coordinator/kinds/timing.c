#include "coordinator/kinds/timing.h"

#include "base/json.h"
#include "protocol/results/comparison.h"
#include "protocol/results/timings.h"

#define RESULT_NAME "timings"

bool timing_kind_apply(struct plan *plan, unsigned rounds, GStrv wrapper, GError **error)
{
    if (plan->methods)
        return error_input(error,
                           "a JIT's throughput is measured on whole files; leave out --method");
    for (unsigned shard = 0; shard < plan->shards->len; shard++)
        if (plan_collection_of(plan, shard)->diff_path)
            return error_input(error, "a JIT's throughput is measured on one build; leave out "
                                      "--base-collection and --diff-collection");
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        struct toolchain *toolchain =
            &((struct plan_toolchain *)plan->toolchains->pdata[i])->toolchain;
        if (!toolchain->engine->time_pass)
            return error_input(error, "a JIT's throughput is measured on assemblies or .mch files; "
                                      "leave out --pmi and --workload");
        if (wrapper && !toolchain->engine->counts_under_wrapper)
            return error_input(error,
                               "--wrapper is for .mch collections: %s does not report the "
                               "instructions that a wrapper counts",
                               toolchain->engine->name);
        /* The forced options are for listings, and would change what is measured. */
        g_strfreev(toolchain->forced_options);
        toolchain->forced_options = g_new0(char *, 1);
    }
    plan->kind = timing_kind.name;
    json_decref(plan->settings);
    plan->settings = json_pack("{si so*}", "rounds", rounds, "wrapper",
                               wrapper ? json_from_strv(wrapper) : NULL);
    plan_add_notice(plan, NOTICE_NOTE, "%s", timing_kind.note);
    return true;
}

static void next_steps(const struct plan *plan, unsigned number,
                       const struct stored_shard *shard G_GNUC_UNUSED, GArray *steps)
{
    struct step step = {
        .name = STEP_WHOLE_SHARD,
        .job = run_kind_job_of_both(plan, number),
        .engine_runs = SIDE_COUNT,
        .side = SIDE_DIFF,
        .files = {{"timings", RESULT_NAME}},
    };
    json_object_set(step.job, "settings", plan->settings);
    g_array_append_val(steps, step);
}

/* throughput.csv has a status column, in which a context that both sides compiled is `same`. */
static GBytes *write_table(struct timings *timings)
{
    struct comparison_writer *table = comparison_writer_new();
    if (timings->death)
        comparison_writer_add_notice(table, NOTICE_FAILURE, timings->death);
    comparison_writer_set_costs(table, json_incref(timings->costs));
    for (unsigned i = 0; i < timings->contexts->len; i++) {
        struct row *row = &g_array_index(timings->contexts, struct row, i);
        row_set_status(row, STATUS_SAME);
        comparison_writer_add_row(table, row);
    }
    GBytes *bytes = comparison_writer_bytes(table);
    comparison_writer_free(table);
    return bytes;
}

static GBytes *tabulate(GBytes *result, GError **error)
{
    struct timings timings;
    GBytes *table =
        timings_read(&timings, text_of_bytes(result), error) ? write_table(&timings) : NULL;
    timings_fini(&timings);
    return table;
}

const struct run_kind timing_kind = {
    .name = JOB_TIMING,
    .note = "This is a timing pass. Listings were off, so no code was compared.",
    .has_base = true,
    .series_role = SERIES_COSTS,
    .next_steps = next_steps,
    .final_result = RESULT_NAME,
    .tabulate = tabulate,
};
