#include "worker/cache/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/files.h"
#include "base/log.h"
#include "protocol/blobs/folder.h"
#include "protocol/blobs/transfer.h"
#include "protocol/wire/key.h"
#include "worker/cache/eviction.h"

#define LOCK_RETRY_US 2000
/* Blobs whose digests start alike share a lock file, which bounds the number of those. */
#define LOCK_NAME_LENGTH 2
/* The folder is measured again whenever this worker has added the size limit divided by this. */
#define TRIMS_PER_LIMIT 64
#define SECONDS_PER_DAY 86400
#define STAMP_RANGE_S 1000000000

struct cache {
    struct cache_config config; /* without its folder */
    char *blobs, *locks, *scratch;
    int scratch_lock;
    char *id;
    char *boot_id;
    uint64_t untrimmed_bytes;
    _Atomic uint64_t hits, misses, fetched_bytes;
};

static int lock(const struct cache *cache, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(cache->locks, name, NULL);
    int fd;
    while (files_try_lock(path, &fd, error) && fd < 0) {
        if (*cache->config.cancel || !files_is_folder(cache->locks)) {
            error_system(error, "cannot lock %s", path);
            break;
        }
        g_usleep(LOCK_RETRY_US);
    }
    return fd;
}

/* A living worker holds the lock on its scratch folder. */
static bool remove_abandoned(const char *jobs, GError **error)
{
    g_auto(GStrv) names = files_list(jobs, error);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(jobs, *name, NULL);
        if (strlen(*name) != sizeof(struct random_id) - 1 || !files_is_folder(path))
            continue;
        int fd;
        if (!files_try_lock(path, &fd, error))
            return false;
        if (fd >= 0) {
            files_remove_tree(path);
            close(fd);
        }
    }
    return names != NULL;
}

static bool make_scratch(struct cache *cache, const char *jobs, GError **error)
{
    cache->scratch = g_build_filename(jobs, key_random_id().hex, NULL);
    return files_make_folder(cache->scratch, 0700, error) &&
           (cache->scratch_lock = files_lock(cache->scratch, error)) >= 0;
}

/* The id is stored as a symlink's target, since making a symlink is atomic. */
static bool read_id(struct cache *cache, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "id", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && files_is_plain(path) &&
        !files_remove(path, error))
        return false;
    if (symlink(key_random_id().hex, path) != 0 && errno != EEXIST)
        return error_errno(error, "cannot write %s", path);
    return (cache->id = g_file_read_link(path, error)) != NULL;
}

static bool prepare(struct cache *cache, const char *folder, GError **error)
{
    if (!files_make_folder(cache->blobs, 0700, error) ||
        !files_make_folder(cache->locks, 0700, error) || !read_id(cache, folder, error))
        return false;
    /* A lock on a folder holds on one machine only, so a worker elsewhere could remove our running
     * jobs' folders. */
    const char *network = files_network_kind(folder);
    if (network)
        return error_input(error,
                           "the cache %s is on %s; name a folder on a local disk with --cache",
                           folder, network);
    int fd = lock(cache, "jobs", error);
    if (fd < 0)
        return false;
    g_autofree char *jobs = g_build_filename(folder, "jobs", NULL);
    bool ok = files_make_folder(jobs, 0700, error) && remove_abandoned(jobs, error) &&
              make_scratch(cache, jobs, error);
    close(fd);
    return ok;
}

struct cache *cache_open(const struct cache_config *config, GError **error)
{
    g_autofree char *folder = files_absolute(config->folder);
    struct cache *cache = g_new0(struct cache, 1);
    cache->config = *config;
    cache->config.folder = NULL;
    cache->blobs = g_build_filename(folder, "blobs", NULL);
    cache->locks = g_build_filename(folder, "locks", NULL);
    cache->scratch_lock = -1;
    cache->untrimmed_bytes = config->limit_bytes / TRIMS_PER_LIMIT;
    if (!g_file_get_contents("/proc/sys/kernel/random/boot_id", &cache->boot_id, NULL, error) ||
        !prepare(cache, folder, error))
        g_clear_pointer(&cache, cache_close);
    return cache;
}

void cache_close(struct cache *cache)
{
    if (cache->scratch_lock >= 0) {
        files_remove_tree(cache->scratch);
        close(cache->scratch_lock);
    }
    g_free(cache->blobs);
    g_free(cache->locks);
    g_free(cache->scratch);
    g_free(cache->id);
    g_free(cache->boot_id);
    g_free(cache);
}

const char *cache_id(const struct cache *cache)
{
    return cache->id;
}

const char *cache_scratch_folder(const struct cache *cache)
{
    return cache->scratch;
}

struct cache_counts cache_count(const struct cache *cache)
{
    return (struct cache_counts){cache->hits, cache->misses, cache->fetched_bytes};
}

/* A verified file gets this modification time, and is not hashed again while it keeps it. Any
 * write changes it; so do a restart of the machine, which may have lost unsynced data, and a new
 * day, which bounds how long a failing disk goes unnoticed. */
static time_t stamp_for(const struct cache *cache, const struct digest *digest, off_t size)
{
    g_autofree char *facts =
        g_strdup_printf("%s %s %jd %jd", cache->boot_id, digest->hex, (intmax_t)size,
                        (intmax_t)time(NULL) / SECONDS_PER_DAY);
    return (time_t)(XXH3_64bits(facts, strlen(facts)) % STAMP_RANGE_S);
}

static bool stamp(const struct cache *cache, const struct digest *digest, const char *path,
                  off_t size)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                                     {.tv_sec = stamp_for(cache, digest, size)}};
    return chmod(path, 0555) == 0 && utimensat(AT_FDCWD, path, times, 0) == 0;
}

static bool is_sound(const struct cache *cache, const struct digest *digest, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (status.st_mtime == stamp_for(cache, digest, status.st_size))
        return true;
    struct text content;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = files_map(path, &content, &failure);
    if (!file)
        log_line("%s", failure->message);
    struct digest actual = file ? digest_of(content) : (struct digest){0};
    return digest_equal(&actual, digest) && stamp(cache, digest, path, status.st_size);
}

static void discard(const char *path)
{
    g_autoptr(GError) failure = NULL;
    if (!files_remove(path, &failure))
        log_line("%s", failure->message);
}

/* The link is checked rather than the cached name, which another worker may evict or replace. */
static bool link_cached(struct cache *cache, const struct digest *digest, const char *path)
{
    g_autofree char *cached = g_build_filename(cache->blobs, digest->hex, NULL);
    if (link(cached, path) != 0)
        return false;
    if (is_sound(cache, digest, path)) {
        cache->hits++;
        return true;
    }
    log_line("the cached blob %s is corrupt; fetching it again", digest->hex);
    discard(path);
    discard(cached);
    return false;
}

/* Moves a verified file into the cache. */
static bool adopt(struct cache *cache, const struct digest *digest, const char *path,
                  GError **error)
{
    g_autofree char *cached = g_build_filename(cache->blobs, digest->hex, NULL);
    struct stat status;
    if (stat(path, &status) != 0 || !stamp(cache, digest, path, status.st_size) ||
        rename(path, cached) != 0)
        return error_errno(error, "cannot write %s", cached);
    cache->untrimmed_bytes += status.st_size;
    if (cache->untrimmed_bytes >= cache->config.limit_bytes / TRIMS_PER_LIMIT)
        cache_trim(cache);
    return true;
}

void cache_trim(struct cache *cache)
{
    cache->untrimmed_bytes = 0;
    eviction_trim(cache->blobs, cache->config.limit_bytes);
}

static bool fetch(struct cache *cache, const struct digest *digest, const char *path,
                  GError **error)
{
    uint64_t wire_bytes = 0;
    g_autofree char *fetched = g_build_filename(cache->scratch, digest->hex, NULL);
    g_autoptr(blobs_handle) downloads = blobs_new(blob_folder_new(cache->scratch), NULL);
    bool ok = transfer_download(cache->config.client, digest, downloads, &wire_bytes, error) &&
              (link(fetched, path) == 0 || error_errno(error, "cannot write %s", path)) &&
              adopt(cache, digest, fetched, error);
    discard(fetched);
    cache->misses++;
    cache->fetched_bytes += wire_bytes;
    return ok;
}

bool cache_link(struct cache *cache, const struct digest *digest, const char *path, GError **error)
{
    if (link_cached(cache, digest, path))
        return true;
    g_autofree char *lock_name = g_strndup(digest->hex, LOCK_NAME_LENGTH);
    int fd = lock(cache, lock_name, error);
    if (fd < 0)
        return false;
    bool ok = link_cached(cache, digest, path) || fetch(cache, digest, path, error);
    close(fd);
    return ok || error_blame_system(error);
}

bool cache_publish(struct cache *cache, const char *path, struct digest *digest, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return false;
    *digest = digest_of(content);
    return (transfer_upload(cache->config.client, digest, content, BLOB_PLAIN, error) &&
            adopt(cache, digest, path, error)) ||
           error_blame_system(error);
}
