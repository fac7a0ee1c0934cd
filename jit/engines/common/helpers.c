#include "jit/engines/common/helpers.h"

#include "base/files.h"

#define FOLDER "lib/jitfarm"

char *helpers_path(const char *name)
{
    /* Without /proc the path is wrong, and whoever opens it says so. */
    g_autofree char *program = g_file_read_link("/proc/self/exe", ERROR_NOT_NEEDED);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    g_autofree char *built = g_build_filename(folder, FOLDER, name, NULL);
    if (files_is_plain(built))
        return g_steal_pointer(&built);
    g_autofree char *prefix = g_path_get_dirname(folder);
    return g_build_filename(prefix, FOLDER, name, NULL);
}

bool helpers_add(const struct engine_workspace *workspace, const char *name, GError **error)
{
    g_autofree char *source = helpers_path(name);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(source, &content, error);
    if (!file) {
        g_prefix_error(error, "jitfarm is not wholly installed on this worker: ");
        return false;
    }
    g_autofree char *path = g_build_filename(WORKSPACE_HELPERS, name, NULL);
    g_autofree char *full = workspace_prepare_path(workspace, path, error);
    return full && g_file_set_contents_full(full, content.data, (gssize)content.length,
                                            G_FILE_SET_CONTENTS_NONE, 0555, error);
}
