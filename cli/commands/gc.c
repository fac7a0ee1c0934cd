#include <stdio.h>

#include "cli/retention_flags.h"

extern const struct command command_gc;

static bool collect(const struct retention_flags *flags, const char *state, bool is_dry_run,
                    GError **error)
{
    struct retention retention;
    if (!retention_flags_read(flags, &retention, error))
        return false;
    retention.is_dry_run = is_dry_run;
    g_autofree char *state_folder = command_used_state_folder(state, error);
    struct retention_result result;
    if (!state_folder || !retention_apply(state_folder, &retention, &result, error))
        return false;
    printf("%s: runs %u, cache entries %u, files %u (%.1f MB)\n",
           is_dry_run ? "Would remove" : "Removed", result.runs, result.cache_entries, result.blobs,
           (double)result.bytes / 1e6);
    return true;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct retention_flags flags = {0};
    g_autofree char *state = NULL;
    gboolean is_dry_run = FALSE;
    g_autofree GOptionEntry *retention = retention_flags_entries(&flags);
    const GOptionEntry own[] = {
        command_state_flag(&state),
        FLAG_SWITCH("dry-run", &is_dry_run, "Only say what would be removed"),
        {0},
    };
    if (command_parse_flags(&command_gc, argv, (const GOptionEntry *[]){own, retention, NULL},
                            error))
        collect(&flags, state, is_dry_run, error);
    command_free_flags(retention);
    return EXIT_OK;
}

const struct command command_gc = {
    .name = "gc",
    .operands = "",
    .summary = "Remove old runs, and the files that no kept run or cache entry needs",
    .example = "jitfarm gc --keep-days 7 --dry-run",
    .run = run,
};
