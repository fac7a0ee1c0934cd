/* Prints a command's result on standard output. A failed write is an error, unless the pipe was
 * closed. */
#pragma once

#include "base/json.h"

bool print_text(const char *text, GError **error);
/* Indented, and ended by a newline. */
bool print_json(const json_t *json, GError **error);
