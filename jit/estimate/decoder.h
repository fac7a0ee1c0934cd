/* Decodes code bytes with capstone, and remembers recent answers in a table of fixed size. */
#pragma once

#include "base/text.h"
#include "jit/estimate/instruction.h"
#include "jit/model/target.h"

struct decoder;

/* For ARCH_X64 or ARCH_ARM64. NULL if capstone was built without that architecture. */
struct decoder *decoder_new(enum arch arch);
void decoder_free(struct decoder *decoder);

/* Decodes the code bytes of one line, as the JIT prints them. A line of several instructions,
 * such as padding, reads as its last one with the size of all. */
struct instruction decoder_read(struct decoder *decoder, struct text code_hex);
