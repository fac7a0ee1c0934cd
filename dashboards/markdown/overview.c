#include "dashboards/markdown/sections.h"
#include "dashboards/report/describe.h"

#define DIGEST_SHOWN_DIGITS 16
#define NAME_MAX_CHARACTERS 160

void section_rest(struct markdown *md, uint64_t total, uint64_t shown, const char *noun)
{
    if (total > shown)
        markdown_printf(md, "%s left out.\n\n", format_count_of(total - shown, noun).text);
}

static const char *const notice_words[NOTICE_KIND_COUNT][2] = {
    [NOTICE_FAILURE] = {"Failed", "failure"},
    [NOTICE_WARNING] = {"Warning", "warning"},
    [NOTICE_SKIP] = {"Skipped", "skipped file"},
    [NOTICE_NOTE] = {"Note", "note"},
    [NOTICE_GATE_CROSSED] = {"Gate crossed", "crossed gate"},
    [NOTICE_GATE_HELD] = {"Gate held", "held gate"},
};

const char *section_notice_noun(enum notice_kind kind)
{
    return notice_words[kind][1];
}

void section_notice(struct markdown *md, enum notice_kind kind, const char *text)
{
    markdown_printf(md, "- **%s:** ", notice_words[kind][0]);
    markdown_text(md, text);
    markdown_printf(md, "\n");
}

/* Up to `most` of the notices from `first` on. */
static void add_notices(struct markdown *md, const GPtrArray *notices, enum notice_kind kind,
                        unsigned first, unsigned most)
{
    unsigned end = MIN(notices->len, first + most);
    for (unsigned i = first; i < end; i++)
        section_notice(md, kind, notices->pdata[i]);
    markdown_printf(md, "%s", end > first ? "\n" : "");
    section_rest(md, notices->len, end, section_notice_noun(kind));
}

void section_notices(struct markdown *md, const struct report *report, enum notice_kind kind,
                     unsigned most)
{
    add_notices(md, report->notices[kind], kind, 0, most);
}

void section_name(struct markdown *md, const char *name)
{
    long length = g_utf8_validate(name, -1, NULL) ? g_utf8_strlen(name, -1) : 0;
    if (length <= NAME_MAX_CHARACTERS) {
        markdown_code(md, name);
        return;
    }
    g_autofree char *head = g_utf8_substring(name, 0, NAME_MAX_CHARACTERS);
    g_autofree char *brief = g_strconcat(head, "...", NULL);
    markdown_code(md, brief);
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

void section_failed_contexts(struct markdown *md, const struct report *report, unsigned most)
{
    unsigned total = 0;
    unsigned shown = 0;
    for (unsigned i = 0; i < report->targets->len; i++)
        add_failures(md, report->targets->pdata[i], most, &total, &shown);
    markdown_printf(md, "%s", shown ? "\n" : "");
    section_rest(md, total, shown, "failure message");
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
    section_failed_contexts(md, report, most);
}

void section_remark(struct markdown *md, const struct shared *remark)
{
    g_autofree char *names = shared_names(remark->targets);
    markdown_printf(md, "- ");
    markdown_text(md, names);
    markdown_printf(md, ", %s", remark->before);
    if (*remark->name)
        section_name(md, remark->name);
    markdown_printf(md, "%s\n", remark->after);
}

static void add_remarks(struct markdown *md, const struct report *report, bool on_unsure,
                        unsigned first, unsigned most)
{
    g_autoptr(GPtrArray) remarks = shared_remarks(report, on_unsure);
    unsigned end = MIN(remarks->len, first + most);
    for (unsigned i = first; i < end; i++)
        section_remark(md, remarks->pdata[i]);
    markdown_printf(md, "%s", end > first ? "\n" : "");
    section_rest(md, remarks->len, end, "remark");
}

void section_unshown(struct markdown *md, const struct report *report,
                     const struct opening *opening, unsigned most)
{
    for (enum notice_kind kind = 0; kind < NOTICE_KIND_COUNT; kind++) {
        g_autoptr(GPtrArray) notices = shared_notices(report, kind);
        add_notices(md, notices, kind, opening->notices[kind], most);
    }
    add_remarks(md, report, false, opening->remarks, most);
    /* The opening has their sum. */
    if (report->targets->len > 1)
        add_remarks(md, report, true, 0, most);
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
