/* Content hashes (BLAKE2b-256), which name every file and key every cache. */
#pragma once

#include <glib.h>

#include "base/text.h"

#define DIGEST_BYTES 32

/* Lower-case hex. A zeroed digest means "none". */
struct digest {
    char hex[2 * DIGEST_BYTES + 1];
};

struct digest digest_of(struct text content);
/* False unless `hex` is exactly a digest, which is then safe as a file name. */
bool digest_parse(const char *hex, struct digest *digest);

/* Computes a digest of content that comes in pieces. */
struct digester;

struct digester *digester_new(void);
void digester_add(struct digester *digester, struct text piece);
/* Returns the digest and frees the digester. */
struct digest digester_finish(struct digester *digester);

static inline bool digest_is_set(const struct digest *digest)
{
    return digest->hex[0] != '\0';
}

static inline bool digest_equal(const struct digest *left, const struct digest *right)
{
    return strcmp(left->hex, right->hex) == 0;
}
