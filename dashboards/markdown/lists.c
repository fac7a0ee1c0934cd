#include "base/printable.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

static const char *const directions[2] = {"improvements", "regressions"};

/* "System.Linq.dll - Type:Method() (Tier1)", with the collection if the target has several. */
static void append_context(GString *text, const struct kept_row *kept, bool name_collection)
{
    g_autofree char *place = describe_place(kept);
    g_autofree char *method = describe_method(&kept->row);
    g_autofree char *line =
        g_strdup_printf("%s%s%s - %s", name_collection ? kept->source.collection : "",
                        name_collection ? " " : "", place, method);
    printable_append(text, text_of(line));
    g_string_append_c(text, '\n');
}

static void append_change(GString *text, struct pair pair, const char *metric)
{
    struct short_text change = format_change(pair.base, pair.diff);
    g_string_append_printf(text, "%12s (%s%s) : ", format_delta(pair.diff - pair.base, metric).text,
                           change.text, pair.base ? " of base" : "");
}

void section_list_line(GString *text, const struct kept_row *kept, unsigned headline,
                       bool name_collection)
{
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(&kept->row, pairs);
    append_change(text, pairs[headline], headline_measure(headline).metric);
    append_context(text, kept, name_collection);
}

static struct short_text unit_of(unsigned headline)
{
    struct measure measure = headline_measure(headline);
    bool is_score = headline_metric(headline) == HEADLINE_PERFSCORE;
    return short_text_printf("%s%s", is_score ? "PerfScore" : measure.metric,
                             measure.estimated ? ", est." : "");
}

static void append_methods(GString *text, const struct top_changes *top_changes, unsigned headline,
                           unsigned most, bool name_collection)
{
    for (int by_percent = 0; by_percent < 2; by_percent++)
        for (int rose = 1; rose >= 0; rose--) {
            const struct ranking *ranking = by_percent ? &top_changes->by_percent[headline][rose]
                                                       : &top_changes->by_amount[headline][rose];
            if (ranking->count)
                g_string_append_printf(text, "Top method %s (%s):\n", directions[rose],
                                       by_percent ? "percentages" : unit_of(headline).text);
            for (unsigned i = 0; i < MIN(ranking->count, most); i++)
                section_list_line(text, ranking->entries[i].kept, headline, name_collection);
            g_string_append(text, ranking->count ? "\n" : "");
        }
}

static void append_files(GString *text, const struct report_target *target, unsigned headline,
                         bool rose, unsigned most)
{
    g_autoptr(GPtrArray) files = report_top_files(target, headline, rose);
    if (files->len == 0)
        return;
    const char *metric = headline_measure(headline).metric;
    g_string_append_printf(text, "Top file %s (%s):\n", directions[rose], unit_of(headline).text);
    for (unsigned i = 0; i < MIN(files->len, most); i++) {
        const struct report_file *file = files->pdata[i];
        fixed base = file->base[headline];
        fixed net = file->fall[headline] + file->rise[headline];
        g_string_append_printf(text, "%12s : ", format_delta(net, metric).text);
        if (target->collections->len > 1) {
            printable_append(text, text_of(file->collection));
            g_string_append_c(text, ' ');
        }
        printable_append(text, text_of(file->name));
        g_string_append_printf(
            text, " (%s%s, %s)\n", format_change(base, base + net).text, base ? " of base" : "",
            format_split(file->fall[headline], file->rise[headline], metric).text);
    }
    if (files->len > most)
        g_string_append_printf(text, "%12s and %s more\n", "",
                               format_count(files->len - most).text);
    g_string_append_c(text, '\n');
}

/* False if nothing moved. */
static bool append_counts(GString *text, const struct summary *summary, unsigned headline)
{
    struct tally tally = headline_tally(summary, headline, OPTS_ALL);
    uint64_t falls = tally_sums(&tally, SCOPE_DIFFS, MOVE_DOWN).count;
    uint64_t rises = tally_sums(&tally, SCOPE_DIFFS, MOVE_UP).count;
    g_string_append_printf(
        text, "%s total methods with %s differences (%s improved, %s regressed).\n",
        format_count(falls + rises).text, format_measure(headline_measure(headline)).text,
        format_count(falls).text, format_count(rises).text);
    return falls + rises > 0;
}

void section_top_lists(struct markdown *md, const struct report_target *target, unsigned headline,
                       unsigned most)
{
    g_autoptr(GString) text = g_string_new("");
    append_files(text, target, headline, true, most);
    append_files(text, target, headline, false, most);
    append_methods(text, &target->top_changes, headline, most, target->collections->len > 1);
    if (!append_counts(text, target->summary, headline))
        return;
    struct short_text title = format_measure(headline_measure(headline));
    markdown_open(md, short_text_printf("Top files and methods: %s", title.text).text);
    markdown_fence(md, "", text->str);
    markdown_close(md);
}

void section_collection_lists(struct markdown *md, const struct report_collection *collection)
{
    if (summary_compared_count(collection->summary, SCOPE_DIFFS, OPTS_ALL) == 0)
        return;
    unsigned size = headline_of(HEADLINE_SIZE, false);
    struct tally tally = headline_tally(collection->summary, size, OPTS_ALL);
    struct sums all = tally_sums(&tally, SCOPE_ALL, MOVE_ANY);
    if (all.count == 0)
        return;
    g_autoptr(GString) text = g_string_new("Summary of Code Size diffs:\n(Lower is better)\n\n");
    g_string_append_printf(text,
                           "Total bytes of base: %s\nTotal bytes of diff: %s\n"
                           "Total bytes of delta: %s (%s of base)\n\n",
                           fixed_format(all.base, 0).text, fixed_format(all.diff, 0).text,
                           fixed_format(sums_delta(all), 0).text,
                           format_change(all.base, all.diff).text);
    append_methods(text, &collection->top_changes, size, TOP_CHANGES_PER_LIST, false);
    append_counts(text, collection->summary, size);
    markdown_begin_title(md);
    markdown_text(md, collection->name);
    markdown_end_title(md);
    markdown_fence(md, "", text->str);
    markdown_close(md);
}

void section_worth_timing(struct markdown *md, const struct report_target *target, unsigned most)
{
    const struct ranking *ranking = &target->worth_timing;
    if (ranking->count == 0)
        return;
    uint64_t changed = 0;
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        if (collection->is_benchmarks)
            changed += summary_status_count(collection->summary, STATUS_CHANGED, OPTS_ALL);
    }
    markdown_open(md, "Benchmark methods worth timing");
    markdown_printf(md, "Changed in benchmark collections: %s. These methods moved most.\n\n",
                    format_count_of(changed, "context").text);
    markdown_header(md, "Collection|Method|PerfScore|Size (bytes)", 2);
    for (unsigned i = 0; i < MIN(ranking->count, most); i++) {
        const struct kept_row *kept = ranking->entries[i].kept;
        g_autofree char *method = describe_method(&kept->row);
        struct pair pairs[HEADLINE_COUNT];
        headline_pairs(&kept->row, pairs);
        bool estimated = pairs[headline_of(HEADLINE_PERFSCORE, true)].known;
        struct pair score = pairs[headline_of(HEADLINE_PERFSCORE, estimated)];
        struct pair size = pairs[headline_of(HEADLINE_SIZE, false)];
        markdown_row(md, kept->source.collection);
        markdown_code_cell(md, method);
        struct short_text unknown = {"n/a"};
        struct short_text change = score.known ? format_change(score.base, score.diff) : unknown;
        if (row_is_unsure(&kept->row, METRIC_PERFSCORE))
            change = short_text_printf("unsure");
        markdown_printf(md, "%s%s|", change.text, estimated ? " est." : "");
        markdown_cell(md, size.known ? format_delta(size.diff - size.base, METRIC_BYTES) : unknown);
        markdown_end_row(md);
    }
    markdown_close(md);
}

void section_uncompared(struct markdown *md, const struct report_target *target)
{
    if (target->uncompared.count == 0)
        return;
    g_autoptr(GString) text = g_string_new("");
    for (unsigned i = 0; i < target->uncompared.count; i++) {
        const struct ranked *entry = &target->uncompared.entries[i];
        bool in_base = entry->kept->row.sides[SIDE_BASE].outcome == OUTCOME_COMPILED;
        g_string_append_printf(
            text, "%12s bytes in %s : ", format_amount(entry->rank.amount, METRIC_BYTES).text,
            side_name(in_base ? SIDE_BASE : SIDE_DIFF));
        append_context(text, entry->kept, target->collections->len > 1);
    }
    markdown_printf(md, "#### Largest contexts that only one side compiled\n\n");
    markdown_fence(md, "", text->str);
}
