/* Compiles one assembly with crossgen2 and hands over its methods. */
#include "base/files.h"
#include "base/log.h"
#include "base/scan.h"
#include "jit/engines/common/helpers.h"
#include "jit/engines/common/references.h"
#include "jit/engines/crossgen2/crashes.h"
#include "jit/engines/crossgen2/handles.h"
#include "jit/engines/crossgen2/left_out.h"

/* A smaller assembly is compiled in a moment, and gains nothing by the shim. */
#define SHIM_FROM_BYTES (256 * 1024)
/* About half a second of work. */
#define BYTES_PER_THREAD (384 * 1024)

struct compilation {
    const struct engine_job *job;
    struct text input;
    struct pass pass;
    GArray *crashes; /* of struct crash; NULL if crossgen2 never died */
    struct handles *handles;
    char *left_out_note; /* NULL if the references lack nothing that the input needs */
};

static int compare_repro(const void *left, const void *right)
{
    const struct crossgen2_attempt *a = *(const struct crossgen2_attempt *const *)left;
    const struct crossgen2_attempt *b = *(const struct crossgen2_attempt *const *)right;
    int order = memcmp(a->repro.data, b->repro.data, MIN(a->repro.length, b->repro.length));
    if (order != 0)
        return order;
    return (a->repro.length > b->repro.length) - (a->repro.length < b->repro.length);
}

static void add_attempt(const struct compilation *compilation,
                        const struct crossgen2_attempt *attempt, unsigned repeat)
{
    g_autofree char *context =
        crossgen2_context_name(compilation->job->input, attempt->repro, repeat);
    g_autofree char *repro = g_strndup(attempt->repro.data, attempt->repro.length);
    g_autofree char *method = g_strndup(attempt->method.data, attempt->method.length);
    g_autofree char *reason = g_strndup(attempt->passed_over.data, attempt->passed_over.length);
    struct context_entry entry = {.context = context, .repro = repro, .method = method};
    const struct pass *pass = &compilation->pass;
    const struct crash *crash =
        compilation->crashes ? crashes_find(compilation->crashes, attempt->repro) : NULL;
    if (crash) {
        entry.outcome = crash->outcome;
        entry.note = crash->death;
    } else if (attempt->passed_over.length > 0) {
        entry.outcome = OUTCOME_MISSED;
        entry.note = reason;
    } else if (pass->tie_failure) {
        entry.outcome = OUTCOME_DAMAGED;
        entry.note = pass->tie_failure->message;
    } else if (attempt->listing.length > 0) {
        entry.outcome = OUTCOME_COMPILED;
        entry.method = NULL;
    } else if (attempt == pass_culprit(pass)) {
        entry.outcome = pass->death_outcome;
        entry.note = pass->death;
    } else {
        /* A Release JIT buffers its listings, so a crash loses the last few. */
        entry.outcome = OUTCOME_UNREACHED;
    }
    struct text listing = entry.outcome == OUTCOME_COMPILED
                              ? handles_name(compilation->handles, attempt)
                              : text_of("");
    compilation->job->sink->add(compilation->job->sink, &entry, listing);
}

static void add_attempts(const struct compilation *compilation, GArray *attempts)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(attempts->len);
    for (unsigned i = 0; i < attempts->len; i++)
        g_ptr_array_add(sorted, &g_array_index(attempts, struct crossgen2_attempt, i));
    g_ptr_array_sort(sorted, compare_repro);

    unsigned repeat = 0;
    for (unsigned i = 0; i < sorted->len; i++) {
        bool is_repeat = i > 0 && compare_repro(&sorted->pdata[i - 1], &sorted->pdata[i]) == 0;
        repeat = is_repeat ? repeat + 1 : 0;
        add_attempt(compilation, sorted->pdata[i], repeat);
    }
}

static void add_left_out(const char *method, const char *repro, void *data)
{
    const struct compilation *compilation = data;
    g_autofree char *context = crossgen2_context_name(compilation->job->input, text_of(repro), 0);
    struct context_entry entry = {.context = context,
                                  .repro = repro,
                                  .method = method,
                                  .outcome = OUTCOME_MISSED,
                                  .note = compilation->left_out_note};
    compilation->job->sink->add(compilation->job->sink, &entry, text_of(""));
}

/* Reads what the planner found to be missing for this input, if anything. */
static bool read_missing(struct compilation *compilation, GError **error)
{
    const struct engine_job *job = compilation->job;
    g_autofree char *path = g_build_filename(job->workspace->folder, WORKSPACE_REFERENCES,
                                             REFERENCES_MISSING_FILE, NULL);
    struct text lines;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = files_map(path, &lines, &failure);
    if (!file)
        return g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
               error_system(error, "%s", failure->message);
    for (struct text line; !compilation->left_out_note && text_next_line(&lines, &line);)
        if (scan_skip(&line, job->input->name) && scan_skip(&line, "\t"))
            compilation->left_out_note = g_strdup_printf(
                "crossgen2 left it out, and the references lack %.*s", (int)line.length, line.data);
    return true;
}

/* Hands over the methods of the log, and then those that a missing reference kept out of it. */
static void add_methods(struct compilation *compilation)
{
    const struct pass *pass = &compilation->pass;
    compilation->handles =
        handles_new(&(struct handle_sources){.arch = compilation->job->toolchain->target->arch,
                                             .input = compilation->input,
                                             .image = text_of_bytes(pass->image),
                                             .map = text_of_bytes(pass->map),
                                             .attempts = pass->attempts});
    add_attempts(compilation, pass->attempts);
    g_clear_pointer(&compilation->handles, handles_free);
    if (!pass->death && compilation->left_out_note)
        left_out_find(compilation->input, pass->attempts, add_left_out, compilation);
}

/* Even a pass that finishes lacks the methods that only a crashed one would reach. So the
 * ending stays that of a death, and what is not there does not count as gone. */
static bool handle_death(struct compilation *compilation, GError **error)
{
    const struct engine_job *job = compilation->job;
    struct pass *pass = &compilation->pass;
    bool unreadable = pass->attempts->len == 0 && pass->death_outcome == OUTCOME_ERROR;
    g_autofree char *first = g_strdup(pass->death);
    if (!pass_check_toolchain(job, error) ||
        !(compilation->crashes = crashes_get_past(job, pass, error)))
        return false;
    bool gave_up = pass->death && compilation->crashes->len > 0;
    g_autofree char *message =
        gave_up
            ? g_strdup_printf("%s. It died in more than %d methods, so the rest were not tried.",
                              first, CRASHES_MAX)
            : g_strdup(first);
    job->sink->set_ending(job->sink, unreadable ? ENDING_UNREADABLE : ENDING_DIED, message);
    /* Between two methods there is no culprit to give the place, which has to repeat. */
    if (process_was_stopped(&pass->result.process)) {
        g_autofree char *place =
            g_strdup_printf("crossgen2 was stopped after %u methods", pass->attempts->len);
        job->sink->add_doubt(job->sink, place);
    }
    return true;
}

static unsigned count_threads(const struct compilation *compilation)
{
    size_t wanted = MIN(compilation->input.length / BYTES_PER_THREAD, SHIM_THREADS_MAX);
    return MAX(MIN(wanted, compilation->job->workspace->threads), 1);
}

static bool wants_shim(const struct compilation *compilation)
{
    if (compilation->input.length < SHIM_FROM_BYTES)
        return false;
    g_autofree char *path = helpers_path(SHIM_FILE);
    bool is_installed = files_is_plain(path);
    if (!is_installed)
        log_line("compiling %s without the shim: there is no %s", compilation->job->input->name,
                 path);
    return is_installed;
}

/* Only a pass without the shim can blame the JIT, and only one thread shows the method. */
static bool run_passes(struct compilation *compilation, GError **error)
{
    struct pass *pass = &compilation->pass;
    if (wants_shim(compilation)) {
        struct crossgen2_shim shim = {.threads = count_threads(compilation)};
        if (!pass_run(pass, compilation->job, &shim, error))
            return false;
        if (!pass->death && !pass->tie_failure)
            return true;
        log_line("compiling %s again without the shim: %s", compilation->job->input->name,
                 pass->death ? pass->death : pass->tie_failure->message);
        pass_fini(pass);
    }
    return pass_run(pass, compilation->job, NULL, error) &&
           (!pass->death || handle_death(compilation, error));
}

bool crossgen2_compile(const struct engine_job *job, GError **error)
{
    struct compilation compilation = {.job = job};
    g_autofree char *path =
        g_build_filename(job->workspace->folder, WORKSPACE_INPUT, job->input->name, NULL);
    g_autoptr(GMappedFile) input = files_map(path, &compilation.input, error);
    bool done = input && read_missing(&compilation, error) && run_passes(&compilation, error);
    if (done)
        add_methods(&compilation);
    pass_fini(&compilation.pass);
    g_clear_pointer(&compilation.crashes, g_array_unref);
    g_free(compilation.left_out_note);
    return done;
}
