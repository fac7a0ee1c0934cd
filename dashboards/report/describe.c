#include "dashboards/report/describe.h"

static const char *gravest_trouble(const struct report *report)
{
    if (report_has_failures(report))
        return ", with failures";
    if (report_status_count(report, STATUS_DAMAGED))
        return ", with damaged listings";
    return report_has_crossed_gates(report) ? ", with a gate crossed" : "";
}

struct short_text describe_verdict(const struct report *report)
{
    const char *verdict = report_verdict_name(report, report_verdict(report));
    const char *trouble = gravest_trouble(report);
    if (!report_is_partial(report))
        return short_text_printf("%s%s", verdict, trouble);
    return short_text_printf("%s so far%s (partial: %s of %s)", verdict, trouble,
                             format_count(report->shards_done).text,
                             format_count_of(report->shards_total, "shard").text);
}

static struct short_text describe_headline(const struct tally *tally, unsigned headline)
{
    struct measure measure = headline_measure(headline);
    const char *mark = measure.estimated ? " est." : "";
    if (headline_metric(headline) == HEADLINE_PERFSCORE) {
        struct sums diffs = tally_sums(tally, SCOPE_DIFFS, MOVE_ANY);
        struct percent change = diffs.count ? sums_geomean(diffs) : (struct percent){true, 0};
        return short_text_printf("%s%s", format_percent(change).text, mark);
    }
    struct sums all = tally_sums(tally, SCOPE_ALL, MOVE_ANY);
    return short_text_printf("%s (%s)%s", format_delta(sums_delta(all), measure.metric).text,
                             format_change(all.base, all.diff).text, mark);
}

static struct short_text join(struct short_text list, const char *separator, struct short_text item)
{
    return short_text_printf("%s%s%s", list.text, list.text[0] ? separator : "", item.text);
}

struct short_text describe_metric(const struct summary *summary, enum headline_metric metric,
                                  enum opts opts)
{
    bool has_diffs = summary_compared_count(summary, SCOPE_DIFFS, opts) > 0;
    struct short_text both = {""};
    for (int estimated = 0; estimated < 2; estimated++) {
        unsigned headline = headline_of(metric, estimated);
        struct tally tally = headline_tally(summary, headline, opts);
        /* Skip a measure that only unchanged contexts have: it says nothing about the diffs. */
        if (tally_sums(&tally, has_diffs ? SCOPE_DIFFS : SCOPE_ALL, MOVE_ANY).count)
            both = join(both, "; ", describe_headline(&tally, headline));
        else if (tally.unsure > 0)
            both = join(both, "; ", short_text_printf("unsure"));
    }
    return both.text[0] ? both : short_text_printf("n/a");
}

static struct short_text signals(const struct summary *summary, enum move move)
{
    struct short_text list = {""};
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++)
        if (verdict_signal(summary, headline) == move)
            list = join(list, ", ", format_measure(headline_measure(headline)));
    return list;
}

struct short_text describe_mix(const struct summary *summary)
{
    if (verdict_of(summary) != VERDICT_MIXED)
        return short_text_printf("%s", "");
    struct short_text better = signals(summary, MOVE_DOWN);
    if (!better.text[0])
        return short_text_printf(
            "there are diffs, but no clear change in size, PerfScore or spills");
    return short_text_printf("better: %s; worse: %s", better.text, signals(summary, MOVE_UP).text);
}

struct short_text describe_diffs(const struct summary *summary)
{
    return short_text_printf(
        "%s of %s", format_count(summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL)).text,
        format_count(summary_compared_count(summary, SCOPE_ALL, OPTS_ALL)).text);
}

struct short_text describe_uncompared(const struct summary *summary)
{
    struct short_text list = {""};
    for (enum status status = 0; !status_is_compared(status); status++) {
        uint64_t count = summary_status_count(summary, status, OPTS_ALL);
        if (count)
            list = join(list, ", ",
                        short_text_printf("%s %s", format_count(count).text, status_name(status)));
    }
    return list;
}

char *describe_place(const struct kept_row *kept)
{
    return kept->source.file ? g_strdup(kept->source.file)
                             : g_strconcat(kept->row.context, ".dasm", NULL);
}

char *describe_method(const struct row *row)
{
    const char *method = row->method && *row->method ? row->method : "(unnamed)";
    return row->tier && *row->tier ? g_strdup_printf("%s (%s)", method, row->tier)
                                   : g_strdup(method);
}
