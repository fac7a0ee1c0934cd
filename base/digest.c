#include "base/digest.h"

#include <glib.h>
#include <sodium.h>

struct digester {
    crypto_generichash_state state;
};

static struct digest digest_from_bytes(const unsigned char bytes[DIGEST_BYTES])
{
    struct digest digest;
    sodium_bin2hex(digest.hex, sizeof digest.hex, bytes, DIGEST_BYTES);
    return digest;
}

struct digest digest_of(struct text content)
{
    unsigned char bytes[DIGEST_BYTES];
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)content.data, content.length,
                       NULL, 0);
    return digest_from_bytes(bytes);
}

struct digester *digester_new(void)
{
    /* libsodium wants its state aligned more strictly than malloc's. */
    struct digester *digester = g_aligned_alloc(1, sizeof *digester, _Alignof(struct digester));
    crypto_generichash_init(&digester->state, NULL, 0, DIGEST_BYTES);
    return digester;
}

void digester_add(struct digester *digester, struct text piece)
{
    crypto_generichash_update(&digester->state, (const unsigned char *)piece.data, piece.length);
}

struct digest digester_finish(struct digester *digester)
{
    unsigned char bytes[DIGEST_BYTES];
    crypto_generichash_final(&digester->state, bytes, sizeof bytes);
    g_aligned_free(digester);
    return digest_from_bytes(bytes);
}

bool digest_parse(const char *hex, struct digest *digest)
{
    size_t length = sizeof digest->hex - 1;
    if (!hex || strspn(hex, "0123456789abcdef") != length || hex[length] != '\0')
        return false;
    memcpy(digest->hex, hex, sizeof digest->hex);
    return true;
}
