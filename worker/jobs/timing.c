#include "worker/jobs/timing.h"

#include <linux/perf_event.h>

#include "worker/jobs/compile.h"
#include "worker/jobs/counter.h"

/* What is measured of whole processes, by side and round. */
struct process_samples {
    double instructions[SIDE_COUNT][COST_ROUNDS_MAX];
    double elapsed_ms[SIDE_COUNT][COST_ROUNDS_MAX];
};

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

bool timing_add_tools(const struct timing *timing, enum side side, GError **error)
{
    return launcher_add_tree(timing->workspace, &timing->toolchains[side].tools, TOOLCHAIN_FOLDER,
                             error);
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
    g_autoptr(GBytes) log = launcher_read_output(timing->workspace, TIMING_LOG_PATH, error);
    g_autoptr(GBytes) printed =
        log ? launcher_read_output(timing->workspace, TIMING_PRINTED_PATH, error) : NULL;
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

static bool open_timing(struct timing *timing, const json_t *job, GError **error)
{
    const json_t *settings = json_object_get(job, "settings");
    const json_t *wrapper = json_object_get(settings, "wrapper");
    json_int_t rounds = json_integer_value(json_object_get(settings, "rounds"));
    if (rounds < 1 || rounds > COST_ROUNDS_MAX ||
        (wrapper && !json_to_strv(wrapper, &timing->wrapper)))
        return error_input(error, "the settings of the timing pass are malformed");
    timing->rounds = rounds;
    bool ready = shard_input_from_json(&timing->input, json_object_get(job, "input"), error) &&
                 compile_add_input(timing->workspace, &timing->input, error);
    FOR_EACH_SIDE (side) {
        struct toolchain *toolchain = &timing->toolchains[side];
        const json_t *json = json_array_get(json_object_get(job, "toolchains"), side);
        ready = ready && toolchain_from_json(toolchain, json, error);
    }
    return ready;
}

static bool run_passes(struct timing *timing, struct process_samples *samples, GError **error)
{
    bool is_superpmi = timing->toolchains[SIDE_DIFF].engine == ENGINE_SUPERPMI;
    if (is_superpmi && !timing_prepare_superpmi(timing, error))
        return false;
    for (unsigned turn = 0; turn < SIDE_COUNT * (timing->rounds + 1) && !timing->death; turn++) {
        /* Base, diff, diff, base: a drift of the machine's speed falls on both alike. */
        struct timing_pass pass = {.side = (turn + 1) / 2 % SIDE_COUNT,
                                   .is_first = turn < SIDE_COUNT,
                                   .round = MAX(turn / SIDE_COUNT, 1) - 1};
        if (!timing_add_tools(timing, pass.side, error))
            return false;
        int counter = counter_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
        bool ran =
            (is_superpmi ? timing_pass_superpmi : timing_pass_crossgen2)(timing, &pass, error);
        samples->instructions[pass.side][pass.round] = (double)counter_close(counter);
        samples->elapsed_ms[pass.side][pass.round] = (double)pass.elapsed_ms;
        if (!ran)
            return false;
    }
    return true;
}

/* Adds the context to the meter, unless some round lacks it. */
static void measure_context(struct timed_context *context, enum cost_kind kind,
                            struct cost_meter *meter)
{
    FOR_EACH_SIDE (side)
        for (unsigned round = 0; round < meter->rounds; round++)
            if (context->samples[side][round] <= 0)
                return;
    struct cost_samples found[SIDE_COUNT];
    cost_meter_add(meter, (const double *const *)context->samples, found);
    FOR_EACH_SIDE (side) {
        struct metrics *metrics = &context->row.sides[side].metrics;
        metrics_set(metrics, cost_metric(kind), fixed_from_double(found[side].cheapest), false);
        if (kind == COST_JIT_CYCLES)
            metrics_set(metrics, METRIC_JIT_CYCLES_SPREAD,
                        fixed_from_double(found[side].median - found[side].cheapest), false);
    }
}

static struct cost cost_of_process(unsigned rounds, double samples[SIDE_COUNT][COST_ROUNDS_MAX])
{
    struct cost_meter meter = {.rounds = rounds};
    struct cost_samples found[SIDE_COUNT];
    cost_meter_add(&meter, (const double *const[]){samples[SIDE_BASE], samples[SIDE_DIFF]}, found);
    return cost_meter_result(&meter);
}

static void write_results(const struct timing *timing, struct process_samples *samples,
                          struct comparison_writer *out)
{
    enum cost_kind kind = timing->wrapper ? COST_JIT_INSTRUCTIONS : COST_JIT_CYCLES;
    struct cost_meter meter = {.rounds = timing->rounds};
    bool has_compared = false;
    for (unsigned i = 0; i < timing->contexts->len; i++) {
        struct timed_context *context = timing->contexts->pdata[i];
        measure_context(context, kind, &meter);
        row_set_status(&context->row, STATUS_SAME);
        has_compared |= context->row.status == STATUS_SAME;
        comparison_writer_add_row(out, &context->row);
    }
    struct cost costs[COST_KIND_COUNT] = {0};
    costs[kind] = cost_meter_result(&meter);
    if (!timing->wrapper) {
        costs[COST_ENGINE_INSTRUCTIONS] = cost_of_process(timing->rounds, samples->instructions);
        costs[COST_ENGINE_TIME] = cost_of_process(timing->rounds, samples->elapsed_ms);
    }
    if (has_compared)
        comparison_writer_set_costs(out, costs_to_json(costs));
}

/* There are no listings, so both packs are empty. */
static json_t *publish(const struct workspace *workspace, const struct comparison_writer *writer,
                       GError **error)
{
    struct pack_writer *pack = pack_writer_new();
    g_autoptr(GBytes) empty = pack_writer_finish(pack);
    pack_writer_free(pack);
    g_autoptr(GBytes) bytes = comparison_writer_bytes(writer);
    struct digest packs[SIDE_COUNT];
    struct digest comparison;
    if (!job_publish(workspace, empty, &packs[SIDE_BASE], error) ||
        !job_publish(workspace, bytes, &comparison, error))
        return NULL;
    packs[SIDE_DIFF] = packs[SIDE_BASE];
    return json_pack("{so ss}", "packs", job_spec_packs_to_json(packs), "comparison",
                     comparison.hex);
}

static void timing_fini(struct timing *timing)
{
    g_clear_pointer(&timing->batch, g_ptr_array_unref);
    slice_fini(&timing->slice);
    g_free(timing->death);
    g_hash_table_unref(timing->by_name);
    g_ptr_array_unref(timing->contexts);
    g_strfreev(timing->wrapper);
    shard_input_fini(&timing->input);
    FOR_EACH_SIDE (side)
        toolchain_fini(&timing->toolchains[side]);
}

json_t *timing_job(const json_t *job, const struct workspace *workspace, GError **error)
{
    struct timing timing = {.workspace = workspace,
                            .contexts = g_ptr_array_new_with_free_func(free_context),
                            .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    struct process_samples samples = {0};
    struct comparison_writer *writer = comparison_writer_new();
    json_t *result = NULL;
    if (open_timing(&timing, job, error) && run_passes(&timing, &samples, error)) {
        if (timing.death)
            comparison_writer_add_notice(writer, NOTICE_FAILURE, timing.death);
        else
            write_results(&timing, &samples, writer);
        result = publish(workspace, writer, error);
    }
    comparison_writer_free(writer);
    timing_fini(&timing);
    return result;
}
