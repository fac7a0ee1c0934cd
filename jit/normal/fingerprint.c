#include "jit/normal/fingerprint.h"

#include "jit/normal/handle_names.h"

struct pair {
    const struct fingerprint *base;
    const struct fingerprint *diff;
};

static bool differs(struct pair pair, enum facet facet)
{
    return pair.base->facets[facet] != pair.diff->facets[facet];
}

/* For what a JIT prints only when asked, or only in a Checked build. */
static bool both_show_and_differ(struct pair pair, enum facet facet)
{
    return pair.base->facets[facet] && pair.diff->facets[facet] && differs(pair, facet);
}

uint64_t fingerprint_hash_code(const struct fingerprint *fingerprint)
{
    return fingerprint->facets[FACET_CODE] + fingerprint->facets[FACET_LINKS];
}

static bool code_differs(struct pair pair)
{
    return differs(pair, FACET_CODE) || differs(pair, FACET_LINKS) ||
           differs(pair, FACET_UNKNOWN_LINES) || both_show_and_differ(pair, FACET_ENCODINGS) ||
           !spelling_agrees(&pair.base->spelling, pair.base->names.clues, &pair.diff->spelling,
                            pair.diff->names.clues) ||
           comment_names_conflict(pair.base->names, pair.diff->names) ||
           handle_names_conflict(pair.base->handle_names, pair.diff->handle_names);
}

/* An arm JIT may cut a method's table into fragments, which unwind it in the same way. */
static bool unwind_differs(struct pair pair)
{
    bool is_recut = pair.base->unwind_fragments != pair.diff->unwind_fragments &&
                    pair.base->facets[FACET_UNWIND_CODES] && !differs(pair, FACET_UNWIND_CODES);
    return both_show_and_differ(pair, FACET_UNWIND) && !is_recut;
}

static bool gc_differs(struct pair pair)
{
    bool changes_kind = pair.base->fully_interruptible != pair.diff->fully_interruptible &&
                        pair.base->has_interruptible_code && pair.diff->has_interruptible_code;
    return changes_kind || differs(pair, FACET_GC_TYPES) ||
           both_show_and_differ(pair, FACET_GC_TABLES) ||
           (pair.base->lists_locals && pair.diff->lists_locals &&
            differs(pair, FACET_GC_UNTRACKED)) ||
           (pair.base->labels_tell_liveness == pair.diff->labels_tell_liveness &&
            differs(pair, FACET_GC_LIVENESS));
}

enum status fingerprint_compare(const struct fingerprint *base, const struct fingerprint *diff,
                                bool mask_addresses)
{
    struct pair pair = {base, diff};
    bool resized = differs(pair, FACET_ADDRESS_WIDTHS);
    bool moved =
        resized || differs(pair, FACET_ADDRESSES) || both_show_and_differ(pair, FACET_CODE_BYTES);
    if (code_differs(pair) || (moved && !mask_addresses))
        return STATUS_CHANGED;
    /* A shorter address moves the code after it, and so every offset in the tables. */
    if (resized)
        return STATUS_ADDRESS_ONLY;
    bool both_sized = base->code_bytes && diff->code_bytes;
    if ((both_sized && base->code_bytes != diff->code_bytes) || unwind_differs(pair) ||
        both_show_and_differ(pair, FACET_HANDLERS))
        return STATUS_CHANGED;
    if (gc_differs(pair))
        return STATUS_GC_ONLY;
    return moved ? STATUS_ADDRESS_ONLY : STATUS_SAME;
}
