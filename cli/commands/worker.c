#include "worker/worker.h"

#include <unistd.h>

#include "base/log.h"
#include "base/process.h"
#include "cli/command.h"

#define BOOT_ID_FILE "/proc/sys/kernel/random/boot_id"
#define MEGABYTE_SHIFT 20

extern const struct command command_worker;

struct flags {
    char *url, *key_file, *ca_file, *cache, *name, *machine, *jobs;
    int cache_mb, time_s, hang_s, memory_mb, output_mb, idle_s, tries, threads;
    gboolean no_sandbox, quiet;
};

static bool parse(struct flags *flags, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("farm", &flags->url, "URL", "The coordinator's address"),
        FLAG_TEXT("key-file", &flags->key_file, "FILE", "The farm's key"),
        FLAG_TEXT("ca-file", &flags->ca_file, "FILE", "Trust these certificates for HTTPS"),
        FLAG_TEXT("jobs", &flags->jobs, "N", "Tasks to do at once; 'all' for one on each core (1)"),
        {"threads", 0, 0, G_OPTION_ARG_INT, &flags->threads,
         "The most threads for one task (as many as --jobs)", "N"},
        FLAG_TEXT("cache", &flags->cache, "DIR",
                  "Folder for fetched files, on a local disk (~/.cache/jitfarm/worker)"),
        {"cache-mb", 0, 0, G_OPTION_ARG_INT, &flags->cache_mb, "The cache's size (20480)", "N"},
        FLAG_TEXT("name", &flags->name, "NAME", "The worker's name in logs (HOST-PID)"),
        FLAG_TEXT(
            "machine", &flags->machine, "NAME",
            "Workers with the same one rest while one times a benchmark (the kernel's boot ID)"),
        {"time-limit-s", 0, 0, G_OPTION_ARG_INT, &flags->time_s,
         "The longest an engine may run (1800)", "N"},
        {"hang-limit-s", 0, 0, G_OPTION_ARG_INT, &flags->hang_s,
         "The longest that one context of an .mch or of --pmi may take (120)", "N"},
        {"memory-limit-mb", 0, 0, G_OPTION_ARG_INT, &flags->memory_mb,
         "The most memory an engine may take; 0 for no limit (16384)", "N"},
        {"output-limit-mb", 0, 0, G_OPTION_ARG_INT, &flags->output_mb,
         "The largest file an engine may write (8192)", "N"},
        FLAG_SWITCH("no-sandbox", &flags->no_sandbox,
                    "Run engines without bubblewrap, able to read the key"),
        {"idle-exit-s", 0, 0, G_OPTION_ARG_INT, &flags->idle_s,
         "Leave after this long without a task (never)", "N"},
        {"max-tries", 0, 0, G_OPTION_ARG_INT, &flags->tries,
         "Exit after this many failed tries in a row to reach the coordinator (never)", "N"},
        FLAG_SWITCH("quiet", &flags->quiet, "Write no log"),
        {0},
    };
    if (!command_parse_flags(&command_worker, argv, (const GOptionEntry *[]){entries, NULL}, error))
        return false;
    if (!flags->url || !flags->key_file)
        return error_input(error, "give --farm URL and --key-file FILE");
    if (flags->cache_mb < 1 || flags->time_s < 1 || flags->hang_s < 1 || flags->output_mb < 1 ||
        flags->memory_mb < 0 || flags->idle_s < 0 || flags->tries < 0 || flags->threads < 0)
        return error_input(error, "sizes and limits must be positive");
    /* Containers on one machine share this, as they share its processors. */
    if (!flags->machine && !g_file_get_contents(BOOT_ID_FILE, &flags->machine, NULL, error)) {
        g_prefix_error(error, "give --machine, since ");
        return false;
    }
    if (!flags->cache)
        flags->cache = g_build_filename(g_get_user_cache_dir(), "jitfarm", "worker", NULL);
    if (!flags->name)
        flags->name = g_strdup_printf("%s-%d", g_get_host_name(), getpid());
    return true;
}

static bool read_jobs(const char *text, unsigned *jobs, GError **error)
{
    if (g_strcmp0(text, "all") != 0)
        return command_read_count("--jobs", text, WORKER_JOBS_MAX, jobs, error);
    *jobs = MIN(process_count_cpus(), WORKER_JOBS_MAX);
    return true;
}

static bool work(const struct flags *flags, GError **error)
{
    struct farm_key key;
    if (!flags->quiet)
        log_enable();
    struct worker_config config = {
        .url = flags->url,
        .key = &key,
        .ca_file = flags->ca_file,
        .name = flags->name,
        .machine = flags->machine,
        .cache_folder = flags->cache,
        .cache_limit_bytes = (uint64_t)flags->cache_mb << MEGABYTE_SHIFT,
        .limits = {.time_ms = (uint64_t)flags->time_s * 1000,
                   .hang_ms = (uint64_t)flags->hang_s * 1000,
                   .memory_bytes = (uint64_t)flags->memory_mb << MEGABYTE_SHIFT,
                   .output_bytes = (uint64_t)flags->output_mb << MEGABYTE_SHIFT,
                   .sandbox = !flags->no_sandbox},
        .idle_limit_ms = (uint64_t)flags->idle_s * 1000,
        .tries_max = (unsigned)flags->tries,
        .run_job = job_run,
    };
    if (!read_jobs(flags->jobs, &config.jobs, error))
        return false;
    config.limits.threads = flags->threads ? (unsigned)flags->threads : config.jobs;
    return key_load(flags->key_file, &key, error) && worker_run(&config, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {
        .cache_mb = 20480, .time_s = 1800, .hang_s = 120, .memory_mb = 16384, .output_mb = 8192};
    if (parse(&flags, argv, error))
        work(&flags, error);
    g_free(flags.url);
    g_free(flags.key_file);
    g_free(flags.ca_file);
    g_free(flags.cache);
    g_free(flags.machine);
    g_free(flags.name);
    g_free(flags.jobs);
    return EXIT_OK;
}

const struct command command_worker = {
    .name = "worker",
    .operands = "",
    .summary = "Join a farm and do its tasks",
    .example = "jitfarm worker --farm http://farm.example.com:7420 --key-file farm.key",
    .run = run,
};
