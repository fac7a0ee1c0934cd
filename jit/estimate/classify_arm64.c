/* arm64 costs follow RyuJIT's model of the Cortex-A55: the larger of an instruction's reciprocal
 * throughput and its latency less one cycle. */
#include <glib.h>
#include <string.h>

#include "jit/estimate/classify.h"

static const struct cost_class classes[] = {
    {"mov movz movn movk movi mvn mvni add adds adc* sub subs sbc* neg negs and ands orr orn eor "
     "eon bic bics "
     "cmp cmn tst ccmp ccmn csel cset csetm csinc csinv csneg cinc cinv cneg adr adrp sxt* uxt* "
     "clz cls rev* "
     "lsl lsr asr ror fmov nop",
     50, 100},
    {"mul madd msub mneg smull umull smaddl umaddl smsubl umsubl fabs fneg fcmp*", 100, 300},
    {"fadd* fsub fmul* fmadd fmsub fnm* fmla fmls fmin* fmax* fcvt* frint* scvtf ucvtf", 50, 400},
    {"smulh umulh", 300, 600},
    {"cas* swp* ld*", 100, 400},
    {"dmb dsb isb", 1000, 1000},
    {"sdiv udiv", 400, 1200},
    {"fdiv fsqrt", 600, 1500},
    {"*", 100, 200},
};

#define COST_MULTIPLY_ADD_64 500
#define COST_DIVIDE_64 1900
#define COST_RESTORE_PAIR 100

static uint16_t register_cost(const cs_insn *decoded)
{
    const char *name = decoded->mnemonic;
    const cs_arm64 *arm64 = &decoded->detail->arm64;
    bool wide = decoded->op_str[0] == 'x';
    if (wide && mnemonic_is_among(name, "madd msub"))
        return COST_MULTIPLY_ADD_64;
    if (wide && mnemonic_is_among(name, "sdiv udiv"))
        return COST_DIVIDE_64;
    /* A shift by a constant is a move of a bit field. */
    if (mnemonic_is_among(name, "lsl lsr asr ror") && arm64->operands[2].type == ARM64_OP_IMM &&
        arm64->operands[2].imm != 0)
        return COST_CYCLE;
    const struct cost_class *class = mnemonic_class(name, classes);
    bool two_words = strcmp(name, "ldp") == 0 && strchr("xd", decoded->op_str[0]);
    return timing_cost(class->issue, class->latency + (two_words ? COST_CYCLE : 0));
}

static enum transfer transfer_of(const char *name)
{
    if (strcmp(name, "b") == 0)
        return TRANSFER_JUMP;
    if (mnemonic_is_among(name, "b.* cbz cbnz tbz tbnz"))
        return TRANSFER_BRANCH;
    if (mnemonic_is_among(name, "bl blr*"))
        return TRANSFER_CALL;
    if (mnemonic_is_among(name, "br bra*"))
        return TRANSFER_INDIRECT_JUMP;
    if (g_str_has_prefix(name, "ret"))
        return TRANSFER_RETURN;
    return strcmp(name, "brk") == 0 ? TRANSFER_TRAP : TRANSFER_NONE;
}

static bool is_register(const cs_arm64_op *operand, arm64_reg reg)
{
    return operand->type == ARM64_OP_REG && operand->reg == reg;
}

static bool set_stack_base(struct instruction *instruction, arm64_reg base)
{
    instruction->stack_base = base == ARM64_REG_X29 ? BASE_FRAME_POINTER : BASE_STACK_POINTER;
    return base == ARM64_REG_X29 || base == ARM64_REG_SP;
}

static uint8_t access_width(const cs_insn *decoded)
{
    const char *name = decoded->mnemonic;
    if (g_str_has_suffix(name, "b"))
        return 1;
    if (g_str_has_suffix(name, "h"))
        return 2;
    if (g_str_has_suffix(name, "sw") || strchr("ws", decoded->op_str[0]))
        return 4;
    return decoded->op_str[0] == 'q' ? 16 : 8;
}

static void add_memory_operand(struct instruction *instruction, const cs_insn *decoded,
                               const arm64_op_mem *memory)
{
    const char *name = decoded->mnemonic;
    if (memory->index != ARM64_REG_INVALID || !set_stack_base(instruction, memory->base))
        return;
    instruction->stack_offset = memory->disp;
    instruction->width_bytes = access_width(decoded);
    instruction->pair = mnemonic_is_among(name, "ldp* stp");
    if (mnemonic_is_among(name, "ldr* ldur* ldp*")) {
        instruction->stack_use = STACK_READ;
        /* The frame is in the nearest cache, and nothing waits for the registers of an epilog. */
        bool restores = instruction->pair && memory->base == ARM64_REG_SP;
        instruction->cost = restores ? COST_RESTORE_PAIR : instruction->cost - COST_CYCLE;
    } else if (mnemonic_is_among(name, "str* stur* stp")) {
        bool zero = g_str_has_prefix(decoded->op_str + 1, "zr");
        instruction->stack_use = zero ? STACK_SET : STACK_STORE;
    }
}

/* "add x0, fp, #N", "sub x0, fp, #N" and "mov x0, fp", or the same from sp. */
static void add_stack_address(struct instruction *instruction, const char *name,
                              const cs_arm64 *arm64)
{
    const cs_arm64_op *operands = arm64->operands;
    if (!mnemonic_is_among(name, "add sub mov") || operands[1].type != ARM64_OP_REG ||
        (arm64->op_count > 2 && operands[2].type != ARM64_OP_IMM) ||
        !set_stack_base(instruction, operands[1].reg))
        return;
    int32_t offset = arm64->op_count > 2 ? operands[2].imm << operands[2].shift.value : 0;
    instruction->stack_use = STACK_ADDRESS;
    instruction->stack_offset = name[0] == 's' ? -offset : offset;
    instruction->sets_frame_pointer =
        is_register(&operands[0], ARM64_REG_X29) && is_register(&operands[1], ARM64_REG_SP);
}

static uint16_t shape_of(const char *name, const cs_arm64 *arm64,
                         const struct instruction *instruction)
{
    const cs_arm64_op *last = &arm64->operands[arm64->op_count - 1];
    if (instruction->stack_use != STACK_NONE || mnemonic_is_among(name, "movk adr*") ||
        (strcmp(name, "mov") == 0 && last->type == ARM64_OP_REG))
        return 0;
    uint16_t shape = shape_of_name(name);
    if (last->type == ARM64_OP_MEM)
        return shape_with_number(shape, last->mem.disp);
    return last->type == ARM64_OP_IMM ? shape_with_number(shape, last->imm) : shape;
}

struct instruction classify_arm64(const cs_insn *decoded)
{
    const cs_arm64 *arm64 = &decoded->detail->arm64;
    const char *name = decoded->mnemonic;
    struct instruction instruction = {.transfer = transfer_of(name),
                                      .cost = register_cost(decoded)};
    instruction.shape = instruction.transfer == TRANSFER_JUMP ? 0 : instruction.transfer;
    if (arm64->op_count == 0)
        return instruction;

    const cs_arm64_op *last = &arm64->operands[arm64->op_count - 1];
    if (instruction.transfer != TRANSFER_NONE) {
        if (instruction.transfer != TRANSFER_TRAP && last->type == ARM64_OP_IMM)
            instruction.distance_bytes = last->imm;
        return instruction;
    }
    for (unsigned i = 0; i < arm64->op_count; i++)
        if (arm64->operands[i].type == ARM64_OP_MEM)
            add_memory_operand(&instruction, decoded, &arm64->operands[i].mem);
    add_stack_address(&instruction, name, arm64);
    instruction.shape = shape_of(name, arm64, &instruction);
    instruction.loads = g_str_has_prefix(name, "ld");
    if (arm64->operands[0].type == ARM64_OP_REG)
        instruction.first_register = arm64->operands[0].reg;
    if (last->type == ARM64_OP_REG) {
        instruction.adds_registers = strcmp(name, "add") == 0;
        /* An operand that is shifted or extended on the way in takes a second pass. */
        if (last->shift.type != ARM64_SFT_INVALID || last->ext != ARM64_EXT_INVALID)
            instruction.cost = MAX(instruction.cost, COST_CYCLE);
    }
    return instruction;
}
