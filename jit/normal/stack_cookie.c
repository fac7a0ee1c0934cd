#include "jit/normal/stack_cookie.h"

#include "base/scan.h"
#include "jit/normal/operands.h"
#include "jit/normal/wide_move.h"

#define FAIL_FAST "CORINFO_HELP_FAIL_FAST"
/* From the comparison to the call: a branch, and on arm64 the forming of the helper's address. */
#define CALL_DISTANCE 6
/* A smaller value is too likely to be an ordinary constant elsewhere in the method too. */
#define COOKIE_MIN 0x1000

/* The last constant that was put in a register. */
struct load {
    struct text target;
    uint64_t value;
    unsigned instruction;
};

static bool is_frame_slot(struct text operand)
{
    return scan_find(operand, "bp") || scan_find(operand, "sp") || scan_find(operand, "[fp");
}

static bool split_operands(struct text operands, struct text *first, struct text *second)
{
    *second = operands;
    if (!scan_past(second, ","))
        return false;
    *first = scan_range(operands.data, second->data - 1);
    *second = scan_trim(*second);
    return true;
}

/* "cmp qword ptr [rbp-0x08], 0x2B41C8", or with the value in a register that was just loaded. On
 * arm64 the slot is loaded in between, and both are in registers. 0 for anything else. */
static uint64_t compared_value(const struct listing_line *line, const struct listing_line *previous,
                               const struct load *load, unsigned instruction)
{
    struct text first;
    struct text second;
    uint64_t value;
    if (!text_equals(line->mnemonic, "cmp") || !split_operands(line->operands, &first, &second))
        return 0;
    if (is_frame_slot(first)) {
        if (scan_same(second, load->target) && load->instruction + 1 == instruction)
            return load->value;
        return operands_number(second, &value) ? value : 0;
    }
    bool slot_was_loaded =
        text_equals(previous->mnemonic, "ldr") && is_frame_slot(previous->operands);
    return slot_was_loaded && scan_same(first, load->target) && load->instruction + 2 == instruction
               ? load->value
               : 0;
}

static void follow_loads(const struct listing_line *line, struct wide_move *move, struct load *load,
                         unsigned instruction)
{
    struct text target;
    struct text source;
    uint64_t value;
    if (wide_move_continue(move, line) || wide_move_start(move, line))
        *load = (struct load){move->target, move->value, instruction};
    else if (text_equals(line->mnemonic, "mov") &&
             split_operands(line->operands, &target, &source) && operands_number(source, &value))
        *load = (struct load){target, value, instruction};
}

uint64_t stack_cookie_find(const struct listing *listing)
{
    if (listing->ahead_of_time || !scan_find(listing->text, FAIL_FAST))
        return 0;
    struct listing_cursor cursor = listing_lines(listing);
    struct listing_line previous = {0};
    struct wide_move move = {0};
    struct load load = {0};
    struct load compared = {0};
    unsigned instruction = 0;
    for (struct listing_line line; listing_next_line(&cursor, &line);) {
        if (line.kind != LINE_INSTRUCTION)
            continue;
        uint64_t value = compared_value(&line, &previous, &load, ++instruction);
        if (text_equals(line.mnemonic, "cmp"))
            compared = (struct load){.value = value, .instruction = instruction};
        if (compared.value >= COOKIE_MIN && compared.value != OPERANDS_DIFFABLE_VALUE &&
            instruction - compared.instruction <= CALL_DISTANCE && scan_find(line.whole, FAIL_FAST))
            return compared.value;
        follow_loads(&line, &move, &load, instruction);
        previous = line;
    }
    return 0;
}
