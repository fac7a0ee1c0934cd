#include "dashboards/terminal/context_text.h"

#include "base/printable.h"
#include "dashboards/format/format.h"

static void append_line(GString *out, const char *label, const char *text)
{
    g_string_append(out, label);
    printable_append(out, text_of(text));
    g_string_append_c(out, '\n');
}

static struct short_text figure_text(const struct figure *figure)
{
    if (!figure)
        return short_text_printf("n/a");
    return short_text_printf("%s%s", format_amount(figure->value, figure->metric).text,
                             figure->estimated ? " (est.)" : "");
}

static void append_metric(GString *out, const struct row *row, const char *metric)
{
    const struct figure *base = metrics_find(&row->sides[SIDE_BASE].metrics, metric);
    const struct figure *diff = metrics_find(&row->sides[SIDE_DIFF].metrics, metric);
    g_string_append_printf(out, "  %s: %s -> %s",
                           format_measure((struct measure){metric, false}).text,
                           figure_text(base).text, figure_text(diff).text);
    if (base && diff && base->estimated == diff->estimated && base->value != diff->value)
        g_string_append_printf(out, ", %s (%s)",
                               format_delta(diff->value - base->value, metric).text,
                               format_change(base->value, diff->value).text);
    if (row_is_unsure(row, metric))
        g_string_append(out, "; unsure, so do not rely on it");
    g_string_append_c(out, '\n');
}

void context_text_append_diff(GString *out, const char *diff, bool colour)
{
    struct text rest = text_of(diff);
    for (struct text line; text_next_line(&rest, &line);) {
        const char *style = NULL;
        if (colour && text_starts_with(line, "-"))
            style = "\033[31m";
        else if (colour && text_starts_with(line, "+"))
            style = "\033[32m";
        g_string_append(out, style ? style : "");
        printable_append(out, line);
        g_string_append(out, style ? "\033[0m\n" : "\n");
    }
}

char *context_text(const struct report_source *source, const struct row *row, const char *diff,
                   const char *const commands[SIDE_COUNT], bool colour)
{
    GString *out = g_string_new(NULL);
    g_autofree char *title =
        g_strdup_printf("%s%s%s%s", row->method ? row->method : "(unnamed)", row->tier ? " (" : "",
                        row->tier ? row->tier : "", row->tier ? ")" : "");
    g_autofree char *place =
        g_strdup_printf("%s of %s, for %s: %s", row->context, source->collection, source->target,
                        status_name(row->status));
    append_line(out, "", title);
    append_line(out, "  Context ", place);
    FOR_EACH_SIDE (side) {
        const struct row_side *own = &row->sides[side];
        g_autofree char *pair =
            g_strdup_printf("%s: %s%s%s", side_name(side), outcome_name(own->outcome),
                            own->note ? ": " : "", own->note ? own->note : "");
        if (own->outcome != OUTCOME_COMPILED)
            append_line(out, "  In the ", pair);
    }
    static const char *const metrics[] = {METRIC_BYTES, METRIC_INSTRUCTIONS, METRIC_PERFSCORE,
                                          METRIC_SPILLS};
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
        append_metric(out, row, metrics[i]);

    g_string_append_c(out, '\n');
    context_text_append_diff(out, *diff ? diff : "The listings do not differ.", colour);
    /* A command is printed whole, however long, or it would not run. */
    FOR_EACH_SIDE (side)
        if (commands[side])
            g_string_append_printf(out, "\nTo reproduce the %s:\n  %s\n", side_name(side),
                                   commands[side]);
    return g_string_free(out, FALSE);
}
