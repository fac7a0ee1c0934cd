/* What a normaliser holds, and how it is added to. Only for the files that make up the normaliser.
 */
#pragma once

#include "jit/normal/gc_trace.h"
#include "jit/normal/handle_names.h"
#include "jit/normal/normaliser.h"
#include "jit/normal/operands.h"
#include "jit/normal/wide_move.h"

/* How far the output had come, so that a run of instructions can be replaced. */
struct checkpoint {
    size_t text_length;
    size_t code_length;
    size_t encodings_length;
    unsigned names;
    uint32_t lines;
};

struct normaliser {
    GString *text;
    GString *facets[FACET_COUNT]; /* what is hashed into each */
    GArray *jumps;
    GArray *label_lines;      /* uint32_t by label number: one more than its line */
    GHashTable *handle_ranks; /* the order in which they first appear */
    GArray *names;            /* struct comment_name */
    GArray *handle_names;     /* struct handle_hashes */
    GHashTable *unwind_codes; /* their hashes */
    struct gc_trace gc;
    struct operands_findings findings;

    /* Of the listing in hand. */
    struct operands_style style;
    unsigned view;
    uint32_t lines;
    uint32_t code_bytes;
    uint32_t unwind_fragments;
    bool is_arm;
    bool knows_calls; /* is_call() has this architecture's mnemonics */
    bool lists_locals;
    bool fully_interruptible;
    bool labels_tell_liveness;
    uint64_t untracked_slots; /* the sum of their hashes */
    struct wide_move move;
    struct text move_name;          /* the comment on its first instruction */
    struct handle_name move_handle; /* and what that says it refers to */
    struct checkpoint before_move;
    struct listing_cursor after_move;
};

static inline void append(GString *out, struct text text)
{
    if (out->len + text.length >= out->allocated_len) {
        g_string_append_len(out, text.data, (gssize)text.length);
    } else if (text.length) {
        memcpy(out->str + out->len, text.data, text.length);
        out->len += text.length;
        out->str[out->len] = '\0';
    }
}

static inline void note(struct normaliser *normaliser, enum facet facet, struct text text)
{
    append(normaliser->facets[facet], text);
    g_string_append_c(normaliser->facets[facet], '\n');
}

static inline void note_number(struct normaliser *normaliser, enum facet facet, uint64_t number)
{
    append(normaliser->facets[facet], (struct text){(const char *)&number, sizeof number});
}

static inline struct text text_since(const struct normaliser *normaliser, size_t start)
{
    return (struct text){normaliser->text->str + start, normaliser->text->len - start};
}

static inline void end_line(struct normaliser *normaliser)
{
    g_string_append_c(normaliser->text, '\n');
    normaliser->lines++;
}
