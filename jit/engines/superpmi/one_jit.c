#include "jit/engines/superpmi/one_jit.h"

#include "jit/engines/superpmi/details.h"
#include "jit/engines/superpmi/engine.h"

struct pass {
    struct slice *slice;
    struct superpmi_call call;
    struct replayed *const *batch;
    unsigned batch_count;
    unsigned detailed; /* contexts of the batch that compiled and have a whole row */
};

/* The file names the methods that have no listing, and has the JIT's named counters. */
static bool take_details(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    struct pass *pass = data;
    guint64 number;
    if (!g_ascii_string_to_unsigned(row->context, 10, 1, pass->batch_count, &number, NULL))
        return true;
    struct replayed *replayed = pass->batch[number - 1];
    pass->detailed +=
        replayed->outcome == OUTCOME_COMPILED && row->sides[SIDE_BASE].outcome == OUTCOME_COMPILED;
    if (replayed->outcome == OUTCOME_COMPILED && pass->call.listings)
        metrics_set_all(&replayed->metrics, &row->sides[SIDE_BASE].metrics);
    else if (replayed->outcome != OUTCOME_ABSENT && !replayed->method)
        replayed->method = g_steal_pointer(&row->method);
    return true;
}

static bool read_details(struct pass *pass, GBytes *details, GError **error)
{
    if (pass->slice->lacks_details)
        return true;
    pass->detailed = 0;
    if (g_bytes_get_size(details) > 0 &&
        !details_read(text_of_bytes(details), 1, take_details, pass, error)) {
        g_prefix_error(error, "superpmi's -details file: ");
        return false;
    }
    unsigned compiled = 0;
    for (unsigned i = 0; i < pass->batch_count; i++)
        compiled += pass->batch[i]->outcome == OUTCOME_COMPILED;
    pass->slice->lost_details += compiled - MIN(pass->detailed, compiled);
    return true;
}

static bool replay(struct replayed *const *contexts, unsigned count, void *data,
                   struct attempt *attempt, GError **error)
{
    struct pass *pass = data;
    pass->batch = contexts;
    pass->batch_count = count;
    struct slice_run run;
    bool done = slice_run(pass->slice, pass->call, contexts, count, &run, attempt, error) &&
                (attempt->died || (transcript_settle(&run.transcript, contexts, error) &&
                                   read_details(pass, run.details, error)));
    slice_run_fini(&run);
    return done;
}

bool one_jit_settle(struct slice *slice, const struct toolchain *toolchain, const char *folder,
                    bool listings, struct replayed *const *contexts, unsigned count, GError **error)
{
    g_autofree char *program = g_build_filename(folder, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(folder, toolchain->jit, NULL);
    struct pass pass = {
        .slice = slice,
        .call = {.program = program,
                 .target = toolchain->target,
                 .jits = {{jit, toolchain->options, toolchain->forced_options}},
                 .arguments = toolchain->arguments,
                 .listings = listings},
    };
    return isolation_settle(contexts, count, replay, &pass, error);
}

bool superpmi_compile(const struct engine_job *job, GError **error)
{
    struct slice slice;
    bool done = slice_open(&slice, job->workspace, job->input, error);
    if (done) {
        g_autofree struct replayed **contexts = slice_contexts(&slice);
        done = one_jit_settle(&slice, job->toolchain, WORKSPACE_TOOLS, job->wants_listings,
                              contexts, slice.slots->len, error);
    }
    if (done)
        slice_report(&slice, job->sink);
    slice_fini(&slice);
    return done;
}
