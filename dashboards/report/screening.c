#include "dashboards/report/screening.h"

#include "dashboards/format/format.h"

struct counts {
    uint64_t all, screened_out, size_only;
};

static struct counts count(const struct report *report)
{
    struct counts counts = {0};
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        counts.all += summary_context_count(target->summary);
        counts.screened_out += target->summary->screened_out;
        counts.size_only += target->summary->size_only;
    }
    return counts;
}

char *screening_describe(const struct report *report)
{
    struct counts counts = count(report);
    g_autofree char *rest = g_strdup_printf(" Asserts were not looked for in the other %s.",
                                            format_count(counts.screened_out).text);
    return g_strdup_printf("This run was screened. The sides compiled %s of %s: those that Release "
                           "JITs did not find the same, and a sample as a check.%s",
                           format_count(counts.all - counts.screened_out).text,
                           format_count_of(counts.all, "context").text,
                           counts.screened_out > 0 ? rest : "");
}

static void add_notice(struct report *report, enum notice_kind kind, char *text)
{
    report_add_notice(report, kind, text);
    g_free(text);
}

void screening_add_notices(struct report *report)
{
    struct counts counts = count(report);
    add_notice(report, NOTICE_NOTE, screening_describe(report));
    if (counts.screened_out > counts.size_only)
        add_notice(report, NOTICE_NOTE,
                   g_strdup_printf(
                       "Totals have the base's cached figures on both sides for %s "
                       "screened out. A figure that moves without the code is not "
                       "seen there.",
                       format_count_of(counts.screened_out - counts.size_only, "context").text));
    if (counts.size_only > 0)
        add_notice(report, NOTICE_WARNING,
                   g_strdup_printf("Only the totals of size cover all contexts. The other totals "
                                   "and their percentages leave out %s screened out, for which no "
                                   "base is cached. One run without screening caches it.",
                                   format_count_of(counts.size_only, "context").text));
}
