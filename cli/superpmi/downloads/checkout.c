#include "cli/superpmi/downloads/checkout.h"

#include "base/files.h"
#include "base/process.h"
#include "jit/model/target.h"

#define VERSION_HEADER "src/coreclr/inc/jiteeversionguid.h"

char *checkout_find(void)
{
    for (char *folder = g_get_current_dir();;) {
        g_autofree char *header = g_build_filename(folder, VERSION_HEADER, NULL);
        if (files_is_plain(header))
            return folder;
        g_autofree char *child = folder;
        if (g_str_equal(child, "/"))
            return NULL;
        folder = g_path_get_dirname(child);
    }
}

char *checkout_spmi_location(const char *root, const char *flag)
{
    const char *named = flag ? flag : g_getenv("SUPERPMI_CACHE_DIRECTORY");
    if (named && *named)
        return files_absolute(named);
    return root ? g_build_filename(root, "artifacts/spmi", NULL) : files_absolute("spmi");
}

const char *checkout_build_type(const char *typed, GError **error)
{
    static const char *const types[] = {"Checked", "Debug", "Release"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (!typed || g_ascii_strcasecmp(typed, types[i]) == 0)
            return types[i];
    error_input(error, "there is no build type '%s'; choose from Checked, Debug, Release", typed);
    return NULL;
}

char *checkout_core_root(const char *root, const char *build_type)
{
    return root ? g_strdup_printf("%s/artifacts/tests/coreclr/linux.%s.%s/Tests/Core_Root", root,
                                  target_host()->arch_name, build_type)
                : NULL;
}

char *checkout_product_folder(const char *root, const char *build_type)
{
    return root ? g_strdup_printf("%s/artifacts/bin/coreclr/linux.%s.%s", root,
                                  target_host()->arch_name, build_type)
                : NULL;
}

/* The header also shows the line's form in a comment, with another GUID. */
static char *version_in_header(const char *root, GError **error)
{
    g_autofree char *path = g_build_filename(root, VERSION_HEADER, NULL);
    g_autofree char *header = NULL;
    if (!g_file_get_contents(path, &header, NULL, error))
        return NULL;
    g_autoptr(GRegex) line =
        g_regex_new("^[^/\\n]*JITEEVersionIdentifier *= *\\{ */\\* *([-[:xdigit:]]{36})",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, error);
    if (!line)
        return NULL;
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(line, header, 0, &match))
        return g_match_info_fetch(match, 1);
    error_input(error, "%s has no JIT-EE version in the usual form", path);
    return NULL;
}

/* The first line that the program prints. */
static char *ask(const char *folder, const char *const *argv, GError **error)
{
    char *answer = process_capture(argv, folder, error);
    if (answer)
        answer[strcspn(answer, "\r\n")] = '\0';
    return answer;
}

char *checkout_jit_ee_version(const char *root, const char *tools_folder, GError **error)
{
    if (root)
        return version_in_header(root, error);
    g_autofree char *mcs = tools_folder ? g_build_filename(tools_folder, "mcs", NULL) : NULL;
    if (!mcs || !files_is_plain(mcs)) {
        error_input(error, "the JIT-EE version is not known outside a checkout of dotnet/runtime");
        return NULL;
    }
    char *version = ask(NULL, (const char *const[]){mcs, "-printJITEEVersion", NULL}, error);
    if (!version)
        error_blame_input(error);
    return version;
}

char *checkout_resolve(const char *root, const char *revision)
{
    g_autofree char *commit = g_strconcat(revision, "^{commit}", NULL);
    const char *const argv[] = {"git", "rev-parse", "--verify", "--end-of-options", commit, NULL};
    /* The store may have a commit that the checkout lacks. */
    char *hash = root ? ask(root, argv, ERROR_NOT_NEEDED) : NULL;
    return hash ? hash : g_strdup(revision);
}

static char *find_merge_base(const char *root, const char *revision, GError **error)
{
    g_autofree char *main =
        ask(root,
            (const char *const[]){"git", "for-each-ref", "--sort=-committerdate",
                                  "--format=%(objectname)", "refs/remotes/*/main", NULL},
            error);
    if (main && !*main)
        error_input(error, "no remote of %s has a branch main", root);
    if (!main || !*main)
        return NULL;
    return ask(root,
               (const char *const[]){"git", "merge-base", "--end-of-options",
                                     revision ? revision : "HEAD", main, NULL},
               error);
}

GStrv checkout_baseline_commits(const char *root, const char *revision, GError **error)
{
    g_autofree char *base = find_merge_base(root, revision, error);
    const char *const argv[] = {"git",
                                "rev-list",
                                "-n",
                                G_STRINGIFY(CHECKOUT_BASELINE_COMMITS),
                                base,
                                "--",
                                "src/coreclr/jit",
                                VERSION_HEADER,
                                NULL};
    g_autofree char *commits = base ? process_capture(argv, root, error) : NULL;
    if (commits && *g_strstrip(commits))
        return g_strsplit(commits, "\n", -1);
    if (commits)
        error_input(error, "no commit up to %s changes the JIT", base);
    error_blame_input(error);
    return NULL;
}
