#include "coordinator/github/pull_request.h"

#include "base/json.h"
#include "dashboards/markdown/report_markdown.h"

#define COMMENT_PAGES_MAX 1000
#define DESCRIPTION_MAX_CHARACTERS 140

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

/* The name and the address are bounded so that they fit in COMMENT_SPARE_BYTES. */
bool pull_request_check(const struct pull_request *request, GError **error)
{
    if (!request->repository || !matches("^[\\w-]+/(?!\\.+$)[\\w.-]+$", request->repository))
        return error_input(error, "give the repository as --repo OWNER/NAME");
    if (request->number < 0 || (request->number == 0 && !request->commit))
        return error_input(error,
                           "give --pr NUMBER for a comment, --commit SHA for a status, or both");
    if (request->commit && !matches("^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$", request->commit))
        return error_input(error, "--commit takes a whole hash, as 'git rev-parse HEAD' prints it");
    if (!matches("^[A-Za-z0-9_ ./-]{1,60}$", request->name))
        return error_input(error, "--name takes up to 60 letters, digits, spaces and ._/-");
    if (request->details_url && !matches("^https?://[!-;=?-~]{1,400}$", request->details_url))
        return error_input(error,
                           "--details-url takes an http or https address of up to 400 characters");
    return true;
}

/* Leaves *login NULL for an app's token, such as a workflow's, which may not ask who it is. */
static bool find_login(struct github *github, char **login, GError **error)
{
    struct github_call call = {.path = "/user", .repeatable = true};
    g_autoptr(GError) failure = NULL;
    json_auto_t *user = github_call(github, &call, &failure);
    *login = json_copy_string(user, "login");
    if (user || (call.status == 403 && error_code_of(failure) == ERROR_INPUT))
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* Anyone can paste the marker, so the author counts too. */
static bool is_ours(const json_t *comment, const char *marker, const char *login)
{
    const char *body = json_string_value(json_object_get(comment, "body"));
    const json_t *user = json_object_get(comment, "user");
    const char *author = json_string_value(json_object_get(user, login ? "login" : "type"));
    return body && g_str_has_prefix(body, marker) && g_strcmp0(author, login ? login : "Bot") == 0;
}

/* Finds our earlier comment. Leaves *id 0 if there is none. */
static bool find_comment(struct github *github, const char *comments_path, const char *marker,
                         json_int_t *id, GError **error)
{
    g_autofree char *login = NULL;
    if (!find_login(github, &login, error))
        return false;
    g_autofree char *address = g_strconcat(comments_path, "?per_page=100", NULL);
    for (int pages = 0; address; pages++) {
        if (pages == COMMENT_PAGES_MAX)
            return error_system(error, "there are more than %d pages of comments", pages);
        json_auto_t *page =
            github_call(github, &(struct github_call){.path = address, .repeatable = true}, error);
        if (!page)
            return false;
        for (size_t i = 0; i < json_array_size(page); i++)
            if (is_ours(json_array_get(page, i), marker, login)) {
                *id = json_integer_value(json_object_get(json_array_get(page, i), "id"));
                return true;
            }
        g_free(address);
        address = github_next_page(github);
    }
    return true;
}

static char *comment_body(const struct pull_request *request, const char *marker,
                          const char *comment)
{
    GString *body = g_string_new(marker);
    g_string_append_printf(body, "\n%s\n", comment);
    if (request->commit)
        g_string_append_printf(body, "For commit %s. ", request->commit);
    if (request->details_url)
        g_string_append_printf(body, "[The whole report](<%s>)", request->details_url);
    return g_string_free(body, false);
}

char *pull_request_post_comment(struct github *github, const struct pull_request *request,
                                const char *comment, GError **error)
{
    g_autofree char *marker = g_strdup_printf("<!-- jitfarm: %s -->", request->name);
    g_autofree char *text = comment_body(request, marker, comment);
    if (strlen(text) > GITHUB_COMMENT_MAX_BYTES) {
        error_input(error, "the comment has %zu bytes, and GitHub takes %d", strlen(text),
                    GITHUB_COMMENT_MAX_BYTES);
        return NULL;
    }
    g_autofree char *comments_path =
        g_strdup_printf("/repos/%s/issues/%d/comments", request->repository, request->number);
    json_int_t id = 0;
    if (!find_comment(github, comments_path, marker, &id, error))
        return NULL;

    g_autofree char *own_path =
        g_strdup_printf("/repos/%s/issues/comments/%" JSON_INTEGER_FORMAT, request->repository, id);
    json_auto_t *body = json_pack("{so}", "body", json_from_string(text));
    struct github_call update = {"PATCH", own_path, body, .repeatable = true};
    struct github_call create = {"POST", comments_path, body, .repeatable = false};
    json_auto_t *posted = github_call(github, id ? &update : &create, error);
    if (!posted)
        return NULL;
    char *address = json_copy_string(posted, "html_url");
    return address ? address : g_strdup("");
}

static const char *first_crossed_gate(const json_t *report)
{
    const json_t *gates = json_object_get(json_object_get(report, "notices"), "gates_crossed");
    return json_string_value(json_array_get(gates, 0));
}

static const char *state_of(const json_t *report)
{
    if (json_is_true(json_object_get(report, "failed")))
        return "failure";
    /* Later shards can still bring a sum back under its gate. */
    if (json_is_object(json_object_get(report, "partial")))
        return "pending";
    if (first_crossed_gate(report))
        return "failure";
    const char *verdict = json_string_value(json_object_get(report, "verdict"));
    return g_strcmp0(verdict, verdict_name(VERDICT_NO_DATA)) == 0 ? "error" : "success";
}

static char *description_of(const json_t *report)
{
    const char *title = json_string_value(json_object_get(report, "title"));
    const char *gate = first_crossed_gate(report);
    g_autofree char *text = g_strconcat(title ? title : "", gate ? ": " : NULL, gate, NULL);
    char *description = g_str_to_ascii(text, "C");
    if (strlen(description) > DESCRIPTION_MAX_CHARACTERS)
        g_strlcpy(description + DESCRIPTION_MAX_CHARACTERS - strlen("..."), "...", sizeof "...");
    return description;
}

const char *pull_request_post_status(struct github *github, const struct pull_request *request,
                                     const json_t *report, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("/repos/%s/statuses/%s", request->repository, request->commit);
    g_autofree char *description = description_of(report);
    json_auto_t *body =
        json_pack("{ss ss ss ss*}", "state", state_of(report), "context", request->name,
                  "description", description, "target_url", request->details_url);
    json_auto_t *posted =
        github_call(github, &(struct github_call){"POST", path, body, .repeatable = true}, error);
    return posted ? state_of(report) : NULL;
}
