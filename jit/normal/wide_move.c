#include "jit/normal/wide_move.h"

#include "base/scan.h"
#include "jit/normal/operands.h"

struct part {
    struct text target;
    uint64_t bits;
    uint64_t shift;
};

/* "x0, #0x1234 LSL #16" */
static bool read_part(struct text operands, struct part *part)
{
    struct text rest = operands;
    if (!text_starts_with(rest, "x") || !scan_past(&rest, ","))
        return false;
    part->target = scan_range(operands.data, rest.data - 1);
    rest = scan_trim(rest);
    if (!scan_skip(&rest, "#") ||
        !scan_integer(&rest, scan_skip(&rest, "0x") ? 16 : 10, &part->bits))
        return false;
    part->shift = 0;
    return rest.length == 0 ||
           (scan_past(&rest, "#") && scan_integer(&rest, 10, &part->shift) && part->shift <= 48);
}

bool wide_move_start(struct wide_move *move, const struct listing_line *line)
{
    bool inverted = text_equals(line->mnemonic, "movn");
    struct part part;
    if (!(inverted || text_equals(line->mnemonic, "movz") || text_equals(line->mnemonic, "mov")) ||
        !read_part(line->operands, &part))
        return false;
    uint64_t value = part.bits << part.shift;
    *move = (struct wide_move){
        .target = part.target,
        .value = inverted ? ~value : value,
        .instructions = 1,
        .diffable = part.bits == OPERANDS_DIFFABLE_VALUE,
    };
    return true;
}

bool wide_move_continue(struct wide_move *move, const struct listing_line *line)
{
    struct part part;
    if (move->instructions == 0 || !text_equals(line->mnemonic, "movk") ||
        !read_part(line->operands, &part) || !scan_same(part.target, move->target))
        return false;
    move->value = (move->value & ~(UINT64_C(0xFFFF) << part.shift)) | part.bits << part.shift;
    move->diffable |= part.bits == OPERANDS_DIFFABLE_VALUE;
    move->instructions++;
    return true;
}
