#include "jit/engines/superpmi/one_jit.h"

#include "jit/engines/superpmi/details.h"
#include "jit/engines/superpmi/engine.h"

struct pass {
    struct slice *slice;
    struct superpmi_call call;
};

/* The -details file of one process. It has each method's name, and the JIT's named counters. */
struct detailed {
    struct row *rows; /* one for each context; zeroes where the file has none */
    unsigned count;
};

static bool keep_row(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct detailed *detailed = data;
    unsigned number = details_row_number(row, detailed->count);
    if (number > 0) {
        row_fini(&detailed->rows[number - 1]);
        detailed->rows[number - 1] = *row;
        *row = (struct row){0};
    }
    return true;
}

static void add_details(const struct pass *pass, struct replayed *replayed, struct row *row)
{
    const struct row_side *side = &row->sides[SIDE_BASE];
    pass->slice->lost_details +=
        replayed->outcome == OUTCOME_COMPILED && side->outcome != OUTCOME_COMPILED;
    if (replayed->outcome == OUTCOME_COMPILED && pass->call.listings)
        metrics_set_all(&replayed->metrics, &side->metrics);
    if (replayed->outcome != OUTCOME_ABSENT && !replayed->method)
        replayed->method = g_steal_pointer(&row->method);
}

static bool settle_batch(const struct pass *pass, const struct slice_run *run,
                         struct replayed *const *contexts, GError **error)
{
    struct transcript transcript = run->transcript;
    g_autofree struct row *rows = g_new0(struct row, transcript.count);
    g_autofree const char **methods = g_new(const char *, transcript.count);
    struct detailed detailed = {rows, transcript.count};
    bool done = g_bytes_get_size(run->details) == 0 ||
                details_read(text_of_bytes(run->details), 1, keep_row, &detailed, error);
    if (!done)
        g_prefix_error(error, "superpmi's -details file: ");
    for (unsigned i = 0; i < transcript.count; i++)
        methods[i] = rows[i].method;
    transcript.methods = methods;
    done = done && transcript_settle(&transcript, contexts, error);
    for (unsigned i = 0; i < transcript.count; i++) {
        if (done && !pass->slice->lacks_details)
            add_details(pass, contexts[i], &rows[i]);
        row_fini(&rows[i]);
    }
    return done;
}

static bool replay(struct replayed *const *contexts, unsigned count, void *data,
                   struct attempt *attempt, GError **error)
{
    const struct pass *pass = data;
    struct slice_run run;
    bool done = slice_run(pass->slice, pass->call, contexts, count, &run, attempt, error) &&
                (attempt->died || settle_batch(pass, &run, contexts, error));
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
                 .listings = listings,
                 .printed = LAUNCH_EXTRA_OUTPUT},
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
