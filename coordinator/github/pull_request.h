/* Puts a report on a pull request: one comment, updated in place, and a commit status. */
#pragma once

#include "coordinator/github/github.h"

struct pull_request {
    const char *repository;  /* OWNER/NAME */
    int number;              /* 0 for no comment */
    const char *commit;      /* NULL for no status */
    const char *name;        /* distinguishes this comment and status from other runs' */
    const char *details_url; /* may be NULL */
};

/* Validates the request; the error is an ERROR_INPUT. The functions below need a valid request. */
bool pull_request_check(const struct pull_request *request, GError **error);

/* `comment` is the text of comment.md. Returns the comment's address on the web. */
char *pull_request_post_comment(struct github *github, const struct pull_request *request,
                                const char *comment, GError **error);

/* `report` is report.json. Returns the state that it set, such as "success". */
const char *pull_request_post_status(struct github *github, const struct pull_request *request,
                                     const json_t *report, GError **error);
