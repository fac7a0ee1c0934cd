#include "jit/engines/coreclr/driver.h"

#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "jit/engines/common/helpers.h"
#include "jit/engines/common/references.h"
#include "jit/engines/coreclr/runtime.h"

#define SDK_NEEDED "--pmi, benchmarks and two builds of a workload need a .NET SDK of 8 or later: "

/* Each line of the list is "10.0.100 [FOLDER]", and the latest is last. */
static char *find_compiler(GError **error)
{
    g_autofree char *list =
        process_capture((const char *[]){"dotnet", "--list-sdks", NULL}, NULL, error);
    if (!list)
        return NULL;
    char *last = strrchr(g_strstrip(list), '\n');
    g_auto(GStrv) parts = g_strsplit(last ? last + 1 : list, " [", 2);
    if (g_strv_length(parts) != 2) {
        error_input(error, "dotnet lists none");
        return NULL;
    }
    return g_strdup_printf("%.*s/%s/Roslyn/bincore/csc.dll", (int)strlen(parts[1]) - 1, parts[1],
                           parts[0]);
}

/* What a driver is made of. */
struct recipe {
    const char *file;
    GPtrArray *sources;
    GPtrArray *libraries; /* other builds of these need another driver */
    GPtrArray *framework;
};

static struct recipe recipe_new(const char *file)
{
    return (struct recipe){file, g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free)};
}

static void recipe_fini(struct recipe *recipe)
{
    g_ptr_array_unref(recipe->sources);
    g_ptr_array_unref(recipe->libraries);
    g_ptr_array_unref(recipe->framework);
}

static bool add_matching(GPtrArray *paths, const char *folder, const char *glob, GError **error)
{
    g_auto(GStrv) names = files_list(folder, error);
    for (GStrv name = names; name && *name; name++)
        if (g_pattern_match_simple(glob, *name))
            g_ptr_array_add(paths, g_build_filename(folder, *name, NULL));
    return names != NULL;
}

static bool add_sources(struct recipe *recipe, const char *main_file, GError **error)
{
    g_autofree char *path = helpers_path(main_file);
    g_autofree char *folder = g_path_get_dirname(path);
    return add_matching(recipe->sources, folder, "*.cs", error);
}

static bool add_to_digest(struct digester *digester, const GPtrArray *paths, GError **error)
{
    for (unsigned i = 0; i < paths->len; i++) {
        struct text content;
        g_autoptr(GMappedFile) file = files_map(paths->pdata[i], &content, error);
        if (!file)
            return false;
        digester_add(digester, content);
    }
    return true;
}

static void add_references(GStrvBuilder *argv, const GPtrArray *paths)
{
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *word = g_strdup_printf("-reference:\"%s\"", (char *)paths->pdata[i]);
        g_strv_builder_add(argv, word);
    }
}

/* The driver appears only when it is whole. */
static bool compile(const struct recipe *recipe, const char *folder, GError **error)
{
    g_autofree char *compiler = find_compiler(error);
    if (!compiler) {
        g_prefix_error(error, SDK_NEEDED);
        return error_blame_input(error);
    }
    g_autofree char *scratch = g_strdup_printf("%s.%d", folder, getpid());
    g_autofree char *output = g_strconcat("-out:", recipe->file, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "dotnet", compiler, "-nologo", "-noconfig", "-nostdlib",
                            "-optimize", "-unsafe", "-deterministic", "-nullable:enable", "-warn:0",
                            output, NULL);
    add_references(builder, recipe->libraries);
    add_references(builder, recipe->framework);
    for (unsigned i = 0; i < recipe->sources->len; i++)
        g_strv_builder_add(builder, recipe->sources->pdata[i]);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *printed = files_make_folder(scratch, 0777, error)
                                   ? process_capture((const char *const *)argv, scratch, error)
                                   : NULL;
    /* Another jitfarm may have been quicker. */
    bool done = printed && (rename(scratch, folder) == 0 || files_is_folder(folder) ||
                            error_errno(error, "cannot make %s", folder));
    files_remove_tree(scratch);
    if (!done)
        g_prefix_error(error, "cannot compile the program that drives the runtime: ");
    return done;
}

/* Returns its path. `release` tells apart drivers that only some runtimes can load. */
static char *obtain(const struct collection_host *host, const struct recipe *recipe,
                    unsigned release, GError **error)
{
    struct digester *digester = digester_new();
    bool is_read = add_to_digest(digester, recipe->sources, error) &&
                   add_to_digest(digester, recipe->libraries, error);
    g_autofree char *folder = g_strdup_printf("%s/releases/driver-%u-%.16s", host->state_folder,
                                              release, digester_finish(digester).hex);
    return is_read && (files_is_folder(folder) || compile(recipe, folder, error))
               ? g_build_filename(folder, recipe->file, NULL)
               : NULL;
}

bool driver_add_file(struct collection_host *host, const char *path, GHashTable *files,
                     GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    FOR_EACH_SIDE (side)
        host->add_reference_folder(host, side, folder);
    struct digest *digest = g_new(struct digest, 1);
    g_hash_table_insert(files, g_path_get_basename(path), digest);
    return host->store_file(host, path, digest, error);
}

/* It needs only the core library, whose version no runtime checks, so one serves every release. */
bool driver_add(struct collection_host *host, GHashTable *files, GError **error)
{
    struct recipe recipe = recipe_new(DRIVER_FILE);
    g_autofree char *runtime = g_path_get_dirname(host->programs[SIDE_DIFF]);
    g_ptr_array_add(recipe.framework, g_build_filename(runtime, CORE_LIBRARY_FILE, NULL));
    g_autofree char *path =
        add_sources(&recipe, "driver/Program.cs", error) ? obtain(host, &recipe, 0, error) : NULL;
    recipe_fini(&recipe);
    return path && driver_add_file(host, path, files, error);
}

/* A runtime loads no library of a later version, so this gives the earlier side's if both run it.
 */
static char *choose_framework(const struct collection_host *host, enum side side)
{
    g_autofree char *own = g_path_get_dirname(host->programs[side]);
    g_autofree char *other = g_path_get_dirname(host->programs[!side]);
    unsigned other_release = host->diff_collection ? 0 : runtime_release_in(other);
    return other_release > 0 && other_release < runtime_release_in(own) ? g_steal_pointer(&other)
                                                                        : g_steal_pointer(&own);
}

char *driver_for_benchmarks(const struct collection_host *host, enum side side, const char *folder,
                            GError **error)
{
    static const char *const framework_files[] = {
        CORE_LIBRARY_FILE,    "System.Runtime.dll", "System.Collections.dll",
        "System.Console.dll", "System.Linq.dll",    "System.Collections.Immutable.dll",
        "netstandard.dll"};
    struct recipe recipe = recipe_new(BENCHMARK_DRIVER_FILE);
    g_autofree char *runtime = choose_framework(host, side);
    for (size_t i = 0; i < G_N_ELEMENTS(framework_files); i++)
        g_ptr_array_add(recipe.framework, g_build_filename(runtime, framework_files[i], NULL));
    g_ptr_array_add(recipe.sources, helpers_path("driver/Shim.cs"));
    char *path =
        add_sources(&recipe, "benchmark_driver/Program.cs", error) &&
                add_matching(recipe.libraries, folder, BENCHMARK_LIBRARY, error) &&
                add_matching(recipe.libraries, folder, "BenchmarkDotNet.Annotations.dll", error) &&
                add_matching(recipe.libraries, folder, "Perfolizer.dll", error)
            ? obtain(host, &recipe, runtime_release_in(runtime), error)
            : NULL;
    recipe_fini(&recipe);
    return path;
}
