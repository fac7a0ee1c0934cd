#include "coordinator/store/state.h"

#include <unistd.h>

char *state_subfolder(const char *state_folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(state_folder, name, NULL);
    if (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0)
        return g_steal_pointer(&path);
    error_errno(error, "cannot keep state in %s; choose another folder with --state", state_folder);
    error_blame_input(error);
    return NULL;
}
