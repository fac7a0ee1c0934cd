/* A hash of each aspect of a normalised listing, and the rules that turn two sets of them into a
 * status. */
#pragma once

#include "jit/model/row.h"
#include "jit/normal/comment_names.h"

enum facet {
    FACET_CODE,           /* instructions and data, without labels, handles or addresses */
    FACET_LINKS,          /* where each jump goes, and which handles are the same */
    FACET_UNKNOWN_LINES,  /* the lines that could not be parsed */
    FACET_ENCODINGS,      /* the code bytes that do not depend on where anything lies */
    FACET_ADDRESS_WIDTHS, /* how many instructions it takes to form each address */
    FACET_ADDRESSES,
    FACET_CODE_BYTES,
    FACET_UNWIND,
    FACET_UNWIND_CODES, /* the distinct codes of an arm table, however it is cut into fragments */
    FACET_HANDLERS,     /* the EH table */
    FACET_GC_TYPES,     /* "gword" and "bword" */
    FACET_GC_LIVENESS,
    FACET_GC_UNTRACKED, /* the stack slots that hold a GC pointer throughout */
    FACET_GC_TABLES,
    FACET_COUNT,
};

struct fingerprint {
    uint64_t facets[FACET_COUNT]; /* a hash of each; 0 if the listing shows nothing of it */
    uint32_t code_bytes;          /* 0 for an excerpt */
    uint32_t unwind_fragments;
    struct spelling spelling;   /* of the operands */
    struct comment_names names; /* owned by the normaliser, and valid until it reads again */
    const GArray *handle_names; /* likewise; of struct handle_hashes */
    bool lists_locals;
    bool fully_interruptible;
    bool has_interruptible_code; /* without any, it does not matter which kind the method is */
    bool labels_tell_liveness;   /* it was printed with JitDisasmWithGC */
};

/* Equal for listings with the same instructions, data and jumps. */
uint64_t fingerprint_hash_code(const struct fingerprint *fingerprint);

/* `changed`, `gc-only`, `address-only` or `same`. Without `mask_addresses`, a changed address gives
 * `changed`. So does a difference in the lines that could not be parsed. */
enum status fingerprint_compare(const struct fingerprint *base, const struct fingerprint *diff,
                                bool mask_addresses);
