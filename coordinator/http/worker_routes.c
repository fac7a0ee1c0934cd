#include "coordinator/http/worker_routes.h"

#include "protocol/blobs/blobs.h"
#include "protocol/wire/message.h"

#define DIGEST_LIST_MAX_BYTES ((uint64_t)1 << 20)

static bool get_hello(struct http_request *request, GError **error G_GNUC_UNUSED)
{
    const struct worker_routes_data *data = request->data;
    return http_reply_json(request, json_pack("{s:i, s:s, s:o, s:b}", "protocol", PROTOCOL_VERSION,
                                              "release", message_release(), "dispatcher",
                                              json_from_string(data->dispatcher_address),
                                              "may_submit", request->access >= ACCESS_RUN));
}

static bool read_digest(const char *text, struct digest *digest, GError **error)
{
    return digest_parse(text, digest) ||
           error_input(error, "a blob is named by %d lower-case hex digits", 2 * DIGEST_BYTES);
}

static bool get_blob(struct http_request *request, GError **error)
{
    const struct worker_routes_data *data = request->data;
    struct digest digest;
    if (!read_digest(request->parameters[0], &digest, error))
        return false;
    struct blob_info info;
    if (!blobs_find(data->blobs, &digest, &info, error))
        return false;
    if (!info.exists)
        return http_reply_error(request, 404, "the coordinator has no such blob");
    enum blob_encoding encoding;
    g_autoptr(GBytes) stored = blobs_read_stored(data->blobs, &digest, &encoding, error);
    if (!stored)
        return false;
    http_reply_bytes(request, "application/octet-stream", stored);
    if (encoding == BLOB_ZSTD)
        http_reply_header(request, "Content-Encoding", "zstd");
    return true;
}

static bool open_upload(struct http_request *request, GError **error)
{
    if (request->upload)
        return true;
    const struct worker_routes_data *data = request->data;
    struct digest digest;
    if (!read_digest(request->parameters[0], &digest, error))
        return false;
    const char *named = http_request_header(request, "Content-Encoding");
    if (named && !g_str_equal(named, "zstd"))
        return error_input(error, "the only Content-Encoding is zstd");
    enum blob_encoding encoding = named ? BLOB_ZSTD : BLOB_PLAIN;
    request->upload = blob_receiver_new(data->blobs, &digest, encoding, encoding, error);
    request->free_upload = (GDestroyNotify)blob_receiver_free;
    return request->upload != NULL;
}

static bool receive_blob(struct http_request *request, struct text chunk, GError **error)
{
    return open_upload(request, error) && blob_receiver_write(request->upload, chunk, error);
}

static bool put_blob(struct http_request *request, GError **error)
{
    return open_upload(request, error) && blob_receiver_commit(request->upload, true, error) &&
           http_reply_json(request, json_object());
}

static bool post_verify(struct http_request *request, GError **error)
{
    const struct worker_routes_data *data = request->data;
    struct digest digest;
    bool is_sound;
    return read_digest(request->parameters[0], &digest, error) &&
           blobs_verify(data->blobs, &digest, &is_sound, error) &&
           http_reply_json(request, json_pack("{s:b}", "sound", is_sound));
}

static bool post_missing(struct http_request *request, GError **error)
{
    const struct worker_routes_data *data = request->data;
    json_auto_t *asked = json_loadb(request->body->str, request->body->len, 0, NULL);
    if (!json_is_array(asked))
        return error_input(error, "the body must be a JSON array of digests");
    json_auto_t *missing = json_array();
    for (size_t i = 0; i < json_array_size(asked); i++) {
        struct digest digest;
        bool is_sound;
        if (!read_digest(json_string_value(json_array_get(asked, i)), &digest, error) ||
            !blobs_claim(data->blobs, &digest, &is_sound, error))
            return false;
        if (!is_sound)
            json_array_append_new(missing, json_from_digest(&digest));
    }
    return http_reply_json(request, json_incref(missing));
}

const struct http_route worker_routes[] = {
    {"GET", "/api/v1/hello", ACCESS_READ, .handle = get_hello},
    {"GET", "/api/v1/blobs/*", ACCESS_READ, .handle = get_blob},
    {"PUT", "/api/v1/blobs/*", ACCESS_WORKER, put_blob, BLOB_MAX_BYTES, receive_blob},
    {"POST", "/api/v1/blobs/*/verify", ACCESS_WORKER, .handle = post_verify},
    {"POST", "/api/v1/missing-blobs", ACCESS_WORKER, post_missing,
     .body_max_bytes = DIGEST_LIST_MAX_BYTES},
    {0},
};
