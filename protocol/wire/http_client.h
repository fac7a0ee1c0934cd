/* A blocking HTTP(S) client that keeps its connections alive. One thread at a time may use it. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/text.h"

/* The limit on a response that is kept in memory. */
#define HTTP_ANSWER_MAX_BYTES ((size_t)256 << 20)

/* Every member may be NULL or 0. The strings are copied. */
struct http_client_config {
    const char *base_url;      /* prefixed to each path that starts with a slash */
    const char *token;         /* a bearer token; not forwarded on a redirect to another host */
    const char *ca_file;       /* certificates to trust instead of the system's */
    const atomic_bool *cancel; /* setting it aborts the call in progress */
    unsigned patience_s; /* how long to retry when there is no response; POST is not retried */
};

struct http_client;

struct http_client *http_client_new(const struct http_client_config *config);
void http_client_free(struct http_client *client);

/* Takes the next piece of a successful answer's body. */
typedef bool (*http_sink_fn)(struct text chunk, void *data, GError **error);

struct http_call {
    const char *method;         /* NULL for GET, which follows redirects */
    const char *path;           /* or a whole URL */
    const char *const *headers; /* "Name: value"; NULL-terminated, or NULL */
    struct text body;
    http_sink_fn sink; /* NULL to have the body in `answer` */
    void *sink_data;

    long status;     /* set by the call: 0 if no answer came */
    GString *answer; /* if not NULL, the body is appended to it, whatever the status */
};

/* True for a 2xx status. A 4xx other than 408 and 429 is an ERROR_INPUT that quotes the server, and
 * an untrusted certificate is an ERROR_INPUT too. A sink's error is passed on. Any other failure is
 * an ERROR_SYSTEM. */
bool http_client_call(struct http_client *client, struct http_call *call, GError **error);

/* Sends `body`, which may be NULL, and parses the answer. */
json_t *http_client_json(struct http_client *client, const char *method, const char *path,
                         const json_t *body, GError **error);

/* A header of the latest response, or NULL. Valid until the client is next used. A sink may call
 * this. */
const char *http_client_header(struct http_client *client, const char *name);

/* The host of an http or https URL, with brackets if it is an IPv6 address. */
char *http_url_host(const char *url, GError **error);
/* A loopback host is never reached through a proxy. */
bool http_host_is_loopback(const char *host);
