/* Converts strings, string lists and digests to and from JSON. */
#pragma once

#include <jansson.h>

#include "base/digest.h"
#include "base/error.h"

/* A string with any invalid UTF-8 replaced; null for NULL. */
json_t *json_from_string(const char *string);
/* NULL counts as empty. */
json_t *json_from_strv(GStrv strings);
/* JSON null if the digest is not set. */
json_t *json_from_digest(const struct digest *digest);

/* A copy of the string under `key`, or NULL if there is none. */
char *json_copy_string(const json_t *object, const char *key);
/* False unless `json` is an array of strings. */
bool json_to_strv(const json_t *json, GStrv *strings);
/* null, or a missing value, gives a digest that is not set. */
bool json_to_digest(const json_t *json, struct digest *digest);

/* Compact and with sorted keys, so that equal values give equal text. Free it with g_free(). */
char *json_to_text(const json_t *json);
json_t *json_from_text(struct text text, GError **error);
/* The digest of json_to_text(). */
struct digest json_digest(const json_t *json);
