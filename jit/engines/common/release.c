#include "jit/engines/common/release.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "jit/model/target.h"

#define PREFIX "dotnet:"
/* Earlier Release JITs print no listings with code bytes. */
#define FIRST_RELEASE 8
#define LAST_RELEASE 99

/* Restoring this brings crossgen2 and the framework. The empty files beside it keep the build
 * settings of an enclosing checkout away. */
#define PROJECT                                                                                    \
    "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup>"                                           \
    "<TargetFramework>net%u.0</TargetFramework><RuntimeIdentifier>%s</RuntimeIdentifier>"          \
    "<OutputType>Exe</OutputType><SelfContained>true</SelfContained>"                              \
    "<PublishReadyToRun>true</PublishReadyToRun><NuGetAudit>false</NuGetAudit>"                    \
    "<DisableTransitiveFrameworkReferenceDownloads>true"                                           \
    "</DisableTransitiveFrameworkReferenceDownloads></PropertyGroup></Project>\n"

static const char *const fences[] = {"Directory.Build.props", "Directory.Build.targets",
                                     "Directory.Packages.props"};

bool release_is_named(const char *name)
{
    return g_str_has_prefix(name, PREFIX);
}

unsigned release_number(const char *name)
{
    guint64 number = 0;
    if (release_is_named(name))
        g_ascii_string_to_unsigned(name + strlen(PREFIX), 10, FIRST_RELEASE, LAST_RELEASE, &number,
                                   NULL);
    return (unsigned)number;
}

/* The path below `folder` that matches `pattern`, or NULL. */
static char *find_below(const char *folder, const char *pattern)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = folder; *at; at++)
        g_string_append_printf(escaped, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    g_string_append_printf(escaped, "/%s", pattern);
    glob_t matches;
    char *path = glob(escaped->str, 0, NULL, &matches) == 0 ? g_strdup(matches.gl_pathv[0]) : NULL;
    globfree(&matches);
    return path;
}

static bool locate(struct release *release, const char *folder)
{
    release_fini(release);
    release->tools = find_below(folder, "microsoft.netcore.app.crossgen2.*/*/tools");
    release->framework =
        find_below(folder, "microsoft.netcore.app.runtime.*/*/runtimes/*/lib/net*");
    if (!release->tools || !release->framework)
        return false;
    g_autofree char *package = g_path_get_dirname(release->tools);
    release->version = g_path_get_basename(package);
    return true;
}

static bool write_in(const char *folder, const char *name, const char *content, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return files_write(path, text_of(content), error);
}

static bool restore(unsigned number, const char *scratch, GError **error)
{
    g_autofree char *project = g_strdup_printf(PROJECT, number, target_host()->name);
    if (!files_make_folder(scratch, 0777, error) ||
        !write_in(scratch, "release.csproj", project, error) ||
        !write_in(scratch, "global.json", "{}\n", error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(fences); i++)
        if (!write_in(scratch, fences[i], "<Project/>\n", error))
            return false;

    const char *argv[] = {"dotnet",   "restore",     "release.csproj", "--packages",
                          "packages", "--verbosity", "quiet",          "--disable-build-servers",
                          NULL};
    g_autofree char *printed = process_capture(argv, scratch, error);
    if (!printed && error && *error && strstr((*error)->message, "NETSDK1045"))
        error_blame_input(error); /* the SDK is older than the release */
    return printed != NULL;
}

/* The folder appears only when it is whole. */
static bool download(struct release *release, unsigned number, const char *folder, GError **error)
{
    fprintf(stderr, "Obtaining .NET %u's JITs and framework with the dotnet SDK\n", number);
    g_autofree char *scratch = g_strconcat(folder, ".partial", NULL);
    g_autofree char *packages = g_build_filename(scratch, "packages", NULL);
    files_remove_tree(scratch);
    files_remove_tree(folder);
    bool done = restore(number, scratch, error) &&
                (rename(packages, folder) == 0 || error_errno(error, "cannot make %s", folder)) &&
                (locate(release, folder) || error_system(error, "the SDK brought no crossgen2"));
    files_remove_tree(scratch);
    if (!done)
        g_prefix_error(error,
                       "cannot obtain .NET %u, which needs a .NET SDK of %u or later: ", number,
                       number);
    return done;
}

bool release_obtain(struct release *release, const char *name, const char *state_folder,
                    GError **error)
{
    *release = (struct release){0};
    unsigned number = release_number(name);
    if (number == 0)
        return error_input(error, "%s is not a release; write dotnet:N, with N from %d up", name,
                           FIRST_RELEASE);
    g_autofree char *releases = g_build_filename(state_folder, "releases", NULL);
    g_autofree char *folder = g_strdup_printf("%s/%u", releases, number);
    if (locate(release, folder))
        return true;

    int lock = files_make_folder(releases, 0777, error) ? files_lock(releases, error) : -1;
    if (lock < 0)
        return false;
    bool obtained = locate(release, folder) || download(release, number, folder, error);
    close(lock);
    return obtained;
}

void release_fini(struct release *release)
{
    g_free(release->version);
    g_free(release->tools);
    g_free(release->framework);
    *release = (struct release){0};
}
