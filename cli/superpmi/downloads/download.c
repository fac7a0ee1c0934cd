#include "cli/superpmi/downloads/download.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/files.h"

#define FAILURES_MAX 5 /* in a row, without getting further than before */
#define FIRST_PAUSE_MS 100
/* Without this header Azure follows its rules of 2009, and ignores a range that has no end. */
#define VERSION_HEADER "x-ms-version: 2020-04-08"

enum {
    HTTP_PARTIAL = 206,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_RANGE = 416,
};

struct transfer {
    struct http_client *client;
    const struct download *download;
    const struct http_call *call;
    struct draft draft;
    const char *tag_path; /* holds the ETag of the file that the part is from */
    uint64_t bytes, total_bytes;
    bool answered; /* this attempt's headers have been looked at */
};

/* Pauses and returns true if another attempt is worth making; else passes `cause` on. */
static bool should_retry(unsigned failures, GError *cause, GError **error)
{
    if (error_code_of(cause) != ERROR_SYSTEM || failures >= FAILURES_MAX) {
        g_propagate_error(error, cause);
        return false;
    }
    g_error_free(cause);
    g_usleep(((gulong)FIRST_PAUSE_MS * 1000) << failures);
    return true;
}

static bool restart(struct transfer *transfer, GError **error)
{
    transfer->bytes = 0;
    return ftruncate(transfer->draft.fd, 0) == 0 ||
           error_errno(error, "cannot empty a partial download");
}

/* False also if the saved ETag cannot be read, and the download then starts again. */
static bool continues_part(const struct transfer *transfer, const char *tag)
{
    g_autofree char *saved_tag = NULL;
    g_autofree char *range = g_strdup_printf("bytes %" PRIu64 "-", transfer->bytes);
    const char *sent = http_client_header(transfer->client, "Content-Range");
    return sent && g_str_has_prefix(sent, range) &&
           g_file_get_contents(transfer->tag_path, &saved_tag, NULL, ERROR_NOT_NEEDED) &&
           g_str_equal(saved_tag, tag);
}

static bool read_headers(struct transfer *transfer, GError **error)
{
    const char *header = http_client_header(transfer->client, "ETag");
    g_autofree char *tag = g_strdup(header ? header : "");
    transfer->answered = true;
    if (transfer->call->status != HTTP_PARTIAL) {
        if (!restart(transfer, error) || !files_write(transfer->tag_path, text_of(tag), error))
            return false;
    } else if (!continues_part(transfer, tag)) {
        return restart(transfer, error) && error_system(error, "the file keeps changing");
    }
    const char *length = http_client_header(transfer->client, "Content-Length");
    transfer->total_bytes = length ? transfer->bytes + g_ascii_strtoull(length, NULL, 10) : 0;
    return true;
}

static bool take_chunk(struct text chunk, void *data, GError **error)
{
    struct transfer *transfer = data;
    const struct download *download = transfer->download;
    if (!transfer->answered && !read_headers(transfer, error))
        return false;
    if (!draft_write(&transfer->draft, chunk, error))
        return false;
    transfer->bytes += chunk.length;
    if (download->on_progress)
        download->on_progress(transfer->bytes, transfer->total_bytes, download->data);
    return true;
}

static bool attempt(struct transfer *transfer, bool *missing, GError **error)
{
    g_autofree char *range = g_strdup_printf("Range: bytes=%" PRIu64 "-", transfer->bytes);
    struct http_call call = {
        .path = transfer->download->address,
        .headers = (const char *const[]){VERSION_HEADER, transfer->bytes ? range : NULL, NULL},
        .sink = take_chunk,
        .sink_data = transfer,
    };
    transfer->call = &call;
    transfer->answered = false;
    bool done = http_client_call(transfer->client, &call, error) &&
                (transfer->answered || read_headers(transfer, error));
    transfer->call = NULL;
    *missing = call.status == HTTP_NOT_FOUND;
    if (call.status != HTTP_BAD_RANGE)
        return done;
    g_clear_error(error);
    return restart(transfer, error) && error_system(error, "the server refuses to resume");
}

static bool transfer_all(struct transfer *transfer, bool *missing, GError **error)
{
    uint64_t furthest = transfer->bytes;
    for (unsigned failures = 0;; failures++) {
        GError *cause = NULL;
        if (attempt(transfer, missing, &cause))
            return true;
        if (transfer->bytes > furthest)
            failures = 0;
        furthest = MAX(furthest, transfer->bytes);
        if (!should_retry(failures, cause, error))
            return false;
    }
}

static bool measure_part(struct transfer *transfer, GError **error)
{
    off_t end = lseek(transfer->draft.fd, 0, SEEK_END);
    transfer->bytes = MAX(end, 0);
    return end >= 0 || error_errno(error, "cannot resume a partial download");
}

bool download_file(struct http_client *client, struct download *download, GError **error)
{
    g_autofree char *part = g_strconcat(download->path, ".part", NULL);
    g_autofree char *tag_path = g_strconcat(part, ".etag", NULL);
    struct transfer transfer = {.client = client, .download = download, .tag_path = tag_path};
    bool done =
        draft_resume(&transfer.draft, download->path, part, error) || error_blame_input(error);
    done = done && measure_part(&transfer, error) &&
           transfer_all(&transfer, &download->missing, error) &&
           draft_commit(&transfer.draft, false, error);
    if (done || transfer.bytes == 0)
        files_discard(tag_path);
    else
        draft_keep(&transfer.draft);
    draft_fini(&transfer.draft);
    return done;
}

GString *download_text(struct http_client *client, const char *address, GError **error)
{
    for (unsigned failures = 0;; failures++) {
        g_autoptr(GString) answer = g_string_new(NULL);
        struct http_call call = {.path = address,
                                 .headers = (const char *const[]){VERSION_HEADER, NULL},
                                 .answer = answer};
        GError *cause = NULL;
        if (http_client_call(client, &call, &cause))
            return g_steal_pointer(&answer);
        if (!should_retry(failures, cause, error))
            return NULL;
    }
}
