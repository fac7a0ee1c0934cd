#include "coordinator/planning/locate.h"

#include "base/files.h"
#include "jit/engines/common/release.h"
#include "jit/model/binary.h"

#define HOST_JIT "libclrjit.so"

static char *first_file(const char *folder, const char *const *names)
{
    for (; *names; names++) {
        g_autofree char *path = g_build_filename(folder, *names, NULL);
        if (files_is_plain(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* The absolute path of a file or folder. For a release (dotnet:N), the engine's folder. */
static char *resolve(const struct planning *planning, const struct engine *engine, const char *name,
                     char **label, GError **error)
{
    if (!release_is_named(name)) {
        if (!g_file_test(name, G_FILE_TEST_EXISTS)) {
            error_input(error, "there is no file or folder %s", name);
            return NULL;
        }
        if (label)
            *label = g_strdup(name);
        return files_absolute(name);
    }
    struct release release;
    char *tools = NULL;
    if (release_obtain(&release, name, planning->state_folder, error))
        tools = engine->release_folder ? engine->release_folder(&release, error)
                                       : g_strdup(release.tools);
    if (tools && label)
        *label = g_strdup_printf("%s (%s)", name, release.version);
    release_fini(&release);
    return tools;
}

static char *find_program(const struct planning *planning, const struct plan_toolchain *toolchain,
                          const char *side_path, GError **error)
{
    const struct engine *engine = toolchain->toolchain.engine;
    const struct side_request *request = &planning->request->sides[toolchain->side];
    bool is_folder = files_is_folder(side_path);
    g_autofree char *own = is_folder ? g_strdup(side_path) : g_path_get_dirname(side_path);
    g_autofree char *program = first_file(own, engine->programs);
    /* --engine is for both sides, so a folder that has its own engine keeps it. */
    if (program && (is_folder || !request->engine))
        return g_steal_pointer(&program);

    g_autofree char *named =
        request->engine ? resolve(planning, engine, request->engine, NULL, error) : g_strdup(own);
    if (!named || files_is_plain(named))
        return g_steal_pointer(&named);
    char *found = first_file(named, engine->programs);
    g_autofree char *for_windows = g_strdup_printf("%s/%s.exe", named, engine->name);
    if (!found && files_is_plain(for_windows))
        error_input(error,
                    "%s is built to run on Windows, and jitfarm runs on Linux; use a Linux build, "
                    "whose cross JITs compile for Windows",
                    named);
    else if (!found)
        error_input(error, "there is no %s in %s; name the program or its folder with --engine",
                    engine->name, named);
    return found;
}

/* A Core_Root's own JITs come before the copies beside its engine, which may be stale. */
static char *find_jit(const struct plan_toolchain *toolchain, const char *folder, GError **error)
{
    const struct target *target = toolchain->toolchain.target;
    g_autofree char *cross = target_jit_name(target);
    const char *host = target == target_host() ? HOST_JIT : NULL;
    bool prefers_host = host && toolchain->toolchain.engine->prefers_host_jit;
    const char *names[] = {prefers_host ? host : cross, prefers_host ? cross : host, NULL};

    g_autofree char *beside_engine = g_path_get_dirname(toolchain->program_path);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    char *jit = first_file(folder, names);
    if (!jit && g_str_has_prefix(beside_engine, inside))
        jit = first_file(beside_engine, names);
    if (!jit)
        error_input(error, "%s has no JIT for %s, which would be called %s", folder, target->name,
                    cross);
    return jit;
}

static bool check_jit(struct plan_toolchain *toolchain, GError **error)
{
    const char *path = toolchain->jit_path;
    struct text jit;
    g_autoptr(GMappedFile) file = files_map(path, &jit, error);
    if (!file)
        return error_blame_input(error);
    const struct target *host = binary_host(jit, error);
    if (!host) {
        g_prefix_error(error, "%s cannot serve as a JIT: ", path);
        return false;
    }
    if (!binary_is_jit(jit))
        return error_input(error, "%s is not a JIT library", path);
    const struct target *target = toolchain->toolchain.target;
    if (!binary_jit_fits(jit, target)) {
        g_autofree char *stated = binary_jit_target(jit);
        g_autofree char *wanted = target_jit_name(target);
        return error_input(error,
                           "%s compiles for %s, not for %s; choose its target with --target, or "
                           "name %s or a folder of JITs",
                           path, stated, target->name, wanted);
    }
    toolchain->host = g_strdup(host->name);
    toolchain->jit_version = binary_version(jit);
    return true;
}

bool locate_toolchain(const struct planning *planning, struct plan_toolchain *toolchain,
                      GError **error)
{
    const char *name = planning->request->sides[toolchain->side].name;
    g_autofree char *path =
        resolve(planning, toolchain->toolchain.engine, name, &toolchain->label, error);
    if (!path)
        return false;
    if (!files_is_folder(path)) {
        toolchain->jit_path = g_strdup(path);
        if (!check_jit(toolchain, error))
            return false;
    }
    toolchain->program_path = find_program(planning, toolchain, path, error);
    if (!toolchain->program_path || toolchain->jit_path)
        return toolchain->program_path != NULL;
    toolchain->jit_path = find_jit(toolchain, path, error);
    return toolchain->jit_path && check_jit(toolchain, error);
}
