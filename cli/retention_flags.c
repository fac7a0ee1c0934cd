#include "cli/retention_flags.h"

#define COUNT_MAX 1000000

GOptionEntry *retention_flags_entries(struct retention_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("keep-days", &flags->keep_days, "N",
                  "Keep ended runs, and unused cache entries, this long (30)"),
        FLAG_TEXT("keep-runs", &flags->keep_runs, "N", "Keep the newest runs, however old (10)"),
        FLAG_TEXT("grace-minutes", &flags->grace_minutes, "N",
                  "Keep files used this recently; a new run may need them (1440)"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

bool retention_flags_read(const struct retention_flags *flags, struct retention *retention,
                          GError **error)
{
    *retention = retention_default;
    return command_read_amount("--keep-days", flags->keep_days, COUNT_MAX, &retention->keep_days,
                               error) &&
           command_read_amount("--keep-runs", flags->keep_runs, COUNT_MAX, &retention->keep_runs,
                               error) &&
           command_read_amount("--grace-minutes", flags->grace_minutes, COUNT_MAX,
                               &retention->grace_minutes, error);
}
