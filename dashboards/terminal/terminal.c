#include "dashboards/terminal/terminal.h"

#include "base/printable.h"
#include "base/process.h"
#include "dashboards/format/text_table.h"
#include "dashboards/report/builds.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/shared.h"
#include "dashboards/report/worst.h"

#define LINES_PER_LIST 5
#define PATTERNS_LISTED 3
#define REGRESSIONS_LISTED 3
#define LONE_LISTED 3

#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define BOLD "\033[1m"
#define PLAIN "\033[0m"

struct terminal {
    GString *out;
    bool colour;
};

static void add_styled(struct terminal *terminal, const char *style, const char *text)
{
    bool styled = terminal->colour && *style;
    g_string_append(terminal->out, styled ? style : "");
    printable_append(terminal->out, text_of(text));
    g_string_append(terminal->out, styled ? PLAIN : "");
}

static void add_line(struct terminal *terminal, const char *style, const char *label,
                     const char *text)
{
    add_styled(terminal, style, label);
    g_string_append(terminal->out, ": ");
    add_styled(terminal, "", text);
    g_string_append_c(terminal->out, '\n');
}

static void add_rest(struct terminal *terminal, const char *style, const char *label,
                     unsigned count)
{
    if (count > LINES_PER_LIST)
        add_line(terminal, style, label,
                 short_text_printf("and %s more", format_count(count - LINES_PER_LIST).text).text);
}

static void add_notices(struct terminal *terminal, const char *style, const char *label,
                        const GPtrArray *notices)
{
    for (unsigned i = 0; i < MIN(notices->len, LINES_PER_LIST); i++)
        add_line(terminal, style, label, notices->pdata[i]);
    add_rest(terminal, style, label, notices->len);
}

static void add_failures(struct terminal *terminal, const struct report_target *target)
{
    unsigned count = 0;
    for (unsigned i = 0; i < target->problems.sorted->len; i++) {
        const struct problem *problem = target->problems.sorted->pdata[i];
        if (!outcome_is_failure(problem->outcome) || count++ >= LINES_PER_LIST)
            continue;
        const struct row *first = &problem->first.entries[0].kept->row;
        g_autofree char *text = g_strdup_printf(
            "%s, %s: %s in %s, %s%s%s%s%s%s", target->name, side_name(problem->side),
            outcome_name(problem->outcome), format_count_of(problem->count, "context").text,
            problem->count > 1 ? "such as " : "", first->context, first->method ? " " : "",
            first->method ? first->method : "", problem->note ? ": " : "",
            problem->note ? problem->note : "");
        add_line(terminal, RED, "failed", text);
    }
    add_rest(terminal, RED, "failed", count);
}

static const char *style_of(enum verdict verdict)
{
    static const char *const styles[] = {
        [VERDICT_NO_DIFFS] = BOLD, [VERDICT_NO_DATA] = RED,  [VERDICT_IMPROVED] = GREEN,
        [VERDICT_REGRESSED] = RED, [VERDICT_MIXED] = YELLOW,
    };
    return styles[verdict];
}

static void add_table(struct terminal *terminal, const struct report *report)
{
    struct text_table *table =
        text_table_new("target|verdict|with diffs|bytes|PerfScore in diffs|spills");
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        const struct summary *summary = target->summary;
        text_table_add(table,
                       (const char *[]){target->name, verdict_name(verdict_of(summary)),
                                        describe_diffs(summary).text,
                                        describe_metric(summary, HEADLINE_SIZE, OPTS_ALL).text,
                                        describe_metric(summary, HEADLINE_PERFSCORE, OPTS_ALL).text,
                                        describe_metric(summary, HEADLINE_SPILLS, OPTS_ALL).text});
    }
    g_autoptr(GString) text = g_string_new(NULL);
    text_table_append_text(table, text);
    text_table_free(table);
    g_autofree char *titles = g_strndup(text->str, strcspn(text->str, "\n"));
    add_styled(terminal, BOLD, titles);
    g_string_append(terminal->out, text->str + strlen(titles));
}

static void add_shared(struct terminal *terminal, const GPtrArray *list, const char *lead)
{
    for (unsigned i = 0; i < list->len; i++) {
        const struct shared *shared = list->pdata[i];
        g_autofree char *names = shared_names(shared->targets);
        g_autofree char *name = printable(shared->name);
        g_autofree char *text = g_strconcat(lead, shared->before, name, shared->after, NULL);
        add_line(terminal, "", names, text);
    }
}

static void add_remarks(struct terminal *terminal, const struct report *report)
{
    g_autoptr(GPtrArray) mixes = shared_new();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        struct short_text mix = describe_mix(target->summary);
        if (mix.text[0])
            shared_add(mixes, target->name, mix.text, "", "");
    }
    g_autoptr(GPtrArray) uncompared = shared_uncompared(report);
    g_autoptr(GPtrArray) unsure = shared_remarks(report, true);
    g_autoptr(GPtrArray) remarks = shared_remarks(report, false);
    add_shared(terminal, mixes, "");
    add_shared(terminal, uncompared, "not compared: ");
    add_shared(terminal, unsure, "");
    add_shared(terminal, remarks, "");
}

/* Nothing, unless the report is of a stored run. */
static void add_command(struct terminal *terminal, const struct report *report,
                        const struct kept_row *kept)
{
    if (report->run <= 0)
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    struct short_text run = short_text_printf("%" G_GINT64_FORMAT, report->run);
    g_strv_builder_add_many(builder, "jitfarm", "show", "--run", run.text, NULL);
    if (report->source_words)
        g_strv_builder_addv(builder, (const char **)report->source_words);
    if (report->targets->len > 1)
        g_strv_builder_add_many(builder, "--target", kept->source.target, NULL);
    if (report_has_several_collections(report))
        g_strv_builder_add_many(builder, "--collection", kept->source.collection, NULL);
    g_strv_builder_add(builder, kept->row.context);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *command = process_quote_command((const char *const *)words);
    g_string_append(terminal->out, "    ");
    add_styled(terminal, "", command);
    g_string_append_c(terminal->out, '\n');
}

static void add_patterns(struct terminal *terminal, const struct report *report)
{
    const struct families *families = &report->families;
    unsigned size = headline_of(HEADLINE_SIZE, false);
    for (unsigned i = 0; i < MIN(families->leading_count, PATTERNS_LISTED); i++) {
        const struct family *family = families_at(families, i);
        g_autofree char *text =
            g_strdup_printf("%s, in %s of the contexts with diffs, %s bytes", family->words,
                            describe_share(family->totals.contexts, families->all.contexts).text,
                            describe_change(family->totals.sums[size], size).text);
        add_line(terminal, BOLD, "pattern", text);
        add_command(terminal, report, family->example);
    }
}

static void add_regressions(struct terminal *terminal, const struct report *report)
{
    struct worst worst = worst_of(report, REGRESSIONS_LISTED);
    for (unsigned i = 0; i < worst.count; i++) {
        const struct kept_row *kept = worst.entries[i].kept;
        g_autofree char *method = describe_method(&kept->row);
        g_autofree char *text = g_strdup_printf(
            "%s in %s", describe_rise(&kept->row, worst.entries[i].headline).text, method);
        add_line(terminal, BOLD, "regression", text);
        add_command(terminal, report, kept);
    }
}

static void add_lone_code(struct terminal *terminal, const struct report_target *target,
                          enum side side)
{
    g_autoptr(GPtrArray) files = builds_lone_files(target, side);
    for (unsigned i = 0; i < MIN(files->len, LONE_LISTED); i++) {
        const struct report_file *file = files->pdata[i];
        g_autofree char *text =
            g_strdup_printf("%s bytes in the assembly %s",
                            format_amount(file->lone_bytes[side], METRIC_BYTES).text, file->name);
        add_line(terminal, BOLD, builds_word(side), text);
    }
    const struct ranking *largest = &target->lone_methods[side];
    for (unsigned i = 0; i < MIN(largest->count, LONE_LISTED); i++) {
        g_autofree char *method = describe_method(&largest->entries[i].kept->row);
        g_autofree char *text = g_strdup_printf(
            "%s bytes in %s", format_amount(largest->entries[i].rank.amount, METRIC_BYTES).text,
            method);
        add_line(terminal, BOLD, builds_word(side), text);
    }
}

/* Only the first target's methods are named, since the others have the same. */
static void add_builds(struct terminal *terminal, const struct report *report)
{
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        struct builds builds;
        g_autofree char *text = builds_of(target, &builds) ? builds_describe(&builds) : NULL;
        if (text)
            add_line(terminal, "", target->name, text);
    }
    if (report->targets->len > 0) {
        add_lone_code(terminal, report->targets->pdata[0], SIDE_DIFF);
        add_lone_code(terminal, report->targets->pdata[0], SIDE_BASE);
    }
}

static void add_groups(struct terminal *terminal, const struct report_target *target,
                       enum grouping grouping)
{
    const struct groups *groups = &target->groups[grouping];
    struct short_text label = short_text_printf("%s by %s", target->name, grouping_name(grouping));
    for (unsigned i = 0; i < MIN(groups->sorted->len, LINES_PER_LIST); i++) {
        const struct group *group = groups_at(groups, i);
        fixed bytes = sums_delta(group->totals.sums[headline_of(HEADLINE_SIZE, false)]);
        g_autofree char *text =
            g_strdup_printf("%s bytes in %s: %s", format_delta(bytes, METRIC_BYTES).text,
                            format_count_of(group->totals.contexts, "context").text, group->key);
        add_line(terminal, "", label.text, text);
    }
    add_rest(terminal, "", label.text, groups->sorted->len);
}

char *terminal_summary(const struct report *report, bool colour)
{
    struct terminal terminal = {g_string_new(""), colour};
    add_notices(&terminal, RED, "failed", report->notices[NOTICE_FAILURE]);
    for (unsigned i = 0; i < report->targets->len; i++)
        add_failures(&terminal, report->targets->pdata[i]);
    add_table(&terminal, report);
    add_remarks(&terminal, report);
    add_builds(&terminal, report);
    add_patterns(&terminal, report);
    add_regressions(&terminal, report);
    for (unsigned i = 0; i < report->targets->len; i++)
        for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
            add_groups(&terminal, report->targets->pdata[i], grouping);
    add_notices(&terminal, YELLOW, "warning", report->notices[NOTICE_WARNING]);
    add_notices(&terminal, YELLOW, "skipped", report->notices[NOTICE_SKIP]);
    add_notices(&terminal, "", "note", report->notices[NOTICE_NOTE]);
    add_notices(&terminal, GREEN, "gate held", report->notices[NOTICE_GATE_HELD]);
    add_notices(&terminal, RED, "gate crossed", report->notices[NOTICE_GATE_CROSSED]);
    g_string_append(terminal.out, "verdict: ");
    add_styled(&terminal, report_has_failed(report) ? RED : style_of(report_verdict(report)),
               describe_verdict(report).text);
    g_string_append_c(terminal.out, '\n');
    return g_string_free(terminal.out, false);
}
