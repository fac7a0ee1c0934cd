/* Downloads that survive a bad connection. */
#pragma once

#include "protocol/wire/http_client.h"

/* `total_bytes` is 0 if the server does not say. */
typedef void (*download_progress_fn)(uint64_t bytes, uint64_t total_bytes, void *data);

struct download {
    const char *address; /* as struct http_call's path */
    const char *path;
    download_progress_fn on_progress; /* may be NULL */
    void *data;
    bool missing; /* set by the call: the server has no such file */
};

/* Makes `path` only when all of it has come. Until then the bytes are in PATH.part, where a later
 * call finds them and carries on, unless the server's file has been replaced. */
bool download_file(struct http_client *client, struct download *download, GError **error);

/* The body of a small answer, with the same retries. */
GString *download_text(struct http_client *client, const char *address, GError **error);
