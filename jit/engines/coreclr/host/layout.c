#include "jit/engines/coreclr/host/layout.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CORE_LIBRARY "System.Private.CoreLib.dll"

static struct list links;
static char *made_folder;

static const char *name_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

static const char *find_named(struct list paths, const char *name)
{
    for (size_t i = 0; i < paths.count; i++)
        if (strcasecmp(name_of(paths.items[i]), name) == 0)
            return paths.items[i];
    return NULL;
}

/* Adds `place` itself if it is a file. */
static void add_files(struct list *paths, const char *place, const char *pattern)
{
    struct dirent **entries;
    int count = scandir(place, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOTDIR)
        err(HOST_FAILED, "cannot read %s", place);
    if (count < 0 && !find_named(*paths, name_of(place)))
        list_add(paths, place);
    for (int i = 0; i < count; i++)
        if (fnmatch(pattern, entries[i]->d_name, 0) == 0 && !find_named(*paths, entries[i]->d_name))
            list_add(paths, format("%s/%s", place, entries[i]->d_name));
}

struct list layout_find_assemblies(const struct options *options)
{
    struct list paths = {0};
    for (size_t i = 0; i < options->assemblies.count; i++)
        add_files(&paths, options->assemblies.items[i], "*.dll");
    add_files(&paths, options->runtime, "*.dll");
    return paths;
}

static void remove_runtime(void)
{
    for (size_t i = 0; i < links.count; i++)
        (void)unlink(links.items[i]);
    rmdir(made_folder);
}

static void add_link(const char *path, const char *name)
{
    if (find_named(links, name))
        return;
    char *link = format("%s/%s", made_folder, name);
    if (symlink(path, link) != 0)
        err(HOST_FAILED, "cannot make %s", link);
    list_add(&links, link);
}

char *layout_make_runtime(const struct options *options, struct list assemblies, const char *jit,
                          const char *jit_name)
{
    made_folder = format("%s/jitfarm-runtime-XXXXXX", getenv("TMPDIR"));
    if (!mkdtemp(made_folder) || atexit(remove_runtime) != 0)
        err(HOST_FAILED, "cannot make %s", made_folder);
    const char *core_library = find_named(assemblies, CORE_LIBRARY);
    if (!core_library)
        errx(HOST_FAILED, "%s has no " CORE_LIBRARY, options->runtime);
    add_link(core_library, CORE_LIBRARY);
    add_link(jit, jit_name);

    struct list libraries = {0};
    add_files(&libraries, options->runtime, "lib*.so");
    for (size_t i = 0; i < libraries.count; i++)
        add_link(libraries.items[i], name_of(libraries.items[i]));
    return made_folder;
}
