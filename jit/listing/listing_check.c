#include "jit/listing/listing_check.h"

#include "base/scan.h"
#include "jit/listing/listing_line.h"
#include "jit/listing/listing_marks.h"

#define TABLE_MARK "RWD"
#define GROUP_MARK "_IG"
/* An arm64 JIT prints no bytes for a line that stands for several instructions. */
#define UNPRINTED_BYTES_MAX 16

struct tally {
    uint64_t digits;
    uint64_t unprinted_lines;
    bool aligns_loops; /* then the JIT pads short instructions, and does not print the padding */
    bool in_data;      /* from the first line of read-only data to the next blank line */
    size_t case_width; /* of the current jump table's entries, from the directive to the label */
};

/* Thumb prints two words with a blank between them. */
static size_t count_digits(struct text hex)
{
    return hex.length - (memchr(hex.data, ' ', hex.length) != NULL);
}

/* The entries of a jump table line up, unless two were joined. */
static bool lines_up(struct tally *tally, const struct listing_line *line)
{
    bool starts_table = text_starts_with(line->label, TABLE_MARK);
    tally->in_data = starts_table || (tally->in_data && line->kind != LINE_BLANK);
    if (!tally->in_data || line->kind == LINE_COMMENT)
        return true;
    const char *mark = scan_find(line->whole, GROUP_MARK);
    size_t width = mark ? (size_t)(mark - line->mnemonic.data) : 0;
    if (starts_table)
        tally->case_width = width;
    return line->kind == LINE_DATA && width == tally->case_width;
}

static bool matches_footer(const struct tally *tally, struct text footer)
{
    uint64_t size;
    scan_skip(&footer, LISTING_FOOTER);
    return scan_integer(&footer, 10, &size) && tally->digits <= 2 * size &&
           (tally->aligns_loops ||
            2 * size <= tally->digits + 2 * tally->unprinted_lines * UNPRINTED_BYTES_MAX);
}

bool listing_adds_up(struct text listing)
{
    const char *header = listing_find_last_mark(listing, LISTING_HEADER);
    struct listing_cursor cursor = {
        .rest = header ? scan_range(header, scan_end(listing)) : listing, .keeps_comments = true};
    struct tally tally = {0};
    for (struct listing_line line; listing_next_line(&cursor, &line);) {
        if (line.kind == LINE_FOOTER)
            return tally.digits == 0 || matches_footer(&tally, line.whole);
        if (tally.digits > 0 && !lines_up(&tally, &line))
            return false;
        tally.aligns_loops |= text_equals(line.mnemonic, "align");
        tally.digits += count_digits(line.code_hex);
        tally.unprinted_lines += line.code_hex.length == 0 && listing_line_is_code(&line);
    }
    return true;
}
