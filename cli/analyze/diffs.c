#include "cli/analyze/diffs.h"

#include <stdio.h>

#include "base/printable.h"
#include "dashboards/jit_analyze/accounting.h"
#include "jit/model/name_matcher.h"
#include "jit/normal/listing_diff.h"

static void append_heading(GString *out, const struct analysis_context *context, enum status status)
{
    const struct row *row = &context->row;
    g_autofree char *name = *row->method ? deltas_method_name(row) : g_strdup("Excerpt");
    g_string_append_printf(out, "%s: %s", name, status_name(status));
    struct pair size = named_metric_pair(row, (struct measure){METRIC_BYTES, false});
    if (size.known)
        g_string_append_printf(out, ", %s -> %s bytes", format_amount(size.base, METRIC_BYTES).text,
                               format_amount(size.diff, METRIC_BYTES).text);
    g_string_append_c(out, '\n');
    FOR_EACH_SIDE (side) {
        const struct stream_place *place = &context->places[side];
        g_autofree char *path = printable(place->path);
        g_string_append_printf(out, "%s %s:%" G_GUINT64_FORMAT, side == SIDE_BASE ? "---" : "+++",
                               path, place->line);
        if (row->sides[side].note && *row->method)
            g_string_append_printf(out, " (%s)", row->sides[side].note);
        g_string_append_c(out, '\n');
    }
}

static bool is_torn(const struct row *row)
{
    FOR_EACH_SIDE (side)
        if (g_strcmp0(row->sides[side].note, listing_describe_damage(LISTING_TORN)) == 0)
            return true;
    return false;
}

/* Returns its status. A pasted listing often lacks its header or footer, so a damaged one is
 * judged by the lines that it has, unless other output is mixed into them. */
static enum status print_context(const struct analysis_context *context,
                                 const struct text *listings, const struct analyze_flags *flags)
{
    enum status status = context->row.status;
    if (status == STATUS_DAMAGED && !is_torn(&context->row))
        status = listing_diff_status(listings, !flags->no_mask);
    if (status == STATUS_SAME && !flags->comments)
        return status;
    g_autofree char *hunks =
        listing_diff(listings, flags->view | (status == STATUS_GC_ONLY ? VIEW_GC : 0),
                     (unsigned)flags->context_lines);
    if (status == STATUS_SAME && !*hunks)
        return status;
    g_autoptr(GString) out = g_string_new(NULL);
    append_heading(out, context, status);
    const char *no_hunks = status == STATUS_DAMAGED
                               ? "No difference in what could be read."
                               : "No difference but addresses; --no-mask shows them.";
    struct text rest = text_of(*hunks ? hunks : no_hunks);
    for (struct text line; text_next_line(&rest, &line); g_string_append_c(out, '\n'))
        printable_append(out, line);
    puts(out->str);
    return status;
}

bool analyze_print_diffs(const struct analysis *analysis, const struct analyze_flags *flags,
                         GError **error)
{
    struct analysis_listings listings = {0};
    uint64_t counts[STATUS_COUNT] = {0};
    uint64_t total = 0;
    g_autoptr(name_matcher_handle) matcher = name_matcher_new(flags->method ? flags->method : "");
    bool loaded = true;
    for (unsigned i = 0; i < analysis->files->len && loaded; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len && loaded; j++) {
            const struct analysis_context *context = file->contexts->pdata[j];
            enum status status = context->row.status;
            if (name_matcher_rate(matcher, text_of(context->row.method)) < NAME_PART)
                continue;
            if (context->places[SIDE_BASE].ordinal && context->places[SIDE_DIFF].ordinal &&
                (loaded = analysis_load_listings(analysis, context, &listings, error)))
                status = print_context(context, listings.texts, flags);
            counts[status]++;
            total++;
        }
    }
    analysis_listings_fini(&listings);
    if (loaded && total == 0)
        return error_input(error, "no listing is of a method with '%s' in its name",
                           flags->method ? flags->method : "");
    if (loaded)
        puts(accounting_describe_statuses(counts).text);
    return loaded;
}
