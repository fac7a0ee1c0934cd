/* Plans an assembly of benchmarks, or two builds of one. Each benchmark is a collection, with one
 * shard. */
#include "base/files.h"
#include "base/json.h"
#include "jit/engines/coreclr/benchmark.h"
#include "jit/engines/coreclr/benchmark_list.h"
#include "jit/engines/coreclr/driver.h"

#define BENCHMARKS_MAX 10000
#define COST_MS 1200

struct suite {
    struct workload_build build;
    GPtrArray *cases;    /* of GStrv: a class and a name */
    GHashTable *classes; /* from a case's name to its class */
};

static void suite_fini(struct suite *suite)
{
    workload_build_fini(&suite->build);
    g_clear_pointer(&suite->cases, g_ptr_array_unref);
    g_clear_pointer(&suite->classes, g_hash_table_unref);
}

static bool open_suite(struct suite *suite, const char *assembly, GError **error)
{
    if (!files_is_plain(assembly))
        return error_input(error, "there is no assembly %s; name the .dll of the benchmarks",
                           assembly);
    g_autofree char *quoted = g_shell_quote(assembly);
    if (!workload_build_open(&suite->build, quoted, error))
        return false;
    g_autofree char *library = g_build_filename(suite->build.folder, BENCHMARK_LIBRARY, NULL);
    return files_is_plain(library) ||
           error_input(
               error,
               "%s has no " BENCHMARK_LIBRARY " beside it; name the assembly of the "
               "benchmarks in the folder that 'dotnet build -c Release' or 'dotnet publish' "
               "made of a console project",
               assembly);
}

static bool store_suite(struct collection_host *host, struct suite *suite, enum side side,
                        GError **error)
{
    /* A nightly's base may be only in the store by now. */
    enum side lister = host->diff_collection ? side : SIDE_DIFF;
    g_autofree char *driver = driver_for_benchmarks(host, lister, suite->build.folder, error);
    if (!driver || !workload_build_store(host, &suite->build, side, driver, error) ||
        !(suite->cases = benchmark_list(host, &suite->build, lister, driver, error)))
        return false;
    json_object_set_new(suite->build.input.settings, "driver", json_string(BENCHMARK_DRIVER_FILE));
    suite->classes = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < suite->cases->len; i++) {
        GStrv found = suite->cases->pdata[i];
        g_hash_table_insert(suite->classes, found[1], found[0]);
    }
    return true;
}

/* As in BenchmarkDotNet, case does not matter, and a glob may leave out the parameters. */
static bool is_wanted(GStrv globs, const char *name)
{
    g_autofree char *whole = g_utf8_casefold(name, -1);
    g_autofree char *bare = g_strndup(whole, strcspn(whole, "("));
    for (GStrv glob = globs; glob && *glob; glob++) {
        g_autofree char *valid = g_utf8_make_valid(*glob, -1);
        g_autofree char *folded = g_utf8_casefold(valid, -1);
        if (g_pattern_match_simple(folded, whole) || g_pattern_match_simple(folded, bare))
            return true;
    }
    return !globs;
}

static void add_benchmark(struct collection_host *host, struct suite *const suites[SIDE_COUNT],
                          const char *name)
{
    host->add_collection(host, name, name, suites[SIDE_BASE]->build.folder);
    if (host->diff_collection)
        host->set_diff_path(host, suites[SIDE_DIFF]->build.folder);
    struct shard_input inputs[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        const char *class = g_hash_table_lookup(suites[side]->classes, name);
        inputs[side] = suites[side]->build.input;
        inputs[side].is_absent = !class;
        inputs[side].settings = json_copy(inputs[side].settings);
        json_object_set_new(
            inputs[side].settings, "arguments",
            json_pack("[s s s s]", "exercise", inputs[side].name, class ? class : "", name));
    }
    host->add_piece_of_builds(host, inputs, COST_MS);
    FOR_EACH_SIDE (side)
        json_decref(inputs[side].settings);
}

static bool add_benchmarks(struct collection_host *host, struct suite *const suites[SIDE_COUNT],
                           GError **error)
{
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < suites[side]->cases->len; i++) {
            char *name = ((GStrv)suites[side]->cases->pdata[i])[1];
            if (!is_wanted(host->benchmark_globs, name) || !g_hash_table_add(added, name))
                continue;
            if (g_hash_table_size(added) > BENCHMARKS_MAX)
                return error_input(error,
                                   "a run takes at most %d benchmarks; narrow it with "
                                   "--filter",
                                   BENCHMARKS_MAX);
            add_benchmark(host, suites, name);
        }
    }
    return g_hash_table_size(added) > 0 ||
           error_input(error,
                       "--filter matches none of the %u benchmarks; it takes whole names such as "
                       "'%s', with * for any text",
                       suites[SIDE_BASE]->cases->len,
                       ((GStrv)suites[SIDE_BASE]->cases->pdata[0])[1]);
}

static bool plan_suites(struct collection_host *host, struct suite *const suites[SIDE_COUNT],
                        GError **error)
{
    if (!host->use_target(host, target_host(), error))
        return false;
    FOR_EACH_SIDE (side)
        if (!workload_build_check_needs(host, &suites[side]->build, side, error))
            return false;
    FOR_EACH_SIDE (side)
        if (!suites[side]->cases && !store_suite(host, suites[side], side, error))
            return false;
    return add_benchmarks(host, suites, error);
}

bool benchmark_cut(struct collection_host *host, const char *assembly, GError **error)
{
    struct suite base = {0};
    struct suite diff = {0};
    const char *other = host->diff_collection;
    bool done = open_suite(&base, assembly, error) && (!other || open_suite(&diff, other, error)) &&
                plan_suites(host, (struct suite *[]){&base, other ? &diff : &base}, error);
    if (done && other)
        collection_notice(host, NOTICE_NOTE, "The base runs %s, and the diff %s.", assembly, other);
    suite_fini(&base);
    suite_fini(&diff);
    return done;
}
