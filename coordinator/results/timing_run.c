#include "coordinator/results/timing_run.h"

#include "coordinator/results/result.h"
#include "protocol/blobs/blobs.h"

bool timing_run_plan(struct plan *plan, unsigned rounds, GStrv wrapper, GError **error)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        struct toolchain *toolchain =
            &((struct plan_toolchain *)plan->toolchains->pdata[i])->toolchain;
        if (wrapper && toolchain->engine != ENGINE_SUPERPMI)
            return error_input(error, "--wrapper is for .mch collections: only superpmi reports "
                                      "the instructions that a wrapper counts");
        /* They serve listings, and would change what is measured. */
        g_strfreev(toolchain->forced_options);
        toolchain->forced_options = g_new0(char *, 1);
    }
    g_free(plan->joint_job);
    plan->joint_job = g_strdup(JOB_TIMING);
    json_decref(plan->joint_settings);
    plan->joint_settings = json_pack("{si so*}", "rounds", rounds, "wrapper",
                                     wrapper ? json_from_strv(wrapper) : NULL);
    plan_add_notice(plan, NOTICE_NOTE,
                    "This is a timing pass. Listings were off, so no code was compared.");
    return true;
}

static bool add_costs(const struct stored_run *run, unsigned shard, struct throughput *throughput,
                      GError **error)
{
    struct comparison_head *head = result_read_head(run, shard, error);
    struct report_source source = plan_source_of(run->plan, shard);
    if (!head)
        return false;
    throughput_add_costs(throughput, &source, head->costs);
    comparison_head_free(head);
    return true;
}

struct throughput *timing_run_read(const struct stored_run *run, const struct report *report,
                                   GError **error)
{
    struct throughput *throughput = throughput_new(
        report, run->id, json_integer_value(json_object_get(run->plan->joint_settings, "rounds")));
    for (unsigned shard = 0; throughput && shard < run->plan->shards->len; shard++)
        if (digest_is_set(&run->shards[shard].comparison) &&
            !add_costs(run, shard, throughput, error))
            g_clear_pointer(&throughput, throughput_free);
    return throughput;
}

static bool add_row(const struct report_source *source, const struct row *row, void *data,
                    GError **error G_GNUC_UNUSED)
{
    throughput_add_row(data, source, row);
    return true;
}

bool timing_run_add_rows(const struct stored_run *run, struct throughput *throughput,
                         GError **error)
{
    return result_each_row(run, ROWS_ALL, add_row, throughput, error);
}
