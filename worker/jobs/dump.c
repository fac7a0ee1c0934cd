#include "worker/jobs/dump.h"

#include <sys/stat.h>

#include "base/files.h"
#include "jit/model/binary.h"
#include "protocol/blobs/tree.h"
#include "worker/sandbox/workspace.h"

#define TIME_LIMIT_MS (10 * 60 * 1000)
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
    g_autofree char *path = g_build_filename(WORKSPACE_TOOLS, name, NULL);
    g_autofree char *full = g_build_filename(dumper->folder, path, NULL);
    return workspace_add_text(&dumper->workspace.lent, text_of_bytes(content), path, error) &&
           (chmod(full, 0500) == 0 || error_errno(error, "cannot make %s runnable", full));
}

struct dumper *dumper_new(struct blobs *blobs, const struct toolchain *toolchain, bool sandbox,
                          GError **error)
{
    if (!toolchain->engine->dump) {
        error_input(error, "only a context of an .mch can be dumped");
        return NULL;
    }
    char *folder = g_dir_make_tmp("jitfarm-dump-XXXXXX", error);
    if (!folder)
        return NULL;
    struct engine_limits limits = {
        .time_ms = TIME_LIMIT_MS, .output_bytes = OUTPUT_MAX_BYTES, .sandbox = sandbox};
    struct dumper *dumper = g_new(struct dumper, 1);
    *dumper = (struct dumper){
        .blobs = blobs,
        .toolchain = toolchain,
        .folder = folder,
        .workspace = workspace_of(folder, NULL, limits, NULL),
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

GBytes *dumper_dump(struct dumper *dumper, struct text record, GError **error)
{
    return dumper->toolchain->engine->dump(&dumper->workspace.lent, dumper->toolchain, record,
                                           error);
}
