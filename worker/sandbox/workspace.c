#include "worker/sandbox/workspace.h"

#include "base/files.h"
#include "base/json.h"
#include "base/log.h"
#include "protocol/blobs/tree.h"
#include "worker/sandbox/launcher.h"

struct tree_target {
    struct cache *cache;
    const char *folder;
};

static bool add_tree_file(const char *name, const struct digest *digest, void *data, GError **error)
{
    const struct tree_target *target = data;
    g_autofree char *path = g_build_filename(target->folder, name, NULL);
    return cache_link(target->cache, digest, path, error);
}

static bool add_tree(const struct workspace *workspace, const struct digest *digest,
                     const char *path, GError **error)
{
    g_autofree char *folder = g_build_filename(workspace->lent.folder, path, NULL);
    files_remove_tree(folder);
    g_autoptr(GBytes) tree = workspace_fetch(workspace, digest, error);
    return tree && files_make_folder(folder, 0700, error) &&
           tree_read(text_of_bytes(tree), add_tree_file,
                     &(struct tree_target){workspace->cache, folder}, error);
}

static bool add_tools(const struct engine_workspace *lent, const struct toolchain *toolchain,
                      const char *path, GError **error)
{
    return add_tree((const struct workspace *)lent, &toolchain->tools, path, error);
}

static bool add_input(const struct engine_workspace *lent, const struct shard_input *input,
                      GError **error)
{
    return workspace_add_input((const struct workspace *)lent, input, error);
}

static bool run(const struct engine_workspace *lent, const struct launch *launch,
                struct launch_result *result, GError **error)
{
    return launcher_run((const struct workspace *)lent, launch, result, error);
}

static unsigned count_threads(const struct engine_limits *limits)
{
    const char *set = g_getenv(WORKSPACE_THREADS_VARIABLE);
    guint64 threads;
    if (set && g_ascii_string_to_unsigned(set, 10, 1, UINT_MAX, &threads, NULL))
        return (unsigned)threads;
    if (set)
        log_line("ignoring " WORKSPACE_THREADS_VARIABLE ", which is not a positive number");
    return MAX(limits->threads, 1);
}

struct workspace workspace_of(const char *folder, struct cache *cache, struct engine_limits limits,
                              const atomic_bool *cancel)
{
    return (struct workspace){
        {folder, limits.hang_ms, count_threads(&limits), run, add_tools, add_input},
        cache,
        limits,
        cancel};
}

bool workspace_lacks_memory(const struct workspace *workspace)
{
    uint64_t limit = workspace->limits.memory_bytes;
    return limit > 0 && limit < (uint64_t)WORKSPACE_AMPLE_MEMORY_MB << 20;
}

bool workspace_add_input(const struct workspace *workspace, const struct shard_input *input,
                         GError **error)
{
    g_autofree char *path = g_build_filename(WORKSPACE_INPUT, input->name, NULL);
    g_autofree char *full = workspace_prepare_path(&workspace->lent, path, error);
    return full && cache_link(workspace->cache, &input->content, full, error) &&
           (!digest_is_set(&input->references) ||
            add_tree(workspace, &input->references, WORKSPACE_REFERENCES, error));
}

GBytes *workspace_fetch(const struct workspace *workspace, const struct digest *digest,
                        GError **error)
{
    g_autofree char *path = workspace_prepare_path(&workspace->lent, "fetched", error);
    if (!path || !cache_link(workspace->cache, digest, path, error))
        return NULL;
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

bool workspace_publish(const struct workspace *workspace, GBytes *content, json_t *result,
                       const char *name, GError **error)
{
    g_autofree char *path = workspace_prepare_path(&workspace->lent, "result", error);
    struct text text = text_of_bytes(content);
    struct digest digest;
    if (!path ||
        !g_file_set_contents_full(path, text.data, (gssize)text.length, G_FILE_SET_CONTENTS_NONE,
                                  0555, error) ||
        !cache_publish(workspace->cache, path, &digest, error))
        return false;
    json_object_set_new(result, name, json_from_digest(&digest));
    return true;
}
