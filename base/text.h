/* A view of bytes that someone else owns. It need not end in NUL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *data;
    size_t length;
};

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline bool text_starts_with(struct text text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && (length == 0 || memcmp(text.data, prefix, length) == 0);
}

static inline bool text_equals(struct text text, const char *string)
{
    return text.length == strlen(string) && text_starts_with(text, string);
}

/* The first occurrence of `needle` in `text`, or NULL. */
static inline const char *text_find(struct text text, const char *needle)
{
    return text.length ? memmem(text.data, text.length, needle, strlen(needle)) : NULL;
}

/* What follows the first `count` bytes, which must exist. */
static inline struct text text_after(struct text text, size_t count)
{
    return (struct text){text.data + count, text.length - count};
}

/* Moves the next line of *rest, without its LF or CRLF, to *line. False when none is left. */
static inline bool text_next_line(struct text *rest, struct text *line)
{
    if (rest->length == 0)
        return false;
    const char *end = memchr(rest->data, '\n', rest->length);
    *line = (struct text){rest->data, end ? (size_t)(end - rest->data) : rest->length};
    *rest = text_after(*rest, line->length + (end != NULL));
    if (line->length && line->data[line->length - 1] == '\r')
        line->length--;
    return true;
}

static inline struct text text_of_bytes(GBytes *bytes)
{
    gsize length;
    const char *data = g_bytes_get_data(bytes, &length);
    return (struct text){length ? data : "", length};
}
