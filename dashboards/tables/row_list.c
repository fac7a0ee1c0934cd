#include "dashboards/tables/row_list.h"

#include "dashboards/report/describe.h"

struct grid *row_list_new(void)
{
    return grid_new(">Change|>Base|>Diff|Status|Target|Collection|Context|Method");
}

struct phrase row_list_change(struct measure measure, fixed base, fixed diff)
{
    return phrase_printf("%s (%s)%s", phrase_delta(diff - base, measure.metric).text,
                         phrase_change(base, diff).text, estimate_mark(measure));
}

void row_list_add(struct grid *list, const struct report_source *source, const struct row *row,
                  const char *metric)
{
    const struct figure *figures[SIDE_COUNT];
    struct phrase amounts[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        figures[side] = metrics_find(&row->sides[side].metrics, metric);
        amounts[side] =
            figures[side] ? phrase_amount(figures[side]->value, metric) : phrase_printf("n/a");
    }
    const struct figure *base = figures[SIDE_BASE];
    const struct figure *diff = figures[SIDE_DIFF];
    struct phrase change =
        base && diff && base->estimated == diff->estimated
            ? row_list_change((struct measure){metric, base->estimated}, base->value, diff->value)
            : phrase_printf("n/a");
    g_autofree char *method = glance_method(row);
    grid_add(list, (const char *[]){change.text, amounts[SIDE_BASE].text, amounts[SIDE_DIFF].text,
                                    status_name(row->status), source->target, source->collection,
                                    row->context, method});
}
