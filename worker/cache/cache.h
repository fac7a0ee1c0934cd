/* A worker's bounded store of the coordinator's blobs. Workers on one machine may share it. */
#pragma once

#include "protocol/blobs/blobs.h"
#include "protocol/wire/http_client.h"

/* Its subfolders are blobs/, locks/ and jobs/. */
struct cache_config {
    const char *folder;
    uint64_t limit_bytes;
    struct http_client *client; /* borrowed; with the coordinator as its base URL */
    const atomic_bool *cancel;  /* ends a wait for another worker's download */
};

struct cache;

/* Also clears away what killed workers left. */
struct cache *cache_open(const struct cache_config *config, GError **error);
void cache_close(struct cache *cache);

/* The same for every worker that shares the folder. */
const char *cache_id(const struct cache *cache);
/* A folder of this process's own, on the cache's file system. It goes when the cache is closed. */
const char *cache_scratch_folder(const struct cache *cache);

/* Makes `path` a read-only, executable hard link to the blob's verified plain content, fetching
 * it if need be. Every failure is an ERROR_SYSTEM. */
bool cache_link(struct cache *cache, const struct digest *digest, const char *path, GError **error);

/* Sends a file that is compressed already to the coordinator as BLOB_PLAIN, and moves it into
 * the cache. */
bool cache_publish(struct cache *cache, const char *path, struct digest *digest, GError **error);

/* Evicts now; it also does so by itself as it grows. */
void cache_trim(struct cache *cache);

struct cache_counts {
    uint64_t hits;
    uint64_t misses;
    uint64_t fetched_bytes; /* as they crossed the network */
};

struct cache_counts cache_count(const struct cache *cache);
