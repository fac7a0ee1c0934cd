#include "cli/launch_flags.h"

#include "cli/progress_view.h"
#include "coordinator/launch/local.h"
#include "coordinator/launch/slurm.h"

#define TIME_LIMIT_MAX_S (7 * 24 * 3600)

GOptionEntry *launch_flags_entries(struct launch_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("on", &flags->on, "PLACE", "Where to start workers: local or slurm (local)"),
        FLAG_TEXT("jobs", &flags->jobs, "N",
                  "Workers (one for each core; on Slurm, to suit the run)"),
        FLAG_TEXT("time-limit-s", &flags->time_limit_s, "N",
                  "The longest that one engine process may run (1800)"),
        FLAG_TEXT("hang-limit-s", &flags->hang_limit_s, "N",
                  "The longest that one context of an .mch or of --pmi may take (120)"),
        FLAG_LIST("sbatch-arg", &flags->sbatch_arguments, "ARG",
                  "On Slurm: an argument for sbatch; may be repeated"),
        FLAG_LIST("worker-arg", &flags->worker_arguments, "ARG",
                  "On Slurm: an argument for 'jitfarm worker'; may be repeated"),
        FLAG_TEXT("listen", &flags->listen, "IP",
                  "On Slurm: the address at which the nodes reach this machine (its name)"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

static bool is_on_slurm(const struct launch_flags *flags)
{
    return g_strcmp0(flags->on, "slurm") == 0;
}

static bool check_slurm(const struct launch_flags *flags, GError **error)
{
    GStrv arguments = flags->sbatch_arguments;
    if (arguments && **arguments != '-')
        return error_input(error, "--sbatch-arg takes a flag of sbatch's, as in "
                                  "--sbatch-arg=--partition=batch");
    for (; arguments && *arguments; arguments++)
        if (g_regex_match_simple("^(-a|--array|-W|--wait$|--wrap)", *arguments, G_REGEX_RAW, 0))
            return error_input(error,
                               "sbatch's %s does not go with --on slurm, which submits and follows "
                               "an array of --jobs workers",
                               *arguments);
    g_autofree char *sbatch = g_find_program_in_path("sbatch");
    return sbatch || error_input(error, "--on slurm needs sbatch on PATH; use a login node");
}

static bool check_place(const struct launch_flags *flags, bool has_farm, GError **error)
{
    if (has_farm && (flags->on || flags->jobs || flags->time_limit_s || flags->hang_limit_s))
        return error_input(error, "--on, --jobs and the time limits do not go with --farm, whose "
                                  "workers have their own");
    if (is_on_slurm(flags))
        return check_slurm(flags, error);
    if (flags->on && !g_str_equal(flags->on, "local"))
        return error_input(error, "--on is local or slurm, not '%s'", flags->on);
    return !(flags->sbatch_arguments || flags->worker_arguments || flags->listen) ||
           error_input(error, "--sbatch-arg, --worker-arg and --listen go with --on slurm");
}

static bool pass_limit(GStrvBuilder *worker_flags, const char *flag, const char *text,
                       GError **error)
{
    unsigned seconds = 0;
    if (!command_read_count(flag, text, TIME_LIMIT_MAX_S, &seconds, error))
        return false;
    g_autofree char *word = g_strdup_printf("%s=%u", flag, seconds);
    if (text)
        g_strv_builder_add(worker_flags, word);
    return true;
}

bool launch_flags_check(struct launch_flags *flags, bool has_farm, GError **error)
{
    flags->size = is_on_slurm(flags) ? 0 : MIN(g_get_num_processors(), WORKER_GROUP_SIZE_MAX);
    g_autoptr(GStrvBuilder) worker_flags = g_strv_builder_new();
    if (!check_place(flags, has_farm, error) ||
        !command_read_count("--jobs", flags->jobs, WORKER_GROUP_SIZE_MAX, &flags->size, error) ||
        !pass_limit(worker_flags, "--time-limit-s", flags->time_limit_s, error) ||
        !pass_limit(worker_flags, "--hang-limit-s", flags->hang_limit_s, error))
        return false;
    if (flags->worker_arguments)
        g_strv_builder_addv(worker_flags, (const char **)flags->worker_arguments);
    flags->worker_flags = g_strv_builder_end(worker_flags);
    return true;
}

void launch_flags_fini(struct launch_flags *flags)
{
    g_autofree GOptionEntry *entries = launch_flags_entries(flags);
    command_free_flags(entries);
    g_strfreev(flags->worker_flags);
}

struct worker_group *launch_flags_new_group(const struct launch_flags *flags)
{
    static const char *const none[] = {NULL};
    const char *const *worker_flags = (const char *const *)flags->worker_flags;
    if (!is_on_slurm(flags))
        return local_workers_new(flags->size, worker_flags);
    return slurm_workers_new(&(struct slurm_config){
        .listen = flags->listen,
        .size = flags->size,
        .sbatch_arguments =
            flags->sbatch_arguments ? (const char *const *)flags->sbatch_arguments : none,
        .worker_flags = worker_flags,
        .on_note = progress_view_note,
    });
}
