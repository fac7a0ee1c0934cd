#include "base/json.h"
#include "base/printable.h"
#include "cli/command.h"
#include "coordinator/github/pull_request.h"
#include "dashboards/data/report_json.h"

#define DEFAULT_API_URL "https://api.github.com"
#define DEFAULT_MAX_WAIT_S 900

extern const struct command command_post;

struct post_flags {
    char *repository;
    char *commit;
    char *name;
    char *details_url;
    char *api_url;
    int number;
    int max_wait_s;
};

static const char *first_set(const char *flag, const char *variable, const char *fallback)
{
    const char *value = flag ? flag : g_getenv(variable);
    return value && *value ? value : fallback;
}

static char *read_file(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        g_prefix_error(error, "%s is not the --out folder of a run: ", folder);
        error_blame_input(error);
    }
    return text;
}

static json_t *read_report(const char *folder, GError **error)
{
    g_autofree char *text = read_file(folder, "report.json", error);
    if (!text)
        return NULL;
    json_auto_t *report = json_from_text(text_of(text), error);
    if (!report) {
        g_prefix_error(error, "%s/report.json: ", folder);
        error_blame_input(error);
        return NULL;
    }
    if (json_integer_value(json_object_get(report, "version")) == REPORT_JSON_VERSION)
        return json_incref(report);
    error_input(error, "%s/report.json is not a report of version %d", folder, REPORT_JSON_VERSION);
    return NULL;
}

static void print_wait(unsigned seconds, const char *reason)
{
    g_autofree char *line = printable(reason);
    g_printerr("%s; waiting %u s\n", line, seconds);
}

static bool post_comment(struct github *github, const struct pull_request *request,
                         const char *folder, GError **error)
{
    g_autofree char *comment = read_file(folder, "comment.md", error);
    g_autofree char *address =
        comment ? pull_request_post_comment(github, request, comment, error) : NULL;
    if (!address) {
        g_prefix_error(error, "cannot comment on %s#%d: ", request->repository, request->number);
        return false;
    }
    g_print("comment: %s\n", address);
    return true;
}

static bool post_status(struct github *github, const struct pull_request *request,
                        const json_t *report, GError **error)
{
    const char *state = pull_request_post_status(github, request, report, error);
    if (!state) {
        g_prefix_error(error, "cannot set the status of %s: ", request->commit);
        return false;
    }
    g_print("status: %s\n", state);
    return true;
}

static bool post(const struct post_flags *flags, GStrv folders, GError **error)
{
    struct pull_request request = {
        .repository = first_set(flags->repository, "GITHUB_REPOSITORY", NULL),
        .number = flags->number,
        .commit = flags->commit,
        .name = flags->name ? flags->name : "jitfarm",
        .details_url = flags->details_url,
    };
    g_autofree char *token = g_strstrip(g_strdup(first_set(NULL, "GITHUB_TOKEN", "")));
    if (g_strv_length(folders) != 1)
        return error_input(error,
                           "name one folder: the --out of 'jitfarm diff', 'bench' or 'report'");
    if (!pull_request_check(&request, error))
        return false;
    if (!g_regex_match_simple("^[!-~]+$", token, G_REGEX_RAW, 0))
        return error_input(error, "set GITHUB_TOKEN to a token that may write pull requests and "
                                  "commit statuses");
    json_auto_t *report = read_report(folders[0], error);
    if (!report)
        return false;

    struct github *github = github_new(&(struct github_config){
        .api_url = first_set(flags->api_url, "GITHUB_API_URL", DEFAULT_API_URL),
        .token = token,
        .max_wait_s = MAX(flags->max_wait_s, 0),
        .on_wait = print_wait,
    });
    /* The status goes first, since it is what blocks a merge. */
    bool posted = (!request.commit || post_status(github, &request, report, error)) &&
                  (!request.number || post_comment(github, &request, folders[0], error));
    github_free(github);
    return posted;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct post_flags flags = {.max_wait_s = DEFAULT_MAX_WAIT_S};
    const GOptionEntry entries[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &flags.repository,
         "The repository (default: $GITHUB_REPOSITORY)", "OWNER/NAME"},
        {"pr", 0, 0, G_OPTION_ARG_INT, &flags.number, "Comment on this pull request", "NUMBER"},
        {"commit", 0, 0, G_OPTION_ARG_FILENAME, &flags.commit, "Set this commit's status", "SHA"},
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &flags.name,
         "Each name has a comment and a status of its own (default: jitfarm)", "NAME"},
        {"details-url", 0, 0, G_OPTION_ARG_FILENAME, &flags.details_url,
         "Where the whole report is", "URL"},
        {"api-url", 0, 0, G_OPTION_ARG_FILENAME, &flags.api_url,
         "GitHub's API (default: $GITHUB_API_URL, or " DEFAULT_API_URL ")", "URL"},
        {"max-wait", 0, 0, G_OPTION_ARG_INT, &flags.max_wait_s,
         "Wait this long in all for rate limits and retries (default: " G_STRINGIFY(
             DEFAULT_MAX_WAIT_S) ")",
         "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) folders =
        command_parse(&command_post, argv, (const GOptionEntry *[]){entries, NULL}, error);
    bool posted = folders && post(&flags, folders, error);
    g_free(flags.repository);
    g_free(flags.commit);
    g_free(flags.name);
    g_free(flags.details_url);
    g_free(flags.api_url);
    return posted ? EXIT_OK : ERROR_INPUT;
}

const struct command command_post = {
    .name = "post",
    .operands = "OUT",
    .summary = "Put a report on a GitHub pull request, as a comment and a commit status",
    .example = "jitfarm post --repo dotnet/runtime --pr 12345 --commit $(git rev-parse HEAD) out",
    .run = run,
};
