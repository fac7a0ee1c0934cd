#include "jit/engines/common/timing.h"

#include "base/scan.h"

static void free_context(void *data)
{
    struct timed_context *context = data;
    row_fini(&context->row);
    FOR_EACH_SIDE (side)
        g_free(context->samples[side]);
    g_free(context);
}

struct timed_context *timing_context(struct timing *timing, const char *name)
{
    struct timed_context *context = g_hash_table_lookup(timing->by_name, name);
    if (context)
        return context;
    context = g_new0(struct timed_context, 1);
    context->row.context = g_strdup(name);
    FOR_EACH_SIDE (side)
        context->samples[side] = g_new0(double, timing->rounds);
    g_ptr_array_add(timing->contexts, context);
    g_hash_table_insert(timing->by_name, context->row.context, context);
    return context;
}

void timing_set_death(struct timing *timing, const struct launch_result *result, char *message)
{
    timing->death = message;
    if (process_was_stopped(&result->process))
        timing->lines_before_stop = scan_count_lines(text_of_bytes(result->standard_output));
}

bool timing_add_tools(const struct timing *timing, enum side side, GError **error)
{
    return timing->workspace->add_tools(timing->workspace, &timing->toolchains[side],
                                        WORKSPACE_TOOLS, error);
}

GStrv timing_log_options(const struct timing *timing, const struct timing_pass *pass, GStrv options)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)options);
    if (pass->is_first || !timing->wrapper)
        g_strv_builder_add(all, TIME_LOG_OPTION "=" TIMING_LOG_PATH);
    if (pass->is_first)
        g_strv_builder_add(all, "JitMemStats=1");
    return g_strv_builder_end(all);
}

GArray *timing_read_log(const struct timing *timing, GError **error)
{
    g_autoptr(GBytes) log = workspace_read_output(timing->workspace, TIMING_LOG_PATH, error);
    g_autoptr(GBytes) printed =
        log ? workspace_read_output(timing->workspace, TIMING_PRINTED_PATH, error) : NULL;
    GArray *rows = printed ? time_log_read(text_of_bytes(log), error) : NULL;
    if (rows)
        time_log_add_memory(rows, text_of_bytes(printed));
    return rows;
}

void timing_take_log_row(const struct timing_pass *pass, const struct time_log_row *logged,
                         struct timed_context *context)
{
    struct row *row = &context->row;
    if (!pass->is_first) {
        /* The JIT may take a method twice, when it falls back to MinOpts. */
        context->samples[pass->side][pass->round] += fixed_to_double(logged->cycles);
        return;
    }
    if (!row->method)
        row->method = g_strdup(logged->method);
    row->minopts = logged->minopts;
    struct metrics *metrics = &row->sides[pass->side].metrics;
    metrics_set(metrics, METRIC_MEMORY_RESERVED, logged->reserved_bytes, false);
    metrics_set_all(metrics, &logged->memory);
}

void timing_init(struct timing *timing, const struct engine_workspace *workspace)
{
    *timing = (struct timing){.workspace = workspace,
                              .contexts = g_ptr_array_new_with_free_func(free_context),
                              .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
}

void timing_fini(struct timing *timing)
{
    if (timing->engine_state)
        timing->free_engine_state(timing->engine_state);
    g_free(timing->death);
    g_hash_table_unref(timing->by_name);
    g_ptr_array_unref(timing->contexts);
    g_strfreev(timing->wrapper);
    FOR_EACH_SIDE (side) {
        toolchain_fini(&timing->toolchains[side]);
        shard_input_fini(&timing->inputs[side]);
    }
}
