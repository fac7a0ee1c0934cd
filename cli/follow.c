#include "cli/follow.h"

#include <signal.h>
#include <stdio.h>

#include "cli/progress_view.h"
#include "coordinator/client/remote.h"
#include "coordinator/runs/status.h"

#define POLL_MIN_US 20000
#define POLL_MAX_US 500000
#define ABSENCE_MAX_MINUTES 15

static const int stop_signals[] = {SIGINT, SIGTERM};
static struct sigaction earlier_actions[G_N_ELEMENTS(stop_signals)];
static volatile sig_atomic_t is_interrupted;

static void on_signal(int number G_GNUC_UNUSED)
{
    is_interrupted = true;
}

/* A second signal ends the command at once. */
static void catch_signals(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
}

static bool has_worker(const json_t *workers, const char *host)
{
    for (size_t i = 0; i < json_array_size(workers); i++) {
        const char *its_host, *state;
        if (!json_unpack(json_array_get(workers, i), "{s:s, s:s}", "host", &its_host, "state",
                         &state) &&
            g_str_equal(its_host, host) && !g_str_equal(state, "gone"))
            return true;
    }
    return false;
}

static void warn_of_missing_workers(const struct source *source, const struct plan *plan)
{
    g_autoptr(GError) failure = NULL;
    json_auto_t *farm = http_client_json(source->farm, "GET", "/api/v1/farm", NULL, &failure);
    if (!farm)
        fprintf(stderr, "Warning: cannot tell whether the farm has workers: %s\n",
                failure->message);
    for (unsigned i = 0; farm && i < plan->toolchains->len; i++) {
        const struct plan_toolchain *toolchain = plan->toolchains->pdata[i];
        if (!has_worker(json_object_get(farm, "workers"), toolchain->host)) {
            fprintf(stderr, "Warning: the farm has no %s worker now; the run waits for one\n",
                    toolchain->host);
            return;
        }
    }
}

bool follow_submit(const struct source *source, const struct plan *plan, int64_t *id,
                   GError **error)
{
    uint64_t sent_bytes = 0;
    if (!remote_upload(source->farm, plan, source->blobs, &sent_bytes, error))
        return false;
    catch_signals();
    if (!remote_submit(source->farm, plan, id, error))
        return false;
    fprintf(stderr, "Run %" G_GINT64_FORMAT ": submitted, with %.1f MB of new files\n", *id,
            (double)sent_bytes / 1e6);
    warn_of_missing_workers(source, plan);
    return true;
}

static bool ask(const struct source *source, int64_t id, struct run_progress *progress,
                GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (is_interrupted)
        json_decref(remote_cancel(source->farm, id, "interrupted", &refusal));
    json_auto_t *status = remote_status(source->farm, id, error);
    if (!status || !status_read_progress(status, progress, error))
        return false;
    /* Cancelling also fails if the run has just ended. */
    return !refusal || progress->state != RUN_RUNNING ||
           error_system(error, "it could not be cancelled, and is still running: %s",
                        refusal->message);
}

static bool watch(const struct source *source, int64_t id, GError **error)
{
    struct progress_view view = {0};
    int64_t heard_us = g_get_monotonic_time();
    bool is_absent = false;
    for (unsigned long pause_us = POLL_MIN_US;; pause_us = MIN(pause_us * 9 / 8, POLL_MAX_US)) {
        g_autoptr(GError) failure = NULL;
        struct run_progress progress;
        if (ask(source, id, &progress, &failure)) {
            heard_us = g_get_monotonic_time();
            progress_view_show(id, &progress, &view);
            if (progress.state != RUN_RUNNING)
                return true;
        } else if (error_code_of(failure) == ERROR_INPUT || is_interrupted ||
                   g_get_monotonic_time() - heard_us > ABSENCE_MAX_MINUTES * G_TIME_SPAN_MINUTE) {
            g_propagate_prefixed_error(error, g_steal_pointer(&failure),
                                       "lost sight of run %" G_GINT64_FORMAT ": ", id);
            return false;
        } else if (!is_absent) {
            fprintf(stderr, "\n%s; trying for %d minutes\n", failure->message, ABSENCE_MAX_MINUTES);
            view.has_shown = false;
        }
        is_absent = failure != NULL;
        g_usleep(pause_us);
    }
}

bool follow_run(const struct source *source, int64_t id, bool is_ours, GError **error)
{
    bool ended = watch(source, id, error);
    for (size_t i = 0; is_ours && i < G_N_ELEMENTS(stop_signals); i++)
        sigaction(stop_signals[i], &earlier_actions[i], NULL);
    return ended;
}
