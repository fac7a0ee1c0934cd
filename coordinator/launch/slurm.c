#include "coordinator/launch/slurm.h"

#include <unistd.h>

#include "coordinator/launch/job_array.h"
#include "coordinator/launch/job_script.h"

/* Less work than this is not worth a job's start and its download of the engines. */
#define WORK_PER_CPU_MS 20000
/* Under Slurm's default MaxArraySize. */
#define DEFAULT_SIZE_MAX 1000
/* The controller serves the whole site, so it is asked less often as the run goes on. */
#define POLL_MIN_MS 1000
#define POLL_MAX_MS 30000
#define AGE_PER_POLL 10

struct slurm {
    struct worker_group group;
    struct slurm_config config;
    struct job_array array;
    uv_loop_t *loop;
    uint64_t submitted_ms;
    char *last_note;

    /* While `is_polling`, these belong to a thread of the loop's pool. */
    uv_work_t poll;
    struct job_census census;
    GError *poll_error;

    bool is_polling;
    uint64_t poll_due_ms;
    bool has_ended;
    bool is_stopped;
};

unsigned slurm_cpus_per_job(const char *const *sbatch_arguments)
{
    g_autoptr(GRegex) flag = g_regex_new("(?:^| )(?:--cpus-per-task[= ]|-c ?)(\\d{1,4})\\b",
                                         G_REGEX_RAW, 0, ERROR_NOT_NEEDED);
    g_autofree char *line = g_strjoinv(" ", (GStrv)sbatch_arguments);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned cpus = 1;
    for (g_regex_match(flag, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, ERROR_NOT_NEEDED)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        cpus = (unsigned)g_ascii_strtoull(number, NULL, 10);
    }
    return MAX(cpus, 1);
}

unsigned slurm_array_size(const struct run_progress *progress, unsigned wanted, unsigned cpus)
{
    unsigned sides = progress->shards_total * SIDE_COUNT;
    unsigned compiles = sides - MIN(progress->compiles_cached, sides);
    unsigned tasks = MAX(compiles, progress->shards_total - progress->shards_done);
    uint64_t suited = MIN(progress->work_total_ms / WORK_PER_CPU_MS / cpus + 1, DEFAULT_SIZE_MAX);
    return MIN(wanted ? wanted : (unsigned)suited, (tasks + cpus - 1) / cpus);
}

/* Shows a status line, unless it repeats the previous one. */
static G_GNUC_PRINTF(2, 3) void note(struct slurm *slurm, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *news = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *line = g_strdup_printf("Slurm job %s: %s", slurm->array.id, news);
    if (g_strcmp0(line, slurm->last_note) != 0)
        slurm->config.on_note(line);
    g_free(slurm->last_note);
    slurm->last_note = line;
}

static char *url_for_nodes(const char *url, GError **error)
{
    g_autofree char *host = NULL;
    int port;
    if (!g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, &port, error))
        return NULL;
    bool is_any = g_str_equal(host, "0.0.0.0") || g_str_equal(host, "::");
    return g_uri_join(G_URI_FLAGS_NONE, "http", NULL, is_any ? g_get_host_name() : host, port, "",
                      NULL, NULL);
}

static bool start(struct worker_group *group, const struct worker_group_setup *setup,
                  GError **error)
{
    struct slurm *slurm = (struct slurm *)group;
    unsigned size = slurm_array_size(setup->progress, slurm->config.size,
                                     slurm_cpus_per_job(slurm->config.sbatch_arguments));
    g_autofree char *script = g_build_filename(setup->folder, "worker.sbatch", NULL);
    g_autofree char *url = url_for_nodes(setup->url, error);
    bool is_submitted =
        url && job_script_write(script, url, setup->key_file, slurm->config.worker_flags, error) &&
        job_array_submit(&slurm->array, script, size, slurm->config.sbatch_arguments, error);
    (void)unlink(script); /* it holds the key; failing that, scratch cleanup removes it */
    if (!is_submitted)
        return false;
    note(slurm, "%u worker%s will call %s", size, size == 1 ? "" : "s", url);
    slurm->loop = setup->loop;
    uv_update_time(slurm->loop);
    slurm->submitted_ms = uv_now(slurm->loop);
    slurm->poll_due_ms = slurm->submitted_ms + POLL_MIN_MS;
    return true;
}

static void take_census(uv_work_t *work)
{
    struct slurm *slurm = work->data;
    job_census_fini(&slurm->census);
    g_clear_error(&slurm->poll_error);
    job_array_count(&slurm->array, &slurm->census, &slurm->poll_error);
}

static void read_census(uv_work_t *work, int status G_GNUC_UNUSED)
{
    struct slurm *slurm = work->data;
    const struct job_census *census = &slurm->census;
    uint64_t now_ms = uv_now(slurm->loop);
    uint64_t pause_ms = (now_ms - slurm->submitted_ms) / AGE_PER_POLL;
    slurm->poll_due_ms = now_ms + CLAMP(pause_ms, POLL_MIN_MS, POLL_MAX_MS);
    slurm->is_polling = false;
    if (slurm->is_stopped)
        return;
    if (slurm->poll_error)
        note(slurm, "carrying on without news from squeue: %s", slurm->poll_error->message);
    else if (census->active == 0 && census->waiting == 0)
        slurm->has_ended = true;
    else if (census->active == 0 && census->reason)
        note(slurm, "waiting in the queue (%s)", census->reason);
}

static bool tell_end(const struct slurm *slurm, GError **error)
{
    const struct job_census *census = &slurm->census;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Slurm job %s ended with work left", slurm->array.id);
    if (census->ending)
        g_string_append_printf(text, " (%s)", census->ending);
    if (census->last_words)
        g_string_append_printf(text, "; the last message was from %s", census->last_words);
    return error_system(error,
                        "%s\nWhat was cached is not compiled again. To keep the workers' logs, add "
                        "--sbatch-arg=--output=worker-%%a.log",
                        text->str);
}

static bool check(struct worker_group *group, GError **error)
{
    struct slurm *slurm = (struct slurm *)group;
    if (slurm->has_ended)
        return tell_end(slurm, error);
    if (!slurm->is_polling && uv_now(slurm->loop) >= slurm->poll_due_ms) {
        slurm->is_polling = true;
        slurm->poll.data = slurm;
        uv_queue_work(slurm->loop, &slurm->poll, take_census, read_census);
    }
    return true;
}

static void stop(struct worker_group *group)
{
    struct slurm *slurm = (struct slurm *)group;
    slurm->is_stopped = true;
    g_autoptr(GError) error = NULL;
    if (slurm->array.id && !slurm->has_ended && !job_array_cancel(&slurm->array, &error))
        note(slurm, "not cancelled, so run 'scancel %s': %s", slurm->array.id, error->message);
}

static void destroy(struct worker_group *group)
{
    struct slurm *slurm = (struct slurm *)group;
    job_array_fini(&slurm->array);
    job_census_fini(&slurm->census);
    g_clear_error(&slurm->poll_error);
    g_free(slurm->last_note);
    g_free(slurm);
}

struct worker_group *slurm_workers_new(const struct slurm_config *config)
{
    struct slurm *slurm = g_new(struct slurm, 1);
    *slurm = (struct slurm){
        .group = {.listen = config->listen ? config->listen : "0.0.0.0",
                  .start = start,
                  .check = check,
                  .stop = stop,
                  .destroy = destroy},
        .config = *config,
    };
    return &slurm->group;
}
