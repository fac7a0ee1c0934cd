/* Keeps listings that are needed later in a temporary file, compressed, to save memory. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* All zeroes is an empty text. */
struct spool_entry {
    uint64_t offset;
    uint32_t stored_bytes;
    uint32_t text_bytes;
};

/* Any thread may use it. */
struct spool;

struct spool *spool_new(void);
void spool_free(struct spool *spool);

bool spool_write(struct spool *spool, struct text text, struct spool_entry *entry, GError **error);
/* Replaces what `out` holds. */
bool spool_read(const struct spool *spool, struct spool_entry entry, GString *out, GError **error);
