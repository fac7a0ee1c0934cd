#include "jit/listing/listing_check.h"

#include "base/scan.h"

#define SIZE_LINE "; Total bytes of code "
#define DATA_MARK "RWD"
#define GROUP_MARK "_IG"

static bool is_code_digit(char c)
{
    return scan_is_digit(c) || (c >= 'A' && c <= 'F');
}

/* An instruction starts with its bytes: one word, or for Thumb two. Mnemonics are lower case. */
static size_t count_code_digits(struct text line)
{
    const char *at = scan_trim(line).data;
    const char *end = scan_end(line);
    size_t digits = 0;
    for (;;) {
        const char *word = at;
        while (at < end && is_code_digit(*at))
            at++;
        if (at == word || at == end || *at++ != ' ')
            return digits;
        digits += (size_t)(at - 1 - word);
    }
}

/* The entries of a jump table line up, unless two were joined. */
static bool lines_up(struct text line, size_t *column)
{
    const char *mark = text_find(line, GROUP_MARK);
    size_t found = mark ? (size_t)(mark - line.data) : 0;
    bool starts_table = text_starts_with(line, DATA_MARK);
    if (starts_table)
        *column = found;
    return found == *column || scan_trim(line).length == 0;
}

bool listing_adds_up(struct text listing)
{
    uint64_t digits = 0;
    size_t table_column = 0;
    bool is_data = false;
    for (struct text line; text_next_line(&listing, &line);) {
        uint64_t size;
        if (scan_skip(&line, SIZE_LINE))
            return digits == 0 || (scan_integer(&line, 10, &size) && 2 * size == digits);
        is_data |= text_starts_with(line, DATA_MARK);
        if (is_data && digits > 0 && !lines_up(line, &table_column))
            return false;
        if (!is_data && text_starts_with(line, " "))
            digits += count_code_digits(line);
    }
    return true;
}
