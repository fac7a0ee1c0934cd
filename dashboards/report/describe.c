#include "dashboards/report/describe.h"

#include "dashboards/report/builds.h"

static const char *gravest_trouble(const struct report *report)
{
    if (report_has_failures(report))
        return ", with failures";
    if (report_status_count(report, STATUS_DAMAGED))
        return ", with damaged listings";
    if (report_has_crossed_gates(report))
        return ", with a gate crossed";
    return builds_differ(report) ? ", apart from new or removed methods" : "";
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

/* "size, PerfScore (est.) and spills" */
static struct short_text signals_in_words(const struct summary *summary, enum move move)
{
    struct short_text list = {""};
    struct short_text last = {""};
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++) {
        if (verdict_signal(summary, headline) != move)
            continue;
        list = last.text[0] ? join(list, ", ", last) : list;
        last = format_measure(headline_measure(headline));
        if (headline_metric(headline) != HEADLINE_PERFSCORE)
            last.text[0] = g_ascii_tolower(last.text[0]);
    }
    return join(list, " and ", last);
}

struct short_text describe_reason(const struct summary *summary)
{
    if (summary_compared_count(summary, SCOPE_ALL, OPTS_ALL) == 0)
        return short_text_printf("no context was compiled by both sides");
    if (verdict_of(summary) == VERDICT_NO_DATA)
        return short_text_printf("too little was compared to judge");
    if (verdict_of(summary) == VERDICT_NO_DIFFS)
        return short_text_printf("the code is unchanged");
    struct short_text better = signals_in_words(summary, MOVE_DOWN);
    struct short_text worse = signals_in_words(summary, MOVE_UP);
    if (better.text[0] && worse.text[0])
        return short_text_printf("%s got better but %s got worse", better.text, worse.text);
    if (better.text[0] || worse.text[0])
        return short_text_printf("%s%s got %s", better.text, worse.text,
                                 better.text[0] ? "better" : "worse");
    return describe_mix(summary);
}

struct short_text describe_share(uint64_t part, uint64_t whole)
{
    /* Only all is 100%, and only none is 0%. */
    uint64_t percent = (200 * part + whole) / (2 * MAX(whole, 1));
    const char *mark = percent == 0 && part             ? "under "
                       : percent == 100 && part < whole ? "over "
                                                        : "";
    return short_text_printf("%s (%s%u%%)", format_count(part).text, mark,
                             (unsigned)(*mark ? CLAMP(percent, 1, 99) : percent));
}

struct short_text describe_change(struct sums sums, unsigned headline)
{
    if (sums.count == 0)
        return short_text_printf("n/a");
    if (headline_metric(headline) == HEADLINE_PERFSCORE)
        return format_percent(sums_geomean(sums));
    return format_delta(sums_delta(sums), headline_measure(headline).metric);
}

struct short_text describe_rise(const struct row *row, unsigned headline)
{
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(row, pairs);
    struct pair pair = pairs[headline];
    struct measure measure = headline_measure(headline);
    struct short_text change = format_change(pair.base, pair.diff);
    if (headline_metric(headline) == HEADLINE_PERFSCORE)
        return short_text_printf("%s %s", format_measure(measure).text, change.text);
    return short_text_printf("%s %s (%s)", format_measure(measure).text,
                             format_delta(pair.diff - pair.base, measure.metric).text, change.text);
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
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        uint64_t count = summary_status_count(summary, status, OPTS_ALL);
        if (count && !status_is_compared(status))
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
