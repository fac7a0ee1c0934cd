#include "coordinator/client/remote.h"

#include "base/files.h"
#include "coordinator/store/record.h"
#include "protocol/blobs/transfer.h"
#include "protocol/plan/plan_blobs.h"
#include "protocol/wire/message.h"

#define DIGESTS_PER_QUESTION 5000

static char *path_of(int64_t id, const char *rest)
{
    return id ? g_strdup_printf("/api/v1/runs/%" G_GINT64_FORMAT "%s", id, rest)
              : g_strconcat("/api/v1/runs/latest", rest, NULL);
}

bool remote_greet(struct http_client *farm, enum access access, GError **error)
{
    json_auto_t *hello = http_client_json(farm, "GET", "/api/v1/hello", NULL, error);
    if (!hello || !message_check_hello(hello, error))
        return false;
    return access < ACCESS_SUBMIT || json_is_true(json_object_get(hello, "may_submit")) ||
           error_input(error, "this token may only read; give the farm's submit token");
}

static bool send_blob(struct http_client *farm, const char *hex, const char *blob_folder,
                      uint64_t *sent_bytes, GError **error)
{
    struct digest digest;
    enum blob_encoding encoding;
    g_autofree char *path =
        digest_parse(hex, &digest) ? blobs_find(blob_folder, &digest, &encoding) : NULL;
    if (!path)
        return error_system(error, "a file that the farm needs is not in %s", blob_folder);
    struct text encoded;
    g_autoptr(GMappedFile) file = files_map(path, &encoded, error);
    if (!file || !transfer_upload(farm, &digest, encoded, encoding, error))
        return false;
    *sent_bytes += encoded.length;
    return true;
}

static bool send_missing(struct http_client *farm, GHashTable *needed, const char *blob_folder,
                         uint64_t *sent_bytes, GError **error)
{
    g_autoptr(GList) names = g_hash_table_get_keys(needed);
    for (const GList *next = names; next;) {
        json_auto_t *asked = json_array();
        for (; next && json_array_size(asked) < DIGESTS_PER_QUESTION; next = next->next)
            json_array_append_new(asked, json_string(next->data));
        json_auto_t *missing =
            http_client_json(farm, "POST", "/api/v1/missing-blobs", asked, error);
        if (!missing)
            return false;
        for (size_t i = 0; i < json_array_size(missing); i++) {
            const char *hex = json_string_value(json_array_get(missing, i));
            if (!hex || !g_hash_table_contains(needed, hex))
                return error_input(error, "the farm asked for a file that is not the run's");
            if (!send_blob(farm, hex, blob_folder, sent_bytes, error))
                return false;
        }
    }
    return true;
}

bool remote_upload(struct http_client *farm, const struct plan *plan, const char *blob_folder,
                   uint64_t *sent_bytes, GError **error)
{
    g_autoptr(GHashTable) needed = plan_blobs_new_set();
    return plan_blobs_collect(plan, blob_folder, needed, error) &&
           send_missing(farm, needed, blob_folder, sent_bytes, error);
}

bool remote_submit(struct http_client *farm, const struct plan *plan, int64_t *id, GError **error)
{
    json_auto_t *json = plan_to_json(plan);
    json_auto_t *status = http_client_json(farm, "POST", "/api/v1/runs", json, error);
    *id = json_integer_value(json_object_get(status, "id"));
    return status && (*id > 0 || error_input(error, "the farm gave the run no number"));
}

json_t *remote_status(struct http_client *farm, int64_t id, GError **error)
{
    g_autofree char *path = path_of(id, "");
    return http_client_json(farm, "GET", path, NULL, error);
}

json_t *remote_cancel(struct http_client *farm, int64_t id, const char *reason, GError **error)
{
    g_autofree char *path = path_of(id, "/cancel");
    json_auto_t *body = json_pack("{s:o}", "reason", json_from_string(reason));
    return http_client_json(farm, "POST", path, body, error);
}

static bool fetch_comparisons(struct http_client *farm, const struct stored_run *run,
                              const char *blob_folder, GError **error)
{
    uint64_t wire_bytes = 0;
    for (unsigned i = 0; i < run->plan->shards->len; i++) {
        const struct digest *digest = &run->shards[i].comparison;
        if (digest_is_set(digest) && !blobs_touch(blob_folder, digest) &&
            !transfer_download(farm, digest, blob_folder, &wire_bytes, error))
            return false;
    }
    return true;
}

struct stored_run *remote_load(struct http_client *farm, int64_t id, const char *blob_folder,
                               GError **error)
{
    g_autofree char *path = path_of(id, "/record");
    json_auto_t *json = http_client_json(farm, "GET", path, NULL, error);
    struct stored_run *run = json ? record_from_json(json, error) : NULL;
    if (!run || !fetch_comparisons(farm, run, blob_folder, error)) {
        stored_run_free(run);
        return NULL;
    }
    run->farm = farm;
    return run;
}
