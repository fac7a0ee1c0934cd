#include "jit/engines/superpmi/mch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

/* A record is "mc", a length, that many bytes of packets, and "42". A packet is a type byte, a
 * length, that many bytes, and 0x42. */
#define RECORD_HEAD_BYTES 6
#define RECORD_TAIL_BYTES 2
#define PACKET_HEAD_BYTES 5
#define PACKET_END 0x42
/* Small enough to stay in the processor's cache between the read and the check. */
#define READ_BYTES (256 * 1024)

bool mch_is_named(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_str_has_suffix(name, ".mch") || g_str_has_suffix(name, ".mc");
}

static const struct target *target_in_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) parts = g_strsplit(lower, ".", -1);
    for (GStrv part = parts; part[0] && part[1]; part++) {
        g_autofree char *pair = g_strconcat(part[0], "-", part[1], NULL);
        const struct target *target = target_find(pair, ERROR_NOT_NEEDED);
        if (target)
            return target;
    }
    return NULL;
}

const struct target *mch_named_target(const char *path)
{
    g_autofree char *absolute = files_absolute(path);
    g_autofree char *folder = g_path_get_dirname(absolute);
    const struct target *target = target_in_name(absolute);
    return target ? target : target_in_name(folder);
}

static uint32_t length_at(const char *bytes)
{
    uint32_t length;
    memcpy(&length, bytes, sizeof length);
    return GUINT32_FROM_LE(length);
}

static bool corrupt(const struct mch_record *record, uint64_t within, const char *what,
                    GError **error)
{
    return error_input(error, "corrupt at byte offset %" PRIu64 ", in context %u: %s",
                       record->offset + within, record->number, what);
}

/* Sets the record's length from its head. `left` counts the bytes from it to the file's end. */
static bool measure_record(struct mch_record *record, uint64_t left, GError **error)
{
    const char *head = record->bytes.data;
    if (record->offset == 0 && left >= 2 && memcmp(head, "PK", 2) == 0)
        return error_input(error, "this is a ZIP archive; unpack it first");
    if (memcmp(head, "mc", MIN(left, 2)) != 0)
        return corrupt(record, 0, "no record starts here", error);

    uint64_t length = RECORD_HEAD_BYTES + RECORD_TAIL_BYTES;
    if (left >= RECORD_HEAD_BYTES)
        length += length_at(head + 2);
    if (length > left)
        return error_input(error,
                           "truncated at byte offset %" PRIu64 ": context %u starts at byte offset "
                           "%" PRIu64 " and lacks %" PRIu64 " bytes",
                           record->offset + left, record->number, record->offset, length - left);
    if (length > MCH_MAX_RECORD_BYTES)
        return corrupt(record, 2, "the record claims more than the limit of 1 GiB", error);
    if (record->number > MCH_MAX_CONTEXTS)
        return corrupt(record, 0, "superpmi cannot number this many contexts", error);
    record->bytes.length = length;
    return true;
}

static bool check_record(const struct mch_record *record, GError **error)
{
    const char *bytes = record->bytes.data;
    uint64_t end = record->bytes.length - RECORD_TAIL_BYTES;
    if (memcmp(bytes + end, "42", RECORD_TAIL_BYTES) != 0)
        return corrupt(record, end, "the record lacks its end mark", error);

    for (uint64_t at = RECORD_HEAD_BYTES; at < end;) {
        uint64_t last = at + PACKET_HEAD_BYTES;
        if (last < end)
            last += length_at(bytes + at + 1);
        if (last >= end)
            return corrupt(record, at, "a packet runs past the end of its record", error);
        if (bytes[last] != PACKET_END)
            return corrupt(record, last, "a packet lacks its end mark", error);
        at = last + 1;
    }
    return true;
}

/* The part of the file that is in memory. */
struct window {
    int fd;
    GByteArray *bytes;
    uint64_t offset;
    uint64_t file_bytes;
};

/* The bytes from `offset` on: `length` of them, or as many as the file has. */
static const char *window_show(struct window *window, uint64_t offset, uint64_t length,
                               GError **error)
{
    uint64_t left = window->file_bytes - offset;
    if (offset + MIN(length, left) > window->offset + window->bytes->len) {
        g_byte_array_set_size(window->bytes, MIN(MAX(length, READ_BYTES), left));
        window->offset = offset;
        ssize_t got = pread(window->fd, window->bytes->data, window->bytes->len, (off_t)offset);
        if (got != window->bytes->len) {
            if (got < 0)
                error_errno(error, "cannot read at byte offset %" PRIu64, offset);
            else
                error_input(error, "it shrank while it was being read");
            return NULL;
        }
    }
    return (const char *)window->bytes->data + (offset - window->offset);
}

static bool read_record(struct window *window, struct mch_record *record, GError **error)
{
    record->bytes.data = window_show(window, record->offset, RECORD_HEAD_BYTES, error);
    if (!record->bytes.data || !measure_record(record, window->file_bytes - record->offset, error))
        return false;
    record->bytes.data = window_show(window, record->offset, record->bytes.length, error);
    return record->bytes.data && check_record(record, error);
}

static bool read_records(const char *path, int fd, mch_record_fn on_record, void *data,
                         GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return error_input(error, "%s is not a regular file", path);
    if (status.st_size == 0)
        return error_input(error, "%s is empty: it holds no contexts", path);

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    struct window window = {.fd = fd, .bytes = bytes, .file_bytes = status.st_size};
    for (struct mch_record record = {.number = 1}; record.offset < window.file_bytes;
         record.number++, record.offset += record.bytes.length) {
        if (!read_record(&window, &record, error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
        if (!on_record(&record, data, error))
            return false;
    }
    return true;
}

bool mch_read(const char *path, mch_record_fn on_record, void *data, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_errno(error, "cannot open %s", path) || error_blame_input(error);
    bool whole = read_records(path, fd, on_record, data, error);
    close(fd);
    return whole;
}

GArray *mch_split(struct text collection, GError **error)
{
    g_autoptr(GArray) records = g_array_new(false, false, sizeof(struct text));
    for (struct mch_record record = {.number = 1}; record.offset < collection.length;
         record.number++, record.offset += record.bytes.length) {
        record.bytes = text_after(collection, record.offset);
        if (!measure_record(&record, record.bytes.length, error) || !check_record(&record, error))
            return NULL;
        g_array_append_val(records, record.bytes);
    }
    return g_steal_pointer(&records);
}
