/* Runs the driver over a part of an assembly, and again after each method that kills it. */
#include "jit/engines/coreclr/pmi.h"

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/references.h"
#include "jit/engines/coreclr/driver.h"
#include "jit/engines/coreclr/pmi_forms.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/shim/shim.h"

#define LIST_FILE "in/methods.txt"
#define MAJOR_VERSION_OFFSET 4 /* in a ReadyToRun header */
#define RUNS_APART 2
/* After so many, the JIT is taken to be broken, and the rest of the part is left. */
#define DEATHS_MAX 40

static unsigned release_in(const char *base, const char *folder)
{
    g_autofree char *path = g_build_filename(base ? base : "", folder, NULL);
    return runtime_release_in(path);
}

void pmi_add_words(GStrvBuilder *words, const struct shard_input *input, struct pmi_files files)
{
    g_strv_builder_add_many(words, "--forget-inlining", "--setting", "TieredCompilation=0",
                            "--property", "System.Globalization.Invariant=true", "--assemblies",
                            files.assembly, NULL);
    if (input->minopts)
        g_strv_builder_add_many(words, "--setting", "JITMinOpts=1", NULL);
    /* A core library must fit its runtime, so another is used only if it is what changed. The
     * framework of another release serves only for what the runtime's own lacks. */
    unsigned release = release_in(files.base, files.runtime);
    g_autofree char *core_library = g_build_filename(files.runtime, CORE_LIBRARY_FILE, NULL);
    if (!json_is_true(json_object_get(input->settings, "two_builds")))
        g_strv_builder_add_many(words, "--assemblies", core_library, NULL);
    for (GStrv folder = files.reference_folders; *folder; folder++) {
        unsigned other = release_in(files.base, *folder);
        if (other && other != release)
            g_strv_builder_add_many(words, "--assemblies", files.runtime, NULL);
        g_strv_builder_add_many(words, "--assemblies", *folder, NULL);
    }
    g_strv_builder_add_many(words, files.driver, files.assembly, NULL);
}

static void add_method(const struct assembly_method *method, void *methods)
{
    struct pmi_method kept = {method->row, g_strdup(method->name),
                              shim_hash_il((const uint8_t *)method->il.data, method->il.length)};
    g_array_append_val((GArray *)methods, kept);
}

static void clear_method(void *method)
{
    g_free(((struct pmi_method *)method)->name);
}

/* The runtime ignores precompiled code of a version that it does not know. Turning all of it off
 * would have every process compile the driver's share of the framework. */
static bool hide_precompiled_code(const struct session *session, const char *path,
                                  struct text assembly, GError **error)
{
    struct text header = assembly_file_native_header(assembly);
    if (header.length < MAJOR_VERSION_OFFSET + sizeof(uint16_t))
        return true;
    g_autofree char *copy = g_memdup2(assembly.data, assembly.length);
    memset(copy + (header.data - assembly.data) + MAJOR_VERSION_OFFSET, 0, sizeof(uint16_t));
    return workspace_add_text(session->pair->workspace, (struct text){copy, assembly.length}, path,
                              error);
}

static bool write_list(const struct session *session, const struct pmi_progress *progress,
                       GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = progress->method; i < progress->methods->len; i++) {
        const struct pmi_method *method = &g_array_index(progress->methods, struct pmi_method, i);
        bool is_first = i == progress->method;
        g_string_append_printf(list, "%u %u %u %u\n", method->row, method->il_hash,
                               is_first ? progress->form : 0,
                               is_first ? progress->jits : PMI_ALL_JITS);
    }
    return workspace_add_text(session->pair->workspace, text_of(list->str), LIST_FILE, error);
}

static bool launch(struct session *session, struct host_process *process, GError **error)
{
    const struct engine_workspace *workspace = session->pair->workspace;
    g_autofree char *assembly =
        g_build_filename(WORKSPACE_INPUT, session_input(session)->name, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    pmi_add_words(builder, session_input(session),
                  (struct pmi_files){workspace->folder, assembly,
                                     (GStrv)(const char *[]){WORKSPACE_REFERENCES, NULL},
                                     session_runtime(session),
                                     WORKSPACE_REFERENCES "/" DRIVER_FILE});
    g_strv_builder_add_many(builder, "--list", LIST_FILE,
                            session->pair->renaming != RENAMING_NONE ? "--names" : NULL, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    /* One thread compiles, so nothing changes between the JITs' turns, and one each will do. */
    return session_launch(session, session->jit_count > 1 ? "10" : "0",
                          (struct launch){.argv = words, .silence_limit_ms = workspace->hang_ms},
                          process, error);
}

static void give_up(struct session *session, const struct host_process *process, unsigned deaths)
{
    g_autofree char *end = host_process_describe_end(process);
    g_autofree char *tail = host_process_tail(process);
    g_autofree char *message =
        deaths > DEATHS_MAX
            ? g_strdup_printf("the runtime died on over %d methods; the last time, it %s",
                              DEATHS_MAX, end)
            : g_strdup_printf("the runtime %s, outside any method. It printed: %s", end, tail);
    for (unsigned jit = 0; jit < session->jit_count; jit++)
        findings_set_death(session->findings[jit], message);
    session->has_failed = true;
}

/* Outside a method there is no culprit to give the place, which has to repeat. */
static void doubt_stop(const struct session *session, const struct host_process *process,
                       const struct pmi_progress *progress)
{
    g_autofree char *end = host_process_describe_end(process);
    g_autofree char *place =
        g_strdup_printf("the runtime %s after %u methods", end, progress->method);
    struct context_sink *sink = session->pair->sinks[session->sides[0]];
    sink->add_doubt(sink, place);
}

/* Sets *is_over unless another process is needed. */
static bool run_process(struct session *session, struct pmi_progress *progress, unsigned deaths,
                        bool *is_over, GError **error)
{
    struct host_process process = {0};
    bool ran = write_list(session, progress, error) && launch(session, &process, error);
    enum pmi_end end =
        ran && !session->has_misfit ? pmi_forms_take(session, &process, progress) : PMI_FINISHED;
    *is_over = end != PMI_DIED_IN_METHOD || deaths >= DEATHS_MAX;
    if (end != PMI_FINISHED && *is_over)
        give_up(session, &process, deaths + (end == PMI_DIED_IN_METHOD));
    if (end == PMI_DIED_ELSEWHERE && process_was_stopped(&process.result.process))
        doubt_stop(session, &process, progress);
    host_process_fini(&process);
    return ran;
}

static bool run(struct session *session, GError **error)
{
    const struct shard_input *input = session_input(session);
    g_autofree char *inside = g_build_filename(WORKSPACE_INPUT, input->name, NULL);
    g_autofree char *path = g_build_filename(session->pair->workspace->folder, inside, NULL);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file || !hide_precompiled_code(session, inside, content, error))
        return false;
    g_autoptr(GArray) methods = g_array_new(FALSE, FALSE, sizeof(struct pmi_method));
    g_array_set_clear_func(methods, clear_method);
    pmi_visit_methods(input, content, add_method, methods);

    struct pmi_progress progress = {.methods = methods, .jits = PMI_ALL_JITS};
    bool is_over = false;
    for (unsigned deaths = 0; !is_over; deaths++)
        if (!run_process(session, &progress, deaths, &is_over, error))
            return false;
    return true;
}

bool pmi_compile(struct engine_pair *pair, GError **error)
{
    pair->is_repeatable = true;
    return session_carry_out(pair, run, RUNS_APART, error);
}
