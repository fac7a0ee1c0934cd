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
    return access < ACCESS_RUN || json_is_true(json_object_get(hello, "may_submit")) ||
           error_input(
               error,
               "this token may only read; ask the farm's owner for one from 'jitfarm token add'");
}

static bool send_blob(struct http_client *farm, const char *hex, struct blobs *blobs,
                      uint64_t *sent_bytes, GError **error)
{
    struct digest digest;
    if (!digest_parse(hex, &digest))
        return error_input(error, "the plan names a malformed file");
    enum blob_encoding encoding;
    g_autoptr(GBytes) stored = blobs_read_stored(blobs, &digest, &encoding, error);
    if (!stored || !transfer_upload(farm, &digest, text_of_bytes(stored), encoding, error))
        return false;
    *sent_bytes += g_bytes_get_size(stored);
    return true;
}

static bool send_missing(struct http_client *farm, GHashTable *needed, struct blobs *blobs,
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
            if (!send_blob(farm, hex, blobs, sent_bytes, error))
                return false;
        }
    }
    return true;
}

bool remote_upload(struct http_client *farm, const struct plan *plan, struct blobs *blobs,
                   uint64_t *sent_bytes, GError **error)
{
    g_autoptr(GHashTable) needed = plan_blobs_new_set();
    return plan_blobs_collect(plan, blobs, needed, error) &&
           send_missing(farm, needed, blobs, sent_bytes, error);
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

static bool fetch_final_results(const struct stored_run *run, GError **error)
{
    for (unsigned i = 0; i < run->plan->shards->len; i++) {
        const struct digest *digest = &run->shards[i].final;
        if (digest_is_set(digest) && !transfer_obtain(run->farm, digest, run->blobs, error))
            return false;
    }
    return true;
}

struct stored_run *remote_load(struct http_client *farm, int64_t id, struct blobs *blobs,
                               GError **error)
{
    g_autofree char *path = path_of(id, "/record");
    json_auto_t *json = http_client_json(farm, "GET", path, NULL, error);
    struct stored_run *run = json ? record_from_json(json, error) : NULL;
    if (!run)
        return NULL;
    run->farm = farm;
    run->blobs = blobs_ref(blobs);
    if (!fetch_final_results(run, error))
        g_clear_pointer(&run, stored_run_free);
    return run;
}
