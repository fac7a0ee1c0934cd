/* Compiles one assembly with crossgen2 and hands over its methods. */
#include <signal.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/scan.h"
#include "jit/engines/common/references.h"
#include "jit/engines/crossgen2/engine.h"
#include "jit/engines/crossgen2/handles.h"
#include "jit/engines/crossgen2/left_out.h"

#define LISTING_FILE WORKSPACE_OUTPUT "/listings.dasm"
/* A method that every JIT can compile. */
#define CONTROL_METHOD                                                                             \
    "--singlemethodtypename System.Object --singlemethodname .ctor --singlemethodindex 1"

struct compilation {
    const struct engine_job *job;
    const struct crossgen2_attempt *culprit; /* what the engine was doing when it died */
    enum outcome culprit_outcome;
    char *death;         /* NULL if the engine finished */
    GError *tie_failure; /* NULL if each method has its own listing */
    struct handles *handles;
    char *left_out_note; /* NULL if the references lack nothing that the input needs */
};

/* With NULL for `assembly` and `repro`, this compiles all of the job's input. */
static bool launch(const struct compilation *compilation, const char *assembly, const char *repro,
                   struct launch_result *result, GError **error)
{
    const struct engine_job *job = compilation->job;
    struct crossgen2_command command = {.options = job->toolchain->options,
                                        .assembly = assembly,
                                        .listing_file = LISTING_FILE,
                                        .writes_map = !repro,
                                        .repro = repro};
    return crossgen2_launch(job->workspace, job->toolchain, job->input, command, result, error);
}

static char *describe_death(const struct launch_result *result)
{
    g_autofree char *end = process_describe_end(&result->process);
    g_autofree char *complaint = crossgen2_complaint(text_of_bytes(result->standard_error));
    return complaint ? g_strdup_printf("%s (crossgen2 %s)", complaint, end)
                     : g_strdup_printf("crossgen2 %s", end);
}

/* With a JIT of another release, crossgen2 fails as it does for a bug in the JIT: it blames the
 * method. To tell the two apart, this tries a trivial method. If that fails too, nothing can work.
 */
static bool check_toolchain(const struct compilation *compilation, GError **error)
{
    struct launch_result result;
    bool works = launch(compilation, WORKSPACE_REFERENCES "/" CORE_LIBRARY_FILE, CONTROL_METHOD,
                        &result, error);
    if (works && !process_succeeded(&result.process)) {
        g_autofree char *death = describe_death(&result);
        if (result.process.signal == SIGKILL && !result.process.timed_out)
            works = error_system(error, "%s on a trivial method too; the machine may lack memory",
                                 death);
        else if (text_find(text_of_bytes(result.standard_output), "Compiling "))
            works = error_input(error,
                                "%s cannot compile even System.Object's constructor, so it "
                                "probably does not fit this crossgen2; take both from one build "
                                "or release. %s",
                                compilation->job->toolchain->jit, death);
        else
            works = error_input(error, "the engine refuses its arguments or references: %s", death);
    }
    launch_result_fini(&result);
    return works;
}

static enum outcome outcome_of_death(const struct launch_result *result)
{
    if (result->process.timed_out)
        return OUTCOME_HANG;
    if (text_find(text_of_bytes(result->standard_error), "Assertion failed"))
        return OUTCOME_ASSERT;
    return result->process.signal ? OUTCOME_CRASH : OUTCOME_ERROR;
}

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
    if (attempt->passed_over.length > 0) {
        entry.outcome = OUTCOME_MISSED;
        entry.note = reason;
    } else if (compilation->tie_failure) {
        entry.outcome = OUTCOME_DAMAGED;
        entry.note = compilation->tie_failure->message;
    } else if (attempt->listing.length > 0) {
        entry.outcome = OUTCOME_COMPILED;
        entry.method = NULL;
    } else if (attempt == compilation->culprit) {
        entry.outcome = compilation->culprit_outcome;
        entry.note = compilation->death;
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
static bool add_methods(struct compilation *compilation, GArray *attempts, GError **error)
{
    const struct engine_job *job = compilation->job;
    bool finished = !compilation->death;
    g_autofree char *path =
        g_build_filename(job->workspace->folder, WORKSPACE_INPUT, job->input->name, NULL);
    struct handle_sources sources = {.arch = job->toolchain->target->arch,
                                     .image = text_of(""),
                                     .map = text_of(""),
                                     .attempts = attempts};
    g_autoptr(GMappedFile) input = files_map(path, &sources.input, error);
    if (!input || !read_missing(compilation, error))
        return false;
    g_autoptr(GBytes) image = NULL;
    g_autoptr(GBytes) map = NULL;
    /* If crossgen2 died, any image is that of check_toolchain(), and no handle gets a name. */
    if (finished) {
        if (!(image = workspace_read_output(job->workspace, CROSSGEN2_IMAGE, error)) ||
            !(map = workspace_read_output(job->workspace, CROSSGEN2_MAP, error)))
            return false;
        sources.image = text_of_bytes(image);
        sources.map = text_of_bytes(map);
    }
    compilation->handles = handles_new(&sources);
    add_attempts(compilation, attempts);
    g_clear_pointer(&compilation->handles, handles_free);
    if (finished && compilation->left_out_note)
        left_out_find(sources.input, attempts, add_left_out, compilation);
    return true;
}

static bool take_output(struct compilation *compilation, const struct launch_result *result,
                        GError **error)
{
    g_autoptr(GBytes) listings =
        workspace_read_output(compilation->job->workspace, LISTING_FILE, error);
    bool finished = process_succeeded(&result->process);
    if (!listings || (!finished && !check_toolchain(compilation, error)))
        return false;

    g_autoptr(GArray) attempts = crossgen2_read_log(text_of_bytes(result->standard_output));
    if (!finished) {
        compilation->death = describe_death(result);
        compilation->culprit_outcome = outcome_of_death(result);
        if (attempts->len > 0)
            compilation->culprit =
                &g_array_index(attempts, struct crossgen2_attempt, attempts->len - 1);
        bool unreadable = attempts->len == 0 && compilation->culprit_outcome == OUTCOME_ERROR;
        compilation->job->sink->set_ending(compilation->job->sink,
                                           unreadable ? ENDING_UNREADABLE : ENDING_DIED,
                                           compilation->death);
    }
    crossgen2_tie_listings(attempts, text_of_bytes(listings), finished, &compilation->tie_failure);
    return add_methods(compilation, attempts, error);
}

bool crossgen2_compile(const struct engine_job *job, GError **error)
{
    struct compilation compilation = {.job = job};
    struct launch_result result;
    bool done = launch(&compilation, NULL, NULL, &result, error) &&
                take_output(&compilation, &result, error);
    launch_result_fini(&result);
    g_free(compilation.death);
    g_free(compilation.left_out_note);
    g_clear_error(&compilation.tie_failure);
    return done;
}
