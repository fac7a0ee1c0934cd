#include "jit/listing/listing_line.h"

#include "base/scan.h"

#define OFFSET_DIGITS 6
#define EIGHT_SPACES UINT64_C(0x2020202020202020)
#define COLD_LINE "************** Beginning of cold code **************"

static bool is_code_digit(char c)
{
    return scan_is_digit(c) || (c >= 'A' && c <= 'F');
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    /* Most of a listing is runs of spaces. This counts them eight at a time. */
    for (uint64_t word; end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        uint64_t others = GUINT64_FROM_LE(word) ^ EIGHT_SPACES;
        if (others) {
            at += __builtin_ctzll(others) / CHAR_BIT;
            break;
        }
    }
    while (at < end && scan_is_blank(*at))
        at++;
    return at;
}

static inline struct text word_at(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && !scan_is_blank(*at))
        at++;
    return scan_range(start, at);
}

static struct text comment_text(const char *at, const char *end)
{
    while (at < end && (*at == ';' || *at == '/' || scan_is_blank(*at)))
        at++;
    return scan_range(at, end);
}

static const char *find_mark(const char *start, const char *end, char mark)
{
    const char *at = start;
    while ((at = memchr(at, mark, (size_t)(end - at))) && at > start && !scan_is_blank(at[-1]))
        at++;
    return at ? at : end;
}

/* A comment starts with ';' or "//" after a blank; a method's name may hold either elsewhere. */
static const char *find_comment(const char *start, const char *end)
{
    const char *semicolon = find_mark(start, end, ';');
    const char *slash = find_mark(start, semicolon, '/');
    return semicolon - slash >= 2 && slash[1] == '/' ? slash : semicolon;
}

static void split_operation(struct listing_line *line, struct text mnemonic, bool keeps_comment)
{
    const char *end = scan_end(line->whole);
    const char *at = skip_blanks(scan_end(mnemonic), end);
    const char *comment = keeps_comment ? end : find_comment(at, end);
    line->mnemonic = mnemonic;
    line->operands = scan_trim(scan_range(at, comment));
    line->comment = comment_text(comment, end);
}

static enum line_kind read_comment(struct listing_line *line)
{
    struct text text = comment_text(line->whole.data, scan_end(line->whole));
    line->comment = text;
    if (text_starts_with(line->whole, LISTING_FOOTER))
        return LINE_FOOTER;
    bool tells_gc = text_starts_with(text, "gcrRegs ") || text_starts_with(text, "byrRegs ") ||
                    text_starts_with(text, "GC ptr vars ") || text_starts_with(text, "gcr arg ") ||
                    text_starts_with(text, "byr arg ") || text_starts_with(text, "npt arg ");
    return tells_gc ? LINE_GC : LINE_COMMENT;
}

static enum line_kind read_label(struct listing_line *line)
{
    const char *colon = memchr(line->whole.data, ':', line->whole.length);
    struct text rest =
        colon ? scan_trim(scan_range(colon + 1, scan_end(line->whole))) : line->whole;
    if (rest.length && rest.data[0] != ';')
        return LINE_UNKNOWN;
    line->label = scan_range(line->whole.data, colon);
    line->comment = comment_text(colon + 1, scan_end(line->whole));
    return LINE_LABEL;
}

static bool is_data_directive(struct text text)
{
    if (text.length < 3 || !scan_is_blank(text.data[2]))
        return false;
    if (text.data[0] == 'D')
        return text.data[1] == 'D' || text.data[1] == 'Q';
    return text.data[0] == 'd' && text.data[1] != '\0' && strchr("bwdq", text.data[1]);
}

static enum line_kind read_data(struct listing_line *line, bool labelled)
{
    const char *at = line->whole.data;
    const char *end = scan_end(line->whole);
    if (labelled) {
        line->label = word_at(at, end);
        at = skip_blanks(scan_end(line->label), end);
    }
    split_operation(line, word_at(at, end), false);
    return LINE_DATA;
}

/* Skips the "IN0001:" of a JitDump, the address of JitDisasmWithAddress, and the offset. An offset
 * looks like three bytes of code, so offsets are assumed only if the first one is 000000. */
static const char *skip_position(struct listing_cursor *cursor, const char *at, const char *end)
{
    enum {
        HALF_ADDRESS = 8
    };
    if (text_starts_with(scan_range(at, end), "IN") && scan_end(word_at(at, end))[-1] == ':')
        at = skip_blanks(scan_end(word_at(at, end)), end);
    if (end - at > HALF_ADDRESS && at[HALF_ADDRESS] == '`' && scan_is_digit(*at))
        at = skip_blanks(scan_end(word_at(at, end)), end);
    if (!cursor->seen_instruction)
        cursor->has_offsets = text_equals(word_at(at, end), "000000");
    if (cursor->has_offsets && at < end && is_code_digit(*at) &&
        word_at(at, end).length == OFFSET_DIGITS)
        at = skip_blanks(at + OFFSET_DIGITS, end);
    return at;
}

/* "mov", "tail.jmp", "brk_unix", or a prefix such as "{evex}". */
static bool is_mnemonic(struct text word)
{
    for (size_t i = 0; i < word.length; i++) {
        char c = word.data[i];
        if (!((c >= 'a' && c <= 'z') || scan_is_digit(c) || c == '.' || c == '_' || c == '{' ||
              c == '}'))
            return false;
    }
    return word.length && word.data[0] >= 'a';
}

bool listing_line_is_summary(struct text line)
{
    uint64_t number;
    return scan_integer(&line, 10, &number) && text_starts_with(line, LISTING_SUMMARY) &&
           scan_end(line)[-1] == ']';
}

/* Code bytes are in capitals and mnemonics are not, so a pasted listing needs no indentation. */
static enum line_kind read_instruction(struct listing_cursor *cursor, struct listing_line *line,
                                       bool indented)
{
    if (cursor->indents && !indented)
        return LINE_UNKNOWN;
    const char *end = scan_end(line->whole);
    const char *code = skip_position(cursor, line->whole.data, end);
    const char *code_end = code;
    const char *at = code;
    while (at < end && is_code_digit(*at)) {
        while (at < end && is_code_digit(*at))
            at++;
        if (at == end || !scan_is_blank(*at))
            return LINE_UNKNOWN;
        code_end = at;
        at = skip_blanks(at, end);
    }
    struct text mnemonic = word_at(at, end);
    if (!is_mnemonic(mnemonic))
        return LINE_UNKNOWN;
    line->code_hex = scan_range(code, code_end);
    split_operation(line, mnemonic, cursor->keeps_comments && !text_equals(mnemonic, "align"));
    cursor->indents |= indented && !cursor->seen_instruction;
    cursor->seen_instruction = true;
    return LINE_INSTRUCTION;
}

static enum line_kind read_line(struct listing_cursor *cursor, struct listing_line *line,
                                bool indented)
{
    struct text whole = line->whole;
    if (cursor->previous == LINE_FOOTER || cursor->previous == LINE_TRAILER)
        return LINE_TRAILER;
    if (whole.length == 0)
        return LINE_BLANK;
    if (whole.data[0] == ';')
        return read_comment(line);
    if (text_starts_with(whole, "G_M"))
        return read_label(line);
    if (text_starts_with(whole, "RWD") || text_starts_with(whole, "J_M"))
        return read_data(line, true);
    if (is_data_directive(whole))
        return read_data(line, false);
    if (whole.data[0] == '*' && text_equals(whole, COLD_LINE))
        return LINE_COLD;
    enum line_kind kind = read_instruction(cursor, line, indented);
    return kind == LINE_UNKNOWN && listing_line_is_summary(whole) ? LINE_COMMENT : kind;
}

bool listing_next_line(struct listing_cursor *cursor, struct listing_line *line)
{
    if (cursor->kept_count > 0) {
        cursor->kept_count--;
        *line = *cursor->kept++;
        return true;
    }
    struct text raw;
    if (!text_next_line(&cursor->rest, &raw))
        return false;
    struct text none = {raw.data, 0};
    line->whole = scan_trim(raw);
    line->label = line->code_hex = line->mnemonic = line->operands = line->comment = none;
    line->kind = cursor->previous = read_line(cursor, line, line->whole.data > raw.data);
    return true;
}

/* ";  V00 this  [V00,T18] ...", of which a Checked listing has hundreds. */
static bool describes_a_local(const char *at, const char *end)
{
    return end - at > 4 && at[3] == 'V' && scan_is_digit(at[4]);
}

bool listing_next_remark(struct listing_cursor *cursor, struct listing_line *line)
{
    const char *end = scan_end(cursor->rest);
    for (const char *at = cursor->rest.data; at < end; at++) {
        at = skip_blanks(at, end);
        if (at < end && (*at == 'G' || (*at == ';' && !describes_a_local(at, end)))) {
            cursor->rest = scan_range(at, end);
            return listing_next_line(cursor, line);
        }
        if (!(at = memchr(at, '\n', (size_t)(end - at))))
            break;
    }
    return false;
}

bool listing_line_is_code(const struct listing_line *line)
{
    if (line->kind != LINE_INSTRUCTION)
        return false;
    return !text_equals(line->mnemonic, "align") ||
           (line->operands.length > 0 && !text_starts_with(line->operands, "[0 bytes"));
}
