#include "cli/execute.h"

#include <stdio.h>

#include "cli/follow.h"
#include "cli/progress_view.h"
#include "coordinator/launch/embedded_farm.h"

static GOptionEntry *own_entries(struct execute_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("priority", &flags->priority, "NAME",
                  "On a farm: pull-request, normal or nightly"),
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
    g_autofree GOptionEntry *group = launch_flags_entries(&flags->group);
    g_autofree GOptionEntry *own = own_entries(flags);
    const GOptionEntry *tables[] = {source, group, own};
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const GOptionEntry *entry = tables[i]; entry->long_name; entry++)
            g_array_append_vals(entries, entry, 1);
    return (void *)g_array_free(entries, FALSE);
}

static bool read_priority(const char *name, enum plan_priority *priority, GError **error)
{
    return !name || plan_priority_parse(name, priority, error);
}

bool execute_flags_check(struct execute_flags *flags, GError **error)
{
    if (flags->detach && !flags->source.url)
        return error_input(error, "--detach goes with --farm");
    enum plan_priority priority;
    return read_priority(flags->priority, &priority, error) &&
           launch_flags_check(&flags->group, flags->source.url != NULL, error) &&
           source_open(&flags->source, ACCESS_RUN, error);
}

void execute_flags_fini(struct execute_flags *flags)
{
    g_autofree GOptionEntry *entries = own_entries(flags);
    command_free_flags(entries);
    launch_flags_fini(&flags->group);
    source_fini(&flags->source);
}

/* Warnings are printed before the run, since its report may be many minutes away. */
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
    if (!read_priority(flags->priority, &plan->priority, error)) {
        plan_free(plan);
        return false;
    }
    print_warnings(plan);
    if (flags->source.farm) {
        bool is_submitted = follow_submit(&flags->source, plan, id, error);
        plan_free(plan);
        return is_submitted && (flags->detach || follow_run(&flags->source, *id, true, error));
    }

    struct progress_view view = {.workers = flags->group.size};
    struct embedded_farm_config config = {.state_folder = flags->source.state,
                                          .group = launch_flags_new_group(&flags->group),
                                          .on_progress = progress_view_show,
                                          .data = &view,
                                          .mergers = flags->source.mergers};
    g_ptr_array_set_size(config.mergers, 0);
    bool has_ended = embedded_farm_run(&config, plan, id, error);
    config.group->destroy(config.group);
    return has_ended;
}

static bool execute_for_client(struct plan *plan, int64_t *id, void *flags, GError **error)
{
    return execute_plan(flags, plan, id, error);
}

struct client execute_client(const struct execute_flags *flags)
{
    struct client client = source_client(&flags->source);
    client.execute = execute_for_client;
    client.data = (void *)flags;
    return client;
}
