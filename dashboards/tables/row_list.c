#include "dashboards/tables/row_list.h"

#include "dashboards/report/describe.h"

struct text_table *row_list_new(void)
{
    return text_table_new(">Change|>Base|>Diff|Status|Target|Collection|Context|Method");
}

struct short_text row_list_change(struct measure measure, fixed base, fixed diff)
{
    return short_text_printf("%s (%s)%s", format_delta(diff - base, measure.metric).text,
                             format_change(base, diff).text, estimate_mark(measure));
}

void row_list_add(struct text_table *list, const struct report_source *source,
                  const struct row *row, const char *metric)
{
    const struct figure *figures[SIDE_COUNT];
    struct short_text amounts[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        figures[side] = metrics_find(&row->sides[side].metrics, metric);
        amounts[side] =
            figures[side] ? format_amount(figures[side]->value, metric) : short_text_printf("n/a");
    }
    const struct figure *base = figures[SIDE_BASE];
    const struct figure *diff = figures[SIDE_DIFF];
    struct short_text change =
        base && diff && base->estimated == diff->estimated
            ? row_list_change((struct measure){metric, base->estimated}, base->value, diff->value)
            : short_text_printf("n/a");
    if (row_is_unsure(row, metric))
        change = short_text_printf("%s unsure", change.text);
    g_autofree char *method = describe_method(row);
    text_table_add(list,
                   (const char *[]){change.text, amounts[SIDE_BASE].text, amounts[SIDE_DIFF].text,
                                    status_name(row->status), source->target, source->collection,
                                    row->context, method});
}
