#include "coordinator/planning/planner.h"

#include "base/files.h"
#include "jit/engines/crossgen2/assemblies.h"
#include "jit/engines/superpmi/collections.h"
#include "coordinator/store/state.h"

static bool read_targets(struct planning *planning, GError **error)
{
    for (GStrv name = planning->request->targets; name && *name; name++) {
        const struct target *target = target_find(*name, error);
        if (!target)
            return false;
        if (!g_ptr_array_find(planning->targets, target, NULL))
            g_ptr_array_add(planning->targets, (void *)target);
    }
    return true;
}

static bool has_collection(const struct plan *plan, const char *name)
{
    for (unsigned i = 0; i < plan->collections->len; i++)
        if (g_str_equal(((struct plan_collection *)plan->collections->pdata[i])->name, name))
            return true;
    return false;
}

unsigned planning_add_collection(struct planning *planning, const char *name, const char *typed,
                                 const char *path)
{
    char *unique = g_utf8_make_valid(has_collection(planning->plan, name) ? typed : name, -1);
    while (has_collection(planning->plan, unique)) {
        g_autofree char *taken = unique;
        unique = g_strconcat(taken, "'", NULL);
    }
    struct plan_collection *collection = plan_add_collection(planning->plan);
    collection->name = unique;
    collection->path = files_absolute(path);
    return planning->plan->collections->len - 1;
}

static bool check_once(GHashTable *seen, const char *named, GError **error)
{
    return g_hash_table_add(seen, files_absolute(named)) ||
           error_input(error, "the collection %s is named twice", named);
}

static bool plan_collection(struct planning *planning, const char *named, GHashTable *seen,
                            GError **error)
{
    const struct plan_request *request = planning->request;
    g_auto(GStrv) replays = replays_find(named);
    if (!*replays && (request->comparing != COMPARE_LISTINGS || request->contexts))
        return error_input(error,
                           "%s is not an .mch file or a folder of them, which replay, --compare "
                           "binary and --contexts need",
                           named);
    if (!*replays)
        return check_once(seen, named, error) && assemblies_plan(planning, named, error);
    if (request->modes & MODE_MINOPTS)
        return error_input(error,
                           "--mode is for assemblies; a context of an .mch has its own tier");
    for (GStrv path = replays; *path; path++)
        if (!check_once(seen, *path, error) || !replays_plan(planning, *path, error))
            return false;
    return true;
}

static bool plan_collections(struct planning *planning, GError **error)
{
    GStrv collections = planning->request->collections;
    if (!collections || !*collections)
        return error_input(error, "name a collection: an .mch file, an assembly, a folder of "
                                  "assemblies, or dotnet:N for a release's framework");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *collections; collections++)
        if (!plan_collection(planning, *collections, seen, error))
            return false;
    return true;
}

struct plan *planner_plan(const struct plan_request *request, const char *state_folder,
                          GError **error)
{
    g_autoptr(blobs_handle) blobs = state_open_blobs(state_folder, error);
    if (!blobs)
        return NULL;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GHashTable) globs = g_hash_table_new(NULL, NULL);
    struct planning planning = {request, plan_new(), state_folder, blobs, targets, globs};
    if (!read_targets(&planning, error) || !plan_collections(&planning, error) ||
        !assemblies_check_globs(&planning, error))
        g_clear_pointer(&planning.plan, plan_free);
    return planning.plan;
}
