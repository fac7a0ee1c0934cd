#include "dashboards/report/remarks.h"

#include "base/printable.h"
#include "dashboards/format/format.h"
#include "dashboards/report/headline.h"

static void clear_remark(void *data)
{
    struct remark *remark = data;
    g_free(remark->before);
    g_free(remark->after);
}

GArray *remarks_new(void)
{
    GArray *remarks = g_array_new(false, false, sizeof(struct remark));
    g_array_set_clear_func(remarks, clear_remark);
    return remarks;
}

char *remarks_describe_unsure(const struct tally *tally)
{
    uint64_t with_diffs = tally->unsure + tally_sums(tally, SCOPE_DIFFS, MOVE_ANY).count;
    return g_strdup_printf("the estimate is unsure in %s of %s with diffs, which %s left out",
                           format_count(tally->unsure).text,
                           format_count_of(with_diffs, "context").text,
                           tally->unsure == 1 ? "is" : "are");
}

static char *sum_without(struct sums sums, const struct mover *mover, const char *metric)
{
    fixed base = sums.base - mover->base;
    fixed diff = sums.diff - mover->diff;
    return g_strdup_printf("Without it: %s -> %s (%s).", format_amount(base, metric).text,
                           format_amount(diff, metric).text, format_change(base, diff).text);
}

static struct remark remark_on_owner(struct measure measure, const struct tally *tally,
                                     struct caveats caveats)
{
    const struct mover *owner = caveats.owner;
    fixed own = owner->diff - owner->base;
    fixed net = sums_delta(tally_sums(tally, SCOPE_CODEGEN, MOVE_ANY));
    const char *part = "the largest part";
    if (ABS(own) >= ABS(net))
        part = "the whole";
    else if (ABS(own) > ABS(net - own))
        part = "most";

    GString *before = g_string_new(format_measure(measure).text);
    g_string_append(before, ": ");
    if (caveats.disagree) {
        struct sums diffs = tally_sums(tally, SCOPE_DIFFS, MOVE_ANY);
        g_string_append_printf(
            before, "the sum (%s) and the geomean (%s) over contexts with diffs disagree. ",
            format_change(diffs.base, diffs.diff).text, format_percent(sums_geomean(diffs)).text);
    }
    g_autofree char *rest =
        sum_without(tally_sums(tally, SCOPE_ALL, MOVE_ANY), owner, measure.metric);
    return (struct remark){
        g_string_free(before, false),
        owner->method,
        g_strdup_printf(" (%s) is %s of the %s. %s", format_delta(own, measure.metric).text, part,
                        own < 0 ? "fall" : "rise", rest),
    };
}

static struct remark remark_on_heavyweight(struct measure measure, const struct tally *tally,
                                           const struct mover *heavyweight)
{
    struct sums all = tally_sums(tally, SCOPE_ALL, MOVE_ANY);
    double share = 100 * fixed_to_double(heavyweight->base) / fixed_to_double(all.base);
    g_autofree char *rest = sum_without(all, heavyweight, measure.metric);
    return (struct remark){
        g_strdup_printf("%s: ", format_measure(measure).text),
        heavyweight->method,
        g_strdup_printf(" is %s%% of the base's sum. %s",
                        fixed_format(fixed_from_double(share), 2).text, rest),
    };
}

static struct remark remark_on_addresses(struct measure measure, struct sums addresses)
{
    return (struct remark){
        g_strdup_printf("%s: %s is in %s where only addresses differ, and is no work of the JIT's.",
                        format_measure(measure).text,
                        format_delta(sums_delta(addresses), measure.metric).text,
                        format_count_of(addresses.count, "context").text),
        "",
        g_strdup(""),
    };
}

static struct remark remark_on_unsure(struct measure measure, const struct tally *tally)
{
    g_autofree char *text = remarks_describe_unsure(tally);
    return (struct remark){g_strdup_printf("%s: %s.", format_measure(measure).text, text), "",
                           g_strdup("")};
}

static void add(GArray *remarks, struct remark remark)
{
    g_array_append_val(remarks, remark);
}

void remarks_add(GArray *remarks, struct measure measure, const struct tally *tally,
                 const struct extremes *extremes)
{
    if (tally->unsure > 0)
        add(remarks, remark_on_unsure(measure, tally));
    if (tally_sums(tally, SCOPE_ALL, MOVE_EITHER).count == 0)
        return;
    struct caveats caveats = caveats_of(tally, extremes);
    if (caveats.owner)
        add(remarks, remark_on_owner(measure, tally, caveats));
    if (caveats.heavyweight &&
        !(caveats.owner && strcmp(caveats.owner->method, caveats.heavyweight->method) == 0))
        add(remarks, remark_on_heavyweight(measure, tally, caveats.heavyweight));
    struct sums addresses = tally_sums(tally, SCOPE_ADDRESSES, MOVE_EITHER);
    if (sums_delta(addresses) != 0)
        add(remarks, remark_on_addresses(measure, addresses));
}

GArray *remarks_of_summary(const struct summary *summary)
{
    GArray *remarks = remarks_new();
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct measure measure = headline_measure(headline);
        struct tally tally = summary_tally(summary, measure, OPTS_ALL);
        remarks_add(remarks, measure, &tally, summary_extremes(summary, measure));
    }
    return remarks;
}

char *remark_text(const struct remark *remark)
{
    g_autofree char *method = printable(remark->method);
    return g_strconcat(remark->before, method, remark->after, NULL);
}
