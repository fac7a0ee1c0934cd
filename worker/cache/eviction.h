/* Keeps a folder of cached blobs within its bounds. */
#pragma once

#include <stdint.h>

/* If the blobs exceed `limit_bytes`, or their disk is nearly full, removes those that were used
 * longest ago, but none that a job has a link to. Returns the bytes freed. */
uint64_t eviction_trim(const char *blob_folder, uint64_t limit_bytes);
