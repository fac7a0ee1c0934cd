/* Finds what an assembly needs and its references lack. crossgen2 does not report that: it leaves
 * out each method whose class or signature it cannot load, and exits as if all were well. */
#pragma once

#include "base/error.h"

struct needs;

/* `paths` leads from each reference's file name, in lower case, to its path. It is borrowed. */
struct needs *needs_new(GHashTable *paths);
void needs_free(struct needs *needs);

/* What is missing for the assembly at `path`, or for any whose types it uses, in order: "Units.dll"
 * or "the type A.B of Units.dll". A reference that is there but damaged is an ERROR_INPUT. */
GStrv needs_find_missing(struct needs *needs, const char *path, GError **error);
