#include "jit/engines/coreclr/workload_build.h"

#include "base/files.h"
#include "base/json.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/references.h"
#include "jit/engines/coreclr/app_folder.h"
#include "jit/engines/coreclr/driver.h"
#include "jit/engines/coreclr/runtime.h"

void workload_build_fini(struct workload_build *build)
{
    g_strfreev(build->words);
    g_free(build->program);
    g_free(build->folder);
    g_strfreev(build->reference_folders);
    app_config_fini(&build->config);
    shard_input_fini(&build->input);
}

static bool check_program(const char *typed, const char *path, GError **error)
{
    if (!files_is_plain(path))
        return error_input(error,
                           "there is no program %s; write a workload as 'APP.dll ARG...', with "
                           "quotes inside for a path that has blanks",
                           typed);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    enum assembly_state state = assembly_file_state(content);
    return state == ASSEMBLY_SOUND ||
           error_input(error, "%s cannot be a workload: %s; name the program's .dll", typed,
                       assembly_state_describe(state));
}

bool workload_build_open(struct workload_build *build, const char *command, GError **error)
{
    if (!g_utf8_validate(command, -1, NULL) ||
        !g_shell_parse_argv(command, NULL, &build->words, ERROR_NOT_NEEDED))
        return error_input(
            error, "the workload '%s' is empty, has an unclosed quote or is not UTF-8", command);
    build->program = files_absolute(build->words[0]);
    build->folder = g_path_get_dirname(build->program);
    build->input.name = g_path_get_basename(build->program);
    return check_program(build->words[0], build->program, error) &&
           app_config_read(&build->config, build->program, error);
}

bool workload_build_check_needs(const struct collection_host *host,
                                const struct workload_build *build, enum side side, GError **error)
{
    g_autofree char *runtime = g_path_get_dirname(host->programs[side]);
    unsigned release = runtime_release_in(runtime);
    if (release && release < build->config.release)
        return error_input(
            error,
            "%s was built for .NET %u, and the %s side is .NET %u; build it for the earlier one",
            build->words[0], build->config.release, side_name(side), release);
    if (build->config.other_framework && !host->references)
        return error_input(error,
                           "%s needs the framework %s; name its folder with --reference, as "
                           "'dotnet --list-runtimes' gives it, with the version",
                           build->words[0], build->config.other_framework);
    return true;
}

static bool add_references(struct collection_host *host, enum side side, GHashTable *files,
                           GStrvBuilder *folders, GError **error)
{
    for (GStrv named = host->references; named && *named; named++) {
        g_autofree char *folder = references_folder(host, *named, error);
        g_auto(GStrv) names = folder ? files_list(folder, error) : NULL;
        if (!names)
            return error_blame_input(error);
        host->add_reference_folder(host, side, folder);
        g_strv_builder_add(folders, folder);
        for (GStrv name = names; *name; name++) {
            if (!g_str_has_suffix(*name, ".dll") || g_hash_table_contains(files, *name))
                continue;
            g_autofree char *path = g_build_filename(folder, *name, NULL);
            struct digest *digest = g_new(struct digest, 1);
            g_hash_table_insert(files, g_strdup(*name), digest);
            if (!host->store_file(host, path, digest, error))
                return false;
        }
    }
    return true;
}

bool workload_build_store(struct collection_host *host, struct workload_build *build,
                          enum side side, const char *driver, GError **error)
{
    const struct app_config *config = &build->config;
    build->input.settings =
        json_pack("{so sO sO sO sb si sb sb}", "arguments", json_from_strv(build->words + 1),
                  "properties", config->properties, "assemblies", config->assemblies,
                  "native_folders", config->native_folders, "is_self_contained",
                  runtime_release_in(build->folder) > 0, "limit_s", host->workload_limit_s, "apart",
                  host->is_apart, "two_builds", host->diff_collection != NULL);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    if (!host->store_file(host, build->program, &build->input.content, error) ||
        !app_folder_store(host, build->folder, files, error) ||
        !add_references(host, side, files, folders, error))
        return false;
    build->reference_folders = g_strv_builder_end(folders);
    return (!host->diff_collection || driver_add(host, files, error)) &&
           (!driver || driver_add_file(host, driver, files, error)) &&
           host->store_tree(host, files, &build->input.references, error);
}
