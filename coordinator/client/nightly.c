#include "coordinator/client/nightly.h"

#include <glob.h>
#include <sys/stat.h>

#include "base/files.h"
#include "coordinator/client/history_ask.h"
#include "coordinator/client/remote.h"
#include "coordinator/client/replan.h"
#include "coordinator/store/state.h"
#include "jit/engines/common/release.h"
#include "protocol/plan/plan_blobs.h"

int nightly_lock(const char *state_folder, const char *series, GError **error)
{
    size_t length = strspn(series, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    if (!g_ascii_isalnum(series[0]) || series[length] || length > NIGHTLY_NAME_MAX_BYTES) {
        error_input(error,
                    "a series' name starts with a letter or digit, may go on with '.', '_' and '-' "
                    "too, and has at most %d characters",
                    NIGHTLY_NAME_MAX_BYTES);
        return -1;
    }
    g_autofree char *folder = state_subfolder(state_folder, "series", error);
    g_autofree char *path = folder ? g_build_filename(folder, series, NULL) : NULL;
    return path ? files_lock(path, error) : -1;
}

char *nightly_newest(const char *side, GError **error)
{
    if (release_is_named(side) || g_file_test(side, G_FILE_TEST_EXISTS))
        return g_strdup(side);
    glob_t matches = {0};
    int listing = glob(side, 0, NULL, &matches);
    if (listing != 0 && listing != GLOB_NOMATCH) {
        error_errno(error, "cannot look for %s", side);
        return NULL;
    }
    const char *newest = NULL;
    time_t newest_s = 0;
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        if (!newest || status.st_mtime > newest_s ||
            (status.st_mtime == newest_s && strverscmp(path, newest) > 0)) {
            newest = path;
            newest_s = status.st_mtime;
        }
    }
    char *found = g_strdup(newest);
    globfree(&matches);
    if (!found)
        error_input(error, "no file or folder matches %s", side);
    return found;
}

/* A path may hold another build by now, so the label says where the base came from. */
static void label_bases(struct plan *plan, int64_t last)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        struct plan_toolchain *toolchain = plan->toolchains->pdata[i];
        if (toolchain->side != SIDE_BASE)
            continue;
        g_autofree char *label = toolchain->label;
        toolchain->label = g_strdup_printf("%s, as in run %" G_GINT64_FORMAT, label, last);
    }
}

/* `last` is the last night's run, whose diff side becomes the base; NULL on the first night. */
static struct plan *plan_night(struct plan_request request, const char *series,
                               const struct stored_run *last, bool new_base,
                               const char *state_folder, GError **error)
{
    if (last) {
        /* A target that is new tonight has no earlier JIT, so tonight's is its base. */
        request.sides[SIDE_BASE] = request.sides[SIDE_DIFF];
        request.base_from = new_base ? NULL : last->plan;
    }
    struct plan *plan = planner_plan(&request, state_folder, error);
    if (!plan)
        return NULL;
    plan->series = g_strdup(series);
    plan->follows = last ? last->id : 0;
    plan->priority = PLAN_NIGHTLY;
    if (last && new_base)
        plan_add_notice(plan, NOTICE_WARNING,
                        "Tonight's JIT is a new base: what it changed since run %" G_GINT64_FORMAT
                        " is in neither this report nor the history.",
                        last->id);
    else if (last)
        label_bases(plan, last->id);
    return plan;
}

static json_t *diff_job(const struct plan *plan, unsigned shard)
{
    return job_spec_one_side(JOB_COMPILE, &plan_toolchain_of(plan, shard, SIDE_DIFF)->toolchain,
                             plan_input_of(plan, shard, SIDE_DIFF));
}

/* Whether the plan's diff side would compile just what the last night's did. */
static bool repeats_night(const struct plan *plan, const struct stored_run *last)
{
    bool repeats = last && plan->shards->len == last->plan->shards->len;
    for (unsigned shard = 0; repeats && shard < plan->shards->len; shard++) {
        json_auto_t *tonight = diff_job(plan, shard);
        json_auto_t *before = diff_job(last->plan, shard);
        repeats = json_equal(tonight, before);
    }
    return repeats;
}

bool nightly_find_last(const struct client *client, const char *series, struct last_night *last,
                       GError **error)
{
    json_auto_t *list =
        history_ask(client->farm, client->state_folder, &(struct history_query){0}, error);
    *last = (struct last_night){0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        if (g_strcmp0(json_string_value(json_object_get(entry, "name")), series) == 0)
            *last =
                (struct last_night){json_integer_value(json_object_get(entry, "last_run")),
                                    json_integer_value(json_object_get(entry, "last_timing_run"))};
    }
    return list != NULL;
}

/* The store may hold the only copy of last night's JIT, so its loss would fail every night. */
static void warn_if_base_is_lost(const struct nightly *nightly, const struct stored_run *last)
{
    const struct client *client = nightly->client;
    uint64_t sent_bytes = 0;
    if (client->farm
            ? remote_upload(client->farm, last->plan, client->blobs, &sent_bytes, ERROR_NOT_NEEDED)
            : plan_blobs_claim(last->plan, client->blobs, ERROR_NOT_NEEDED))
        return;
    g_autofree char *warning =
        g_strdup_printf("Not all files of the last night, run %" G_GINT64_FORMAT ", can be had. If "
                        "its JIT is lost, --new-base goes on from tonight's.",
                        last->id);
    nightly->on_warning(warning);
}

static struct stored_run *try_night(const struct nightly *nightly, bool new_base, bool *is_repeat,
                                    GError **error)
{
    const struct client *client = nightly->client;
    struct last_night night;
    struct stored_run *last = NULL;
    if (!nightly_find_last(client, nightly->series, &night, error) ||
        (night.run && !(last = client_load_run(client, night.run, error))))
        return NULL;
    struct plan *plan =
        plan_night(nightly->request, nightly->series, last, new_base, client->state_folder, error);
    *is_repeat = plan && repeats_night(plan, last);
    if (*is_repeat) {
        plan_free(plan);
        return last;
    }
    struct stored_run *run = plan ? client_carry_out(client, plan, error) : NULL;
    if (last && !new_base && (!run || run->state == RUN_INCOMPLETE))
        warn_if_base_is_lost(nightly, last);
    stored_run_free(last);
    return run;
}

struct stored_run *nightly_carry_out(const struct nightly *nightly, bool *is_repeat, GError **error)
{
    struct stored_run *run = try_night(nightly, nightly->new_base, is_repeat, error);
    if (!run || run->state != RUN_REFUSED || !run->plan->follows || nightly->new_base)
        return run;
    /* Last night's engine cannot read collections of a later JIT-EE version, so retry with a new
     * base to keep the series going. If tonight's JIT caused the refusal, the retry is refused
     * too. */
    g_autofree char *warning = g_strdup_printf("%s\nTrying tonight's JIT by itself.", run->message);
    nightly->on_warning(warning);
    stored_run_free(run);
    return try_night(nightly, true, is_repeat, error);
}

struct plan *nightly_plan_timing(const struct client *client, int64_t night, GError **error)
{
    struct stored_run *run = client_load_run(client, night, error);
    if (!run)
        return NULL;
    struct plan *plan = replan_copy(run->plan);
    plan->series = g_strdup(run->plan->series);
    plan->follows = night;
    plan->priority = PLAN_NIGHTLY;
    stored_run_free(run);
    return plan;
}
