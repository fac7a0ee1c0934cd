#include "coordinator/planning/host.h"

#include "base/files.h"
#include "coordinator/planning/toolchains.h"
#include "protocol/blobs/tree.h"

struct host {
    struct collection_host lent; /* first, so that a pointer to it can be cast to the struct */
    struct planning *planning;
    const struct engine *engine;
    struct plan_collection *collection;
    GStrvBuilder *reference_folders[SIDE_COUNT];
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

static void set_diff_path(struct collection_host *lent, const char *path)
{
    ((struct host *)lent)->collection->diff_path = files_absolute(path);
}

static bool use_target(struct collection_host *lent, const struct target *target, GError **error)
{
    struct host *host = (struct host *)lent;
    if (!toolchains_get(host->planning, host->engine, target, host->toolchains, error))
        return false;
    FOR_EACH_SIDE (side) {
        const struct plan_toolchain *found =
            host->planning->plan->toolchains->pdata[host->toolchains[side]];
        lent->programs[side] = found->program_path;
        if (found->jit_version)
            g_ptr_array_add(lent->jit_versions, found->jit_version);
    }
    return true;
}

static void add_piece_of_builds(struct collection_host *lent,
                                const struct shard_input inputs[SIDE_COUNT], uint64_t cost_ms)
{
    const struct host *host = (struct host *)lent;
    struct plan_shard *shard = plan_add_shard(host->planning->plan);
    shard->collection = host->planning->plan->collections->len - 1;
    shard->cost_ms = cost_ms;
    FOR_EACH_SIDE (side) {
        shard->toolchains[side] = host->toolchains[side];
        shard->inputs[side] = shard_input_copy(&inputs[side]);
    }
}

static void add_piece(struct collection_host *lent, const struct shard_input *input,
                      uint64_t cost_ms)
{
    add_piece_of_builds(lent, (const struct shard_input[]){*input, *input}, cost_ms);
}

static void add_reference_folder(struct collection_host *lent, enum side side, const char *folder)
{
    g_strv_builder_add(((struct host *)lent)->reference_folders[side], folder);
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
                          struct named_collection collection, GPtrArray *targets,
                          GHashTable *matched_globs, GError **error)
{
    const struct plan_request *request = planning->request;
    g_autoptr(GPtrArray) jit_versions = g_ptr_array_new();
    g_autoptr(GStrvBuilder) base_references = g_strv_builder_new();
    g_autoptr(GStrvBuilder) diff_references = g_strv_builder_new();
    struct host host = {.planning = planning,
                        .engine = engine,
                        .reference_folders = {base_references, diff_references}};
    host.lent = (struct collection_host){
        .side_names = {request->sides[SIDE_BASE].name, request->sides[SIDE_DIFF].name},
        .collections = request->collections,
        .targets = targets,
        .file_globs = request->assembly_globs,
        .references = request->references,
        .modes = request->modes,
        .contexts = request->contexts,
        .method_globs = planning->plan->methods,
        .benchmark_globs = request->benchmark_globs,
        .diff_collection = collection.diff_name,
        .is_apart = request->is_apart,
        .workload_limit_s = request->workload_limit_s,
        .state_folder = planning->state_folder,
        .matched_globs = matched_globs,
        .jit_versions = jit_versions,
        .add_collection = add_collection,
        .set_diff_path = set_diff_path,
        .use_target = use_target,
        .add_piece = add_piece,
        .add_piece_of_builds = add_piece_of_builds,
        .add_reference_folder = add_reference_folder,
        .count_damaged_file = count_damaged_file,
        .count_incomplete_file = count_incomplete_file,
        .add_notice = add_notice,
        .store = store,
        .store_file = store_file,
        .store_tree = store_tree,
        .is_stored = is_stored,
    };
    GPtrArray *collections = planning->plan->collections;
    unsigned first = collections->len;
    bool is_benchmarks = request->kind == &bench_kind;
    __typeof__(engine->cut) cut = collection.is_workload ? engine->cut_workload : engine->cut;
    if (!(is_benchmarks ? engine->cut_benchmarks : cut)(&host.lent, collection.name, error))
        return false;
    g_auto(GStrv) base_folders = g_strv_builder_end(base_references);
    g_auto(GStrv) diff_folders = g_strv_builder_end(diff_references);
    for (unsigned i = first; i < collections->len; i++) {
        struct plan_collection *added = collections->pdata[i];
        added->reference_folders = g_strdupv(base_folders);
        added->diff_reference_folders = added->diff_path ? g_strdupv(diff_folders) : NULL;
        added->is_workload = collection.is_workload || is_benchmarks;
    }
    return true;
}
