#include "worker/jobs/dump.h"

#include <sys/stat.h>

#include "base/files.h"
#include "jit/engines/superpmi/superpmi.h"
#include "jit/model/binary.h"
#include "protocol/blobs/tree.h"
#include "worker/sandbox/launcher.h"

#define INPUT_PATH "in/context.mc"
#define TIME_LIMIT_MS (10 * 60 * 1000)
#define SILENCE_LIMIT_MS (30 * 1000)
#define OUTPUT_MAX_BYTES ((uint64_t)1 << 30)

struct dumper {
    struct blobs *blobs;
    const struct toolchain *toolchain;
    char *folder;
    struct workspace workspace;
};

static bool add_tool(const char *name, const struct digest *digest, void *data, GError **error)
{
    const struct dumper *dumper = data;
    g_autoptr(GBytes) content = blobs_read(dumper->blobs, digest, error);
    if (!content)
        return false;
    if (g_str_equal(name, dumper->toolchain->jit) &&
        !binary_jit_has_option(text_of_bytes(content), "JitDump", false))
        return error_input(error, "%s has no JitDump; that takes a Checked JIT", name);
    g_autofree char *path = g_build_filename(TOOLCHAIN_FOLDER, name, NULL);
    g_autofree char *full = g_build_filename(dumper->folder, path, NULL);
    return launcher_add_text(&dumper->workspace, text_of_bytes(content), path, error) &&
           (chmod(full, 0500) == 0 || error_errno(error, "cannot make %s runnable", full));
}

struct dumper *dumper_new(struct blobs *blobs, const struct toolchain *toolchain, bool sandbox,
                          GError **error)
{
    if (toolchain->engine != ENGINE_SUPERPMI) {
        error_input(error, "only a context of an .mch can be dumped");
        return NULL;
    }
    char *folder = g_dir_make_tmp("jitfarm-dump-XXXXXX", error);
    if (!folder)
        return NULL;
    struct dumper *dumper = g_new(struct dumper, 1);
    *dumper = (struct dumper){
        .blobs = blobs,
        .toolchain = toolchain,
        .folder = folder,
        .workspace = {.folder = folder,
                      .limits = {.time_ms = TIME_LIMIT_MS,
                                 .output_bytes = OUTPUT_MAX_BYTES,
                                 .sandbox = sandbox}},
    };
    g_autoptr(GBytes) tree = blobs_read(blobs, &toolchain->tools, error);
    if (!tree || !tree_read(text_of_bytes(tree), add_tool, dumper, error))
        g_clear_pointer(&dumper, dumper_free);
    return dumper;
}

void dumper_free(struct dumper *dumper)
{
    if (!dumper)
        return;
    files_remove_tree(dumper->folder);
    g_free(dumper->folder);
    g_free(dumper);
}

static GStrv dump_command(const struct toolchain *toolchain)
{
    /* Diffable, under its present and its former name, or every node's address would differ. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)toolchain->forced_options);
    g_strv_builder_add_many(builder, "JitDump=*", "JitDisasmDiffable=1", "JitDiffableDasm=1", NULL);
    g_auto(GStrv) forced = g_strv_builder_end(builder);
    g_autofree char *program = g_build_filename(TOOLCHAIN_FOLDER, toolchain->program, NULL);
    g_autofree char *jit = g_build_filename(TOOLCHAIN_FOLDER, toolchain->jit, NULL);
    return superpmi_command(&(struct superpmi_call){
        .program = program,
        .target = toolchain->target,
        .jits = {{jit, toolchain->options, forced}},
        .arguments = toolchain->arguments,
        .listings = true,
        .input = INPUT_PATH,
    });
}

GBytes *dumper_dump(struct dumper *dumper, struct text record, GError **error)
{
    g_auto(GStrv) argv = dump_command(dumper->toolchain);
    struct launch launch = {.argv = argv, .silence_limit_ms = SILENCE_LIMIT_MS};
    struct launch_result result = {0};
    GBytes *dump = NULL;
    if (launcher_add_text(&dumper->workspace, record, INPUT_PATH, error) &&
        launcher_run(&dumper->workspace, &launch, &result, error)) {
        struct text printed = text_of_bytes(result.standard_output);
        GString *text = g_string_new_len(printed.data, (gssize)printed.length);
        g_autofree char *end = process_describe_end(&result.process);
        if (!process_succeeded(&result.process))
            g_string_append_printf(text, "\nsuperpmi %s\n", end);
        dump = g_string_free_to_bytes(text);
    }
    launch_result_fini(&result);
    return dump;
}
