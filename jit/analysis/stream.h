/* The listings of one side, from one file or from several in a row. */
#pragma once

#include "jit/listing/listing_reader.h"
#include "jit/listing/memstats.h"

/* Where a listing came from. */
struct stream_place {
    const char *path;
    uint64_t line;
    uint32_t ordinal; /* among the stream's listings, from 1 */
};

struct stream_listing {
    struct text text; /* valid until the next is read */
    struct stream_place place;
};

/* What a stream has found, complete once it has ended. */
struct stream_findings {
    uint32_t listings;
    uint32_t files_without_listings;
    const char *path_without_start; /* a file with a footer before its first header, or NULL */
    bool has_nul_bytes;             /* in a file without listings */
    struct memstats memory;
};

struct stream;

/* `paths` must outlive every place. With `takes_excerpts`, a file with no header is one listing. */
struct stream *stream_new(const GPtrArray *paths, bool takes_excerpts);
/* Moves the findings to *findings. */
void stream_free(struct stream *stream, struct stream_findings *findings);

/* At the end, listing->place.ordinal is 0. */
bool stream_next(struct stream *stream, struct stream_listing *listing, GError **error);

/* Whether this listing was printed inside another. Only the other's late footer shows that, so ask
 * after the stream has ended. */
bool stream_was_interleaved(const struct stream *stream, uint32_t ordinal);
