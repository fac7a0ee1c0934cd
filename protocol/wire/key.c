#include "protocol/wire/key.h"
#include "base/files.h"

#include <errno.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define KEY_FILE_MAX_BYTES 4096

/* Changing an id would invalidate the tokens that users hold. */
static const uint64_t token_ids[] = {[ACCESS_READ] = 1, [ACCESS_WORKER] = 2, [ACCESS_SUBMIT] = 3};

bool key_parse_token(const char *text, struct token *token)
{
    bool has_mark = g_str_has_prefix(text, BYTE_ORDER_MARK);
    g_autofree char *digits = g_ascii_strdown(text + (has_mark ? strlen(BYTE_ORDER_MARK) : 0), -1);
    return g_strlcpy(token->text, g_strstrip(digits), sizeof token->text) ==
               sizeof token->text - 1 &&
           strspn(token->text, "0123456789abcdef") == sizeof token->text - 1;
}

bool key_load(const char *path, struct farm_key *key, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_input(error, "cannot read the key file %s: %s", path, g_strerror(errno));
    if (status.st_mode & (S_IRWXG | S_IRWXO))
        return error_input(error, "other users can reach the key file %s; run 'chmod 600' on it",
                           path);
    g_autofree char *content = NULL;
    if (S_ISREG(status.st_mode) && status.st_size <= KEY_FILE_MAX_BYTES) {
        if (!g_file_get_contents(path, &content, NULL, error))
            return error_blame_input(error);
        struct token digits;
        if (key_parse_token(content, &digits) &&
            !sodium_hex2bin(key->bytes, KEY_BYTES, digits.text, strlen(digits.text), NULL, NULL,
                            NULL))
            return true;
    }
    return error_input(error, "%s is not a farm key, which is %d hex digits", path, 2 * KEY_BYTES);
}

/* link() never replaces a file, so processes that start together all get the same key. */
static bool create(const char *path, GError **error)
{
    unsigned char bytes[KEY_BYTES];
    char hex[2 * KEY_BYTES + 1];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(hex, sizeof hex, bytes, sizeof bytes);
    hex[sizeof hex - 1] = '\n';

    g_autofree char *draft = g_strconcat(path, ".", key_random_id().hex, NULL);
    if (!g_file_set_contents_full(draft, hex, sizeof hex, G_FILE_SET_CONTENTS_DURABLE, 0600, error))
        return false;
    bool ok = link(draft, path) == 0 || errno == EEXIST ||
              error_errno(error, "cannot write the key file %s", path);
    return files_remove(draft, ok ? error : ERROR_NOT_NEEDED) && ok;
}

bool key_load_or_create(const char *path, struct farm_key *key, GError **error)
{
    return (g_file_test(path, G_FILE_TEST_EXISTS) || create(path, error)) &&
           key_load(path, key, error);
}

struct token key_token(const struct farm_key *key, enum access access)
{
    unsigned char bytes[KEY_BYTES];
    g_assert(token_ids[access] != 0);
    crypto_kdf_derive_from_key(bytes, sizeof bytes, token_ids[access], "jf-token", key->bytes);
    struct token token;
    sodium_bin2hex(token.text, sizeof token.text, bytes, sizeof bytes);
    return token;
}

struct token key_random_token(void)
{
    unsigned char bytes[KEY_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    struct token token;
    sodium_bin2hex(token.text, sizeof token.text, bytes, sizeof bytes);
    return token;
}

enum access key_access_of(const struct farm_key *key, const char *token)
{
    if (!token || strlen(token) != 2 * (size_t)KEY_BYTES)
        return ACCESS_PUBLIC;
    for (enum access access = ACCESS_READ; access <= ACCESS_SUBMIT; access++) {
        if (token_ids[access] == 0)
            continue;
        struct token expected = key_token(key, access);
        if (sodium_memcmp(expected.text, token, sizeof expected.text) == 0)
            return access;
    }
    return ACCESS_PUBLIC;
}

void key_for_messages(const struct farm_key *key, unsigned char derived[KEY_BYTES])
{
    crypto_kdf_derive_from_key(derived, KEY_BYTES, 0, "jf-seals", key->bytes);
}

struct random_id key_random_id(void)
{
    struct random_id id;
    unsigned char bytes[sizeof id.hex / 2];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(id.hex, sizeof id.hex, bytes, sizeof bytes);
    return id;
}
