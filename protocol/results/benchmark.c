#include "protocol/results/benchmark.h"

#include "base/frame.h"
#include "base/json.h"

#define HEAD_MAX_BYTES (16 << 20)

static const char *const status_names[BENCHMARK_STATUS_COUNT] = {
    "slower", "faster", "failed", "inconclusive", "no-change", "same-code", "untimed"};

struct benchmark benchmark_new(void)
{
    return (struct benchmark){.status = BENCHMARK_UNTIMED,
                              .rounds = g_array_new(FALSE, FALSE, sizeof(struct round))};
}

void benchmark_fini(struct benchmark *benchmark)
{
    g_free(benchmark->reason);
    g_free(benchmark->processor);
    g_array_unref(benchmark->rounds);
    g_bytes_unref(benchmark->comparison);
}

const char *benchmark_status_name(enum benchmark_status status)
{
    return status_names[status];
}

GBytes *benchmark_write(const struct benchmark *benchmark)
{
    json_t *rounds = json_array();
    for (unsigned i = 0; i < benchmark->rounds->len; i++) {
        const struct round *round = &g_array_index(benchmark->rounds, struct round, i);
        json_array_append_new(rounds,
                              json_pack("[f f I I]", round->ns[SIDE_BASE], round->ns[SIDE_DIFF],
                                        (json_int_t)round->allocated[SIDE_BASE],
                                        (json_int_t)round->allocated[SIDE_DIFF]));
    }
    const struct ratio *ratio = &benchmark->ratio;
    json_auto_t *head = json_pack(
        "{si ss so so sf so s[f f f]}", "format", BENCHMARK_FORMAT, "status",
        status_names[benchmark->status], "reason", json_from_string(benchmark->reason), "processor",
        json_from_string(benchmark->processor), "call_ns", benchmark->call_ns, "rounds", rounds,
        "ratio", ratio->estimate, ratio->low, ratio->high);
    g_autofree char *text = json_to_text(head);
    GString *file = g_string_new(NULL);
    frame_append(file, text_of(text));
    struct text comparison = text_of_bytes(benchmark->comparison);
    g_string_append_len(file, comparison.data, (gssize)comparison.length);
    return g_string_free_to_bytes(file);
}

static bool read_rounds(struct benchmark *benchmark, json_t *rounds)
{
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        double ns[SIDE_COUNT];
        json_int_t bytes[SIDE_COUNT];
        if (json_unpack(json_array_get(rounds, i), "[F F I I]", &ns[SIDE_BASE], &ns[SIDE_DIFF],
                        &bytes[SIDE_BASE], &bytes[SIDE_DIFF]) != 0)
            return false;
        struct round round = {{ns[SIDE_BASE], ns[SIDE_DIFF]}, {bytes[SIDE_BASE], bytes[SIDE_DIFF]}};
        g_array_append_val(benchmark->rounds, round);
    }
    return json_is_array(rounds);
}

static bool read_head(struct benchmark *benchmark, json_t *head)
{
    const char *status;
    json_t *rounds;
    struct ratio *ratio = &benchmark->ratio;
    if (json_unpack(head, "{s:s s:F s:o s:[F F F]}", "status", &status, "call_ns",
                    &benchmark->call_ns, "rounds", &rounds, "ratio", &ratio->estimate, &ratio->low,
                    &ratio->high) != 0)
        return false;
    benchmark->reason = json_copy_string(head, "reason");
    benchmark->processor = json_copy_string(head, "processor");
    for (benchmark->status = 0; benchmark->status < BENCHMARK_STATUS_COUNT; benchmark->status++)
        if (g_str_equal(status_names[benchmark->status], status))
            return read_rounds(benchmark, rounds);
    return false;
}

bool benchmark_read(struct benchmark *benchmark, GBytes *file, GError **error)
{
    struct text rest = text_of_bytes(file);
    g_autoptr(GBytes) text = frame_read(&rest, HEAD_MAX_BYTES, error);
    json_auto_t *head = text ? json_from_text(text_of_bytes(text), error) : NULL;
    if (!head)
        return false;
    if (json_integer_value(json_object_get(head, "format")) != BENCHMARK_FORMAT)
        return error_system(error, "a benchmark's result is not of format %d", BENCHMARK_FORMAT);
    benchmark->comparison =
        g_bytes_new_from_bytes(file, g_bytes_get_size(file) - rest.length, rest.length);
    return read_head(benchmark, head) || error_system(error, "a benchmark's result is malformed");
}

static int by_time(const void *left, const void *right, void *side)
{
    double one = ((const struct round *)left)->ns[*(enum side *)side];
    double other = ((const struct round *)right)->ns[*(enum side *)side];
    return (one > other) - (one < other);
}

static int by_allocation(const void *left, const void *right, void *side)
{
    int64_t one = ((const struct round *)left)->allocated[*(enum side *)side];
    int64_t other = ((const struct round *)right)->allocated[*(enum side *)side];
    return (one > other) - (one < other);
}

struct benchmark_side benchmark_side_of(const struct benchmark *benchmark, enum side side)
{
    struct benchmark_side figures = {0, -1, -1, -1};
    unsigned count = benchmark->rounds->len;
    if (count == 0)
        return figures;
    g_autoptr(GArray) sorted = g_array_copy(benchmark->rounds);
    const struct round *rounds = &g_array_index(sorted, struct round, 0);
    g_array_sort_with_data(sorted, by_time, &side);
    figures.ns = (rounds[(count - 1) / 2].ns[side] + rounds[count / 2].ns[side]) / 2;
    g_array_sort_with_data(sorted, by_allocation, &side);
    if (rounds[0].allocated[side] < 0)
        return figures;
    return (struct benchmark_side){figures.ns, rounds[(count - 1) / 2].allocated[side],
                                   rounds[0].allocated[side], rounds[count - 1].allocated[side]};
}

int64_t benchmark_allocation_change(const struct benchmark *benchmark)
{
    struct benchmark_side base = benchmark_side_of(benchmark, SIDE_BASE);
    struct benchmark_side diff = benchmark_side_of(benchmark, SIDE_DIFF);
    bool are_apart =
        base.allocated_most < diff.allocated_least || diff.allocated_most < base.allocated_least;
    return base.allocated >= 0 && diff.allocated >= 0 && are_apart ? diff.allocated - base.allocated
                                                                   : 0;
}
