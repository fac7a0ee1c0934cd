#include "coordinator/planning/planner.h"

#include "base/files.h"
#include "coordinator/planning/host.h"
#include "jit/engines/engines.h"

struct planner {
    struct planning planning;
    GPtrArray *targets;        /* those that the user named */
    GHashTable *matched_globs; /* the request's globs that have matched a file */
    GHashTable *seen;          /* the collections, by absolute path */
};

static bool read_targets(struct planner *planner, GError **error)
{
    for (GStrv name = planner->planning.request->targets; name && *name; name++) {
        const struct target *target = target_find(*name, error);
        if (!target)
            return false;
        if (!g_ptr_array_find(planner->targets, target, NULL))
            g_ptr_array_add(planner->targets, (void *)target);
    }
    return true;
}

static bool plan_with(struct planner *planner, const struct engine *engine, const char *collection,
                      GError **error)
{
    const struct plan_request *request = planner->planning.request;
    const struct run_kind *kind = run_kind_of(planner->planning.plan);
    if ((kind->suits && !kind->suits(engine)) ||
        (request->contexts && !engine->has_numbered_contexts))
        return error_input(error,
                           "%s is not an .mch file or a folder of them, which replay, --compare "
                           "binary and --contexts need",
                           collection);
    if (!g_hash_table_add(planner->seen, files_absolute(collection)))
        return error_input(error, "the collection %s is named twice", collection);
    return host_plan_collection(&planner->planning, engine, collection, planner->targets,
                                planner->matched_globs, error);
}

/* Plans what the user named with the first engine that finds a collection there. */
static bool plan_named(struct planner *planner, const char *named, GError **error)
{
    for (const struct engine *const *engine = engines; *engine; engine++) {
        g_auto(GStrv) found = (*engine)->find_collections(named, error);
        if (!found)
            return false;
        for (GStrv collection = found; *collection; collection++)
            if (!plan_with(planner, *engine, *collection, error))
                return false;
        if (*found)
            return true;
    }
    return error_input(error, "there is no collection %s", named);
}

static bool plan_collections(struct planner *planner, GError **error)
{
    const struct plan_request *request = planner->planning.request;
    if (!request->collections || !*request->collections)
        return error_input(error, "name a collection: an .mch file, an assembly, a folder of "
                                  "assemblies, or dotnet:N for a release's framework");
    for (GStrv named = request->collections; *named; named++)
        if (!plan_named(planner, *named, error))
            return false;
    for (GStrv glob = request->assembly_globs; glob && *glob; glob++)
        if (!g_hash_table_contains(planner->matched_globs, *glob))
            return error_input(error, "--assembly '%s' matches no assembly", *glob);
    return true;
}

struct plan *planner_plan(const struct plan_request *request, const char *state_folder,
                          GError **error)
{
    struct plan *plan = plan_new();
    if (request->kind)
        plan->kind = request->kind->name;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GHashTable) globs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct planner planner = {.targets = targets, .matched_globs = globs, .seen = seen};
    if (!planning_init(&planner.planning, request, plan, state_folder, error) ||
        !read_targets(&planner, error) || !plan_collections(&planner, error))
        g_clear_pointer(&plan, plan_free);
    else if (run_kind_of(plan)->note)
        plan_add_notice(plan, NOTICE_NOTE, "%s", run_kind_of(plan)->note);
    planning_fini(&planner.planning);
    return plan;
}
