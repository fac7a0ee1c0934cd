#include "base/digest.h"

#include <sodium.h>

struct digest digest_of(struct text content)
{
    unsigned char bytes[DIGEST_BYTES];
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)content.data, content.length,
                       NULL, 0);
    return digest_from_bytes(bytes);
}

struct digest digest_from_bytes(const unsigned char bytes[DIGEST_BYTES])
{
    struct digest digest;
    sodium_bin2hex(digest.hex, sizeof digest.hex, bytes, DIGEST_BYTES);
    return digest;
}

bool digest_parse(const char *hex, struct digest *digest)
{
    size_t length = sizeof digest->hex - 1;
    if (!hex || strspn(hex, "0123456789abcdef") != length || hex[length] != '\0')
        return false;
    memcpy(digest->hex, hex, sizeof digest->hex);
    return true;
}
