#include "jit/normal/fingerprint.h"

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

/* Spellings that only two releases could have printed. Any others name another overload. */
static bool is_respelled(struct pair pair)
{
    if (pair.base->new_spelling || pair.diff->new_spelling)
        return pair.base->new_spelling != pair.diff->new_spelling;
    return pair.base->old_spelling || pair.diff->old_spelling;
}

static bool code_differs(struct pair pair)
{
    bool names_on_one_side = !pair.base->facets[FACET_NAMES] != !pair.diff->facets[FACET_NAMES];
    return differs(pair, FACET_CODE) || differs(pair, FACET_LINKS) ||
           both_show_and_differ(pair, FACET_NAMES) || both_show_and_differ(pair, FACET_ENCODINGS) ||
           (differs(pair, FACET_SPELLING) && !names_on_one_side && !is_respelled(pair));
}

static bool gc_differs(struct pair pair)
{
    return differs(pair, FACET_GC_TYPES) || both_show_and_differ(pair, FACET_GC_TABLES) ||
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
    if ((both_sized && base->code_bytes != diff->code_bytes) ||
        both_show_and_differ(pair, FACET_UNWIND) || both_show_and_differ(pair, FACET_HANDLERS))
        return STATUS_CHANGED;
    if (gc_differs(pair))
        return STATUS_GC_ONLY;
    return moved ? STATUS_ADDRESS_ONLY : STATUS_SAME;
}
