#include "worker/cache/eviction.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"

/* Engines need room for their output: a tenth of the disk, up to this. */
#define RESERVE_MAX_BYTES ((uint64_t)1 << 30)

struct candidate {
    const char *name;
    int64_t used_ns; /* linking a file sets its change time */
    uint64_t bytes;
};

static int oldest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return (a->used_ns > b->used_ns) - (a->used_ns < b->used_ns);
}

static uint64_t room_on_disk(const char *folder, uint64_t held_bytes)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return UINT64_MAX;
    uint64_t reserve = MIN(disk.f_blocks * disk.f_frsize / 10, RESERVE_MAX_BYTES);
    uint64_t usable = held_bytes + disk.f_bavail * disk.f_frsize;
    return usable - MIN(usable, reserve);
}

uint64_t eviction_trim(const char *blob_folder, uint64_t limit_bytes)
{
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) names = files_list(blob_folder, &failure);
    if (!names)
        log_line("cannot trim the cache: %s", failure->message);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    uint64_t held_bytes = 0;
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(blob_folder, *name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        struct candidate candidate = {
            *name, status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec, status.st_size};
        held_bytes += candidate.bytes;
        if (status.st_nlink == 1)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, oldest_first);

    uint64_t allowed_bytes = MIN(limit_bytes, room_on_disk(blob_folder, held_bytes));
    uint64_t freed_bytes = 0;
    for (unsigned i = 0; i < candidates->len && held_bytes - freed_bytes > allowed_bytes; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        g_autofree char *path = g_build_filename(blob_folder, candidate->name, NULL);
        if (unlink(path) == 0)
            freed_bytes += candidate->bytes;
    }
    return freed_bytes;
}
