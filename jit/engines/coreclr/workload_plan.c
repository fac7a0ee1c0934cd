/* Plans a workload, or two builds of one: a shard for each target. */
#include "base/files.h"
#include "base/json.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/references.h"
#include "jit/engines/coreclr/app_config.h"
#include "jit/engines/coreclr/app_folder.h"
#include "jit/engines/coreclr/driver.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/workload.h"

/* A guess, and high, so that a workload starts before shorter shards. */
#define COST_MS 10000

struct workload {
    GStrv words;
    char *program;
    char *folder;
    struct app_config config;
    struct shard_input input;
};

static void workload_fini(struct workload *workload)
{
    g_strfreev(workload->words);
    g_free(workload->program);
    g_free(workload->folder);
    app_config_fini(&workload->config);
    shard_input_fini(&workload->input);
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

static bool open_workload(struct workload *workload, const char *command, GError **error)
{
    if (!g_utf8_validate(command, -1, NULL) ||
        !g_shell_parse_argv(command, NULL, &workload->words, ERROR_NOT_NEEDED))
        return error_input(
            error, "the workload '%s' is empty, has an unclosed quote or is not UTF-8", command);
    workload->program = files_absolute(workload->words[0]);
    workload->folder = g_path_get_dirname(workload->program);
    workload->input.name = g_path_get_basename(workload->program);
    return check_program(workload->words[0], workload->program, error) &&
           app_config_read(&workload->config, workload->program, error);
}

static bool check_needs(const struct collection_host *host, const struct workload *workload,
                        enum side side, GError **error)
{
    g_autofree char *runtime = g_path_get_dirname(host->programs[side]);
    unsigned release = runtime_release_in(runtime);
    if (release && release < workload->config.release)
        return error_input(
            error,
            "%s was built for .NET %u, and the %s side is .NET %u; build it for the earlier one",
            workload->words[0], workload->config.release, side_name(side), release);
    if (workload->config.other_framework && !host->references)
        return error_input(error,
                           "%s needs the framework %s; name its folder with --reference, as "
                           "'dotnet --list-runtimes' gives it, with the version",
                           workload->words[0], workload->config.other_framework);
    return true;
}

static bool add_references(struct collection_host *host, enum side side, GHashTable *files,
                           GError **error)
{
    for (GStrv named = host->references; named && *named; named++) {
        g_autofree char *folder = references_folder(host, *named, error);
        g_auto(GStrv) names = folder ? files_list(folder, error) : NULL;
        if (!names)
            return error_blame_input(error);
        host->add_reference_folder(host, side, folder);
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

static bool store_workload(struct collection_host *host, struct workload *workload, enum side side,
                           GError **error)
{
    const struct app_config *config = &workload->config;
    workload->input.settings =
        json_pack("{so sO sO sO sb si sb sb}", "arguments", json_from_strv(workload->words + 1),
                  "properties", config->properties, "assemblies", config->assemblies,
                  "native_folders", config->native_folders, "is_self_contained",
                  runtime_release_in(workload->folder) > 0, "limit_s", host->workload_limit_s,
                  "apart", host->is_apart, "two_builds", host->diff_collection != NULL);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return host->store_file(host, workload->program, &workload->input.content, error) &&
           app_folder_store(host, workload->folder, files, error) &&
           add_references(host, side, files, error) &&
           (!host->diff_collection || driver_add(host, files, error)) &&
           host->store_tree(host, files, &workload->input.references, error);
}

/* `builds` has each side's, which may be one and the same. */
static bool plan_targets(struct collection_host *host, struct workload *const builds[SIDE_COUNT],
                         GError **error)
{
    for (unsigned i = 0; i < MAX(host->targets->len, 1); i++) {
        const struct target *target = host->targets->len ? host->targets->pdata[i] : target_host();
        if (!runtime_check_target(target, error) || !host->use_target(host, target, error))
            return false;
        FOR_EACH_SIDE (side)
            if (!check_needs(host, builds[side], side, error) ||
                (!builds[side]->input.settings && !store_workload(host, builds[side], side, error)))
                return false;
        host->add_piece_of_builds(
            host, (const struct shard_input[]){builds[SIDE_BASE]->input, builds[SIDE_DIFF]->input},
            COST_MS);
    }
    return true;
}

bool workload_cut(struct collection_host *host, const char *command, GError **error)
{
    struct workload base = {0};
    struct workload diff = {0};
    const char *other = host->diff_collection;
    bool done =
        open_workload(&base, command, error) && (!other || open_workload(&diff, other, error));
    if (done) {
        g_autofree char *name = workload_describe(base.input.name, base.words + 1);
        host->add_collection(host, name, command, base.folder);
    }
    if (done && other) {
        host->set_diff_path(host, diff.folder);
        collection_notice(host, NOTICE_NOTE, "The base runs %s, and the diff %s.", command, other);
    }
    done = done && plan_targets(host, (struct workload *[]){&base, other ? &diff : &base}, error);
    workload_fini(&base);
    workload_fini(&diff);
    return done;
}
