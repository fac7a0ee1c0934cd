#include "jit/engines/common/assembly_collection.h"

#include "jit/engines/common/assembly_build.h"

struct collection {
    struct collection_host *host;
    const struct assembly_cutter *cutter;
    unsigned build_count;
    struct assembly_build builds[SIDE_COUNT];
    const char *labels[SIDE_COUNT]; /* for messages */
    struct digest references[SIDE_COUNT];
};

static enum side build_of(const struct collection *collection, enum side side)
{
    return collection->build_count == SIDE_COUNT ? side : SIDE_BASE;
}

static bool open_builds(struct collection *collection, const char *named, GError **error)
{
    struct collection_host *host = collection->host;
    struct assembly_build *base = &collection->builds[SIDE_BASE];
    struct assembly_build *diff = &collection->builds[SIDE_DIFF];
    if (!assembly_build_open(base, host, named, error))
        return false;
    if (!host->diff_collection) {
        collection->labels[SIDE_BASE] = host->add_collection(host, base->name, named, base->folder);
        return assembly_build_take_files(base, collection->labels[SIDE_BASE], error);
    }
    if (!assembly_build_open(diff, host, host->diff_collection, error))
        return false;
    if (base->is_one_file != diff->is_one_file)
        return error_input(error, "%s and %s must be two assemblies, or two folders", named,
                           host->diff_collection);
    host->add_collection(host, diff->name, host->diff_collection, base->folder);
    host->set_diff_path(host, diff->folder);
    collection_notice(host, NOTICE_NOTE, "The base compiles %s, and the diff %s.", named,
                      host->diff_collection);
    collection->labels[SIDE_BASE] = named;
    collection->labels[SIDE_DIFF] = host->diff_collection;
    return assembly_build_take_files(base, named, error) &&
           assembly_build_take_files(diff, host->diff_collection, error);
}

static const struct assembly *assembly_at(const struct assembly_build *build, unsigned index)
{
    return index < build->assemblies->len
               ? &g_array_index(build->assemblies, struct assembly, index)
               : NULL;
}

static bool plan_references(struct collection *collection, GError **error)
{
    for (enum side side = SIDE_BASE; side < collection->build_count; side++) {
        const struct assembly_build *build = &collection->builds[side];
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (unsigned i = 0; i < build->assemblies->len; i++)
            if (assembly_at(build, i)->has_wanted_method)
                g_ptr_array_add(names, (char *)assembly_at(build, i)->name);
        struct references_request request = {&collection->cutter->references, side,
                                             collection->labels[side], build->folder, names};
        if (!references_plan(collection->host, &request, &collection->references[side], error))
            return false;
    }
    return true;
}

/* One of the two may be NULL. */
static bool add_assembly(const struct collection *collection,
                         const struct assembly *const assemblies[SIDE_COUNT], GError **error)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    struct assembly_piece piece = {0};
    bool is_wanted = false;
    FOR_EACH_SIDE (side) {
        const struct assembly *assembly = assemblies[assemblies[side] ? side : !side];
        enum side build = build_of(collection, side);
        char *name = g_utf8_make_valid(assembly->name, -1);
        char *path = g_build_filename(collection->builds[build].folder, assembly->name, NULL);
        g_ptr_array_add(strings, name);
        g_ptr_array_add(strings, path);
        piece.inputs[side] = (struct shard_input){.name = name,
                                                  .content = assembly->content,
                                                  .references = collection->references[build],
                                                  .is_absent = !assemblies[side]};
        piece.paths[side] = assemblies[side] ? path : NULL;
        piece.bytes = MAX(piece.bytes, assembly->bytes);
        is_wanted |= assembly->has_wanted_method;
    }
    unsigned modes = collection->host->modes ? collection->host->modes : MODE_FULLOPTS;
    for (unsigned mode = MODE_FULLOPTS; is_wanted && mode <= MODE_MINOPTS; mode <<= 1) {
        FOR_EACH_SIDE (side)
            piece.inputs[side].minopts = mode == MODE_MINOPTS;
        if (modes & mode && !collection->cutter->add_shards(collection->host, &piece, error))
            return false;
    }
    return true;
}

/* The builds' files pair by name, unless each build is one file. */
static bool add_assemblies(const struct collection *collection, GError **error)
{
    for (unsigned next[SIDE_COUNT] = {0};;) {
        const struct assembly *pair[SIDE_COUNT];
        FOR_EACH_SIDE (side)
            pair[side] = assembly_at(&collection->builds[build_of(collection, side)], next[side]);
        if (!pair[SIDE_BASE] && !pair[SIDE_DIFF])
            return true;
        int order = pair[SIDE_BASE] && pair[SIDE_DIFF] && !collection->builds[SIDE_BASE].is_one_file
                        ? strcmp(pair[SIDE_BASE]->name, pair[SIDE_DIFF]->name)
                        : 0;
        if (order != 0)
            pair[order < 0 ? SIDE_DIFF : SIDE_BASE] = NULL;
        FOR_EACH_SIDE (side)
            next[side] += pair[side] != NULL;
        if (!add_assembly(collection, pair, error))
            return false;
    }
}

static bool plan_targets(struct collection *collection, GError **error)
{
    struct collection_host *host = collection->host;
    const GPtrArray *chosen = host->targets;
    const char *const *defaults = collection->cutter->default_targets;
    for (unsigned i = 0; chosen->len ? i < chosen->len : defaults[i] != NULL; i++) {
        const struct target *target =
            chosen->len ? chosen->pdata[i] : target_find(defaults[i], error);
        /* The JITs must be found first, since their release may decide which framework to use. */
        if (!target || !host->use_target(host, target, error) ||
            (i == 0 && !plan_references(collection, error)) || !add_assemblies(collection, error))
            return false;
    }
    return true;
}

bool assembly_collection_cut(struct collection_host *host, const char *named,
                             const struct assembly_cutter *cutter, GError **error)
{
    struct collection collection = {
        .host = host, .cutter = cutter, .build_count = host->diff_collection ? SIDE_COUNT : 1};
    bool done = open_builds(&collection, named, error) && plan_targets(&collection, error);
    FOR_EACH_SIDE (side)
        assembly_build_fini(&collection.builds[side]);
    return done;
}
