#include "jit/engines/coreclr/app_config.h"

#include "base/files.h"
#include "base/json.h"
#include "base/scan.h"
#include "jit/model/target.h"

#define OWN_FRAMEWORK "Microsoft.NETCore.App"

/* *json is NULL if there is no such file. */
static bool load_beside(const char *program, const char *suffix, json_t **json, GError **error)
{
    const char *extension = strrchr(program, '.');
    g_autofree char *path = g_strdup_printf(
        "%.*s%s", (int)(extension ? (size_t)(extension - program) : strlen(program)), program,
        suffix);
    *json = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    struct text text;
    g_autoptr(GMappedFile) file = files_map(path, &text, error);
    if (file) {
        scan_skip(&text, "\xEF\xBB\xBF");
        *json = json_from_text(text, error);
    }
    if (*json)
        return true;
    g_prefix_error(error, "%s: ", path);
    return error_blame_input(error);
}

static void read_framework(struct app_config *config, const json_t *framework)
{
    const char *name = json_string_value(json_object_get(framework, "name"));
    const char *version = json_string_value(json_object_get(framework, "version"));
    if (version)
        config->release = MAX(config->release, (unsigned)g_ascii_strtoull(version, NULL, 10));
    if (name && !g_str_equal(name, OWN_FRAMEWORK) && !config->other_framework)
        config->other_framework = g_strdup(name);
}

static void read_options(struct app_config *config, const json_t *options)
{
    read_framework(config, json_object_get(options, "framework"));
    const json_t *frameworks = json_object_get(options, "frameworks");
    for (size_t i = 0; i < json_array_size(frameworks); i++)
        read_framework(config, json_array_get(frameworks, i));
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(options, "configProperties"), name, value) {
        char *printed = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
        json_array_append_new(
            config->properties,
            json_sprintf("%s=%s", name,
                         json_is_string(value) ? json_string_value(value) : printed));
        free(printed);
    }
}

static void read_assets(struct app_config *config, json_t *assets, const char *platform)
{
    const char *path;
    json_t *asset;
    json_object_foreach (assets, path, asset) {
        if (g_strcmp0(json_string_value(json_object_get(asset, "rid")), platform) != 0)
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        if (g_strcmp0(json_string_value(json_object_get(asset, "assetType")), "native") == 0)
            json_array_append_new(config->native_folders, json_string(folder));
        else
            json_array_append_new(config->assemblies, json_string(path));
    }
}

/* The assets for every platform lie in the folder itself, and need no list. */
static void read_dependencies(struct app_config *config, const json_t *json)
{
    const char *target =
        json_string_value(json_object_get(json_object_get(json, "runtimeTarget"), "name"));
    json_t *libraries = json_object_get(json_object_get(json, "targets"), target ? target : "");
    const char *const platforms[] = {target_host()->name, "linux", "unix", "any"};
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++)
        for (void *at = json_object_iter(libraries); at; at = json_object_iter_next(libraries, at))
            read_assets(config, json_object_get(json_object_iter_value(at), "runtimeTargets"),
                        platforms[i]);
}

bool app_config_read(struct app_config *config, const char *program, GError **error)
{
    *config = (struct app_config){
        .properties = json_array(), .assemblies = json_array(), .native_folders = json_array()};
    json_auto_t *runtime = NULL;
    json_auto_t *dependencies = NULL;
    if (!load_beside(program, ".runtimeconfig.json", &runtime, error) ||
        !load_beside(program, ".deps.json", &dependencies, error))
        return false;
    read_options(config, json_object_get(runtime, "runtimeOptions"));
    read_dependencies(config, dependencies);
    return true;
}

void app_config_fini(struct app_config *config)
{
    g_free(config->other_framework);
    json_decref(config->properties);
    json_decref(config->assemblies);
    json_decref(config->native_folders);
}
