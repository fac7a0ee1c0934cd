/* dotnet:N, a .NET release. The user's SDK picks the patch level and obtains it, once. */
#pragma once

#include "base/error.h"

struct release {
    char *version;   /* "10.0.12" */
    char *tools;     /* the folder of crossgen2 and its JITs */
    char *framework; /* the folder of the shared framework's assemblies */
};

bool release_is_named(const char *name);
/* The N of a name that release_obtain() takes; else 0. */
unsigned release_number(const char *name);

/* End it with release_fini(), whether this succeeds or not. */
bool release_obtain(struct release *release, const char *name, const char *state_folder,
                    GError **error);
void release_fini(struct release *release);
