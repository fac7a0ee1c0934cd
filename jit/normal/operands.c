#include "jit/normal/operands.h"

#include "base/scan.h"

/* No word is rewritten to more than this many times its length. */
#define GROWTH_MAX 3

struct rewriter {
    const struct operands_style *style;
    struct operands_findings *findings;
    struct text source;
    char *start;
    char *out;
    enum operands_kind kind;
    bool has_names;
    bool after_reloc;
};

static bool is_word_char(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || scan_is_digit(c) || c == '_';
}

static void put(struct rewriter *rewriter, struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        *rewriter->out++ = text.data[i];
}

static char char_before(const struct rewriter *rewriter, struct text word)
{
    return word.data > rewriter->source.data ? word.data[-1] : ',';
}

static char char_after(const struct rewriter *rewriter, struct text word)
{
    return scan_end(word) < scan_end(rewriter->source) ? *scan_end(word) : ',';
}

bool operands_label_number(struct text word, uint64_t *number)
{
    if (!scan_skip(&word, "G_M"))
        return false;
    const char *group = memchr(word.data, '_', word.length);
    if (!group)
        return false;
    word = scan_range(group, scan_end(word));
    return scan_skip(&word, "_IG") && scan_integer(&word, 10, number) && word.length == 0;
}

bool operands_number(struct text word, uint64_t *value)
{
    unsigned radix = 10;
    while (scan_skip(&word, "0x")) /* arm32 prints "0x0x420090" */
        radix = 16;
    if (word.length && (word.data[word.length - 1] | 0x20) == 'h') {
        radix = 16;
        word.length--;
    }
    return scan_integer(&word, radix, value) && word.length == 0;
}

bool operands_is_address(uint64_t value)
{
    if (value < UINT64_C(1) << 40 || value >= UINT64_C(1) << 48)
        return false;
    /* Most processes live high up. Among a run's millions of addresses there, some are round by
     * chance, so a constant has to be rounder. */
    bool is_high = value >= UINT64_C(0x700000000000);
    uint64_t low_bits = is_high ? UINT32_MAX : 0xFFFFFF;
    uint64_t filled = value | (value - 1);
    bool is_mask =
        (value & low_bits) == 0 || (value & low_bits) == low_bits || (filled & (filled + 1)) == 0;
    return !is_mask && value % (is_high ? 1000000000 : 1000000) != 0;
}

static void put_number(struct rewriter *rewriter, uint64_t value)
{
    if (value >= 10)
        put(rewriter, text_of("0x"));
    for (int shift = value ? (63 - __builtin_clzll(value)) / 4 * 4 : 0; shift >= 0; shift -= 4)
        *rewriter->out++ = "0123456789ABCDEF"[(value >> shift) & 15];
}

static void drop_handle(struct rewriter *rewriter, uint64_t handle)
{
    while (rewriter->out > rewriter->start &&
           (rewriter->out[-1] == ' ' || rewriter->out[-1] == '#'))
        rewriter->out--;
    if (handle != OPERANDS_DIFFABLE_VALUE)
        g_array_append_val(rewriter->findings->handles, handle);
    rewriter->findings->opaque = true;
}

static bool is_address(const struct rewriter *rewriter, struct text word, uint64_t value)
{
    const uint64_t lowest_address = 0x100000;
    if (value && value == rewriter->style->stack_cookie && rewriter->kind == OPERANDS_OF_CODE &&
        char_after(rewriter, word) != ']')
        return true;
    if (value < lowest_address || rewriter->style->ahead_of_time ||
        rewriter->kind == OPERANDS_OF_DATA || value == OPERANDS_DIFFABLE_VALUE)
        return false;
    bool is_memory_operand =
        char_before(rewriter, word) == '[' && char_after(rewriter, word) == ']';
    return is_memory_operand ||
           (rewriter->kind != OPERANDS_OF_CONSTANT && operands_is_address(value));
}

static void rewrite_number(struct rewriter *rewriter, struct text word, uint64_t value)
{
    struct operands_findings *findings = rewriter->findings;
    if (is_address(rewriter, word, value)) {
        g_array_append_val(findings->addresses, value);
        findings->relocatable = findings->opaque = true;
        put(rewriter, rewriter->style->show_addresses ? word : text_of(OPERANDS_ADDRESS));
    } else if (rewriter->after_reloc) {
        drop_handle(rewriter, value);
    } else if (rewriter->style->as_printed) {
        put(rewriter, word);
    } else {
        put_number(rewriter, value);
    }
    findings->opaque |= value == OPERANDS_DIFFABLE_VALUE;
}

static struct text respell(struct rewriter *rewriter, struct text word)
{
    if (word.data[0] < 'a' ||
        !spelling_is_type_position(char_before(rewriter, word), char_after(rewriter, word)))
        return word;
    struct operands_findings *findings = rewriter->findings;
    const char *common = spelling_add(&findings->spelling, &findings->clues, word,
                                      rewriter->style->pointers_are_32_bits);
    return common ? text_of(common) : word;
}

static void rewrite_word(struct rewriter *rewriter, struct text word)
{
    const struct operands_style *style = rewriter->style;
    struct operands_findings *findings = rewriter->findings;
    uint64_t value;
    if (scan_is_digit(word.data[0]) && operands_number(word, &value)) {
        rewrite_number(rewriter, word, value);
    } else if (operands_label_number(word, &value)) {
        g_array_append_val(findings->labels, value);
        findings->relocatable = true;
        char mark = OPERANDS_LABEL_MARK;
        put(rewriter, style->as_printed ? (struct text){&mark, 1} : text_of(OPERANDS_LABEL));
    } else if (!style->keep_gc_types &&
               (text_equals(word, "gword") || text_equals(word, "bword"))) {
        findings->gc_type = word.data[0];
        if (rewriter->kind != OPERANDS_OF_LEA)
            put(rewriter, text_of(style->pointers_are_32_bits ? "dword" : "qword"));
    } else if (rewriter->has_names && !style->keep_type_names) {
        put(rewriter, respell(rewriter, word));
    } else if (style->keep_gc_types || rewriter->kind != OPERANDS_OF_LEA ||
               !text_equals(word, "ptr")) {
        put(rewriter, word);
    }
    rewriter->after_reloc = text_equals(word, "reloc") || text_equals(word, "RELOC");
    findings->relocatable |= rewriter->after_reloc || text_starts_with(word, "RWD");
}

/* Releases differ in their blanks: "[sp,#-16]", "byte  ptr". */
static void rewrite_mark(struct rewriter *rewriter, char mark)
{
    if (scan_is_blank(mark)) {
        if (rewriter->out > rewriter->start && rewriter->out[-1] != ' ')
            *rewriter->out++ = ' ';
        return;
    }
    *rewriter->out++ = mark == OPERANDS_LABEL_MARK ? '?' : mark;
    if (mark == ',' && !rewriter->has_names && !rewriter->style->as_printed)
        *rewriter->out++ = ' ';
}

void operands_write(GString *out, struct text operands, enum operands_kind kind,
                    const struct operands_style *style, struct operands_findings *findings)
{
    size_t length = out->len;
    if (out->allocated_len <= length + GROWTH_MAX * operands.length)
        g_string_set_size(out, length + GROWTH_MAX * operands.length);
    struct rewriter rewriter = {
        .style = style,
        .findings = findings,
        .source = operands,
        .start = out->str + length,
        .out = out->str + length,
        .kind = kind,
        .has_names = kind == OPERANDS_IN_COMMENT || memchr(operands.data, ':', operands.length),
    };
    const char *end = scan_end(operands);
    for (const char *at = operands.data; at < end;) {
        const char *word = at;
        while (at < end && is_word_char(*at))
            at++;
        if (at > word)
            rewrite_word(&rewriter, scan_range(word, at));
        else
            rewrite_mark(&rewriter, *at++);
    }
    *rewriter.out = '\0';
    out->len = (size_t)(rewriter.out - out->str);
}
