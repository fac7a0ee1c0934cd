/* What can be told about a JIT or an engine from its bytes, without running it. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "jit/model/target.h"

/* The platform that an ELF file runs on. The error says what else the file is. */
const struct target *binary_host(struct text file, GError **error);

bool binary_is_jit(struct text file);
/* "10.0.1226.42308, commit 95017c711e6a", or NULL if the file does not say. */
char *binary_version(struct text file);
/* What a JIT says it compiles for ("unix-x64"), or NULL; JITs before .NET 7 do not say. */
char *binary_jit_target(struct text jit);
/* True also if it does not say. */
bool binary_jit_fits(struct text jit, const struct target *target);
/* A JIT ignores an option that it lacks without a word, so look for the name among its strings. */
bool binary_jit_has_option(struct text jit, const char *name, bool ignore_case);
/* Whether a JIT takes its options in UTF-16, as before .NET 10. */
bool binary_jit_is_wide(struct text jit);

/* A little-endian number of up to 8 bytes; 0 past the end of the file. */
uint64_t binary_number_at(struct text file, uint64_t offset, unsigned bytes);
