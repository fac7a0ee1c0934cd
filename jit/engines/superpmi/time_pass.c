/* One pass of superpmi over the contexts of a slice that both sides compile. */
#include "jit/engines/superpmi/details.h"
#include "jit/engines/superpmi/engine.h"
#include "jit/engines/superpmi/one_jit.h"

/* superpmi's own name for what JitMemStats calls nraUsed. */
#define DETAILS_BYTES_USED "BytesAllocated"

/* What is kept from pass to pass. */
struct timed_slice {
    struct slice slice;
    GPtrArray *batch; /* its contexts that both sides compile */
};

struct details_reader {
    struct timing *timing;
    const struct timing_pass *pass;
    bool has_counted;
};

static struct timed_context *context_of(struct timing *timing, const struct slot *slot)
{
    char name[16];
    g_snprintf(name, sizeof name, "%u", slot->number);
    return timing_context(timing, name);
}

/* By superpmi's number for it, which is its place in the batch. NULL if there is none. */
static struct timed_context *context_at(struct timing *timing, uint64_t number)
{
    const GPtrArray *batch = ((struct timed_slice *)timing->engine_state)->batch;
    return number >= 1 && number <= batch->len ? context_of(timing, batch->pdata[number - 1])
                                               : NULL;
}

static void free_timed_slice(void *data)
{
    struct timed_slice *timed = data;
    g_ptr_array_unref(timed->batch);
    slice_fini(&timed->slice);
    g_free(timed);
}

/* Finds the contexts that both sides compile. */
static bool prepare(struct timing *timing, GError **error)
{
    struct timed_slice *timed = timing->engine_state = g_new0(struct timed_slice, 1);
    timing->free_engine_state = free_timed_slice;
    timed->batch = g_ptr_array_new();
    struct slice *slice = &timed->slice;
    if (!slice_open(slice, timing->workspace, &timing->inputs[SIDE_DIFF], error))
        return false;
    g_autofree struct replayed **contexts = slice_contexts(slice);
    FOR_EACH_SIDE (side) {
        if (!timing_add_tools(timing, side, error) ||
            !one_jit_settle(slice, &timing->toolchains[side], WORKSPACE_TOOLS, false, contexts,
                            slice->slots->len, error))
            return false;
        for (unsigned i = 0; i < slice->slots->len; i++) {
            struct row *row = &context_of(timing, slice_slot(slice, i))->row;
            replayed_fill_side(row, side, contexts[i]);
            replayed_fini(contexts[i]);
            if (row->sides[SIDE_BASE].outcome == OUTCOME_COMPILED &&
                row->sides[SIDE_DIFF].outcome == OUTCOME_COMPILED)
                g_ptr_array_add(timed->batch, contexts[i]);
        }
    }
    return true;
}

static bool take_details(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    struct details_reader *reader = data;
    const struct timing_pass *pass = reader->pass;
    struct timed_context *context = context_at(reader->timing, details_row_number(row, UINT_MAX));
    if (!context)
        return true;
    const struct metrics *metrics = &row->sides[SIDE_BASE].metrics;
    const struct figure *used = metrics_find(metrics, DETAILS_BYTES_USED);
    const struct figure *executed = metrics_find(metrics, METRIC_JIT_INSTRUCTIONS);
    if (!context->row.method)
        context->row.method = g_steal_pointer(&row->method);
    if (pass->is_first && used && used->value > 0)
        metrics_set(&context->row.sides[pass->side].metrics, METRIC_MEMORY_USED, used->value,
                    false);
    if (!pass->is_first && reader->timing->wrapper && executed && executed->value > 0) {
        context->samples[pass->side][pass->round] = fixed_to_double(executed->value);
        reader->has_counted = true;
    }
    return true;
}

static bool take_results(struct timing *timing, const struct timing_pass *pass,
                         const struct slice_run *run, GError **error)
{
    g_autoptr(GArray) rows = timing_read_log(timing, error);
    for (unsigned i = 0; rows && i < rows->len; i++) {
        const struct time_log_row *row = &g_array_index(rows, struct time_log_row, i);
        struct timed_context *context = context_at(timing, row->context);
        if (context)
            timing_take_log_row(pass, row, context);
    }
    struct details_reader reader = {timing, pass, false};
    if (!rows || (g_bytes_get_size(run->details) > 0 &&
                  !details_read(text_of_bytes(run->details), 1, take_details, &reader, error)))
        return false;
    return pass->is_first || !timing->wrapper || reader.has_counted ||
           error_input(error,
                       "superpmi counted no instructions under %s; that takes superpmi 9 or later, "
                       "and a tool that serves its Instrumentor_GetInsCount",
                       timing->wrapper[0]);
}

bool superpmi_time_pass(struct timing *timing, struct timing_pass *pass, GError **error)
{
    if (!timing->engine_state &&
        (!prepare(timing, error) || !timing_add_tools(timing, pass->side, error)))
        return false;
    struct timed_slice *timed = timing->engine_state;
    if (timed->batch->len == 0)
        return true;
    const struct toolchain *toolchain = &timing->toolchains[pass->side];
    g_autofree char *program = g_build_filename(WORKSPACE_TOOLS, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(WORKSPACE_TOOLS, toolchain->jit, NULL);
    g_auto(GStrv) forced = timing_log_options(
        timing, pass, (GStrv)(const char *[]){"JitStdOutFile=" TIMING_PRINTED_PATH, NULL});
    struct superpmi_call call = {.wrapper = pass->is_first ? NULL : timing->wrapper,
                                 .program = program,
                                 .target = toolchain->target,
                                 .jits = {{jit, toolchain->options, forced}},
                                 .arguments = toolchain->arguments};
    struct slice_run run;
    struct attempt attempt = {0};
    bool ran = slice_run(&timed->slice, call, (struct replayed *const *)timed->batch->pdata,
                         timed->batch->len, &run, &attempt, error) &&
               (attempt.died || take_results(timing, pass, &run, error));
    if (ran && attempt.died) {
        g_autofree char *end = process_describe_end(&run.launch.process);
        timing_set_death(
            timing, &run.launch,
            g_strdup_printf("the %s side's superpmi %s before it had timed its contexts",
                            side_name(pass->side), end));
    }
    pass->elapsed_ms = run.launch.process.elapsed_ms;
    slice_run_fini(&run);
    return ran;
}
