#include "cli/superpmi/downloads/private_store.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/files.h"
#include "cli/superpmi/downloads/unzip.h"
#include "jit/engines/superpmi/mch_search.h"

static bool unpack(const char *archive, const char *path, GError **error)
{
    struct stat file;
    if (stat(archive, &file) != 0)
        return error_errno(error, "cannot read %s", archive);
    g_autofree char *tag = g_strdup_printf("%jd %jd.%09ld", (intmax_t)file.st_size,
                                           (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    g_autofree char *folder = g_path_get_dirname(path);
    int lock = remote_store_lock(folder, error);
    if (lock < 0)
        return false;
    bool done = unzip_is_current(path, tag) || unzip_single(archive, path, tag, error);
    close(lock);
    if (!done)
        g_prefix_error(error, "%s: ", archive);
    return done;
}

static bool add_archives(const char *folder, const struct remote_store_collections *wanted,
                         const char *spmi_location, GStrvBuilder *paths, GError **error)
{
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return error_blame_input(error);
    /* Each store has its own folder, since two may use one name for different collections. */
    g_autofree char *own = g_strdup_printf("%.12s.%s.%s", digest_of(text_of(folder)).hex,
                                           wanted->target->os, wanted->target->arch_name);
    for (GStrv name = names; *name; name++) {
        g_autofree char *archive = g_build_filename(folder, *name, NULL);
        if (!g_str_has_suffix(*name, ".mch" UNZIP_SUFFIX) ||
            !remote_store_filters_pass(wanted->filters, archive))
            continue;
        g_autofree char *stem = g_strndup(*name, strlen(*name) - strlen(UNZIP_SUFFIX));
        if (g_strv_contains((const char *const *)names, stem))
            continue; /* it is there unpacked too */
        g_autofree char *path = g_build_filename(spmi_location, "private", own, stem, NULL);
        if (!unpack(archive, path, error))
            return false;
        g_strv_builder_add(paths, path);
    }
    return true;
}

bool private_store_add_collections(const char *store, const struct remote_store_collections *wanted,
                                   const char *spmi_location, GStrvBuilder *paths, GError **error)
{
    if (!files_is_folder(store))
        return error_input(error, "the private store %s is not a folder", store);
    g_autofree char *root = files_absolute(store);
    g_autofree char *version = g_ascii_strdown(wanted->jit_ee_version, -1);
    g_autofree char *folder =
        g_build_filename(root, version, wanted->target->os, wanted->target->arch_name, NULL);
    g_auto(GStrv) plain = mch_search(folder, error);
    if (!plain)
        return false;
    for (GStrv path = plain; *path; path++)
        if (remote_store_filters_pass(wanted->filters, *path))
            g_strv_builder_add(paths, *path);
    return !files_is_folder(folder) || add_archives(folder, wanted, spmi_location, paths, error);
}
