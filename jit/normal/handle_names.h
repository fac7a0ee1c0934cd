/* A handle's number does not say which method, type or string it stands for. An engine that can
 * find that out adds a comment to the instruction, after any of the JIT's own:
 *
 *   lea rax, [(reloc 0x420340)] ; refers to NAME
 *   lea rax, [(reloc 0x420340)] ; refers to NAME ; also NAME
 *   lea rax, [(reloc 0x420340)] ; refers to ?
 *
 * The second form gives one thing two names, of which people are shown the second. The last form
 * is for a handle that could not be named. A name holds no ';'. */
#pragma once

#include <stdint.h>

#include "base/text.h"

#define HANDLE_WORDS "refers to "
#define HANDLE_MARK " ; " HANDLE_WORDS
#define HANDLE_ALSO " ; also "
#define HANDLE_UNKNOWN "?"

/* The second is empty if there is only one, and both are if there is no such comment. */
struct handle_name {
    struct text first;
    struct text second;
};

/* What is kept of one for comparing. */
struct handle_hashes {
    uint32_t line;
    uint64_t first;
    uint64_t second; /* 0 if there is none */
};

/* Takes the name off the end of an instruction's comment. */
struct handle_name handle_names_take(struct text *comment);
/* Adds it to an array of struct handle_hashes, unless it is unknown. */
void handle_names_note(GArray *hashes, struct handle_name name, uint32_t line);
/* Appends " ; NAME" to a line that is to be compared, or else to be shown. */
void handle_names_write(GString *out, struct handle_name name, bool for_people);

/* For two listings whose code is otherwise equal: whether some line refers to another thing. That
 * takes a name on both sides, and neither of its spellings in common. */
bool handle_names_conflict(const GArray *base, const GArray *diff);

unsigned handle_names_count_unknown(struct text listing);
