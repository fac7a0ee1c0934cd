/* Splits a stream of JIT output into one piece for each listing. */
#pragma once

#include "jit/listing/listing.h"

#define LISTING_MAX_BYTES (512u << 20)

struct listing_piece {
    struct text text; /* ready for listing_parse(); valid until the callback returns */
    /* Judged by the number of footers: none is cut, several is torn. listing_parse() checks more.
     */
    enum listing_state state;
    unsigned footers;
    uint64_t offset; /* of text in the stream */
    uint64_t line;   /* of the header, from 1 */
};

/* False, with *error set, stops the reader. */
typedef bool (*listing_piece_fn)(const struct listing_piece *piece, void *data, GError **error);

struct listing_reader;

struct listing_reader *listing_reader_new(listing_piece_fn on_piece, void *data);
/* Takes UTF-8 in chunks of any size. Memory follows the longest listing. */
bool listing_reader_feed(struct listing_reader *reader, struct text chunk, GError **error);
bool listing_reader_finish(struct listing_reader *reader, GError **error);

/* To pull pieces instead, make the reader with no callback, and add a chunk whenever
 * listing_reader_next() returns false. A piece is valid until the next call. `at_end` says that no
 * more will be added. */
bool listing_reader_add(struct listing_reader *reader, struct text chunk, GError **error);
bool listing_reader_next(struct listing_reader *reader, bool at_end, struct listing_piece *piece);

/* Whether a footer came before the first header, as when a file has lost its start. */
bool listing_reader_missed_start(const struct listing_reader *reader);
/* The last few megabytes of a stream in which no header has come. */
struct text listing_reader_preamble(const struct listing_reader *reader);

void listing_reader_free(struct listing_reader *reader);
