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

static bool check_engine(const struct planner *planner, const struct engine *engine,
                         struct named_collection collection, GError **error)
{
    const struct plan_request *request = planner->planning.request;
    const struct run_kind *kind = run_kind_of(planner->planning.plan);
    if ((kind->suits && !kind->suits(engine)) ||
        (request->contexts && !engine->has_numbered_contexts))
        return error_input(error,
                           "%s is not an .mch file or a folder of them, which replay, --compare "
                           "binary and --contexts need",
                           collection.name);
    if (collection.diff_name && !engine->takes_two_builds)
        return error_input(error,
                           "--base-collection and --diff-collection take assemblies, and %s "
                           "is none",
                           collection.name);
    return true;
}

static bool plan_with(struct planner *planner, const struct engine *engine,
                      struct named_collection collection, GError **error)
{
    if (!check_engine(planner, engine, collection, error))
        return false;
    g_autofree char *path = files_absolute(collection.name);
    if (!g_hash_table_add(planner->seen, g_strjoin("\n", path, collection.diff_name, NULL)))
        return error_input(error, "the collection %s is named twice", collection.name);
    return host_plan_collection(&planner->planning, engine, collection, planner->targets,
                                planner->matched_globs, error);
}

/* The collections that the engine finds in what the user named. */
static GStrv find_with(const struct planner *planner, const struct engine *engine,
                       struct named_collection named, GError **error)
{
    if (planner->planning.request->kind == &bench_kind)
        return g_strdupv((char *[]){engine->cut_benchmarks ? (char *)named.name : NULL, NULL});
    if (named.is_workload)
        return g_strdupv((char *[]){engine->cut_workload ? (char *)named.name : NULL, NULL});
    if (engine->cut_workload && !planner->planning.request->is_pmi)
        return g_new0(char *, 1);
    return engine->find_collections(named.name, error);
}

/* Plans what the user named with the first engine that finds a collection there. */
static bool plan_named(struct planner *planner, struct named_collection named, GError **error)
{
    for (const struct engine *const *engine = engines; *engine; engine++) {
        g_auto(GStrv) found = find_with(planner, *engine, named, error);
        if (!found)
            return false;
        for (GStrv name = found; *name; name++) {
            struct named_collection collection = {*name, named.diff_name, named.is_workload};
            if (!plan_with(planner, *engine, collection, error))
                return false;
        }
        if (*found)
            return true;
    }
    return error_input(error, "there is no collection %s", named.name);
}

/* Either list may be NULL. */
static bool plan_list(struct planner *planner, GStrv names, GStrv diff_names, bool are_workloads,
                      GError **error)
{
    for (unsigned i = 0; names && names[i]; i++) {
        struct named_collection named = {names[i], diff_names ? diff_names[i] : NULL,
                                         are_workloads};
        if (!plan_named(planner, named, error))
            return false;
    }
    return true;
}

static bool plan_collections(struct planner *planner, GError **error)
{
    const struct plan_request *request = planner->planning.request;
    const struct plan *plan = planner->planning.plan;
    if (!plan_list(planner, request->collections, NULL, false, error) ||
        !plan_list(planner, request->side_collections[SIDE_BASE],
                   request->side_collections[SIDE_DIFF], false, error) ||
        !plan_list(planner, request->workloads, NULL, true, error) ||
        !plan_list(planner, request->side_workloads[SIDE_BASE], request->side_workloads[SIDE_DIFF],
                   true, error))
        return false;
    if (plan->collections->len == 0)
        return error_input(error, "name a collection: an .mch file, an assembly, a folder of "
                                  "assemblies, dotnet:N for a release's framework, or --workload");
    for (GStrv glob = request->assembly_globs; glob && *glob; glob++)
        if (!g_hash_table_contains(planner->matched_globs, *glob))
            return error_input(error, "--assembly '%s' matches no assembly", *glob);
    if (plan->methods && plan->shards->len == 0)
        return error_input(error, "no assembly defines a method that --method matches; write it "
                                  "as Type:Method, with * for any text");
    return true;
}

static void narrow_to_methods(struct plan *plan, GStrv globs)
{
    if (!globs || !*globs)
        return;
    plan->methods = g_strdupv(globs);
    g_autofree char *list = g_strjoinv(" or ", globs);
    plan_add_notice(plan, NOTICE_NOTE,
                    "Narrowed to the methods that match %s. The totals cover nothing else.", list);
}

struct plan *planner_plan(const struct plan_request *request, const char *state_folder,
                          GError **error)
{
    struct plan *plan = plan_new();
    if (request->kind)
        plan->kind = request->kind->name;
    plan->settings = json_incref(request->settings);
    narrow_to_methods(plan, request->method_globs);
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
