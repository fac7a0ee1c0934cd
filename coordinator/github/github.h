/* GitHub's REST API, used as its "Best practices" page asks: one request at a time, pages by
 * their Link headers, redirects followed, and rate limits waited out. */
#pragma once

#include <jansson.h>

#include "base/error.h"

struct github_config {
    const char *api_url;
    const char *token;
    /* The total wait allowed for rate limits and retries. */
    unsigned max_wait_s;
    void (*on_wait)(unsigned seconds, const char *reason); /* may be NULL */
};

struct github;

struct github *github_new(const struct github_config *config);
void github_free(struct github *github);

struct github_call {
    const char *method;
    const char *path; /* or an address that GitHub gave */
    const json_t *body;
    bool repeatable; /* safe to repeat, so it is retried after a server error */
    long status;     /* set by the call */
};

/* Returns the response's JSON. A refusal is an ERROR_INPUT. */
json_t *github_call(struct github *github, struct github_call *call, GError **error);
/* The address of the page after the latest answer, or NULL. The caller frees it. */
char *github_next_page(struct github *github);
