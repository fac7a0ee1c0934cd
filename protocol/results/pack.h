/* A pack is one side's result for one shard: a table of its contexts, and all that the JIT printed
 * for each, in zstd frames that can be read one at a time. docs/formats.md has the layout. */
#pragma once

#include "base/error.h"
#include "jit/engines/common/contexts.h"
#include "jit/model/row.h"

/* The order of a pack's table: by repro arguments, then by context number. */
int pack_entry_compare(const struct context_entry *left, const struct context_entry *right);

struct pack_writer;

struct pack_writer *pack_writer_new(void);
/* Adds a copy of a context. Any order works, but pack_entry_compare() order is fastest to read
 * back. Line breaks in the entry's fields become spaces. */
void pack_writer_add(struct pack_writer *writer, const struct context_entry *entry,
                     struct text printed);
/* `message` says what happened, unless the ending is ENDING_COMPLETE. */
void pack_writer_set_ending(struct pack_writer *writer, enum engine_ending ending,
                            const char *message);
unsigned pack_writer_count(const struct pack_writer *writer);
/* Whether the pack may be cached. False after damage, a crash or a hang, which might not recur. */
bool pack_writer_is_reusable(const struct pack_writer *writer);
/* The pack's bytes. Only pack_writer_free() may follow. */
GBytes *pack_writer_finish(struct pack_writer *writer);
void pack_writer_free(struct pack_writer *writer);

struct pack;

/* Keeps a reference to `bytes`. */
struct pack *pack_open(GBytes *bytes, GError **error);
/* Opens a pack for pack_find() only, without parsing its table of up to 50,000 rows. */
struct pack *pack_peek(GBytes *bytes, GError **error);
void pack_free(struct pack *pack);

enum engine_ending pack_ending(const struct pack *pack, const char **message);
unsigned pack_count(const struct pack *pack);
const struct context_entry *pack_entry_at(const struct pack *pack, unsigned index);
/* *entry is NULL if there is no such context, and is valid until the next call. */
bool pack_find(struct pack *pack, const char *context, const struct context_entry **entry,
               GError **error);
/* What the JIT printed for one of this pack's entries; valid until the next call. */
bool pack_read_printed(struct pack *pack, const struct context_entry *entry, struct text *printed,
                       GError **error);

/* Lets several threads read one pack. Start it as {.pack = pack}. */
struct pack_reader {
    const struct pack *pack;
    GBytes *frame;
    uint64_t frame_start;
};

/* As pack_read_printed(). */
bool pack_reader_read(struct pack_reader *reader, const struct context_entry *entry,
                      struct text *printed, GError **error);
void pack_reader_fini(struct pack_reader *reader);
