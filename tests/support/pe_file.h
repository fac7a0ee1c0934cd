/* Makes up the smallest file that passes for a .NET assembly. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* The address at which the content is placed. It is also where the metadata is said to start. */
#define PE_FILE_CONTENT_ADDRESS 0x2010

GString *pe_file_new(struct text content);

/* Appends a little-endian number. */
void pe_file_add_number(GString *out, uint64_t value, unsigned bytes);
