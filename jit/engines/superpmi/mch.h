/* SuperPMI collections. An .mch is records back to back, one for each context, so any run of
 * whole records is a collection too, numbered from 1 again. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"
#include "jit/model/target.h"

#define MCH_MAX_RECORD_BYTES (1u << 30)
#define MCH_MAX_CONTEXTS ((uint32_t)INT32_MAX) /* superpmi counts in an int */

struct mch_record {
    uint32_t number; /* from 1 */
    uint64_t offset;
    struct text bytes; /* with its framing; valid until the callback returns */
};

/* False, with *error set, stops the read. */
typedef bool (*mch_record_fn)(const struct mch_record *record, void *data, GError **error);

/* Whether the name ends in .mch or .mc. */
bool mch_is_named(const char *path);
/* The target in a name such as libraries.pmi.linux.arm64.checked.mch, or else in that of the
 * folder, GUID.linux.arm64. NULL if neither has one. */
const struct target *mch_named_target(const char *path);

/* Checks the framing of every record and packet and calls `on_record` for each record. Damage
 * is an ERROR_INPUT that names the byte offset. Memory follows the longest record. */
bool mch_read(const char *path, mch_record_fn on_record, void *data, GError **error);

/* The records of a collection in memory, as a GArray of struct text. */
GArray *mch_split(struct text collection, GError **error);
