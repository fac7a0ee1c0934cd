/* What the dotnet command would read beside a program: APP.runtimeconfig.json and APP.deps.json.
 * Either may be missing. */
#pragma once

#include <jansson.h>

#include "base/error.h"

struct app_config {
    unsigned release;      /* that it was built for; 0 if it does not say */
    char *other_framework; /* one that it needs beside the runtime's, or NULL */
    json_t *properties;    /* an array of "K=V" */
    json_t *assemblies;    /* an array of the paths of those for this platform, best first */
    json_t *native_folders;
};

/* Call app_config_fini() even on failure. */
bool app_config_read(struct app_config *config, const char *program, GError **error);
void app_config_fini(struct app_config *config);
