#include "jit/engines/coreclr/driver.h"

#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "jit/engines/common/helpers.h"
#include "jit/engines/common/references.h"

#define SDK_NEEDED "--pmi, and two builds of a workload, need a .NET SDK of 8 or later: "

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

static GStrv find_sources(GError **error)
{
    g_autofree char *first = helpers_path("driver/Program.cs");
    g_autofree char *folder = g_path_get_dirname(first);
    GStrv names = files_list(folder, error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *bare = *name;
        *name = g_build_filename(folder, bare, NULL);
    }
    return names;
}

static bool add_to_digest(struct digester *digester, const char *path, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (file)
        digester_add(digester, content);
    return file != NULL;
}

/* The driver appears only when it is whole. */
static bool compile(GStrv sources, const char *core_library, const char *folder, GError **error)
{
    g_autofree char *compiler = find_compiler(error);
    if (!compiler) {
        g_prefix_error(error, SDK_NEEDED);
        return error_blame_input(error);
    }
    g_autofree char *scratch = g_strdup_printf("%s.%d", folder, getpid());
    g_autofree char *reference = g_strdup_printf("-reference:\"%s\"", core_library);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "dotnet", compiler, "-nologo", "-noconfig", "-nostdlib",
                            "-optimize", "-unsafe", "-deterministic", "-nullable:enable",
                            "-out:" DRIVER_FILE, reference, NULL);
    g_strv_builder_addv(builder, (const char **)sources);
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

/* One driver serves every release from that of its core library on, and the earlier ones too. */
static char *obtain(const struct collection_host *host, GError **error)
{
    g_auto(GStrv) sources = find_sources(error);
    if (!sources)
        return NULL;
    struct digester *digester = digester_new();
    bool read = true;
    for (GStrv source = sources; read && *source; source++)
        read = add_to_digest(digester, *source, error);
    g_autofree char *folder = g_strdup_printf("%s/releases/driver-%.16s", host->state_folder,
                                              digester_finish(digester).hex);
    g_autofree char *runtime = g_path_get_dirname(host->programs[SIDE_BASE]);
    g_autofree char *core_library = g_build_filename(runtime, CORE_LIBRARY_FILE, NULL);
    return read && (files_is_folder(folder) || compile(sources, core_library, folder, error))
               ? g_steal_pointer(&folder)
               : NULL;
}

bool driver_add(struct collection_host *host, GHashTable *files, GError **error)
{
    g_autofree char *folder = obtain(host, error);
    if (!folder)
        return false;
    FOR_EACH_SIDE (side)
        host->add_reference_folder(host, side, folder);
    g_autofree char *path = g_build_filename(folder, DRIVER_FILE, NULL);
    struct digest *digest = g_new(struct digest, 1);
    g_hash_table_insert(files, g_strdup(DRIVER_FILE), digest);
    return host->store_file(host, path, digest, error);
}
