/* Takes the noise out of a listing: comments, offsets, code bytes, the names of labels, the
 * numbers of handles, addresses, and the ways in which releases spell the same thing. */
#pragma once

#include "jit/listing/listing.h"
#include "jit/normal/fingerprint.h"

/* One more flag for `view`: keep the JIT's own spelling of each line, for people to read. */
#define NORMAL_AS_PRINTED 0x100u
/* And another: keep what each handle refers to, where the listing says; see handle_names.h. */
#define NORMAL_HANDLE_NAMES 0x200u

/* A reference to a label. Lines count from 0. */
struct normal_jump {
    uint32_t line;
    uint32_t target; /* the line after the label; UINT32_MAX if there is no such label */
    uint32_t label;  /* its number in the listing */
};

/* Holds the result for one listing, and reuses its memory for the next. One thread at a time. */
struct normaliser;

struct normaliser *normaliser_new(void);
void normaliser_free(struct normaliser *normaliser);

/* `view` is a set of enum listing_view: what to keep that would be left out. */
void normaliser_read(struct normaliser *normaliser, const struct listing *listing, unsigned view);

/* These describe the listing last read, and hold until the next. */

/* With view 0, a line for each instruction and each line of data:
 * "mov rax, qword ptr [rbx+0x10]", "jne SHORT IG", "lea r11, [(reloc)]",
 * "mov x0, <address>", "blx r3 ; Type:Name(int)". */
struct text normaliser_text(const struct normaliser *normaliser);
/* As struct normal_jump, in the order of the text. */
const GArray *normaliser_jumps(const struct normaliser *normaliser);
/* The first line that could not be parsed; empty if there is none. */
struct text normaliser_unknown_line(const struct normaliser *normaliser);
/* Only for view 0. */
void normaliser_fingerprint(const struct normaliser *normaliser, struct fingerprint *fingerprint);
