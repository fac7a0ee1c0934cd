/* A worker's bounded store of the coordinator's blobs. Workers on one machine may share it. */
#pragma once

#include "protocol/blobs.h"

struct cache;

/* Makes `path` a read-only, executable hard link to the blob's verified plain content, fetching
 * it if need be. Every failure is an ERROR_SYSTEM. */
bool cache_link(struct cache *cache, const struct digest *digest, const char *path, GError **error);

/* Sends a file that is compressed already to the coordinator as BLOB_PLAIN, and moves it into
 * the cache. */
bool cache_publish(struct cache *cache, const char *path, struct digest *digest, GError **error);
