#include "tests/support/unit.h"

#include "base/files.h"

int folder_setup(void **state)
{
    *state = g_dir_make_tmp("jitfarm-test-XXXXXX", NULL);
    return *state ? 0 : -1;
}

int folder_teardown(void **state)
{
    files_remove_tree(*state);
    g_free(*state);
    return 0;
}

char *source_path(const char *relative)
{
    return g_build_filename(SOURCE_ROOT, relative, NULL);
}
