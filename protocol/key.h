/* The farm's secret, and the HTTP tokens that follow from it. */
#pragma once

#include "jit/error.h"

#define KEY_BYTES 32

struct farm_key {
    unsigned char bytes[KEY_BYTES];
};

/* Refuses a file that anyone but its owner can read. */
bool key_load(const char *path, struct farm_key *key, GError **error);
/* The same, after writing a new key if there is no such file. */
bool key_load_or_create(const char *path, struct farm_key *key, GError **error);
