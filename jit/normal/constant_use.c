#include "jit/normal/constant_use.h"

#include <glib.h>

#include "base/scan.h"
#include "jit/normal/registers.h"

/* A constant that is hoisted out of a loop is loaded well before its use. */
#define LINES_FOLLOWED 200
/* The smallest value that is taken for an address has this many hex digits. */
#define ADDRESS_DIGITS 11

/* Where an instruction names the register. */
struct mentions {
    unsigned operands;
    unsigned count;
    bool is_first;
    bool is_last;
    bool in_memory_operand;
    bool has_immediate;
};

static bool is_one_of(struct text word, const char *const *words)
{
    for (; *words; words++)
        if (word.data[0] == (*words)[0] && text_equals(word, *words))
            return true;
    return false;
}

static bool takes_no_address(struct text mnemonic)
{
    static const char *const mnemonics[] = {
        "and", "andn", "ands",  "asr",  "bic",  "bics", "bt",    "crc32", "div", "eon",
        "eor", "idiv", "imul",  "lsl",  "lsr",  "madd", "mneg",  "msub",  "mul", "mulx",
        "or",  "orn",  "orr",   "pdep", "pext", "sar",  "sarx",  "sdiv",  "shl", "shlx",
        "shr", "shrx", "smulh", "test", "tst",  "udiv", "umulh", "xor",   NULL,
    };
    return is_one_of(mnemonic, mnemonics);
}

static struct mentions find_mentions(struct text operands, int number)
{
    struct mentions found = {.operands = 1};
    bool in_brackets = false;
    const char *end = scan_end(operands);
    for (const char *at = operands.data; at < end;) {
        const char *word = at;
        while (at < end && (g_ascii_isalnum(*at) || *at == '_'))
            at++;
        if (at == word) {
            in_brackets = *at == '[' || (in_brackets && *at != ']');
            found.operands += *at++ == ',' && !in_brackets;
        } else if (register_number(scan_range(word, at)) == number) {
            found.count++;
            found.is_first |= found.operands == 1;
            found.is_last = at == end;
            found.in_memory_operand |= in_brackets;
        } else if (!in_brackets && scan_is_digit(*word)) {
            found.has_immediate = true;
        }
    }
    return found;
}

/* A constant would have been folded with an immediate, so "and rax, -32" aligns an address. The
 * addend of a multiply-add may be the start of an array. */
static bool uses_as_constant(const struct listing_line *line, struct mentions found)
{
    bool only_written = found.is_first && found.count == 1 && found.operands > 2;
    bool with_itself = found.count == 2 && (found.operands == 2 || !found.is_first);
    bool is_addend = found.is_last && found.operands == 4;
    return takes_no_address(line->mnemonic) && !found.in_memory_operand && !found.has_immediate &&
           !only_written && !with_itself && !is_addend;
}

/* Every calling convention keeps these across a call, but for rsi and rdi on Windows. */
static bool survives_calls(struct text name, int number)
{
    enum {
        RBX = 3,
        RBP = 5,
        R12 = 12,
        X19 = 19
    };
    return name.data[0] == 'x' ? number >= X19 : number == RBX || number == RBP || number >= R12;
}

/* Moves the cursor to the label that ends `operands`. False if that is not just ahead. */
static bool follow_jump(struct listing_cursor *cursor, struct text operands, int *lines_left)
{
    scan_skip(&operands, "SHORT ");
    struct listing_line line;
    while ((*lines_left)-- > 0 && listing_next_line(cursor, &line))
        if (line.kind == LINE_LABEL && scan_same(line.label, operands))
            return true;
    return false;
}

bool constant_use_follows(struct listing_cursor cursor, struct text name)
{
    static const char *const calls[] = {"call", "bl", "blr", NULL};
    static const char *const jumps[] = {"jmp", "b", NULL};
    static const char *const exits[] = {"ret", "br", "tail.jmp", "rex.jmp", NULL};
    int number = register_number(name);
    struct listing_line line;
    for (int left = LINES_FOLLOWED;
         number != REGISTER_NONE && left > 0 && listing_next_line(&cursor, &line); left--) {
        if (line.kind != LINE_INSTRUCTION)
            continue;
        if (number == REGISTER_RDX && text_equals(line.mnemonic, "mulx"))
            return true;
        struct mentions found = find_mentions(line.operands, number);
        bool is_copied =
            text_equals(line.mnemonic, "mov") && !found.is_first && !found.in_memory_operand;
        if (found.count && !is_copied)
            return uses_as_constant(&line, found);
        if (is_one_of(line.mnemonic, exits) ||
            (is_one_of(line.mnemonic, calls) && !survives_calls(name, number)) ||
            (is_one_of(line.mnemonic, jumps) && !follow_jump(&cursor, line.operands, &left)))
            return false;
    }
    return false;
}

bool constant_use_of_immediate(const struct listing_line *line, const struct listing_cursor *after)
{
    struct text operands = line->operands;
    if (operands.length <= ADDRESS_DIGITS)
        return false;
    /* The last character may be the H of "34H". */
    for (size_t i = 2; i <= ADDRESS_DIGITS; i++)
        if (!g_ascii_isxdigit(operands.data[operands.length - i]))
            return false;
    const char *comma = memchr(operands.data, ',', operands.length);
    if (!comma || !text_equals(line->mnemonic, "mov"))
        return takes_no_address(line->mnemonic);
    return constant_use_follows(*after, scan_range(operands.data, comma));
}
