/* The farm's secret key, and the HTTP tokens that are derived from it. */
#pragma once

#include "base/error.h"

#define KEY_BYTES 32

struct farm_key {
    unsigned char bytes[KEY_BYTES];
};

/* Refuses a file that anyone but its owner can read. */
bool key_load(const char *path, struct farm_key *key, GError **error);
/* The same, after writing a new key if there is no such file. */
bool key_load_or_create(const char *path, struct farm_key *key, GError **error);

/* What an HTTP request may do. Each level includes those before it. */
enum access {
    ACCESS_PUBLIC,
    ACCESS_READ,
    ACCESS_WORKER, /* add blobs */
    ACCESS_RUN,    /* a named token: start runs, and so run native code on every worker */
    ACCESS_SUBMIT, /* also take any priority, cancel anyone's run, and add to a series */
};

struct token {
    char text[2 * KEY_BYTES + 1];
};

/* Parses a token from a file or an environment variable, ignoring a byte-order mark and surrounding
 * white space. */
bool key_parse_token(const char *text, struct token *token);
/* Derives the token of an access level. A token reveals neither the key nor the other tokens. Not
 * for ACCESS_RUN, whose tokens are random and are looked up in the store. */
struct token key_token(const struct farm_key *key, enum access access);
struct token key_random_token(void);
/* The level that a derived token grants; ACCESS_PUBLIC for NULL or any other text. */
enum access key_access_of(const struct farm_key *key, const char *token);

/* Derives the key that encrypts and authenticates messages. */
void key_for_messages(const struct farm_key *key, unsigned char derived[KEY_BYTES]);

/* Sixteen unpredictable hex digits. */
struct random_id {
    char hex[17];
};

struct random_id key_random_id(void);
