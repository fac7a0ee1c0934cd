/* One pass of superpmi over the contexts of a slice that both sides compile. */
#include "jit/engines/superpmi/details.h"
#include "worker/jobs/binary.h"
#include "jit/engines/superpmi/one_jit.h"
#include "worker/jobs/timing.h"

/* superpmi's own name for what JitMemStats calls nraUsed. */
#define DETAILS_BYTES_USED "BytesAllocated"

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
    return number >= 1 && number <= timing->batch->len
               ? context_of(timing, timing->batch->pdata[number - 1])
               : NULL;
}

bool timing_prepare_superpmi(struct timing *timing, GError **error)
{
    struct slice *slice = &timing->slice;
    timing->batch = g_ptr_array_new();
    if (!slice_open(slice, timing->workspace, &timing->input, error))
        return false;
    g_autofree struct replayed **contexts = slice_contexts(slice);
    FOR_EACH_SIDE (side) {
        if (!timing_add_tools(timing, side, error) ||
            !one_jit_settle(slice, &timing->toolchains[side], TOOLCHAIN_FOLDER, false, contexts,
                            slice->slots->len, error))
            return false;
        for (unsigned i = 0; i < slice->slots->len; i++) {
            struct row *row = &context_of(timing, slice_slot(slice, i))->row;
            joint_fill_side(row, side, contexts[i]);
            replayed_fini(contexts[i]);
            if (row->sides[SIDE_BASE].outcome == OUTCOME_COMPILED &&
                row->sides[SIDE_DIFF].outcome == OUTCOME_COMPILED)
                g_ptr_array_add(timing->batch, contexts[i]);
        }
    }
    return true;
}

static bool take_details(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    struct details_reader *reader = data;
    const struct timing_pass *pass = reader->pass;
    struct timed_context *context =
        context_at(reader->timing, g_ascii_strtoull(row->context, NULL, 10));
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

bool timing_pass_superpmi(struct timing *timing, struct timing_pass *pass, GError **error)
{
    if (timing->batch->len == 0)
        return true;
    const struct toolchain *toolchain = &timing->toolchains[pass->side];
    g_autofree char *program = g_build_filename(TOOLCHAIN_FOLDER, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(TOOLCHAIN_FOLDER, toolchain->jit, NULL);
    g_auto(GStrv) forced = timing_log_options(
        timing, pass, (GStrv)(const char *[]){"JitStdOutFile=" TIMING_PRINTED_PATH, NULL});
    struct superpmi_call call = {.wrapper = pass->is_first ? NULL : timing->wrapper,
                                 .program = program,
                                 .target = toolchain->target,
                                 .jits = {{jit, toolchain->options, forced}},
                                 .arguments = toolchain->arguments};
    struct slice_run run;
    struct attempt attempt = {0};
    bool ran = slice_run(&timing->slice, call, (struct replayed *const *)timing->batch->pdata,
                         timing->batch->len, &run, &attempt, error) &&
               (attempt.died || take_results(timing, pass, &run, error));
    if (ran && attempt.died) {
        g_autofree char *end = process_describe_end(&run.launch.process);
        timing->death =
            g_strdup_printf("the %s side's superpmi %s before it had timed its contexts",
                            side_name(pass->side), end);
    }
    pass->elapsed_ms = run.launch.process.elapsed_ms;
    slice_run_fini(&run);
    return ran;
}
