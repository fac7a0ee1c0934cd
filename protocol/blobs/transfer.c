#include "protocol/blobs/transfer.h"

struct download {
    struct http_client *client;
    const struct digest *digest;
    struct blobs *blobs;
    struct blob_receiver *receiver; /* made once the headers have told the encoding */
    uint64_t wire_bytes;
};

static char *path_of(const struct digest *digest)
{
    return g_strconcat("/api/v1/blobs/", digest->hex, NULL);
}

static bool open_receiver(struct download *download, GError **error)
{
    if (!download->receiver) {
        const char *encoding = http_client_header(download->client, "Content-Encoding");
        enum blob_encoding sent = g_strcmp0(encoding, "zstd") == 0 ? BLOB_ZSTD : BLOB_PLAIN;
        download->receiver =
            blob_receiver_new(download->blobs, download->digest, sent, BLOB_PLAIN, error);
    }
    return download->receiver != NULL;
}

static bool take_chunk(struct text chunk, void *data, GError **error)
{
    struct download *download = data;
    download->wire_bytes += chunk.length;
    return open_receiver(download, error) && blob_receiver_write(download->receiver, chunk, error);
}

/* Asks the coordinator to verify its copy. It removes a damaged copy, which can then be made
 * again. */
static void report_damage(struct http_client *client, const char *blob_path)
{
    g_autofree char *path = g_strconcat(blob_path, "/verify", NULL);
    /* A failure here is harmless: the download's error is reported, and a retry asks again. */
    http_client_call(client, &(struct http_call){.method = "POST", .path = path}, ERROR_NOT_NEEDED);
}

bool transfer_download(struct http_client *client, const struct digest *digest, struct blobs *blobs,
                       uint64_t *wire_bytes, GError **error)
{
    g_autofree char *path = path_of(digest);
    struct download download = {.client = client, .digest = digest, .blobs = blobs};
    struct http_call call = {.path = path,
                             .headers = (const char *const[]){"Accept-Encoding: zstd", NULL},
                             .sink = take_chunk,
                             .sink_data = &download};
    bool ok = http_client_call(client, &call, error) && open_receiver(&download, error) &&
              blob_receiver_commit(download.receiver, false, error);
    g_clear_pointer(&download.receiver, blob_receiver_free);
    *wire_bytes += download.wire_bytes;
    if (ok)
        return true;
    if (call.status == 200 && error && error_code_of(*error) == ERROR_INPUT)
        report_damage(client, path);
    g_prefix_error(error, "cannot fetch blob %s: ", digest->hex);
    return call.status == 401 ? false : error_blame_system(error);
}

bool transfer_obtain(struct http_client *client, const struct digest *digest, struct blobs *blobs,
                     GError **error)
{
    bool is_here = !client;
    return (is_here || blobs_claim(blobs, digest, &is_here, error)) &&
           (is_here || transfer_download(client, digest, blobs, &(uint64_t){0}, error));
}

bool transfer_upload(struct http_client *client, const struct digest *digest, struct text encoded,
                     enum blob_encoding encoding, GError **error)
{
    g_autofree char *path = path_of(digest);
    const char *const headers[] = {"Content-Type: application/octet-stream",
                                   encoding == BLOB_ZSTD ? "Content-Encoding: zstd" : NULL, NULL};
    struct http_call call = {.method = "PUT", .path = path, .headers = headers, .body = encoded};
    if (http_client_call(client, &call, error))
        return true;
    g_prefix_error(error, "cannot send blob %s: ", digest->hex);
    return false;
}

GBytes *transfer_pack_excerpt(struct http_client *farm, const struct digest *pack,
                              const char *context, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(context, NULL, FALSE);
    g_autofree char *path = g_strdup_printf("/api/v1/packs/%s?context=%s", pack->hex, escaped);
    g_autoptr(GString) answer = g_string_new(NULL);
    if (!http_client_call(farm, &(struct http_call){.path = path, .answer = answer}, error))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&answer));
}
