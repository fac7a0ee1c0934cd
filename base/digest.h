/* Content hashes (BLAKE2b-256), which name every file and key every cache. */
#pragma once

#include <glib.h>

#include "base/text.h"

#define DIGEST_BYTES 32

/* Lower-case hex. All zeroes means "none". */
struct digest {
    char hex[2 * DIGEST_BYTES + 1];
};

struct digest digest_of(struct text content);
struct digest digest_from_bytes(const unsigned char bytes[DIGEST_BYTES]);
/* False unless `hex` is exactly a digest, which is then safe as a file name. */
bool digest_parse(const char *hex, struct digest *digest);

static inline bool digest_is_set(const struct digest *digest)
{
    return digest->hex[0] != '\0';
}

static inline bool digest_equal(const struct digest *left, const struct digest *right)
{
    return strcmp(left->hex, right->hex) == 0;
}
