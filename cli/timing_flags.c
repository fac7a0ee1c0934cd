#include "cli/timing_flags.h"

#include "cli/command.h"
#include "coordinator/kinds/timing.h"
#include "protocol/results/cost.h"

#define DEFAULT_ROUNDS 5
#define LEAST_TIMED_ROUNDS 3

GOptionEntry *timing_flags_entries(struct timing_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("rounds", &flags->rounds, "N", "Time each side N times (5; 1 with --wrapper)"),
        FLAG_TEXT("wrapper", &flags->wrapper, "WORDS",
                  "Run the engine under this command, which counts the JIT's instructions"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

bool timing_flags_apply(const struct timing_flags *flags, struct plan *plan, GError **error)
{
    unsigned rounds = flags->wrapper ? 1 : DEFAULT_ROUNDS;
    g_auto(GStrv) wrapper = NULL;
    if (!command_read_count("--rounds", flags->rounds, COST_ROUNDS_MAX, &rounds, error))
        return false;
    if (!flags->wrapper && rounds < LEAST_TIMED_ROUNDS)
        return error_input(error, "measuring the noise takes at least %d rounds",
                           LEAST_TIMED_ROUNDS);
    if (flags->wrapper && !g_shell_parse_argv(flags->wrapper, NULL, &wrapper, ERROR_NOT_NEEDED))
        return error_input(error, "--wrapper is empty or has an unclosed quote");
    if (wrapper && strchr(wrapper[0], '/') && !g_path_is_absolute(wrapper[0]))
        return error_input(error, "workers start the wrapper in a folder of their own, so give "
                                  "its paths in full");
    return !plan || timing_kind_apply(plan, rounds, wrapper, error);
}
