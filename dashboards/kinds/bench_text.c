#include "dashboards/kinds/bench_text.h"

#include "base/printable.h"
#include "dashboards/format/text_table.h"

#define TERMINAL_ROWS 30
#define EXCERPT_LINES 60
#define COLUMNS "Status|>Ratio|>Interval|>Base|>Diff|>Allocated|Benchmark"

/* How much of each list to show. */
struct room {
    unsigned rows;
    unsigned explanations;
};

static struct short_text format_time(double ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    unsigned unit = 0;
    for (; ns >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        ns /= 1000;
    return ns > 0 ? short_text_printf("%.*f %s", ns < 10 ? 2 : 1, ns, units[unit])
                  : short_text_printf("%s", "");
}

static struct short_text format_ratio(double ratio)
{
    if (ratio <= 0)
        return short_text_printf("%s", "");
    return ratio >= 1000 ? short_text_printf("over 999") : short_text_printf("%.3f", ratio);
}

static struct short_text format_bytes(struct benchmark_side side)
{
    return side.allocated_least == side.allocated_most
               ? format_count(side.allocated)
               : short_text_printf("(%s to %s)", format_count(side.allocated_least).text,
                                   format_count(side.allocated_most).text);
}

static struct short_text format_allocation(struct benchmark_side base, struct benchmark_side diff)
{
    if (base.allocated < 0 || diff.allocated < 0)
        return short_text_printf("%s", "");
    if (g_str_equal(format_bytes(base).text, format_bytes(diff).text))
        return short_text_printf("%s B", format_bytes(base).text);
    return short_text_printf("%s → %s B", format_bytes(base).text, format_bytes(diff).text);
}

static void add_row(struct text_table *table, const struct bench_entry *entry)
{
    const struct benchmark *result = &entry->result;
    struct benchmark_side base = benchmark_side_of(result, SIDE_BASE);
    struct benchmark_side diff = benchmark_side_of(result, SIDE_DIFF);
    struct short_text interval = short_text_printf("%s to %s", format_ratio(result->ratio.low).text,
                                                   format_ratio(result->ratio.high).text);
    text_table_add(table, (const char *[]){benchmark_status_name(result->status),
                                           format_ratio(result->ratio.estimate).text,
                                           result->ratio.estimate > 0 ? interval.text : NULL,
                                           format_time(base.ns).text, format_time(diff.ns).text,
                                           format_allocation(base, diff).text, entry->name});
}

typedef bool entry_filter_fn(const struct bench_entry *entry);

static bool was_timed_only(const struct bench_entry *entry)
{
    return !bench_entry_has_moved(entry) && entry->result.rounds->len > 0 &&
           entry->result.status != BENCHMARK_FAILED;
}

/* Returns how many rows it had no room for. */
static unsigned add_rows(struct text_table *table, const struct bench *bench,
                         entry_filter_fn *wants, unsigned most)
{
    unsigned count = 0;
    for (unsigned i = 0; i < bench->entries->len; i++)
        if (wants(bench->entries->pdata[i]) && count++ < most)
            add_row(table, bench->entries->pdata[i]);
    return count - MIN(count, most);
}

static char *describe_method(const struct bench *bench)
{
    g_autoptr(GPtrArray) processors = g_ptr_array_new();
    for (unsigned i = 0; i < bench->entries->len; i++) {
        char *processor = ((struct bench_entry *)bench->entries->pdata[i])->result.processor;
        if (processor &&
            !g_ptr_array_find_with_equal_func(processors, processor, g_str_equal, NULL))
            g_ptr_array_add(processors, processor);
    }
    if (processors->len == 0)
        return g_strdup("Nothing was timed. A benchmark that is same-code runs the same code on "
                        "both sides.");
    g_ptr_array_add(processors, NULL);
    g_autofree char *names = g_strjoinv("; ", (GStrv)processors->pdata);
    return g_strdup_printf(
        "The ratio is the diff's time over the base's, and no-change means that its interval lies "
        "within %g%%.%s Timed on %s.",
        bench->threshold_percent,
        bench->counts[BENCHMARK_INCONCLUSIVE]
            ? " What is inconclusive needs a quieter machine or a larger --budget."
            : "",
        names);
}

static const struct {
    enum notice_kind kind;
    const char *title;
} alerts[] = {{NOTICE_FAILURE, "Failed"},
              {NOTICE_GATE_CROSSED, "Gate crossed"},
              {NOTICE_WARNING, "Warning"},
              {NOTICE_GATE_HELD, "Gate held"}};

static char *describe_sides(const struct report *report)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < report->jits->len; i++) {
        const struct report_jit *jit = report->jits->pdata[i];
        g_autofree char *options = g_strjoinv(" ", jit->options);
        g_string_append_printf(text, "%s%s%s%s", i ? " → " : "", jit->label, *options ? " " : "",
                               options);
    }
    return g_string_free(text, FALSE);
}

static void append_line(GString *out, const char *title, const char *text)
{
    g_string_append_printf(out, "%s%s", title ? title : "", title ? ": " : "");
    printable_append(out, text_of(text));
    g_string_append_c(out, '\n');
}

char *bench_text_terminal(const struct report *report, bool colour G_GNUC_UNUSED)
{
    const struct bench *bench = report->own;
    g_autofree char *title = bench_describe(report);
    g_autofree char *sides = describe_sides(report);
    GString *out = g_string_new(NULL);
    append_line(out, NULL, sides);
    g_string_append_printf(out, "%s\n\n", title);
    struct text_table *table = text_table_new(COLUMNS);
    unsigned left_out = add_rows(table, bench, bench_entry_has_moved, TERMINAL_ROWS);
    left_out += add_rows(table, bench, was_timed_only, TERMINAL_ROWS);
    text_table_append_text(table, out);
    text_table_free(table);
    if (left_out)
        g_string_append_printf(out, "and %s more, in bench.csv\n", format_count(left_out).text);
    g_autofree char *method = describe_method(bench);
    append_line(out, NULL, method);
    for (size_t i = 0; i < G_N_ELEMENTS(alerts); i++) {
        const GPtrArray *notices = report->notices[alerts[i].kind];
        for (unsigned j = 0; j < MIN(notices->len, TERMINAL_ROWS); j++)
            append_line(out, alerts[i].title, notices->pdata[j]);
    }
    return g_string_free(out, FALSE);
}

static void write_table(struct markdown *md, const struct bench *bench, entry_filter_fn *wants,
                        unsigned most)
{
    struct text_table *table = text_table_new(COLUMNS);
    unsigned left_out = add_rows(table, bench, wants, most);
    text_table_append_markdown(table, md);
    text_table_free(table);
    if (left_out)
        markdown_printf(md, "\nbench.csv has %s more.\n", format_count(left_out).text);
    markdown_printf(md, "\n");
}

static void write_notices(struct markdown *md, const GPtrArray *notices, const char *title,
                          unsigned most)
{
    for (unsigned i = 0; i < MIN(notices->len, most); i++) {
        markdown_printf(md, "- **%s:** ", title);
        markdown_code(md, notices->pdata[i]);
        markdown_printf(md, "\n");
    }
    if (notices->len > most)
        markdown_printf(md, "- **%s:** %s more, in bench.json\n", title,
                        format_count(notices->len - most).text);
    markdown_printf(md, "%s", notices->len ? "\n" : "");
}

static void write_explanation(struct markdown *md, const struct bench_entry *entry)
{
    markdown_printf(md, "### ");
    markdown_code(md, entry->name);
    markdown_printf(md, ": %s\n\n", benchmark_status_name(entry->result.status));
    if (entry->changed_count > 0) {
        markdown_printf(md, "Its trial compiled %s differently.",
                        format_count_of(entry->changed_count, "context").text);
    } else {
        markdown_printf(md, "No method was seen to change. It was timed since ");
        markdown_text(md, entry->result.reason ? entry->result.reason : "");
        markdown_printf(md, ".");
    }
    markdown_printf(md, " It ran on ");
    markdown_code(md, entry->result.processor ? entry->result.processor : "");
    markdown_printf(md, ".\n\n");
    for (unsigned i = 0; i < entry->changed.count && entry->diffs[i]; i++) {
        const struct row *row = &entry->changed.entries[i].kept->row;
        g_autofree char *name = g_strdup_printf("%s (%s)", row->method, row->tier ? row->tier : "");
        g_autofree char *excerpt = example_excerpt(entry->diffs[i], EXCERPT_LINES);
        markdown_printf(md, "<details%s><summary>", i == 0 ? " open" : "");
        markdown_code(md, name);
        markdown_printf(md, "</summary>\n\n");
        markdown_fence(md, "diff", excerpt);
        markdown_printf(md, "\n</details>\n\n");
    }
}

static void write_explanations(struct markdown *md, const struct bench *bench, unsigned most)
{
    unsigned count = 0;
    for (unsigned i = 0; i < bench->entries->len; i++)
        if (bench_entry_has_moved(bench->entries->pdata[i]) && count++ < most)
            write_explanation(md, bench->entries->pdata[i]);
    if (count > most)
        markdown_printf(md, "The diffs of %s are left out for lack of room; see report.html.\n\n",
                        format_count_of(count - most, "benchmark").text);
}

static char *write_markdown(const struct report *report, struct room room)
{
    const struct bench *bench = report->own;
    struct markdown md = {g_string_new(NULL), false};
    g_autofree char *title = bench_describe(report);
    g_autofree char *sides = describe_sides(report);
    g_autofree char *method = describe_method(bench);
    markdown_printf(&md, "## %s\n\n", title);
    markdown_code(&md, sides);
    markdown_printf(&md, "\n\n");
    write_table(&md, bench, bench_entry_has_moved, room.rows);
    markdown_text(&md, method);
    markdown_printf(&md, "\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(alerts); i++)
        write_notices(&md, report->notices[alerts[i].kind], alerts[i].title, room.rows);
    write_explanations(&md, bench, room.explanations);
    if (bench->counts[BENCHMARK_INCONCLUSIVE] + bench->counts[BENCHMARK_NO_CHANGE] > 0) {
        markdown_open(&md, "The others that were timed");
        write_table(&md, bench, was_timed_only, room.rows);
        markdown_close(&md);
    }
    write_notices(&md, report->notices[NOTICE_NOTE], "Note", room.rows);
    return g_string_free(md.out, FALSE);
}

char *bench_text_markdown(const struct report *report, size_t max_bytes, GError **error)
{
    const struct bench *bench = report->own;
    struct room room = {MAX(bench->entries->len, TERMINAL_ROWS), bench->entries->len};
    for (;;) {
        g_autofree char *text = write_markdown(report, room);
        if (strlen(text) <= max_bytes)
            return g_steal_pointer(&text);
        if (room.rows == 0)
            break;
        *(room.explanations > 0 ? &room.explanations : &room.rows) /= 2;
    }
    error_input(error, "not even the opening of the comment fits in %zu bytes", max_bytes);
    return NULL;
}
