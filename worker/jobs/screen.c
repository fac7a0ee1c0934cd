/* The job in which an engine compares two quick JITs and lists nothing, and the job that then
 * compiles the shortlist with one side. */
#include "protocol/plan/job_spec.h"
#include "protocol/results/comparison.h"
#include "worker/jobs/job.h"
#include "worker/jobs/shortlist.h"

struct screen {
    struct context_sink sink; /* first, so that a pointer to it is a pointer to this */
    struct comparison_writer *verdicts;
    struct blame *blame;
};

/* Keeps only the sizes: a Release JIT's other counters are not the sides'. */
static void take_verdict(const struct row *row, void *data)
{
    struct screen *screen = data;
    struct row verdict = {.context = row->context, .minopts = row->minopts, .status = row->status};
    FOR_EACH_SIDE (side) {
        const struct row_side *own = &row->sides[side];
        const struct figure *bytes = metrics_find(&own->metrics, METRIC_BYTES);
        verdict.sides[side].outcome = own->outcome;
        if (bytes)
            metrics_set_figure(&verdict.sides[side].metrics, bytes);
        blame_add_outcome(screen->blame, row->context, own->outcome, own->note);
    }
    comparison_writer_add_row(screen->verdicts, &verdict);
    FOR_EACH_SIDE (side)
        metrics_fini(&verdict.sides[side].metrics);
}

static void set_ending(struct context_sink *sink, enum engine_ending ending G_GNUC_UNUSED,
                       const char *message)
{
    struct screen *screen = (struct screen *)sink;
    g_autofree char *text = g_strconcat("with the screening JITs, ", message, NULL);
    comparison_writer_add_notice(screen->verdicts, NOTICE_WARNING, text);
    blame_add_death(screen->blame, "the engine died", message);
}

static void add_doubt(struct context_sink *sink, const char *what)
{
    blame_add(((struct screen *)sink)->blame, what, what);
}

static bool run_screen(struct screen *screen, const struct toolchain toolchains[SIDE_COUNT],
                       const struct shard_input *input, const json_t *job,
                       const struct workspace *workspace, GError **error)
{
    const struct engine *engine = toolchains[SIDE_DIFF].engine;
    if (!engine->compare)
        return error_input(error, "%s cannot compare two JITs itself", engine->name);
    struct engine_comparison order = {
        .workspace = &workspace->lent,
        .toolchains = toolchains,
        .input = input,
        .sinks = {&screen->sink, &screen->sink},
        .on_row = take_verdict,
        .data = screen,
    };
    if (job_check_version(job, job_spec_screen_version(engine), error) &&
        workspace_add_input(workspace, input, error) && engine->compare(&order, error))
        return true;
    g_prefix_error(error, "with the screening JITs: ");
    return false;
}

bool screen_job(const json_t *job, const struct workspace *workspace, json_t *result,
                struct blame *blame, GError **error)
{
    struct toolchain toolchains[SIDE_COUNT] = {0};
    struct shard_input inputs[SIDE_COUNT] = {0};
    struct screen screen = {{NULL, set_ending, add_doubt}, comparison_writer_new(), blame};
    bool done = job_spec_read_sides(job, toolchains, inputs, error) &&
                run_screen(&screen, toolchains, &inputs[SIDE_DIFF], job, workspace, error);
    g_autoptr(GBytes) bytes = done ? comparison_writer_bytes(screen.verdicts) : NULL;
    comparison_writer_free(screen.verdicts);
    FOR_EACH_SIDE (side) {
        toolchain_fini(&toolchains[side]);
        shard_input_fini(&inputs[side]);
    }
    json_object_set_new(result, "reusable", json_boolean(!blame->facts));
    return done && workspace_publish(workspace, bytes, result, "verdicts", error);
}

/* *base stays NULL if the job names none. */
static bool open_base(const json_t *job, const struct workspace *workspace, struct pack **base,
                      GError **error)
{
    struct digest digest;
    if (!digest_parse(json_string_value(json_object_get(job, "base")), &digest))
        return true;
    g_autoptr(GBytes) bytes = workspace_fetch(workspace, &digest, error);
    *base = bytes ? pack_open(bytes, error) : NULL;
    return *base != NULL;
}

bool shortlist_job(const json_t *job, const struct workspace *workspace, json_t *result,
                   struct blame *blame, GError **error)
{
    struct pack *base = NULL;
    struct shortlist list = {0};
    bool is_read = open_base(job, workspace, &base, error) &&
                   shortlist_read(&list, job, workspace, base, error);
    g_autofree char *selection = is_read ? shortlist_selection(&list) : NULL;
    shortlist_fini(&list);
    pack_free(base);
    if (!is_read)
        return false;
    json_auto_t *narrowed = json_deep_copy(job);
    json_object_set_new(json_object_get(narrowed, "input"), "selection", json_string(selection));
    return compile_job(narrowed, workspace, result, blame, error);
}
