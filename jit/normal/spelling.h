/* Releases spell the types in a signature differently; docs/statuses.md has the table. Whether
 * "ushort" and "char" are one type or two overloads depends on which releases printed them. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/text.h"

/* Running hashes of the type names in some text. All zeroes is none. */
struct spelling {
    uint64_t as_printed;
    /* As .NET 9 would print them, if they come from .NET 9 or earlier, and from 10 or later. */
    uint64_t if_old;
    uint64_t if_new;
};

/* What a listing shows of the release that printed it. */
struct spelling_clues {
    uint64_t platform; /* a hash of the "Emitting" line */
    bool new_platform; /* that line is worded as from .NET 10 on */
    bool has_new_name; /* such as "char" or "nint" */
    bool has_ubyte;    /* which .NET 10 never prints */
    bool has_bool;     /* which .NET 9 never prints */
};

/* If `word` is a type that releases disagree on, adds it to *spelling and *clues, and returns the
 * name that stands for all of its spellings. NULL for any other word. */
const char *spelling_add(struct spelling *spelling, struct spelling_clues *clues, struct text word,
                         bool pointers_are_32_bits);

/* Whether two texts that are equal in their common spelling name the same types. */
bool spelling_agrees(const struct spelling *one, const struct spelling_clues *one_clues,
                     const struct spelling *other, const struct spelling_clues *other_clues);

/* Which releases two names may come from. */
enum spelling_gap {
    SPELLING_GAP_NONE,
    SPELLING_GAP_8_TO_9,
    SPELLING_GAP_ANY,
};

/* Appends a method's name, with its types spelled so that those releases agree. */
void spelling_write_common_name(GString *out, struct text name, enum spelling_gap gap,
                                bool pointers_are_32_bits);

/* Whether a word between these two characters can be a type in a signature. */
static inline bool spelling_is_type_position(char before, char after)
{
    return (before == '[' || before == '(' || before == ',' || before == ':') &&
           (after == '[' || after == ']' || after == ')' || after == ',' || after == ':');
}
