/* What superpmi.py finds by itself in a checkout of dotnet/runtime. */
#pragma once

#include "base/error.h"

/* How far back from the merge-base a rolling build is sought. */
#define CHECKOUT_BASELINE_COMMITS 20

/* The checkout that holds the current folder, or NULL. Below, `root` may be NULL too. */
char *checkout_find(void);

/* `flag`, else $SUPERPMI_CACHE_DIRECTORY, else artifacts/spmi in the checkout, else ./spmi. */
char *checkout_spmi_location(const char *root, const char *flag);

/* "Checked", "Debug" or "Release", from that word in any case; "Checked" for NULL. */
const char *checkout_build_type(const char *typed, GError **error);
char *checkout_core_root(const char *root, const char *build_type);
char *checkout_product_folder(const char *root, const char *build_type);

/* From the sources, or else from the mcs in `tools_folder`, which may be NULL. */
char *checkout_jit_ee_version(const char *root, const char *tools_folder, GError **error);

/* The commits that changed the JIT, newest first, from where `revision` (NULL for HEAD) left the
 * newest main branch of any remote. */
GStrv checkout_baseline_commits(const char *root, const char *revision, GError **error);
/* The whole hash of `revision` if the checkout has it, or else `revision` itself. */
char *checkout_resolve(const char *root, const char *revision);
