#include "dashboards/markdown/opening.h"

/* The most entries of each part. */
struct room {
    enum brevity brevity;
    unsigned alerts; /* of each kind */
    unsigned targets;
    unsigned remarks;
    unsigned patterns;
    unsigned diff_lines;
    unsigned regressions;
};

/* Fullest first. The last without brevity fits OPENING_MAX_LINES whatever the report holds. */
static const struct room rooms[] = {
    {BREVITY_NONE, 5, 12, 4, 5, 24, 5},  {BREVITY_NONE, 4, 12, 3, 5, 20, 5},
    {BREVITY_NONE, 3, 12, 3, 4, 16, 4},  {BREVITY_NONE, 2, 12, 2, 3, 14, 3},
    {BREVITY_NONE, 1, 8, 1, 3, 12, 3},   {BREVITY_NO_CODE, 1, 12, 1, 2, 0, 1},
    {BREVITY_TOTALS, 0, 12, 0, 0, 0, 0},
};

static struct opening write_within(struct markdown *md, const struct report *report,
                                   const struct room *room)
{
    struct opening opening = {0};
    opening_verdict(md, report);
    opening_alerts(md, report, room->alerts, &opening);
    opening_totals(md, report, room->targets);
    opening_builds(md, report, room->remarks);
    opening_remarks(md, report, room->remarks, &opening);
    opening_patterns(md, report, room->patterns, room->diff_lines, &opening);
    opening_regressions(md, report, room->regressions);
    return opening;
}

struct opening opening_write(GString *out, const struct report *report, enum brevity brevity)
{
    /* Without colours, so that report.md and the comment start with the same text. */
    struct markdown md = {out, false};
    struct opening opening = {0};
    size_t start = out->len;
    for (size_t i = 0; i < G_N_ELEMENTS(rooms); i++) {
        if (rooms[i].brevity < brevity)
            continue;
        g_string_truncate(out, start);
        opening = write_within(&md, report, &rooms[i]);
        if (count_lines(out->str + start) <= OPENING_MAX_LINES)
            break;
    }
    return opening;
}
