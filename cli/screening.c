#include "cli/screening.h"

#include "coordinator/planning/screens.h"
#include "coordinator/results/result.h"
#include "protocol/results/screening.h"

GOptionEntry *screening_entries(char *screens[SIDE_COUNT])
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("screen-base", &screens[SIDE_BASE], "JIT",
                  "The base's Release JIT, to find the contexts of an .mch that differ"),
        FLAG_TEXT("screen-diff", &screens[SIDE_DIFF], "JIT", "The same, for the diff"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

bool screening_check(char *const screens[SIDE_COUNT], const struct execute_flags *flags,
                     GError **error)
{
    if (!screens[SIDE_BASE] != !screens[SIDE_DIFF])
        return error_input(error, "give both --screen-base and --screen-diff");
    return !screens[SIDE_BASE] || !flags->detach ||
           error_input(error, "screening does not go with --detach: if the screen hides a "
                              "difference, this command has to start the full run");
}

/* *where stays NULL unless the run ended and its screen hid something. */
static bool find_hidden(struct source *source, int64_t id, char **where, GError **error)
{
    struct stored_run *run = source_load(source, id, error);
    if (!run)
        return false;
    struct report *report = report_new();
    bool has_ended = run->state == RUN_COMPLETE || run->state == RUN_INCOMPLETE;
    bool is_read = !has_ended || result_add_totals(run, report, error);
    const GPtrArray *failures = report->notices[NOTICE_FAILURE];
    for (unsigned i = 0; is_read && !*where && i < failures->len; i++)
        if (strstr(failures->pdata[i], SCREENING_HID))
            *where = g_strdup(failures->pdata[i]);
    report_free(report);
    stored_run_free(run);
    return is_read;
}

bool screening_execute(char *const screens[SIDE_COUNT], struct execute_flags *flags,
                       struct plan *plan, int64_t *id, GError **error)
{
    if (!screens[SIDE_BASE])
        return execute_plan(flags, plan, id, error);
    struct plan *screened = plan_copy(plan);
    g_autofree char *hidden = NULL;
    bool done = screens_add(screened, screens, flags->source.state, error) &&
                execute_plan(flags, g_steal_pointer(&screened), id, error) &&
                find_hidden(&flags->source, *id, &hidden, error);
    plan_free(screened);
    if (!hidden) {
        plan_free(plan);
        return done;
    }
    plan_add_notice(plan, NOTICE_WARNING,
                    "The screen of run %" G_GINT64_FORMAT " failed its check, so this run compiles "
                    "everything. %s",
                    *id, hidden);
    return execute_plan(flags, plan, id, error);
}
