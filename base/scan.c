#include "base/scan.h"

#include <glib.h>

typedef char vector __attribute__((vector_size(16)));

static vector load_vector(const char *at)
{
    vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

const char *scan_find_rare(struct text text, const char *needle)
{
    size_t length = strlen(needle);
    while (text.length >= length) {
        const char *at = memchr(text.data, needle[0], text.length - length + 1);
        if (!at || memcmp(at, needle, length) == 0)
            return at;
        text = scan_range(at + 1, scan_end(text));
    }
    return NULL;
}

/* A vector comparison of three of the needle's bytes rules out most blocks; only the rest are
 * searched in full. */
const char *scan_find(struct text text, const char *needle)
{
    enum {
        BLOCK = 4 * sizeof(vector)
    };
    size_t last = strlen(needle) - 1;
    size_t early = MIN(last, 2); /* after the "; " that opens most needles */
    size_t late = last * 2 / 3;
    for (; text.length >= BLOCK + last; text = text_after(text, BLOCK)) {
        vector hits = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < BLOCK; i += sizeof(vector))
            hits |= (vector)((load_vector(text.data + i) == needle[0]) &
                             (load_vector(text.data + i + early) == needle[early]) &
                             (load_vector(text.data + i + late) == needle[late]));
        uint64_t halves[2];
        memcpy(halves, &hits, sizeof halves);
        const char *found = (halves[0] | halves[1])
                                ? scan_find_rare((struct text){text.data, BLOCK + last}, needle)
                                : NULL;
        if (found)
            return found;
    }
    return scan_find_rare(text, needle);
}

bool scan_past(struct text *text, const char *needle)
{
    const char *found = scan_find(*text, needle);
    if (found)
        *text = scan_range(found + strlen(needle), scan_end(*text));
    return found != NULL;
}

const char *scan_find_last(struct text text, const char *needle)
{
    const char *last = NULL;
    while (scan_past(&text, needle))
        last = text.data - strlen(needle);
    return last;
}

struct text scan_first_line(struct text text)
{
    struct text line = text;
    text_next_line(&text, &line);
    return scan_trim(line);
}

size_t scan_count_lines(struct text text)
{
    /* A fixed length lets the compiler use vector instructions. */
    enum {
        BLOCK = 128
    };
    size_t count = 0;
    size_t at = 0;
    for (; at + BLOCK <= text.length; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block += text.data[at + i] == '\n';
        count += in_block;
    }
    for (; at < text.length; at++)
        count += text.data[at] == '\n';
    return count;
}

bool scan_integer(struct text *text, unsigned radix, uint64_t *value)
{
    size_t length = 0;
    uint64_t result = 0;
    for (; length < text->length; length++) {
        char c = text->data[length];
        unsigned letter = (unsigned)((c | 0x20) - 'a');
        unsigned digit = scan_is_digit(c) ? (unsigned)(c - '0') : letter < 6 ? letter + 10 : radix;
        if (digit >= radix)
            break;
        if (__builtin_mul_overflow(result, radix, &result) ||
            __builtin_add_overflow(result, digit, &result))
            return false;
    }
    if (length == 0)
        return false;
    *text = text_after(*text, length);
    *value = result;
    return true;
}

bool scan_figure(struct text *text, fixed *value)
{
    struct text rest = *text;
    while (rest.length && scan_is_blank(rest.data[0]))
        rest = text_after(rest, 1);
    if (rest.length == 0 || !scan_is_digit(rest.data[0]))
        return false;

    fixed whole = 0;
    for (; rest.length && scan_is_digit(rest.data[0]); rest = text_after(rest, 1))
        if (whole < FIXED_FIGURE_MAX)
            whole = whole * 10 + (rest.data[0] - '0') * FIXED_ONE;
    int64_t fraction = 0;
    if (rest.length > 1 && (rest.data[0] == '.' || rest.data[0] == ',') &&
        scan_is_digit(rest.data[1])) {
        int64_t unit = (int64_t)FIXED_ONE;
        for (rest = text_after(rest, 1); rest.length && scan_is_digit(rest.data[0]);
             rest = text_after(rest, 1)) {
            unit /= 10;
            fraction += (rest.data[0] - '0') * unit;
        }
    }
    *value = MIN(whole + fraction, FIXED_FIGURE_MAX);
    *text = rest;
    return true;
}

bool scan_figure_after(struct text *text, const char *needle, fixed *value)
{
    return scan_past(text, needle) && scan_figure(text, value);
}

const char *scan_fold(GString *scratch, struct text text)
{
    enum {
        BLOCK = 16
    };
    g_string_set_size(scratch, text.length + BLOCK);
    char *folded = memcpy(scratch->str, text.data, text.length);
    memset(folded + text.length, 0, BLOCK);
    for (char *block = folded; block < folded + text.length; block += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            block[i] |= ((unsigned char)(block[i] - 'A') <= 'Z' - 'A') << 5;
    return folded;
}
