/* A replay of one JIT, for its failures. A shard's result is one pack without listings. */
#include "coordinator/kinds/kind.h"
#include "protocol/results/comparison.h"
#include "protocol/results/pack.h"

#define RESULT_NAME "diff"

static bool suits(const struct engine *engine)
{
    return engine->has_numbered_contexts;
}

static void next_steps(const struct plan *plan, unsigned number,
                       const struct stored_shard *shard G_GNUC_UNUSED, GArray *steps)
{
    struct step step = {
        .name = STEP_WHOLE_SHARD,
        .job = run_kind_job_of_side(JOB_REPLAY, plan, number, SIDE_DIFF),
        .engine_runs = 1,
        .side = SIDE_DIFF,
        .files = {{"pack", RESULT_NAME}},
    };
    g_array_append_val(steps, step);
}

/* Scripts read a replay's contexts.csv with the outcome in the columns of both sides. */
static void add_row(struct comparison_writer *table, const struct context_entry *entry)
{
    struct row row = {.context = (char *)entry->context, .method = (char *)entry->method};
    FOR_EACH_SIDE (side)
        row.sides[side] = (struct row_side){.outcome = entry->outcome, .note = (char *)entry->note};
    row_set_status(&row, STATUS_SAME);
    comparison_writer_add_row(table, &row);
}

static GBytes *tabulate(GBytes *result, GError **error)
{
    struct pack *pack = pack_open(result, error);
    if (!pack)
        return NULL;
    struct comparison_writer *table = comparison_writer_new();
    const char *message;
    if (pack_ending(pack, &message) != ENDING_COMPLETE)
        comparison_writer_add_notice(table, NOTICE_FAILURE, message);
    for (unsigned i = 0; i < pack_count(pack); i++)
        add_row(table, pack_entry_at(pack, i));
    GBytes *bytes = comparison_writer_bytes(table);
    comparison_writer_free(table);
    pack_free(pack);
    return bytes;
}

const struct run_kind replay_kind = {
    .name = JOB_REPLAY,
    .note = "This is a replay of one JIT. Nothing was compared.",
    .reproduces_without_listings = true,
    .suits = suits,
    .next_steps = next_steps,
    .final_result = RESULT_NAME,
    .tabulate = tabulate,
};
