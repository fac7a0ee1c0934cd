#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/remarks.h"

#define DIGEST_SHOWN_DIGITS 16

void section_rest(struct markdown *md, uint64_t total, uint64_t shown, const char *noun)
{
    if (total > shown)
        markdown_printf(md, "%s left out.\n\n", format_count_of(total - shown, noun).text);
}

void section_notices(struct markdown *md, const struct report *report, enum notice_kind kind,
                     unsigned most)
{
    static const char *const words[NOTICE_KIND_COUNT][2] = {
        [NOTICE_FAILURE] = {"Failed", "failure"},
        [NOTICE_WARNING] = {"Warning", "warning"},
        [NOTICE_SKIP] = {"Skipped", "skipped file"},
        [NOTICE_NOTE] = {"Note", "note"},
        [NOTICE_GATE_CROSSED] = {"Gate crossed", "crossed gate"},
        [NOTICE_GATE_HELD] = {"Gate held", "held gate"},
    };
    const GPtrArray *notices = report->notices[kind];
    unsigned shown = MIN(notices->len, most);
    for (unsigned i = 0; i < shown; i++) {
        markdown_printf(md, "- **%s:** ", words[kind][0]);
        markdown_text(md, notices->pdata[i]);
        markdown_printf(md, i + 1 < shown ? "\n" : "\n\n");
    }
    section_rest(md, notices->len, shown, words[kind][1]);
}

static void add_failure(struct markdown *md, const struct problem *problem)
{
    const struct kept_row *first = problem->first.entries[0].kept;
    g_autofree char *method = describe_method(&first->row);
    markdown_row(md, first->source.target);
    markdown_printf(md, "%s|%s|", side_name(problem->side), outcome_name(problem->outcome));
    markdown_code_cell(md, problem->note);
    markdown_code(md, method);
    markdown_printf(md, " in ");
    markdown_text(md, first->source.collection);
    markdown_printf(md, ", context ");
    markdown_code(md, first->row.context);
    markdown_printf(md, "|%s|\n", format_count(problem->count).text);
}

/* Adds up to `most` rows of one target's failures. *total counts all the failure messages, and
 * *shown the rows added. */
static void add_failures(struct markdown *md, const struct report_target *target, unsigned most,
                         unsigned *total, unsigned *shown)
{
    for (unsigned i = 0; i < target->problems.sorted->len; i++) {
        const struct problem *problem = target->problems.sorted->pdata[i];
        if (!outcome_is_failure(problem->outcome))
            break;
        ++*total;
        if (i >= most)
            continue;
        if (++*shown == 1)
            markdown_header(md, "Target|Side|Outcome|Message|For example|Contexts", 5);
        add_failure(md, problem);
    }
}

void section_failures(struct markdown *md, const struct report *report, unsigned most)
{
    if (!report_has_failures(report))
        return;
    markdown_printf(md, "## Failures\n\n");
    section_notices(md, report, NOTICE_FAILURE, most);
    uint64_t failed = report_status_count(report, STATUS_FAILED);
    if (failed == 0)
        return;
    uint64_t new_failures = 0;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        new_failures += summary_new_failure_count(target->summary);
    }
    markdown_printf(md, "%s failed, %s of them in the diff alone. No total includes them.\n\n",
                    format_count_of(failed, "context").text, format_count(new_failures).text);
    unsigned total = 0;
    unsigned shown = 0;
    for (unsigned i = 0; i < report->targets->len; i++)
        add_failures(md, report->targets->pdata[i], most, &total, &shown);
    markdown_printf(md, "%s", shown ? "\n" : "");
    section_rest(md, total, shown, "failure message");
}

static bool has_estimates(const struct summary *summary)
{
    for (unsigned i = 0; i < summary->tallies->len; i++)
        if (summary_measure(summary, i).estimated)
            return true;
    return false;
}

void section_targets(struct markdown *md, const struct report *report)
{
    bool estimates = false;
    markdown_header(md,
                    "Target|Verdict|Contexts with diffs|Size (bytes)|PerfScore in diffs|Spills|"
                    "Not compared",
                    2);
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        markdown_row(md, target->name);
        markdown_printf(md, "**%s**|", verdict_name(verdict_of(target->summary)));
        markdown_cell(md, describe_diffs(target->summary));
        for (enum headline_metric metric = HEADLINE_SIZE; metric <= HEADLINE_SPILLS; metric++)
            markdown_cell(md, describe_metric(target->summary, metric, OPTS_ALL));
        struct short_text uncompared = describe_uncompared(target->summary);
        markdown_printf(md, "%s|\n", uncompared.text[0] ? uncompared.text : "0");
        estimates |= has_estimates(target->summary);
    }
    markdown_printf(md,
                    "\nLower is better. PerfScore is the geomean over contexts with diffs.%s\n\n",
                    estimates ? " Figures marked est. are estimated from the machine code, "
                                "since the JIT printed none."
                              : "");
}

void section_remarks(struct markdown *md, const struct report *report)
{
    size_t start = md->out->len;
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        struct short_text mix = describe_mix(target->summary);
        if (mix.text[0]) {
            markdown_printf(md, "- ");
            markdown_text(md, target->name);
            markdown_printf(md, " is mixed (%s).\n", mix.text);
        }
        g_autoptr(GArray) remarks = remarks_of_summary(target->summary);
        for (unsigned j = 0; j < remarks->len; j++) {
            const struct remark *remark = &g_array_index(remarks, struct remark, j);
            markdown_printf(md, "- ");
            markdown_text(md, target->name);
            markdown_printf(md, ", %s", remark->before);
            if (*remark->method)
                markdown_code(md, remark->method);
            markdown_printf(md, "%s\n", remark->after);
        }
    }
    markdown_printf(md, "%s", md->out->len > start ? "\n" : "");
}

static void add_jit(struct markdown *md, const struct report_jit *jit)
{
    g_autofree char *options = g_strjoinv(" ", jit->options);
    g_autofree char *arguments = g_strjoinv(" ", jit->arguments);
    g_autofree char *digest = g_strndup(jit->digest, DIGEST_SHOWN_DIGITS);
    markdown_row(md, jit->target ? jit->target : "");
    markdown_printf(md, "%s|", side_name(jit->side));
    const char *cells[] = {jit->label, jit->file, jit->version, digest, options};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        markdown_code_cell(md, cells[i]);
    g_autofree char *engine = g_strjoin(" ", jit->engine ? jit->engine : "", arguments, NULL);
    markdown_code_cell(md, g_strstrip(engine));
    markdown_end_row(md);
}

void section_jits(struct markdown *md, const struct report *report)
{
    if (report->jits->len == 0)
        return;
    markdown_header(md, "Target|Side|Given as|JIT|Version|Digest|Options|Engine", 8);
    for (unsigned i = 0; i < report->jits->len; i++)
        add_jit(md, report->jits->pdata[i]);
    markdown_printf(md, "\n");

    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < report->jits->len; i++) {
        const struct report_jit *jit = report->jits->pdata[i];
        char *forced = g_strjoinv(" ", jit->forced_options);
        if (!g_hash_table_add(said, forced) || !*forced)
            continue;
        markdown_printf(md, "Options that jitfarm adds under ");
        markdown_text(md, jit->engine ? jit->engine : "the engine");
        markdown_printf(md, ": ");
        markdown_code(md, forced);
        markdown_printf(md, "\n\n");
    }
}
