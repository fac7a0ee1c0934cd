#include "jit/listing/memstats.h"

#include "base/scan.h"

#define TABLE_TITLE "Alloc'd bytes by kind"
#define KIND_NAME_SIZE 80

static void add_figure(struct memstats *stats, const char *metric, fixed value)
{
    const struct figure *old = metrics_find(&stats->figures, metric);
    if (old)
        value = strcmp(metric, METRIC_MEMORY_LARGEST) == 0 ? MAX(old->value, value)
                                                           : old->value + value;
    if (old || stats->figures.count < METRICS_MAX_FIGURES / 2)
        metrics_set(&stats->figures, metric, value, false);
}

void memstats_add(struct memstats *into, const struct memstats *from)
{
    into->methods += from->methods;
    for (unsigned i = 0; i < from->figures.count; i++)
        add_figure(into, from->figures.figures[i].metric, from->figures.figures[i].value);
}

/* "ASTNode | 113232 | 37.75%" */
static bool read_kind(struct memstats *stats, struct text line)
{
    const char *bar = memchr(line.data, '|', line.length);
    if (!bar)
        return false;
    struct text kind = scan_trim(scan_range(line.data, bar));
    struct text rest = scan_range(bar + 1, scan_end(line));
    char metric[KIND_NAME_SIZE] = METRIC_MEMORY_PREFIX;
    size_t prefix_length = strlen(metric);
    fixed bytes;
    if (prefix_length + kind.length >= sizeof metric || !scan_figure(&rest, &bytes))
        return true;
    memcpy(metric + prefix_length, kind.data, kind.length);
    if (metric_name_is_valid(metric))
        add_figure(stats, metric, bytes);
    return true;
}

/* "count: 3201, size: 299933, max = 9728", or one total to a line. */
static void read_totals(struct memstats *stats, struct text line)
{
    static const struct {
        const char *word;
        const char *metric;
    } totals[] = {
        {"count", METRIC_MEMORY_ALLOCATIONS}, {"alloc size", METRIC_MEMORY_BYTES},
        {"size", METRIC_MEMORY_BYTES},        {"max alloc", METRIC_MEMORY_LARGEST},
        {"max", METRIC_MEMORY_LARGEST},       {"allocateMemory", METRIC_MEMORY_RESERVED},
        {"nraUsed", METRIC_MEMORY_USED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++) {
        if (!scan_skip(&line, totals[i].word))
            continue;
        line = scan_trim(line);
        fixed value;
        if (!(scan_skip(&line, ":") || scan_skip(&line, "=")) || !scan_figure(&line, &value))
            return;
        add_figure(stats, totals[i].metric, value);
        scan_skip(&line, ", ");
    }
}

static bool read_title(struct memstats_reader *reader, struct text line)
{
    uint64_t methods;
    if (text_starts_with(line, MEMSTATS_METHOD_TITLE)) {
        reader->scope = MEMSTATS_METHOD;
        reader->per_method.methods++;
    } else if (text_starts_with(line, "Largest method")) {
        reader->scope = MEMSTATS_NONE;
    } else if (scan_skip(&line, "For ") && (line = scan_trim(line)).length &&
               scan_integer(&line, 10, &methods) && text_equals(line, " methods:")) {
        reader->scope = MEMSTATS_PROCESS;
        reader->per_process.methods += methods;
    } else {
        return false;
    }
    reader->in_table = false;
    return true;
}

void memstats_read_line(struct memstats_reader *reader, struct text line)
{
    line = scan_trim(line);
    if (line.length == 0 || read_title(reader, line) || reader->scope == MEMSTATS_NONE)
        return;
    struct memstats *stats =
        reader->scope == MEMSTATS_METHOD ? &reader->per_method : &reader->per_process;
    if (!reader->in_table) {
        read_totals(stats, line);
        reader->in_table = text_starts_with(line, TABLE_TITLE);
    } else if (!read_kind(stats, line) && !scan_find(line, "-+-")) {
        reader->scope = MEMSTATS_NONE;
    }
}

const struct memstats *memstats_result(const struct memstats_reader *reader)
{
    return reader->per_process.methods ? &reader->per_process : &reader->per_method;
}

void memstats_reader_fini(struct memstats_reader *reader)
{
    metrics_fini(&reader->per_method.figures);
    metrics_fini(&reader->per_process.figures);
    *reader = (struct memstats_reader){0};
}

void memstats_read_lines(struct memstats_reader *reader, struct text lines)
{
    /* Most text holds no table, but one may begin near its end. */
    enum {
        BLOCK_HEAD_MAX_BYTES = 2048
    };
    if (reader->scope == MEMSTATS_NONE && lines.length > BLOCK_HEAD_MAX_BYTES &&
        !scan_find_rare(lines, strchr(TABLE_TITLE, '\'')))
        lines = text_after(lines, lines.length - BLOCK_HEAD_MAX_BYTES);
    if (reader->scope == MEMSTATS_NONE && !scan_find(lines, MEMSTATS_METHOD_TITLE) &&
        !scan_find(lines, " methods:"))
        return;
    struct text line;
    while (text_next_line(&lines, &line))
        memstats_read_line(reader, line);
}
