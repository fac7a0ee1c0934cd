/* Finds collections in folders, as superpmi.py does. */
#pragma once

#include "base/error.h"

/* The .mch and .mc files at any depth below a folder, in the order of their paths. Links are
 * followed, and no folder is read twice. Given a file, it returns that if it is named like one. */
GStrv mch_search(const char *path, GError **error);

/* The same, but none for a folder that is meant as assemblies: one that has a .dll at any depth,
 * and no .mch directly in it. */
GStrv mch_search_unless_assemblies(const char *path, GError **error);
