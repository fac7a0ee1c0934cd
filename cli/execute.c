#include "cli/execute.h"

#include <stdio.h>

#include "cli/follow.h"
#include "cli/progress_view.h"
#include "coordinator/launch/local.h"

#define TIME_LIMIT_MAX_S (7 * 24 * 3600)

static const char *const priority_names[] = {"nightly", "normal", "pull-request"};

static GOptionEntry *own_entries(struct execute_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("priority", &flags->priority, "NAME",
                  "On a farm: pull-request, normal or nightly"),
        FLAG_TEXT("jobs", &flags->jobs, "N", "Worker processes (one for each core)"),
        FLAG_TEXT("time-limit-s", &flags->time_limit_s, "N",
                  "The longest that one engine process may run (1800)"),
        FLAG_TEXT("hang-limit-s", &flags->hang_limit_s, "N",
                  "The longest that superpmi may spend on one context (120)"),
        FLAG_TEXT("title", &flags->title, "TEXT", "What to call the run in lists"),
        FLAG_SWITCH("no-cache", &flags->no_cache, "Compile both sides anew, and cache nothing"),
        FLAG_SWITCH("no-mask", &flags->no_mask, "Count a changed address as changed code"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

GOptionEntry *execute_flags_entries(struct execute_flags *flags)
{
    g_autofree GOptionEntry *source = source_entries(&flags->source);
    g_autofree GOptionEntry *own = own_entries(flags);
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *entry = source; entry->long_name; entry++)
        g_array_append_vals(entries, entry, 1);
    for (const GOptionEntry *entry = own; entry->long_name; entry++)
        g_array_append_vals(entries, entry, 1);
    return (void *)g_array_free(entries, FALSE);
}

static bool read_priority(const char *name, enum plan_priority *priority, GError **error)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(priority_names); i++) {
        if (g_str_equal(name, priority_names[i])) {
            *priority = i;
            return true;
        }
    }
    return !name || error_input(error, "--priority is pull-request, normal or nightly");
}

static bool read_config(const struct execute_flags *flags, struct local_config *config,
                        GError **error)
{
    *config = (struct local_config){.state_folder = flags->source.state,
                                    .jobs = MIN(g_get_num_processors(), LOCAL_JOBS_MAX)};
    return command_read_count("--jobs", flags->jobs, LOCAL_JOBS_MAX, &config->jobs, error) &&
           command_read_count("--time-limit-s", flags->time_limit_s, TIME_LIMIT_MAX_S,
                              &config->time_limit_s, error) &&
           command_read_count("--hang-limit-s", flags->hang_limit_s, TIME_LIMIT_MAX_S,
                              &config->hang_limit_s, error);
}

bool execute_flags_check(struct execute_flags *flags, GError **error)
{
    if (flags->source.url && (flags->jobs || flags->time_limit_s || flags->hang_limit_s))
        return error_input(
            error,
            "--jobs and the time limits do not go with --farm, whose workers have their own");
    if (flags->detach && !flags->source.url)
        return error_input(error, "--detach goes with --farm");
    struct local_config config;
    enum plan_priority priority;
    return read_priority(flags->priority, &priority, error) && read_config(flags, &config, error) &&
           source_open(&flags->source, ACCESS_SUBMIT, error);
}

void execute_flags_fini(struct execute_flags *flags)
{
    g_autofree GOptionEntry *entries = own_entries(flags);
    command_free_flags(entries);
    source_fini(&flags->source);
}

/* At once, since the report may be many minutes away. */
static void print_warnings(const struct plan *plan)
{
    for (unsigned i = 0; i < plan->notices->len; i++) {
        const struct plan_notice *notice = plan->notices->pdata[i];
        if (notice->kind == NOTICE_WARNING)
            fprintf(stderr, "Warning: %s\n", notice->text);
    }
}

bool execute_plan(const struct execute_flags *flags, struct plan *plan, int64_t *id, GError **error)
{
    plan->use_cache &= !flags->no_cache;
    plan->mask_addresses &= !flags->no_mask;
    if (!plan->title && flags->title)
        plan->title = g_utf8_make_valid(flags->title, -1);
    if (!plan->submitter)
        plan->submitter = g_utf8_make_valid(g_get_user_name(), -1);
    read_priority(flags->priority, &plan->priority, NULL);
    print_warnings(plan);
    if (flags->source.farm) {
        bool is_submitted = follow_submit(&flags->source, plan, id, error);
        plan_free(plan);
        return is_submitted && (flags->detach || follow_run(&flags->source, *id, true, error));
    }

    struct local_config config;
    read_config(flags, &config, NULL);
    struct progress_view view = {.workers = config.jobs};
    config.on_progress = progress_view_show;
    config.data = &view;
    return local_run(&config, plan, id, error);
}
