#include "jit/engines/crossgen2/pass.h"

#include <signal.h>

#include "jit/engines/common/helpers.h"
#include "jit/engines/common/references.h"

#define LISTING_FILE WORKSPACE_OUTPUT "/listings.dasm"
/* A method that every JIT can compile. */
#define CONTROL_METHOD                                                                             \
    "--singlemethodtypename System.Object --singlemethodname .ctor --singlemethodindex 1"

static bool launch(const struct engine_job *job, struct crossgen2_command command,
                   struct launch_result *result, GError **error)
{
    command.options = job->toolchain->options;
    command.listing_file = LISTING_FILE;
    return crossgen2_launch(job->workspace, job->toolchain, job->input, command, result, error);
}

static char *describe_death(const struct launch_result *result)
{
    g_autofree char *end = process_describe_end(&result->process);
    g_autofree char *complaint = crossgen2_complaint(text_of_bytes(result->standard_error));
    return complaint ? g_strdup_printf("%s (crossgen2 %s)", complaint, end)
                     : g_strdup_printf("crossgen2 %s", end);
}

static enum outcome outcome_of_death(const struct launch_result *result)
{
    if (result->process.timed_out)
        return OUTCOME_HANG;
    if (text_find(text_of_bytes(result->standard_error), "Assertion failed"))
        return OUTCOME_ASSERT;
    return result->process.signal ? OUTCOME_CRASH : OUTCOME_ERROR;
}

static bool read_listings(struct pass *pass, const struct engine_workspace *workspace,
                          unsigned threads, GError **error)
{
    for (unsigned thread = 0; thread < threads; thread++) {
        g_autofree char *path =
            thread ? g_strdup_printf(LISTING_FILE ".%u", thread) : g_strdup(LISTING_FILE);
        GBytes *listings = workspace_read_output(workspace, path, error);
        if (!listings)
            return false;
        g_ptr_array_add(pass->listings, listings);
        if (!pass->tie_failure)
            crossgen2_tie_listings(pass->attempts, thread, text_of_bytes(listings), !pass->death,
                                   &pass->tie_failure);
    }
    return true;
}

static GBytes *read_if_finished(const struct pass *pass, const struct engine_workspace *workspace,
                                const char *path, GError **error)
{
    return pass->death ? g_bytes_new(NULL, 0) : workspace_read_output(workspace, path, error);
}

bool pass_run(struct pass *pass, const struct engine_job *job, const struct crossgen2_shim *shim,
              GError **error)
{
    *pass =
        (struct pass){.listings = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    if ((shim && !helpers_add(job->workspace, SHIM_FILE, error)) ||
        !launch(job, (struct crossgen2_command){.writes_map = true, .shim = shim}, &pass->result,
                error))
        return false;
    if (!process_succeeded(&pass->result.process)) {
        pass->death = describe_death(&pass->result);
        pass->death_outcome = outcome_of_death(&pass->result);
    }
    unsigned threads = shim ? shim->threads : 1;
    pass->attempts = crossgen2_read_log(text_of_bytes(pass->result.standard_output), threads);
    return read_listings(pass, job->workspace, threads, error) &&
           (pass->image = read_if_finished(pass, job->workspace, CROSSGEN2_IMAGE, error)) &&
           (pass->map = read_if_finished(pass, job->workspace, CROSSGEN2_MAP, error));
}

void pass_fini(struct pass *pass)
{
    launch_result_fini(&pass->result);
    g_clear_pointer(&pass->listings, g_ptr_array_unref);
    g_clear_pointer(&pass->attempts, g_array_unref);
    g_clear_error(&pass->tie_failure);
    g_bytes_unref(pass->image);
    g_bytes_unref(pass->map);
    g_free(pass->death);
    *pass = (struct pass){0};
}

const struct crossgen2_attempt *pass_culprit(const struct pass *pass)
{
    if (!pass->death || pass->attempts->len == 0)
        return NULL;
    return &g_array_index(pass->attempts, struct crossgen2_attempt, pass->attempts->len - 1);
}

bool pass_check_toolchain(const struct engine_job *job, GError **error)
{
    struct crossgen2_command command = {.assembly = WORKSPACE_REFERENCES "/" CORE_LIBRARY_FILE,
                                        .repro = CONTROL_METHOD};
    struct launch_result result;
    bool works = launch(job, command, &result, error);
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
                                job->toolchain->jit, death);
        else
            works = error_input(error, "the engine refuses its arguments or references: %s", death);
    }
    launch_result_fini(&result);
    return works;
}
