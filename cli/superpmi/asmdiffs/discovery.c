#include "cli/superpmi/asmdiffs/discovery.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "cli/superpmi/asmdiffs/collections.h"
#include "cli/superpmi/asmdiffs/environment.h"
#include "cli/superpmi/asmdiffs/release_jits.h"
#include "cli/superpmi/download_meter.h"
#include "cli/superpmi/downloads/checkout.h"
#include "jit/engines/superpmi/superpmi.h"

/* Where a build puts its tools, in the order of the search. */
enum {
    CORE_ROOT,
    PRODUCT,
    PLACE_COUNT
};

struct search {
    const struct asmdiffs_flags *flags;
    struct discovery *found;
    const char *build_type;
    char *places[PLACE_COUNT]; /* either may be NULL */
    char *jit_name;
    struct remote_store store;
};

static const struct target *find_target(const char *os, const char *arch, GError **error)
{
    const struct target *host = target_host();
    g_autofree char *typed =
        g_strjoin("-", os ? os : host->os, arch ? arch : host->arch_name, NULL);
    g_autofree char *name = g_ascii_strdown(typed, -1);
    return target_find(name, error);
}

static bool check_host(const struct asmdiffs_flags *flags, GError **error)
{
    return find_target(flags->host_os, flags->arch, ERROR_NOT_NEEDED) == target_host() ||
           error_input(error,
                       "-arch and -host_os name the machine that the JITs run on, which is %s; "
                       "choose what they compile for with -target_arch and -target_os",
                       target_host()->name);
}

static void warn_if_stale(const struct search *search, const char *path, const char *name)
{
    g_autofree char *built = g_build_filename(search->places[PRODUCT], name, NULL);
    GStatBuf used, newer;
    if (g_stat(path, &used) == 0 && g_stat(built, &newer) == 0 && newer.st_mtime > used.st_mtime)
        fprintf(stderr, "Warning: %s is newer than the copy in Core_Root, which is used.\n", built);
}

static char *find_tool(const struct search *search, const char *name, const char *flag,
                       GError **error)
{
    g_autoptr(GString) tried = g_string_new(NULL);
    for (unsigned i = 0; i < PLACE_COUNT; i++) {
        if (!search->places[i])
            continue;
        g_autofree char *path = g_build_filename(search->places[i], name, NULL);
        if (files_is_plain(path)) {
            if (search->places[PRODUCT])
                warn_if_stale(search, path, name);
            return g_steal_pointer(&path);
        }
        g_string_append_printf(tried, "%s%s", tried->len ? " or " : "", search->places[i]);
    }
    if (tried->len > 0)
        error_input(error, "there is no %s in %s; build it with './build.sh clr -c %s', or give %s",
                    name, tried->str, search->build_type, flag);
    else
        error_input(error, "this is not a checkout of dotnet/runtime, so give %s to find %s", flag,
                    name);
    return NULL;
}

static bool find_build(struct search *search, GError **error)
{
    const struct asmdiffs_flags *flags = search->flags;
    struct discovery *found = search->found;
    const char *diff = flags->jit_paths[SIDE_DIFF];
    if (flags->core_root && !files_is_folder(flags->core_root))
        return error_input(error, "-core_root: there is no folder %s", flags->core_root);
    search->places[CORE_ROOT] = flags->core_root ? g_strdup(flags->core_root)
                                : found->root || !diff
                                    ? checkout_core_root(found->root, search->build_type)
                                    : g_path_get_dirname(diff);
    search->places[PRODUCT] = flags->product_location
                                  ? g_strdup(flags->product_location)
                                  : checkout_product_folder(found->root, search->build_type);
    search->jit_name =
        flags->jit_name ? g_strdup(flags->jit_name) : remote_store_jit_name(found->target);
    found->superpmi = find_tool(search, "superpmi", "-core_root", error);
    if (found->superpmi)
        found->jits[SIDE_DIFF] =
            diff ? g_strdup(diff) : find_tool(search, search->jit_name, "-diff_jit_path", error);
    return found->jits[SIDE_DIFF] != NULL;
}

static GStrv baseline_commits(const struct search *search, GError **error)
{
    const struct asmdiffs_flags *flags = search->flags;
    const char *root = search->found->root;
    if (flags->base_git_hash) {
        GStrv commits = g_new0(char *, 2);
        commits[0] = checkout_resolve(root, flags->base_git_hash);
        return commits;
    }
    if (root)
        return checkout_baseline_commits(root, flags->git_hash, error);
    error_input(error, "this is not a checkout of dotnet/runtime");
    return NULL;
}

static bool find_base(const struct search *search, GError **error)
{
    struct discovery *found = search->found;
    found->jits[SIDE_BASE] = g_strdup(search->flags->jit_paths[SIDE_BASE]);
    if (found->jits[SIDE_BASE])
        return true;
    g_auto(GStrv) commits = baseline_commits(search, error);
    unsigned skipped = 0;
    if (commits)
        found->jits[SIDE_BASE] = remote_store_fetch_jit(&search->store, commits, search->build_type,
                                                        search->jit_name, &skipped, error);
    if (!found->jits[SIDE_BASE]) {
        g_prefix_error(error, "no baseline JIT (name one with -base_jit_path or -base_git_hash): ");
        return false;
    }
    found->base_commit = g_strdup(commits[skipped]);
    if (skipped > 0)
        found->baseline_warning = g_strdup_printf(
            "The rolling build has no JIT for %.12s, the last change to the JIT before the "
            "merge-base. The base is that of %.12s, so some diffs may not be yours.",
            commits[0], commits[skipped]);
    return true;
}

static bool copy_disassembler(const char *from, const char *to, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(from, &content, error);
    if (!file || !files_write(to, content, error))
        return false;
    fprintf(stderr, "Copied %s to %s\n", from, to);
    return true;
}

/* superpmi -a loads the disassembler from its own folder. As superpmi.py does, this puts it there:
 * from elsewhere in the build, or else from the store. */
static bool supply_disassembler(const struct search *search, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(search->found->superpmi);
    g_autofree char *path = g_build_filename(folder, SUPERPMI_DISASSEMBLER, NULL);
    if (files_is_plain(path))
        return true;
    for (unsigned i = 0; i < PLACE_COUNT; i++) {
        for (const char *const *below = (const char *const[]){"", "R2RDump", NULL};
             search->places[i] && *below; below++) {
            g_autofree char *built =
                g_build_filename(search->places[i], *below, SUPERPMI_DISASSEMBLER, NULL);
            if (files_is_plain(built))
                return copy_disassembler(built, path, error);
        }
    }
    return remote_store_fetch_disassembler(&search->store, path, error);
}

/* Only a warning, because superpmi can be built with another disassembler. */
static void try_to_supply_disassembler(const struct search *search)
{
    g_autoptr(GError) cause = NULL;
    if (!supply_disassembler(search, &cause))
        fprintf(stderr, "Warning: there is no " SUPERPMI_DISASSEMBLER " beside superpmi: %s\n",
                cause->message);
}

static GStrv find_collections(const struct search *search, GError **error)
{
    const struct asmdiffs_flags *flags = search->flags;
    const struct discovery *found = search->found;
    if (flags->mch_files)
        return collections_named(flags, error);
    g_autofree char *tools = g_path_get_dirname(found->superpmi);
    g_autofree char *version = flags->jit_ee_version
                                   ? g_strdup(flags->jit_ee_version)
                                   : checkout_jit_ee_version(found->root, tools, error);
    if (!version) {
        g_prefix_error(error, "give -mch_files or -jit_ee_version: ");
        return NULL;
    }
    const char *arch = flags->mch_arch ? flags->mch_arch : found->target->arch_name;
    struct remote_store_collections wanted = {version, find_target(found->target->os, arch, error),
                                              flags->filters};
    return wanted.target ? collections_stored(flags, &search->store, &wanted, error) : NULL;
}

static void print_found(const struct discovery *found)
{
    fprintf(stderr, "superpmi: %s\nBase JIT: %s\nDiff JIT: %s\n", found->superpmi,
            found->jits[SIDE_BASE], found->jits[SIDE_DIFF]);
    if (found->screens[SIDE_BASE])
        fprintf(stderr, "Base screening JIT: %s\nDiff screening JIT: %s\n",
                found->screens[SIDE_BASE], found->screens[SIDE_DIFF]);
    for (GStrv path = found->collections; *path; path++)
        fprintf(stderr, "Collection: %s\n", *path);
}

bool discovery_run(struct discovery *found, const struct asmdiffs_flags *flags, GError **error)
{
    *found = (struct discovery){.root = checkout_find()};
    found->spmi_location = checkout_spmi_location(found->root, flags->spmi_location);
    struct search search = {
        .flags = flags,
        .found = found,
        .store = {.url = flags->store, .spmi_location = found->spmi_location},
    };
    struct download_meter meter = {0};
    download_meter_attach(&meter, &search.store);
    bool done = check_host(flags, error) &&
                (search.build_type = checkout_build_type(flags->build_type, error)) &&
                (found->target = find_target(flags->target_os, flags->target_arch, error)) &&
                find_build(&search, error) && find_base(&search, error) &&
                (!flags->screen ||
                 release_jits_find(found, flags, &search.store, search.jit_name, error)) &&
                (found->collections = find_collections(&search, error));
    if (done && (flags->screen || g_strcmp0(flags->compare, "binary") == 0))
        try_to_supply_disassembler(&search);
    if (done)
        print_found(found);
    done = done && environment_options(found->jits, found->inherited_options, error);
    g_free(search.places[CORE_ROOT]);
    g_free(search.places[PRODUCT]);
    g_free(search.jit_name);
    return done;
}

void discovery_fini(struct discovery *found)
{
    g_free(found->root);
    g_free(found->spmi_location);
    g_free(found->superpmi);
    FOR_EACH_SIDE (side) {
        g_free(found->jits[side]);
        g_free(found->screens[side]);
        g_strfreev(found->inherited_options[side]);
    }
    g_strfreev(found->collections);
    g_free(found->base_commit);
    g_free(found->baseline_warning);
    *found = (struct discovery){0};
}
