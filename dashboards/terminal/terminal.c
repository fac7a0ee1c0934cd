#include "dashboards/terminal/terminal.h"

#include "base/printable.h"
#include "dashboards/format/text_table.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/remarks.h"

#define LINES_PER_LIST 5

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

static void add_remarks(struct terminal *terminal, const struct report_target *target)
{
    struct short_text mix = describe_mix(target->summary);
    if (mix.text[0])
        add_line(terminal, "", target->name, mix.text);
    struct short_text uncompared = describe_uncompared(target->summary);
    if (uncompared.text[0])
        add_line(terminal, "", target->name,
                 short_text_printf("not compared: %s", uncompared.text).text);
    g_autoptr(GArray) remarks = remarks_of_summary(target->summary);
    for (unsigned i = 0; i < remarks->len; i++) {
        g_autofree char *text = remark_text(&g_array_index(remarks, struct remark, i));
        add_line(terminal, "", target->name, text);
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
    for (unsigned i = 0; i < report->targets->len; i++)
        add_remarks(&terminal, report->targets->pdata[i]);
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
