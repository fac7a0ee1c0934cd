#include "cli/superpmi/asmdiffs/release_jits.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "cli/superpmi/downloads/checkout.h"

#define BUILD_TYPE "Release"
#define BUILD_ADVICE "build it with './build.sh clr.alljits -c " BUILD_TYPE "'"

/* An edit does not change the commit that a build states, so only the times can tell. */
static bool check_is_current(const char *root, const char *jit, GError **error)
{
    g_autofree char *folder = g_build_filename(root, "src", "coreclr", "jit", NULL);
    g_auto(GStrv) names = files_list(folder, error);
    GStatBuf built, edited;
    if (!names)
        return error_blame_input(error);
    if (g_stat(jit, &built) != 0)
        return error_errno(error, "cannot read %s", jit);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        bool is_source = g_str_has_suffix(path, ".cpp") || g_str_has_suffix(path, ".h") ||
                         g_str_has_suffix(path, ".hpp");
        if (is_source && g_stat(path, &edited) == 0 && edited.st_mtime > built.st_mtime)
            return error_input(
                error, "%s is older than %s, so the screen would hide that edit; " BUILD_ADVICE,
                jit, path);
    }
    return true;
}

static char *find_diff(const struct discovery *found, const struct asmdiffs_flags *flags,
                       const char *jit_name, GError **error)
{
    if (!found->root || flags->jit_paths[SIDE_DIFF] || flags->core_root ||
        flags->product_location) {
        error_input(error, "the diff JIT is not this checkout's build, so name its Release JIT "
                           "with --screen-diff");
        return NULL;
    }
    g_autofree char *product = checkout_product_folder(found->root, BUILD_TYPE);
    g_autofree char *core_root = checkout_core_root(found->root, BUILD_TYPE);
    for (const char *const *place = (const char *const[]){product, core_root, NULL}; *place;
         place++) {
        g_autofree char *path = g_build_filename(*place, jit_name, NULL);
        if (files_is_plain(path))
            return check_is_current(found->root, path, error) ? g_steal_pointer(&path) : NULL;
    }
    error_input(error,
                "there is no %s in %s to screen with; " BUILD_ADVICE ", or give --screen-diff",
                jit_name, product);
    return NULL;
}

static bool is_one_file(const char *one, const char *other)
{
    GStatBuf first, second;
    return g_stat(one, &first) == 0 && g_stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static char *find_base(const struct discovery *found, const struct remote_store *store,
                       const char *jit_name, GError **error)
{
    if (is_one_file(found->jits[SIDE_BASE], found->jits[SIDE_DIFF]))
        return g_strdup(found->screens[SIDE_DIFF]);
    if (!found->base_commit) {
        error_input(error, "the base JIT is not a rolling build, so name its Release JIT with "
                           "--screen-base");
        return NULL;
    }
    unsigned skipped;
    char *path = remote_store_fetch_jit(store, (char *[]){found->base_commit, NULL}, BUILD_TYPE,
                                        jit_name, &skipped, error);
    if (!path)
        g_prefix_error(error, "no JIT to screen the base with (name one with --screen-base): ");
    return path;
}

bool release_jits_find(struct discovery *found, const struct asmdiffs_flags *flags,
                       const struct remote_store *store, const char *jit_name, GError **error)
{
    char *const *named = flags->screens;
    found->screens[SIDE_DIFF] =
        named[SIDE_DIFF] ? g_strdup(named[SIDE_DIFF]) : find_diff(found, flags, jit_name, error);
    if (found->screens[SIDE_DIFF])
        found->screens[SIDE_BASE] = named[SIDE_BASE] ? g_strdup(named[SIDE_BASE])
                                                     : find_base(found, store, jit_name, error);
    return found->screens[SIDE_BASE] != NULL;
}
