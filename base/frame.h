/* zstd frames in memory. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Appends one frame that states its size and carries a checksum. */
void frame_append(GString *out, struct text content);

/* Decompresses the frame that *rest starts with, and moves *rest past it. */
GBytes *frame_read(struct text *rest, uint64_t max_bytes, GError **error);
/* Moves *rest past its first frame without decompressing it. */
bool frame_skip(struct text *rest, GError **error);
