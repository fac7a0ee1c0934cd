#include "coordinator/store/pages.h"

#include <sys/stat.h>

/* Builds between two releases share a version number. NULL, which equals nothing in SQL, if the
 * program cannot be found. */
static char *name_this_build(void)
{
    struct stat program;
    if (stat("/proc/self/exe", &program) != 0)
        return NULL;
    return g_strdup_printf("%jd %jd.%ld", (intmax_t)program.st_size,
                           (intmax_t)program.st_mtim.tv_sec, program.st_mtim.tv_nsec);
}

void pages_add(struct store *store, int64_t run, const char *name, const char *text)
{
    g_autofree char *build = name_this_build();
    store_execute(store, "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?)", "isss", run, name,
                  build, text);
}

char *pages_find(struct store *store, int64_t run, const char *name)
{
    g_autofree char *build = name_this_build();
    return store_text(store, "SELECT content FROM pages WHERE run = ? AND name = ? AND build = ?",
                      "iss", run, name, build);
}
