/* Helpers for parsing the text that a JIT prints. None allocates or depends on the locale. */
#pragma once

#include "base/fixed.h"

static inline struct text scan_range(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *scan_end(struct text text)
{
    return text.length ? text.data + text.length : text.data;
}

static inline bool scan_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool scan_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool scan_same(struct text a, struct text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline struct text scan_trim(struct text text)
{
    const char *start = text.data;
    const char *end = scan_end(text);
    while (start < end && scan_is_blank(*start))
        start++;
    while (start < end && scan_is_blank(end[-1]))
        end--;
    return scan_range(start, end);
}

/* If *text starts with `prefix`, moves past it and returns true. */
static inline bool scan_skip(struct text *text, const char *prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text = text_after(*text, strlen(prefix));
    return true;
}

/* Like text_find(), but several times faster on listings. The needle must not be empty. */
const char *scan_find(struct text text, const char *needle);
/* Faster still if the needle's first byte is rare. */
const char *scan_find_rare(struct text text, const char *needle);
/* Moves *text past the first `needle`, if it holds one. */
bool scan_past(struct text *text, const char *needle);
/* The last occurrence of `needle` in `text`, or NULL. */
const char *scan_find_last(struct text text, const char *needle);
/* The first line, trimmed. */
struct text scan_first_line(struct text text);
size_t scan_count_lines(struct text text);

/* These read the number at the start of *text and move past it. A figure may follow blanks, is
 * not negative, and may have a decimal comma, which the C library prints in some locales. */
bool scan_figure(struct text *text, fixed *value);
bool scan_integer(struct text *text, unsigned radix, uint64_t *value);

/* Moves past the first `needle` and reads the figure there. */
bool scan_figure_after(struct text *text, const char *needle, fixed *value);

/* `text` in lower case and with a NUL, kept in `scratch`. Searching that is several times as fast
 * as strcasestr(), since the loop is vectorised. */
const char *scan_fold(GString *scratch, struct text text);
