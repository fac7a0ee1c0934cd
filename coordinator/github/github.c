#include "coordinator/github/github.h"

#include "base/json.h"
#include "protocol/wire/http_client.h"

#define ATTEMPTS 6
/* GitHub's advice for a secondary rate limit that names no time. */
#define RATE_LIMIT_WAIT_S 60
#define FAULT_WAIT_S 1

struct github {
    struct http_client *http;
    char *api_url; /* ends in a slash */
    int64_t wait_left_s;
    int64_t quota_resets_at_s; /* 0 unless the latest answer used the quota up */
    void (*on_wait)(unsigned seconds, const char *reason);
};

struct github *github_new(const struct github_config *config)
{
    struct github *github = g_new(struct github, 1);
    *github = (struct github){
        .http = http_client_new(
            &(struct http_client_config){.base_url = config->api_url, .token = config->token}),
        .api_url =
            g_strconcat(config->api_url, g_str_has_suffix(config->api_url, "/") ? "" : "/", NULL),
        .wait_left_s = config->max_wait_s,
        .on_wait = config->on_wait,
    };
    return github;
}

void github_free(struct github *github)
{
    http_client_free(github->http);
    g_free(github->api_url);
    g_free(github);
}

/* -1 if the latest answer has no such number. */
static int64_t header_number(struct github *github, const char *name)
{
    const char *text = http_client_header(github->http, name);
    gint64 number;
    return text && g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &number, NULL) ? number : -1;
}

static bool wait_for(struct github *github, int64_t seconds, const char *reason, GError **error)
{
    if (seconds <= 0)
        return true;
    if (seconds > github->wait_left_s)
        return error_system(
            error, "%s; the next try is due in %" G_GINT64_FORMAT " s, which is past --max-wait",
            reason, seconds);
    if (github->on_wait)
        github->on_wait(seconds, reason);
    github->wait_left_s -= seconds;
    g_usleep(seconds * G_USEC_PER_SEC);
    return true;
}

static bool wait_for_quota(struct github *github, GError **error)
{
    int64_t now_s = g_get_real_time() / G_USEC_PER_SEC;
    return wait_for(github, github->quota_resets_at_s - now_s, "GitHub's rate limit is used up",
                    error);
}

static bool send_once(struct github *github, struct github_call *call, const char *address,
                      GString *answer, GError **error)
{
    g_autofree char *body = call->body ? json_to_text(call->body) : g_strdup("");
    struct http_call http = {
        .method = call->method,
        .path = address,
        .headers = (const char *const[]){"Accept: application/vnd.github+json",
                                         "X-GitHub-Api-Version: 2022-11-28",
                                         "Content-Type: application/json", NULL},
        .body = text_of(body),
        .answer = g_string_truncate(answer, 0),
    };
    bool done = http_client_call(github->http, &http, error);
    call->status = http.status;
    bool used_up = header_number(github, "x-ratelimit-remaining") == 0;
    github->quota_resets_at_s = used_up ? MAX(header_number(github, "x-ratelimit-reset"), 0) : 0;
    return done;
}

/* How long to wait before trying a failed call again, or -1 if that cannot help. */
static int64_t retry_wait_s(struct github *github, const struct github_call *call,
                            const GError *failure, int attempt)
{
    if (call->status == 403 || call->status == 429) {
        int64_t asked_s = header_number(github, "retry-after");
        if (asked_s >= 0)
            return asked_s;
        /* wait_for_quota() waits for the reset. This extra pause allows for our clock being ahead
         * of GitHub's. */
        if (github->quota_resets_at_s)
            return FAULT_WAIT_S << attempt;
        if (call->status == 429 || strstr(failure->message, "rate limit"))
            return RATE_LIMIT_WAIT_S << attempt;
    }
    bool is_fault = error_code_of(failure) == ERROR_SYSTEM;
    return is_fault && call->repeatable ? FAULT_WAIT_S << attempt : -1;
}

/* The token goes with every request, so an address from an answer must stay within the API. */
static bool check_address(const struct github *github, const char *address, GError **error)
{
    return address[0] == '/' || g_str_has_prefix(address, github->api_url) ||
           error_input(error, "GitHub pointed to %s, which is outside %s", address,
                       github->api_url);
}

json_t *github_call(struct github *github, struct github_call *call, GError **error)
{
    g_autofree char *address = g_strdup(call->path);
    g_autoptr(GString) answer = g_string_new("");
    for (int attempt = 0; check_address(github, address, error) && wait_for_quota(github, error);
         attempt++) {
        g_autoptr(GError) failure = NULL;
        if (send_once(github, call, address, answer, &failure))
            return json_from_text((struct text){answer->str, answer->len}, error);

        const char *location = http_client_header(github->http, "location");
        bool moved = location && call->status / 100 == 3;
        int64_t wait_s = moved ? 0 : retry_wait_s(github, call, failure, attempt);
        if (wait_s < 0 || attempt + 1 == ATTEMPTS) {
            g_propagate_error(error, g_steal_pointer(&failure));
            break;
        }
        if (moved) {
            g_free(address);
            address = g_strdup(location);
        }
        if (!wait_for(github, wait_s, failure->message, error))
            break;
    }
    return NULL;
}

char *github_next_page(struct github *github)
{
    const char *links = http_client_header(github->http, "link");
    g_autoptr(GRegex) next = g_regex_new("<([^>]*)>;\\s*rel=\"next\"", 0, 0, ERROR_NOT_NEEDED);
    g_autoptr(GMatchInfo) match = NULL;
    return links && g_regex_match(next, links, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}
