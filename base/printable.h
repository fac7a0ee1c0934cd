/* Users' text as one harmless line, for a terminal or a document. */
#pragma once

#include <glib.h>

#include "base/text.h"

/* Names of deeply nested generics run to thousands of characters. JSON and CSV keep them whole. */
#define PRINTABLE_MAX_CHARACTERS 1000

/* Appends `text`, with control characters, those that reorder text, and bytes that are not UTF-8
 * spelled out as \x1B or \u202E. Tabs stay. Past the limit it ends in "...". */
void printable_append(GString *out, struct text text);
/* The same as a new string. */
char *printable(const char *text);
