/* x64 costs follow RyuJIT's model of Skylake: the larger of an instruction's reciprocal
 * throughput and its latency less one cycle. */
#include <glib.h>
#include <string.h>

#include "jit/estimate/classify.h"

/* The AVX prefix 'v' is dropped. A plain move has no latency beyond that of memory. */
static const struct cost_class classes[] = {
    {"mov movabs movzx cdqe cwde nop int3", 25, 0},
    {"add sub and or xor cmp test inc dec neg not cmov*", 25, 100},
    {"movsx movsxd movap* movup* movdq*", 25, 0},
    {"xorp* andp* andnp* orp* pxor* pand* por* padd* psub*", 33, 100},
    {"pop lea adc sbb bt andn bls* bzhi bswap cdq cqo pcmpeq* pcmpgt* pmin* pmax* pabs* pternlog* "
     "shl shr sar rol ror shlx shrx sarx rorx",
     50, 100},
    {"movsd movss movddup push call", 100, 0},
    {"imul shld shrd lzcnt tzcnt popcnt bsf bsr crc32 pdep pext perm* movd movq kmov* pmovmsk* "
     "movmsk* ucomis* comis* insertf* inserti* extractf* extracti*",
     100, 300},
    {"mul mulx ptest pinsr* pextr* pcmp* adds* addp* subs* subp* muls* mulp* mins* minp* maxs* "
     "maxp* cmpp* cmps* fmadd* fmsub* fnm*",
     100, 400},
    {"cvtss2sd cvtsd2ss pmul* pmadd*", 100, 500},
    {"cmpxchg*", 500, 0},
    {"cvt* hadd*", 100, 700},
    {"round* rndscale*", 100, 800},
    {"divss divps", 300, 1100},
    {"divsd divpd dpp* sqrt*", 400, 1300},
    {"div idiv", 600, 2600},
    {"*", 100, 100},
};

#define COST_SHIFT_BY_REGISTER 200
#define COST_REPEAT 2500
#define COST_INDIRECT_CALL 300
#define COST_JUMP 200
#define COST_EXCHANGE 2000
#define LATENCY_DIVIDE_64 6200
#define LATENCY_SIGNED_DIVIDE_64 6900
/* Memory takes a cycle less if it is the frame or a constant, which are in the nearest cache. */
#define LATENCY_MEMORY 300
#define LATENCY_WIDE_MOVE 200 /* for one that extends a sign or moves a vector */
#define WIDE_MOVES "movsx* movap* movup* movdq* movsd movss movddup pbroadcast* broadcast*"

/* The first operand of these is only written, or only read; that of any other is both. */
#define STORES "mov* extract* pextr* pmov* kmov*"
#define FIRST_OPERAND_READERS "cmp test bt push call jmp mul imul div idiv prefetch*"

static enum transfer transfer_of(const char *name, bool direct)
{
    if (strcmp(name, "jmp") == 0)
        return direct ? TRANSFER_JUMP : TRANSFER_INDIRECT_JUMP;
    if (name[0] == 'j')
        return TRANSFER_BRANCH;
    if (strcmp(name, "call") == 0)
        return TRANSFER_CALL;
    if (strcmp(name, "ret") == 0)
        return TRANSFER_RETURN;
    return mnemonic_is_among(name, "int3 ud2") ? TRANSFER_TRAP : TRANSFER_NONE;
}

static int latency_of(const char *name, const cs_x86 *x86, const struct cost_class *class)
{
    if (mnemonic_is_among(name, "div idiv") && x86->operands[0].size == 8)
        return name[0] == 'i' ? LATENCY_SIGNED_DIVIDE_64 : LATENCY_DIVIDE_64;
    bool wide_product = strcmp(name, "imul") == 0 && x86->op_count == 1;
    return class->latency + (wide_product ? COST_CYCLE : 0);
}

/* An address of three parts is slow. With rbp or r13 as its base it always has three. */
static uint16_t address_cost(const x86_op_mem *memory)
{
    if (memory->index == X86_REG_INVALID || memory->base == X86_REG_INVALID)
        return COST_CYCLE / 2;
    if (memory->base == X86_REG_RBP || memory->base == X86_REG_R13)
        return 2 * COST_CYCLE;
    return memory->disp ? COST_CYCLE : COST_CYCLE / 2;
}

static uint16_t register_cost(const char *name, const cs_x86 *x86, enum transfer transfer)
{
    const cs_x86_op *operands = x86->operands;
    if (transfer == TRANSFER_JUMP || transfer == TRANSFER_INDIRECT_JUMP)
        return COST_JUMP;
    if (transfer == TRANSFER_CALL && operands[0].type != X86_OP_IMM)
        return COST_INDIRECT_CALL;
    if (strcmp(name, "lea") == 0)
        return address_cost(&operands[1].mem);
    if (mnemonic_is_among(name, "shl shr sar rol ror") && x86->op_count == 2 &&
        operands[1].type == X86_OP_REG)
        return COST_SHIFT_BY_REGISTER;
    const struct cost_class *class = mnemonic_class(name, classes);
    return timing_cost(class->issue, latency_of(name, x86, class));
}

static enum stack_use memory_use(const char *name, const cs_x86 *x86, unsigned position)
{
    if (strcmp(name, "lea") == 0)
        return STACK_ADDRESS;
    if (position > 0 || mnemonic_is_among(name, FIRST_OPERAND_READERS))
        return STACK_READ;
    if (g_str_has_prefix(name, "set"))
        return STACK_SET;
    if (!mnemonic_is_among(name, STORES))
        return STACK_MODIFY;
    return x86->operands[1].type == X86_OP_IMM ? STACK_SET : STACK_STORE;
}

/* Nothing waits for a write, so the latency of memory is hidden once. */
static uint16_t memory_cost(const char *name, const cs_x86 *x86, enum stack_use use, bool near)
{
    int memory = LATENCY_MEMORY - (near ? COST_CYCLE : 0);
    int latency = latency_of(name, x86, mnemonic_class(name, classes));
    bool wide = mnemonic_is_among(name, WIDE_MOVES);
    if (wide)
        latency = LATENCY_WIDE_MOVE;
    switch (use) {
    case STACK_READ:
        return timing_cost(0, memory + latency +
                                  (wide && x86->operands[0].size == 32 ? COST_CYCLE : 0));
    case STACK_MODIFY:
        if (strcmp(name, "xchg") == 0)
            return COST_EXCHANGE;
        return memory + (mnemonic_is_among(name, "xadd sh* sar ro*") ? COST_CYCLE : 0);
    case STACK_STORE:
    case STACK_SET:
        return MAX(COST_CYCLE, memory + latency - LATENCY_MEMORY);
    default:
        return 0;
    }
}

static void add_memory_operand(struct instruction *instruction, const char *name, const cs_x86 *x86,
                               unsigned position)
{
    const cs_x86_op *operand = &x86->operands[position];
    x86_reg base = operand->mem.base;
    bool indexed = operand->mem.index != X86_REG_INVALID;
    bool on_stack = !indexed && (base == X86_REG_RSP || base == X86_REG_RBP);
    enum stack_use use = memory_use(name, x86, position);
    /* Only vector and floating-point constants are kept beside the code. */
    bool constant = base == X86_REG_RIP && x86->operands[0].size >= 16;
    if (instruction->transfer == TRANSFER_NONE) {
        uint16_t far = MAX(instruction->cost, memory_cost(name, x86, use, false));
        uint16_t near = MAX(instruction->cost, memory_cost(name, x86, use, true));
        instruction->cost = on_stack || constant ? near : far;
        instruction->off_frame_cost = on_stack && base == X86_REG_RBP ? far - near : 0;
    }
    instruction->loads = use == STACK_READ && g_str_has_prefix(name, "mov");
    if (!on_stack)
        return;
    instruction->stack_use = use;
    instruction->stack_base = base == X86_REG_RBP ? BASE_FRAME_POINTER : BASE_STACK_POINTER;
    instruction->stack_offset = operand->mem.disp;
    instruction->width_bytes = operand->size;
}

static bool is_register(const cs_x86_op *operand, x86_reg reg)
{
    return operand->type == X86_OP_REG && operand->reg == reg;
}

/* "mov rbp, rsp" or "lea rbp, [rsp+N]". */
static bool sets_frame_pointer(const cs_x86 *x86, const struct instruction *instruction)
{
    return x86->op_count == 2 && is_register(&x86->operands[0], X86_REG_RBP) &&
           (is_register(&x86->operands[1], X86_REG_RSP) ||
            (instruction->stack_use == STACK_ADDRESS &&
             instruction->stack_base == BASE_STACK_POINTER));
}

static uint16_t shape_of(const char *name, const cs_x86 *x86, const struct instruction *instruction)
{
    if (instruction->transfer != TRANSFER_NONE)
        return instruction->transfer == TRANSFER_JUMP ? 0 : instruction->transfer;
    uint16_t shape = shape_of_name(name);
    bool plain = mnemonic_is_among(name, "mov movap* nop push pop");
    for (unsigned i = 0; i < x86->op_count && strcmp(name, "nop") != 0; i++) {
        const cs_x86_op *operand = &x86->operands[i];
        if (operand->type == X86_OP_IMM) {
            shape =
                shape_with_number(shape, operand->imm == (int16_t)operand->imm ? operand->imm : 0);
            plain = false;
        } else if (operand->type == X86_OP_MEM && instruction->stack_use == STACK_NONE) {
            shape = shape_with_number(
                shape, operand->mem.base == X86_REG_RIP ? -1 : operand->mem.disp + i);
            plain = false;
        }
    }
    return plain ? 0 : shape;
}

struct instruction classify_x64(const cs_insn *decoded)
{
    const cs_x86 *x86 = &decoded->detail->x86;
    if (g_str_has_prefix(decoded->mnemonic, "rep"))
        return (struct instruction){.cost = COST_REPEAT};

    bool locked = g_str_has_prefix(decoded->mnemonic, "lock ");
    const char *name = decoded->mnemonic + (locked ? strlen("lock ") : 0);
    name += name[0] == 'v';
    bool direct = x86->op_count > 0 && x86->operands[0].type == X86_OP_IMM;

    struct instruction instruction = {.transfer = transfer_of(name, direct)};
    instruction.cost = register_cost(name, x86, instruction.transfer);
    /* A displacement of zero is a relocation that the linker has yet to fill in. */
    if (instruction.transfer != TRANSFER_NONE && direct && x86->operands[0].imm != decoded->size)
        instruction.distance_bytes = x86->operands[0].imm;
    for (unsigned i = 0; i < x86->op_count && strcmp(name, "nop") != 0; i++) {
        if (x86->operands[i].type == X86_OP_MEM) {
            add_memory_operand(&instruction, name, x86, i);
            break;
        }
    }
    for (unsigned i = x86->op_count; i-- > 0;)
        if (x86->operands[i].type == X86_OP_REG)
            instruction.first_register = x86->operands[i].reg;
    if (locked)
        instruction.cost += X64_LOCK_COST;
    instruction.shape = shape_of(name, x86, &instruction);
    instruction.sets_frame_pointer = sets_frame_pointer(x86, &instruction);
    instruction.adds_registers = strcmp(name, "add") == 0 && x86->operands[1].type == X86_OP_REG;
    return instruction;
}
