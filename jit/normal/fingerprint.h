/* What decides the status of a pair of listings, in a form small enough to keep for millions. */
#pragma once

#include "jit/model/row.h"

enum facet {
    FACET_CODE,           /* instructions and data, without labels, handles or addresses */
    FACET_LINKS,          /* where each jump goes, and which handles are the same */
    FACET_NAMES,          /* the methods, types and strings that only a comment names */
    FACET_SPELLING,       /* the type names as printed */
    FACET_ENCODINGS,      /* the code bytes that do not depend on where anything lies */
    FACET_ADDRESS_WIDTHS, /* how many instructions it takes to form each address */
    FACET_ADDRESSES,
    FACET_CODE_BYTES,
    FACET_UNWIND,
    FACET_HANDLERS, /* the EH table */
    FACET_GC_TYPES, /* "gword", "bword", and whether the method is fully interruptible */
    FACET_GC_LIVENESS,
    FACET_GC_TABLES,
    FACET_COUNT,
};

struct fingerprint {
    uint64_t facets[FACET_COUNT]; /* a hash of each; 0 if the listing shows nothing of it */
    uint32_t code_bytes;          /* 0 for an excerpt */
    bool old_spelling;            /* see struct operands_findings */
    bool new_spelling;
    bool labels_tell_liveness; /* it was printed with JitDisasmWithGC */
};

/* One of the statuses of a compared context. Without `mask_addresses`, never address-only. */
enum status fingerprint_compare(const struct fingerprint *base, const struct fingerprint *diff,
                                bool mask_addresses);
