#include "dashboards/report/gates.h"

#include "dashboards/format/format.h"
#include "dashboards/report/coverage.h"
#include "dashboards/report/remarks.h"

/* One gate in one target or collection. */
struct trial {
    const struct gate *gate;
    struct report *report;
    const char *place;
    const struct summary *summary;
    char *shortfall; /* why too little was compared there; or NULL */
    char *caveat;    /* what the finding leaves out; or NULL */
};

/* Adds the gate's notice, and frees `finding`. A gate counts as crossed if too little was
 * compared. */
static void record(const struct trial *trial, bool crossed, char *finding)
{
    g_autofree char *text =
        trial->shortfall && !crossed
            ? g_strdup_printf("%s on %s: it cannot be checked, since %s", trial->gate->text,
                              trial->place, trial->shortfall)
            : g_strdup_printf("%s on %s: %s%s%s", trial->gate->text, trial->place, finding,
                              trial->caveat ? "; " : "", trial->caveat ? trial->caveat : "");
    report_add_notice(trial->report,
                      crossed || trial->shortfall ? NOTICE_GATE_CROSSED : NOTICE_GATE_HELD, text);
    g_free(finding);
}

static bool exceeds(const struct gate *gate, fixed rise, fixed base)
{
    if (!gate->is_percent || rise <= 0)
        return rise > gate->limit;
    /* Rounded to millionths, so that a rise of exactly the limit holds. */
    struct percent change = percent_of_change(base, base + rise);
    return gate->limit == 0 || !change.known || fixed_from_double(change.value) > gate->limit;
}

static void check_count(const struct trial *trial, uint64_t count, const char *what)
{
    uint64_t contexts = summary_context_count(trial->summary);
    record(
        trial, exceeds(trial->gate, FIXED_ONE * count, FIXED_ONE * contexts),
        g_strdup_printf("%s of the contexts newly %s", format_share(count, contexts).text, what));
}

static void check_sum(const struct trial *trial, struct measure measure, const struct tally *tally)
{
    fixed base = tally_sums(tally, SCOPE_ALL, MOVE_ANY).base;
    fixed delta = sums_delta(tally_sums(tally, SCOPE_CODEGEN, MOVE_ANY));
    record(trial, exceeds(trial->gate, delta, base),
           g_strdup_printf("%s moved by %s (%s)", format_measure(measure).text,
                           format_delta(delta, measure.metric).text,
                           format_change(base, base + delta).text));
}

static void check_geomean(const struct trial *trial, struct measure measure,
                          const struct tally *tally)
{
    bool over_all = trial->gate->statistic == GATE_GEOMEAN_ALL;
    struct sums sums = tally_sums(tally, over_all ? SCOPE_CODEGEN : SCOPE_DIFFS, MOVE_ANY);
    struct percent change = {true, sums_geomean(sums).value};
    record(trial, fixed_from_double(change.value) > trial->gate->limit,
           g_strdup_printf("the geomean of %s over %s%s is %s", format_measure(measure).text,
                           format_count_of(sums.count, "context").text,
                           over_all ? "" : " with diffs", format_fine_percent(change).text));
}

static void check_worst(const struct trial *trial, struct measure measure)
{
    enum extreme extreme = trial->gate->is_percent ? EXTREME_STEEPEST_RISE : EXTREME_LARGEST_RISE;
    const struct mover *worst = &summary_extremes(trial->summary, measure)->movers[extreme];
    if (!worst->method) {
        record(trial, false, g_strdup_printf("%s rose in no method", format_measure(measure).text));
        return;
    }
    fixed rise = worst->diff - worst->base;
    record(trial, exceeds(trial->gate, rise, worst->base),
           g_strdup_printf("%s moved by %s (%s) in %s", format_measure(measure).text,
                           format_delta(rise, measure.metric).text,
                           format_change(worst->base, worst->diff).text, worst->method));
}

/* Unsure estimates cross no gate, so a gate that rests on few sure ones says so. */
static void warn_if_mostly_unsure(const struct trial *trial, const struct tally *tally)
{
    if (tally->unsure <= tally_sums(tally, SCOPE_DIFFS, MOVE_ANY).count)
        return;
    g_autofree char *text = g_strdup_printf(
        "The gate %s says little about %s: %s. A Checked JIT prints the true figures.",
        trial->gate->text, trial->place, trial->caveat);
    report_add_notice(trial->report, NOTICE_WARNING, text);
}

/* A share of a total that lacks some contexts is too large, so a gate that holds would hold on the
 * whole as well. */
static char *describe_screened_out(const struct trial *trial, struct measure measure)
{
    if (trial->summary->size_only == 0 || g_str_equal(measure.metric, METRIC_BYTES))
        return NULL;
    return g_strdup_printf("%s%sthis leaves out %s screened out",
                           trial->caveat ? trial->caveat : "", trial->caveat ? "; " : "",
                           format_count_of(trial->summary->size_only, "context").text);
}

/* False if no context has the measure on both sides. */
static bool check_measure(struct trial trial, struct measure measure)
{
    struct tally tally = summary_tally(trial.summary, measure, OPTS_ALL);
    if (tally_sums(&tally, SCOPE_ALL, MOVE_ANY).count + tally.unsure == 0)
        return false;
    g_autofree char *caveat = tally.unsure > 0 ? remarks_describe_unsure(&tally) : NULL;
    trial.caveat = caveat;
    warn_if_mostly_unsure(&trial, &tally);
    g_autofree char *left_out = describe_screened_out(&trial, measure);
    if (left_out)
        trial.caveat = left_out;
    if (trial.gate->statistic == GATE_SUM)
        check_sum(&trial, measure, &tally);
    else if (trial.gate->statistic == GATE_WORST)
        check_worst(&trial, measure);
    else
        check_geomean(&trial, measure, &tally);
    return true;
}

static void check_metric(const struct trial *trial)
{
    bool checked = false;
    for (unsigned i = 0; i < trial->summary->tallies->len; i++) {
        struct measure measure = summary_measure(trial->summary, i);
        if (g_ascii_strcasecmp(measure.metric, trial->gate->metric) == 0)
            checked |= check_measure(*trial, measure);
    }
    if (!checked && trial->shortfall)
        record(trial, false, NULL);
    else if (!checked && !report_is_partial(trial->report))
        record(trial, true,
               g_strdup_printf("it cannot be checked, since %s is not known of both sides; "
                               "report.json lists the metrics that are",
                               trial->gate->metric));
}

static void check(const struct trial *trial)
{
    if (g_str_equal(trial->gate->metric, GATE_FAILURES))
        check_count(trial, summary_new_failure_count(trial->summary), "failed");
    else if (g_str_equal(trial->gate->metric, GATE_MISSES))
        check_count(trial, summary_new_miss_count(trial->summary), "missed");
    else
        check_metric(trial);
}

static char *find_shortfall(const struct gate *gate, const struct report *report,
                            const struct report_collection *collection)
{
    enum coverage_extra extra = g_str_equal(gate->metric, GATE_FAILURES) ? COVERAGE_WITH_FAILED
                                : g_str_equal(gate->metric, GATE_MISSES) ? COVERAGE_WITH_MISSED
                                                                         : COVERAGE_COMPARED_ONLY;
    g_autofree char *shortfall =
        report_is_partial(report) ? NULL : coverage_shortfall(collection, extra);
    return shortfall ? g_strdup_printf("in %s %s", collection->name, shortfall) : NULL;
}

static void check_total(const struct gate *gate, struct report *report,
                        const struct report_target *target)
{
    g_autofree char *shortfall = NULL;
    for (unsigned i = 0; !shortfall && i < target->collections->len; i++)
        shortfall = find_shortfall(gate, report, target->collections->pdata[i]);
    check(&(struct trial){gate, report, target->name, target->summary, shortfall, NULL});
}

/* Returns the number of places that the gate applies to. */
static unsigned check_target(const struct gate *gate, struct report *report,
                             const struct report_target *target)
{
    if (gate->target && !g_pattern_match_simple(gate->target, target->name))
        return 0;
    if (!gate->collection) {
        check_total(gate, report, target);
        return 1;
    }
    unsigned places = 0;
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        if (!g_pattern_match_simple(gate->collection, collection->name))
            continue;
        g_autofree char *place = g_strdup_printf("%s, %s", target->name, collection->name);
        g_autofree char *shortfall = find_shortfall(gate, report, collection);
        check(&(struct trial){gate, report, place, collection->summary, shortfall, NULL});
        places++;
    }
    return places;
}

void gates_check(const GArray *gates, struct report *report)
{
    for (unsigned i = 0; i < gates->len; i++) {
        const struct gate *gate = &g_array_index(gates, struct gate, i);
        if (report->check_gate) {
            report->check_gate(gate, report);
            continue;
        }
        unsigned places = 0;
        for (unsigned j = 0; j < report->targets->len; j++)
            places += check_target(gate, report, report->targets->pdata[j]);
        if (places == 0)
            record(&(struct trial){gate, report, "this run", NULL, NULL, NULL}, true,
                   g_strdup("it cannot be checked, since no target and collection match"));
    }
}

static bool has_contexts(const struct report *report)
{
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (report_status_count(report, status) > 0)
            return true;
    return false;
}

bool gates_judge(const struct report *report, bool has_gates, bool *passes, GError **error)
{
    *passes = !report_has_failed(report) && !report_has_crossed_gates(report);
    if (report->lost_diffs)
        return error_system(error, "%s", report->lost_diffs);
    if (report_has_failed(report))
        return true;
    if (!report_is_partial(report))
        return has_contexts(report) ||
               error_input(error, "the collections hold no method to compile");
    return !has_gates || error_system(error, "the run is unfinished, so its gates are undecided");
}
