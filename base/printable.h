/* Makes untrusted text safe to print as one line, in a terminal or a document. */
#pragma once

#include <glib.h>

#include "base/text.h"

/* Names of deeply nested generics run to thousands of characters. JSON and CSV keep them whole. */
#define PRINTABLE_MAX_CHARACTERS 1000

/* Appends `text`, escaping control characters, bidirectional controls and invalid UTF-8 in the form
 * \x1B or \u202E. Tabs are kept. Text past the limit is replaced by "...". */
void printable_append(GString *out, struct text text);
/* The same as a new string. */
char *printable(const char *text);
