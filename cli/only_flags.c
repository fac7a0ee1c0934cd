#include "cli/only_flags.h"

#include "coordinator/client/inner_loop.h"
#include "coordinator/client/replan.h"

GOptionEntry *only_flags_entries(struct only_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("only", &flags->run, "RUN",
                  "Compile only what this run found: a number, or 'latest'"),
        FLAG_TEXT("select", &flags->select, "KINDS",
                  "With --only: changed, regressed, failed (changed,failed)"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

static struct plan *plan_request(struct request_flags *flags, GStrv collections,
                                 const struct source *source, GError **error)
{
    struct plan_request request;
    return request_flags_read(flags, collections, &request, error)
               ? planner_plan(&request, source->state, error)
               : NULL;
}

static bool check_diff_side_only(struct request_flags *flags, GError **error)
{
    static const char *const allowed[] = {"diff",     "diff-option", "diff-engine",
                                          "diff-arg", "engine",      NULL};
    g_autofree GOptionEntry *entries = request_flags_entries(flags);
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        bool is_set = entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data
                                                      : *(void **)entry->arg_data != NULL;
        if (is_set && !g_strv_contains(allowed, entry->long_name))
            return error_input(error,
                               "--only with no collection keeps the run's base and targets; leave "
                               "out --%s, or give the whole command",
                               entry->long_name);
    }
    return true;
}

static bool reread_diff_side(struct plan *plan, struct request_flags *flags,
                             const struct source *source, GError **error)
{
    const char *engine = flags->side_engines[SIDE_DIFF];
    struct side_request side = {flags->sides[SIDE_DIFF], engine ? engine : flags->engine,
                                flags->side_options[SIDE_DIFF], flags->side_arguments[SIDE_DIFF]};
    return check_diff_side_only(flags, error) &&
           replan_diff_side(plan, &side, source->state, error);
}

struct plan *only_flags_plan(const struct only_flags *flags, struct request_flags *request,
                             GStrv collections, struct source *source, GError **error)
{
    if (!flags->run && flags->select) {
        error_input(error, "--select goes with --only RUN");
        return NULL;
    }
    if (!flags->run)
        return plan_request(request, collections, source, error);
    int64_t id;
    struct stored_run *earlier =
        command_read_run(flags->run, &id, error) ? source_load(source, id, error) : NULL;
    if (!earlier)
        return NULL;
    bool is_whole = *collections || request_flags_name_collections(request);
    struct plan *plan =
        is_whole ? plan_request(request, collections, source, error) : replan_copy(earlier->plan);
    if (plan && (!inner_loop_narrow(plan, earlier, flags->select, error) ||
                 (!is_whole && !reread_diff_side(plan, request, source, error))))
        g_clear_pointer(&plan, plan_free);
    stored_run_free(earlier);
    return plan;
}
