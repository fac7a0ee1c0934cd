/* One build of a collection of assemblies: the files of a folder that are to be compiled. */
#pragma once

#include "jit/engines/common/collection.h"

struct assembly {
    const char *name; /* of its file */
    struct digest content;
    uint64_t bytes;
    bool has_wanted_method; /* under --method */
};

struct assembly_build {
    struct collection_host *host;
    char *name;
    char *folder;
    bool is_one_file;
    GStrv names;        /* of the files that may be assemblies */
    GArray *assemblies; /* of struct assembly: those with code that --assembly matches */
};

/* `named` is an assembly, a folder or dotnet:N. Call assembly_build_fini() even on failure. */
bool assembly_build_open(struct assembly_build *build, struct collection_host *host,
                         const char *named, GError **error);
/* Stores the assemblies. It is an error if there are none. Messages call the build `label`. */
bool assembly_build_take_files(struct assembly_build *build, const char *label, GError **error);
void assembly_build_fini(struct assembly_build *build);
