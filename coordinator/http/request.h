/* What a route's handler is given, and how it answers. */
#pragma once

#include "base/json.h"
#include "coordinator/store/tokens.h"

#define HTTP_PARAMETERS_MAX 4

struct http_request {
    void *data; /* of the route's table */
    /* What the pattern's stars matched, decoded. Never use one as a path unchecked. */
    char *parameters[HTTP_PARAMETERS_MAX];
    enum access access;       /* what its token allows */
    struct named_token token; /* for ACCESS_RUN */
    GString *body;

    /* For a route that takes its body in pieces. */
    void *upload;
    GDestroyNotify free_upload;

    struct MHD_Connection *connection;
    struct MHD_Response *response;
    unsigned status;
};

/* Handlers run on many threads at once, and may block. One either replies and returns true, or
 * sets *error, which is sent as {"error": TEXT}: with 400 for an ERROR_INPUT, else 500. */
typedef bool (*http_handler_fn)(struct http_request *request, GError **error);

struct http_route {
    const char *method;  /* GET also serves HEAD */
    const char *pattern; /* a star stands for one segment of the path */
    enum access access;
    http_handler_fn handle;
    uint64_t body_max_bytes;
    /* If set, it gets the body in pieces, before `handle`, in place of request->body. */
    bool (*receive)(struct http_request *request, struct text chunk, GError **error);
};

/* NULL if there is none. */
const char *http_request_header(const struct http_request *request, const char *name);
const char *http_request_query(const struct http_request *request, const char *name);
/* Reads a number from the query, and leaves *number alone if it is not there. */
bool http_request_number(const struct http_request *request, const char *name, uint64_t max,
                         uint64_t *number, GError **error);

/* These reply with 200 and return true. The first takes the reference to `json`. */
bool http_reply_json(struct http_request *request, json_t *json);
bool http_reply_text(struct http_request *request, const char *content_type, struct text body);
bool http_reply_bytes(struct http_request *request, const char *content_type, GBytes *body);
/* Replies with {"error": TEXT} and returns true. */
bool http_reply_error(struct http_request *request, unsigned status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Adds to the reply that was just made. A value that would break the header is left out. */
void http_reply_header(struct http_request *request, const char *name, const char *value);
