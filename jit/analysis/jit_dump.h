/* Takes the final listing out of one method's JitDump. */
#pragma once

#include <glib.h>

#include "base/text.h"

#define JIT_DUMP_START "****** START compiling "

struct jit_dump;

/* `start` is the line with JIT_DUMP_START. */
struct jit_dump *jit_dump_new(struct text start);
/* Takes the next line. False once that was the footer. */
bool jit_dump_read(struct jit_dump *dump, struct text line);
/* Appends the listing, padded with blank lines so that later lines keep their numbers, and frees
 * the dump. A dump that has no footer gives a listing that has none. */
void jit_dump_finish(struct jit_dump *dump, GString *out);
