#include "dashboards/jit_analyze/layout.h"

#include <math.h>

#include "base/printable.h"
#include "dashboards/format/format.h"
#include "dashboards/jit_analyze/by_context.h"

#define PERCENT_WIDTH 6
#define RATIO_MAX 1e28

/* Formatted as jit-analyze does, "1,204.50 % of base"; or "new" for a base of zero. */
static struct short_text share_of_base(struct pair pair, int width)
{
    struct percent change = percent_of_change(pair.base, pair.diff);
    if (!change.known)
        return short_text_printf("new");
    /* As in .NET, round the double itself, with ties to the even digit. */
    double ratio = pair.base ? fixed_to_double(pair_delta(pair)) / fixed_to_double(pair.base) : 0;
    fixed rounded = 0;
    fixed_parse(text_of(short_text_printf("%.4fe2", MIN(fabs(ratio), RATIO_MAX)).text), &rounded);
    struct short_text digits = format_amount(rounded, METRIC_PERFSCORE);
    struct short_text percent =
        short_text_printf("%s%s %%", change.value < 0 ? "-" : "", digits.text);
    return short_text_printf("%*s of base", width, percent.text);
}

static const char *direction(bool fell)
{
    return fell ? "an improvement" : "a regression";
}

static void add_totals(GString *out, const struct deltas *deltas, struct pair total,
                       const char *mark)
{
    const struct named_metric *metric = deltas->metric;
    g_string_append_printf(out, "Total %ss of base: %s%s\n", metric->unit,
                           named_metric_format(metric, total.base).text, mark);
    g_string_append_printf(out, "Total %ss of diff: %s%s\n", metric->unit,
                           named_metric_format(metric, total.diff).text, mark);
    g_string_append_printf(out, "Total %ss of delta: %s (%s)\n", metric->unit,
                           named_metric_format(metric, pair_delta(total)).text,
                           share_of_base(total, 0).text);
}

static void add_head(GString *out, const struct deltas *deltas,
                     const struct layout_options *options)
{
    const struct named_metric *metric = deltas->metric;
    if (options->note)
        g_string_append_printf(out, "\n%s\n", options->note);
    g_string_append_printf(out, "\nSummary of %s diffs:", metric->title);
    if (options->filter)
        g_string_append_printf(out, " (using filter '%s')", options->filter);
    if (deltas->measure.estimated)
        g_string_append(out, " (estimated from the code bytes)");
    g_string_append(out, "\n(Lower is better)\n\n");

    bool moved_relatively = fixed_from_double(deltas->relative_total) != 0;
    if (options->override.known) {
        add_totals(out, deltas, options->override, " (overridden on cmd)");
    } else if (deltas->total.known) {
        add_totals(out, deltas, deltas->total, "");
        if (moved_relatively)
            g_string_append_printf(out, "Total relative delta: %.2f\n", deltas->relative_total);
    }
    fixed delta = pair_delta(deltas->total);
    if (delta != 0 && delta == deltas->address_only_delta) {
        g_string_append(out, "    diff is address only.\n");
        return;
    }
    if (delta != 0)
        g_string_append_printf(out, "    diff is %s.\n", direction(delta < 0));
    if (moved_relatively)
        g_string_append_printf(out, "    relative diff is %s.\n",
                               direction(deltas->relative_total < 0));
}

static void add_reconciled(GString *out, const struct deltas *deltas)
{
    const struct named_metric *metric = deltas->metric;
    const fixed *totals = deltas->unique_totals;
    if (deltas->unique_methods[SIDE_BASE] + deltas->unique_methods[SIDE_DIFF] == 0)
        return;
    g_string_append_printf(
        out, "\nTotal %s diff includes %s %ss from reconciling methods\n", metric->unit,
        named_metric_format(metric, totals[SIDE_DIFF] - totals[SIDE_BASE]).text, metric->unit);
    FOR_EACH_SIDE (side)
        g_string_append_printf(out, "\t%s had %4u unique methods, %8s unique %ss\n",
                               side == SIDE_BASE ? "Base" : "Diff", deltas->unique_methods[side],
                               named_metric_format(metric, totals[side]).text, metric->unit);
}

static int compare_amounts(struct pair one, struct pair other)
{
    return ABS(pair_delta(one)) > ABS(pair_delta(other))
               ? -1
               : ABS(pair_delta(one)) < ABS(pair_delta(other));
}

static int compare_files(const void *one, const void *other)
{
    return compare_amounts((*(struct file_delta *const *)one)->sum,
                           (*(struct file_delta *const *)other)->sum);
}

static bool moves(struct pair pair, enum move move)
{
    return move == MOVE_UP ? pair.diff > pair.base : pair.diff < pair.base;
}

GPtrArray *layout_top_files(const struct deltas *deltas, enum move move)
{
    GPtrArray *files = g_ptr_array_new();
    for (unsigned i = 0; i < deltas->files->len; i++) {
        struct file_delta *file = &g_array_index(deltas->files, struct file_delta, i);
        if (moves(file->sum, move))
            g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, compare_files);
    return files;
}

static const char *list_name(enum move move)
{
    return move == MOVE_UP ? "regressions" : "improvements";
}

/* Returns how many files moved that way. */
static unsigned add_top_files(GString *out, const struct deltas *deltas, enum move move,
                              unsigned most)
{
    g_autoptr(GPtrArray) files = layout_top_files(deltas, move);
    if (files->len)
        g_string_append_printf(out, "\nTop file %s (%ss):\n", list_name(move),
                               deltas->metric->unit);
    for (unsigned i = 0; i < MIN(files->len, most); i++) {
        const struct file_delta *file = files->pdata[i];
        g_autofree char *name = printable(file->file->names[SIDE_DIFF]);
        g_string_append_printf(out, "    %8s : %s (%s)\n",
                               named_metric_format(deltas->metric, pair_delta(file->sum)).text,
                               name, share_of_base(file->sum, 0).text);
    }
    return files->len;
}

/* Close to .NET's sort order: case is ignored, and punctuation comes before digits and letters. */
static int compare_as_words(const char *one, const char *other)
{
    static const char punctuation[] = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    while (*one && g_ascii_tolower(*one) == g_ascii_tolower(*other)) {
        one++;
        other++;
    }
    int ranks[2];
    for (int i = 0; i < 2; i++) {
        char c = g_ascii_tolower(i ? *other : *one);
        const char *mark = strchr(punctuation, c);
        ranks[i] = !c ? -1 : mark ? (int)(mark - punctuation) : UCHAR_MAX + (unsigned char)c;
    }
    return ranks[0] - ranks[1];
}

static int compare_methods(const void *one_entry, const void *other_entry, void *by_percentage)
{
    const struct method_delta *one = *(struct method_delta *const *)one_entry;
    const struct method_delta *other = *(struct method_delta *const *)other_entry;
    int order = compare_amounts(one->sum, other->sum);
    if (by_percentage) {
        double one_size = fabs(steepness(one->sum.base, one->sum.diff));
        double other_size = fabs(steepness(other->sum.base, other->sum.diff));
        order = one_size > other_size ? -1 : one_size < other_size;
    }
    return order ? order : compare_as_words(one->name, other->name);
}

static GPtrArray *moved_methods(const struct deltas *deltas, enum move move)
{
    GPtrArray *methods = g_ptr_array_new();
    for (unsigned i = 0; i < deltas->files->len; i++) {
        const GPtrArray *of_file = g_array_index(deltas->files, struct file_delta, i).methods;
        for (unsigned j = 0; j < of_file->len; j++)
            if (moves(((struct method_delta *)of_file->pdata[j])->sum, move))
                g_ptr_array_add(methods, of_file->pdata[j]);
    }
    return methods;
}

static void add_method(GString *out, const struct deltas *deltas, const struct method_delta *method)
{
    const unsigned *counts = method->counts;
    g_autofree char *file = printable(method->file->names[SIDE_BASE]);
    g_string_append_printf(out, "    %8s (%s) : %s - %s",
                           named_metric_format(deltas->metric, pair_delta(method->sum)).text,
                           share_of_base(method->sum, PERCENT_WIDTH).text, file, method->name);
    if (counts[SIDE_BASE] != counts[SIDE_DIFF])
        g_string_append_printf(out, " (%u base, %u diff methods)", counts[SIDE_BASE],
                               counts[SIDE_DIFF]);
    else if (method->namesakes)
        g_string_append_printf(out, " (%u of %u methods)", counts[SIDE_BASE], method->namesakes);
    else if (counts[SIDE_BASE] > 1)
        g_string_append_printf(out, " (%u methods)", counts[SIDE_BASE]);
    g_string_append(out, method->address_only ? " (address only)\n" : "\n");
}

static unsigned add_top_methods(GString *out, const struct deltas *deltas, enum move move,
                                bool by_percentage, unsigned most)
{
    g_autoptr(GPtrArray) methods = moved_methods(deltas, move);
    g_ptr_array_sort_with_data(methods, compare_methods, GINT_TO_POINTER(by_percentage));
    if (methods->len)
        g_string_append_printf(out, "\nTop method %s (%ss):\n", list_name(move),
                               by_percentage ? "percentage" : deltas->metric->unit);
    for (unsigned i = 0; i < MIN(methods->len, most); i++)
        add_method(out, deltas, methods->pdata[i]);
    return methods->len;
}

static unsigned count_text_diffs(const struct analysis_file *file)
{
    unsigned count = 0;
    for (unsigned i = 0; i < file->contexts->len; i++)
        count += ((const struct analysis_context *)file->contexts->pdata[i])->text_differs;
    return count;
}

static void add_text_diffs(GString *out, const struct deltas *deltas, unsigned most)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    unsigned files = 0;
    for (unsigned i = 0; i < deltas->files->len; i++) {
        const struct file_delta *file = &g_array_index(deltas->files, struct file_delta, i);
        unsigned count = file->methods->len ? 0 : count_text_diffs(file->file);
        if (count == 0 || deltas_file_moved(file) || files++ >= most)
            continue;
        printable_append(lines, text_of(file->file->names[SIDE_BASE]));
        g_string_append_printf(lines, " had %u diffs\n", count);
    }
    if (files)
        g_string_append_printf(out, "\n%u files had text diffs but no metric diffs.\n%s", files,
                               lines->str);
}

static void add_lists(GString *out, const struct deltas *deltas,
                      const struct layout_options *options)
{
    const char *title = deltas->metric->title;
    unsigned rose = add_top_files(out, deltas, MOVE_UP, options->count);
    unsigned fell = add_top_files(out, deltas, MOVE_DOWN, options->count);
    g_string_append_printf(
        out, "\n%u total files with %s differences (%u improved, %u regressed), %u unchanged.\n",
        rose + fell, title, fell, rose, deltas->files->len - rose - fell);

    for (int by_percentage = 0; by_percentage <= 1; by_percentage++) {
        rose = add_top_methods(out, deltas, MOVE_UP, by_percentage, options->count);
        fell = add_top_methods(out, deltas, MOVE_DOWN, by_percentage, options->count);
    }
    if (!options->is_subset_of_diffs) {
        g_string_append_printf(out,
                               "\n%u total methods with %s differences (%u improved, %u regressed)",
                               rose + fell, title, fell, rose);
        if (!options->is_diffs_only)
            g_string_append_printf(out, ", %u unchanged", deltas->unchanged_methods);
        g_string_append(out, ".\n");
    }
    if (!options->skip_text_diff)
        add_text_diffs(out, deltas, options->count);
}

void layout_init(struct layout *layout, const struct analysis *analysis,
                 const struct deltas *deltas, const struct layout_options *options)
{
    *layout = (struct layout){g_string_new(NULL), g_string_new(NULL)};
    struct by_context by_context;
    by_context_init(&by_context, analysis, deltas->metric, deltas->measure);
    add_head(layout->head, deltas, options);
    by_context_append_remarks(layout->head, &by_context);
    add_reconciled(layout->details, deltas);
    if (deltas->total.known && options->count > 0) {
        add_lists(layout->details, deltas, options);
        if (!options->is_subset_of_diffs)
            by_context_append_table(layout->details, &by_context, options->count);
    }
    by_context_fini(&by_context);
}

void layout_fini(struct layout *layout)
{
    g_string_free(layout->head, TRUE);
    g_string_free(layout->details, TRUE);
}

void layout_append_text(GString *out, const struct layout *layout)
{
    g_string_append_printf(out, "%s\n%s\n" LAYOUT_RULE "\n", layout->head->str,
                           layout->details->str);
}

void layout_append_markdown(GString *out, const struct layout *layout)
{
    g_string_append_printf(out,
                           "```\n%s```\n<details>\n\n<summary>Detail diffs</summary>\n\n"
                           "```\n\n%s\n```\n\n</details>\n\n" LAYOUT_RULE "\n\n",
                           layout->head->str, layout->details->str);
}

static void warn_of_files(GString *out, const struct analysis *analysis, enum side side)
{
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        if (!file->names[side] || analysis_file_is_paired(file))
            continue;
        printable_append(names, text_of(file->names[side]));
        g_string_append_c(names, '\n');
        count++;
    }
    if (count)
        g_string_append_printf(
            out, "Warning: %u files in %s but not in %s.\n\nOnly in %s files:\n%s", count,
            side_name(side), side == SIDE_BASE ? "diff" : "base", side_name(side), names->str);
}

static void warn_of_methods(GString *out, const struct analysis_file *file)
{
    enum status listed = STATUS_SAME;
    for (unsigned i = 0; i < file->contexts->len; i++) {
        const struct row *row = &((const struct analysis_context *)file->contexts->pdata[i])->row;
        if (row->status != STATUS_BASE_ONLY && row->status != STATUS_DIFF_ONLY)
            continue;
        g_autofree char *file_name = printable(file->names[SIDE_BASE]);
        g_autofree char *name = deltas_method_name(row);
        if (listed == STATUS_SAME)
            g_string_append_printf(out, "Mismatched methods in %s\n", file_name);
        if (listed != row->status)
            g_string_append(out, row->status == STATUS_BASE_ONLY ? "Base:\n" : "Diff:\n");
        listed = row->status;
        g_string_append_printf(out, "    %s\n", name);
    }
}

void layout_append_warnings(GString *out, const struct analysis *analysis)
{
    FOR_EACH_SIDE (side)
        warn_of_files(out, analysis, side);
    for (unsigned i = 0; i < analysis->files->len; i++)
        if (analysis_file_is_paired(analysis->files->pdata[i]))
            warn_of_methods(out, analysis->files->pdata[i]);
}
