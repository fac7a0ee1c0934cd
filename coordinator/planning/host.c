#include "coordinator/planning/host.h"

#include "base/files.h"
#include "coordinator/planning/toolchains.h"
#include "protocol/blobs/tree.h"

struct host {
    struct collection_host lent; /* first, so that a pointer to it can be cast to the struct */
    struct planning *planning;
    const struct engine *engine;
    struct plan_collection *collection;
    GStrvBuilder *reference_folders;
    unsigned toolchains[SIDE_COUNT]; /* of the target in use */
};

static struct planning *planning_of(struct collection_host *lent)
{
    return ((struct host *)lent)->planning;
}

static bool has_collection(const struct plan *plan, const char *name)
{
    for (unsigned i = 0; i < plan->collections->len; i++)
        if (g_str_equal(((struct plan_collection *)plan->collections->pdata[i])->name, name))
            return true;
    return false;
}

static const char *add_collection(struct collection_host *lent, const char *name, const char *typed,
                                  const char *path)
{
    struct host *host = (struct host *)lent;
    struct plan *plan = host->planning->plan;
    char *unique = g_utf8_make_valid(has_collection(plan, name) ? typed : name, -1);
    while (has_collection(plan, unique)) {
        g_autofree char *taken = unique;
        unique = g_strconcat(taken, "'", NULL);
    }
    host->collection = plan_add_collection(plan);
    host->collection->name = unique;
    host->collection->path = files_absolute(path);
    return unique;
}

static bool use_target(struct collection_host *lent, const struct target *target, GError **error)
{
    struct host *host = (struct host *)lent;
    if (!toolchains_get(host->planning, host->engine, target, host->toolchains, error))
        return false;
    FOR_EACH_SIDE (side) {
        const struct plan_toolchain *found =
            host->planning->plan->toolchains->pdata[host->toolchains[side]];
        if (found->jit_version)
            g_ptr_array_add(lent->jit_versions, found->jit_version);
    }
    return true;
}

static void add_piece(struct collection_host *lent, const struct shard_input *input,
                      uint64_t cost_ms)
{
    const struct host *host = (struct host *)lent;
    struct plan_shard *shard = plan_add_shard(host->planning->plan);
    shard->collection = host->planning->plan->collections->len - 1;
    shard->cost_ms = cost_ms;
    FOR_EACH_SIDE (side) {
        shard->toolchains[side] = host->toolchains[side];
        shard->inputs[side] = shard_input_copy(input);
    }
}

static void add_reference_folder(struct collection_host *lent, const char *folder)
{
    g_strv_builder_add(((struct host *)lent)->reference_folders, folder);
}

static void count_damaged_file(struct collection_host *lent)
{
    ((struct host *)lent)->collection->damaged_files++;
}

static void count_incomplete_file(struct collection_host *lent)
{
    ((struct host *)lent)->collection->incomplete_files++;
}

static void add_notice(struct collection_host *lent, enum notice_kind kind, const char *text)
{
    plan_add_notice(planning_of(lent)->plan, kind, "%s", text);
}

static bool store(struct collection_host *lent, struct text content, struct digest *digest,
                  GError **error)
{
    return blobs_put(planning_of(lent)->blobs, content, BLOB_ZSTD, digest, error);
}

static bool store_file(struct collection_host *lent, const char *path, struct digest *digest,
                       GError **error)
{
    return planning_store_file(planning_of(lent), path, digest, error);
}

static bool store_tree(struct collection_host *lent, GHashTable *files, struct digest *digest,
                       GError **error)
{
    struct tree *tree = tree_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, files);
    for (void *name, *file; g_hash_table_iter_next(&iterator, &name, &file);)
        tree_set(tree, name, file);
    bool stored = tree_store(tree, planning_of(lent)->blobs, digest, error);
    tree_free(tree);
    return stored;
}

static bool is_stored(struct collection_host *lent, const struct digest *digest, bool *is_there,
                      GError **error)
{
    return blobs_claim(planning_of(lent)->blobs, digest, is_there, error);
}

bool host_plan_collection(struct planning *planning, const struct engine *engine,
                          const char *collection, GPtrArray *targets, GHashTable *matched_globs,
                          GError **error)
{
    const struct plan_request *request = planning->request;
    g_autoptr(GPtrArray) jit_versions = g_ptr_array_new();
    g_autoptr(GStrvBuilder) reference_folders = g_strv_builder_new();
    struct host host = {
        .planning = planning, .engine = engine, .reference_folders = reference_folders};
    host.lent = (struct collection_host){
        .side_names = {request->sides[SIDE_BASE].name, request->sides[SIDE_DIFF].name},
        .collections = request->collections,
        .targets = targets,
        .file_globs = request->assembly_globs,
        .references = request->references,
        .modes = request->modes,
        .contexts = request->contexts,
        .state_folder = planning->state_folder,
        .matched_globs = matched_globs,
        .jit_versions = jit_versions,
        .add_collection = add_collection,
        .use_target = use_target,
        .add_piece = add_piece,
        .add_reference_folder = add_reference_folder,
        .count_damaged_file = count_damaged_file,
        .count_incomplete_file = count_incomplete_file,
        .add_notice = add_notice,
        .store = store,
        .store_file = store_file,
        .store_tree = store_tree,
        .is_stored = is_stored,
    };
    if (!engine->cut(&host.lent, collection, error))
        return false;
    host.collection->reference_folders = g_strv_builder_end(reference_folders);
    return true;
}
