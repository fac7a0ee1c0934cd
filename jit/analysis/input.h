/* A file of text as people save it, read as UTF-8 in chunks of whole lines. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct input;

/* "-" is standard input. The file may be compressed with zstd, and be UTF-16 or UTF-32 if it
 * starts with a byte-order mark. Every error is an ERROR_INPUT that names the file. */
struct input *input_open(const char *path, GError **error);
void input_close(struct input *input);

/* *lines holds until the next call, and is empty at the end. Only a line of more than a megabyte
 * comes in parts. No-break spaces, which web pages indent with, become spaces, and a terminal's
 * colour codes are dropped. */
bool input_read(struct input *input, struct text *lines, GError **error);
