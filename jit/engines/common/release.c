#include "jit/engines/common/release.h"

#include <archive.h>
#include <archive_entry.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "jit/model/target.h"

#define PREFIX "dotnet:"
/* Earlier Release JITs print no listings with code bytes. */
#define FIRST_RELEASE 8
#define LAST_RELEASE 99
#define TOOLS_PACKAGE "microsoft.netcore.app.crossgen2.*"
#define FRAMEWORK_PACKAGE "microsoft.netcore.app.runtime.*"
#define ARCHIVE_BLOCK_BYTES 4096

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

/* Whether the files below `part` of a package's folder have the sizes that its archive lists. */
static bool matches_archive(const char *folder, const char *package, const char *part)
{
    g_autofree char *pattern = g_strconcat(package, "/*/*.nupkg", NULL);
    g_autofree char *path = find_below(folder, pattern);
    if (!path)
        return false;
    g_autofree char *root = g_path_get_dirname(path);
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    int status = archive_read_open_filename(archive, path, ARCHIVE_BLOCK_BYTES);
    struct archive_entry *entry;
    while (status == ARCHIVE_OK &&
           (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
        g_autofree char *name = g_uri_unescape_string(archive_entry_pathname(entry), NULL);
        if (!name || !g_str_has_prefix(name, part) || g_str_has_suffix(name, ".xml") ||
            archive_entry_filetype(entry) != AE_IFREG)
            continue;
        g_autofree char *unpacked = g_build_filename(root, name, NULL);
        struct stat file;
        if (stat(unpacked, &file) != 0 || file.st_size != archive_entry_size(entry))
            break;
    }
    archive_read_free(archive);
    return status == ARCHIVE_EOF;
}

static bool locate(struct release *release, const char *folder)
{
    release_fini(release);
    release->tools = find_below(folder, TOOLS_PACKAGE "/*/tools");
    release->framework = find_below(folder, FRAMEWORK_PACKAGE "/*/runtimes/*/lib/net*");
    /* A framework that has lost a file would silently give other results. */
    if (!release->tools || !release->framework ||
        !matches_archive(folder, TOOLS_PACKAGE, "tools/") ||
        !matches_archive(folder, FRAMEWORK_PACKAGE, "runtimes/"))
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
    bool done = restore(number, scratch, error);
    if (done)
        files_remove_tree(folder);
    done =
        done && (rename(packages, folder) == 0 || error_errno(error, "cannot make %s", folder)) &&
        (locate(release, folder) ||
         error_system(error, "what the SDK brought to %s is incomplete or cannot be read", folder));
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

    g_autofree char *lock_path = g_strconcat(folder, ".lock", NULL);
    int lock = files_make_folder(releases, 0777, error) ? files_lock(lock_path, error) : -1;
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
