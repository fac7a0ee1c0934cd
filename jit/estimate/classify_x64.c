/* x64 costs follow RyuJIT's model of Skylake: the larger of an instruction's reciprocal
 * throughput and its latency less one cycle. */
#include <glib.h>
#include <string.h>

#include "jit/estimate/classify.h"

/* With operands in registers. The AVX prefix 'v' is dropped. */
static const struct cost_class classes[] = {
    {"mov movabs movzx movsx movsxd movap* movup* movdq* add sub and or xor cmp test inc dec neg "
     "not cdqe cwde nop int3 movsd movss",
     25},
    {"xorp* andp* andnp* orp* pxor* pand* por* padd* psub* pternlog*", 33},
    {"pop cmov* adc sbb bt andn bls* bswap cdq cqo pcmpeq* pcmpgt* pmin* pmax* pabs* shlx shrx "
     "sarx rorx",
     50},
    {"cmpxchg* imul mul mulx shl shr sar rol ror shld shrd lzcnt tzcnt popcnt bsf bsr crc32 pdep "
     "pext "
     "ptest pinsr* pextr* perm*",
     200},
    {"adds* addp* subs* subp* muls* mulp* mins* minp* maxs* maxp* cmp* fmadd* fmsub* fnm*", 300},
    {"cvtss2sd cvtsd2ss pmul* pmadd*", 400},
    {"cvt* hadd*", 500},
    {"round*", 700},
    {"divss divps", 1000},
    {"divsd divpd dpp*", 1200},
    {"sqrt*", 1500},
    {"div idiv", 2600},
    {"*", COST_CYCLE},
};

#define COST_SHIFT_BY_ONE 50
#define COST_DIVIDE_64 6200
#define COST_REPEAT 2500
#define COST_INDIRECT_CALL 300
#define COST_JUMP 200
/* An instruction costs at least this much when it touches memory. The stack and constant
 * addresses are taken to be in the nearest cache. */
#define COST_NEAR_READ 100
#define COST_READ 200
#define COST_WRITE 100
#define COST_NEAR_MODIFY 400
#define COST_MODIFY 500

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

static uint16_t register_cost(const char *name, const cs_x86 *x86, enum transfer transfer)
{
    const cs_x86_op *operands = x86->operands;
    if (transfer == TRANSFER_JUMP || transfer == TRANSFER_INDIRECT_JUMP)
        return COST_JUMP;
    if (transfer == TRANSFER_CALL && operands[0].type != X86_OP_IMM)
        return COST_INDIRECT_CALL;
    if (mnemonic_is_among(name, "div idiv") && operands[0].size == 8)
        return COST_DIVIDE_64;
    if (mnemonic_is_among(name, "shl shr sar") && x86->op_count == 2 &&
        operands[1].type == X86_OP_IMM && operands[1].imm == 1)
        return COST_SHIFT_BY_ONE;
    return mnemonic_cost(name, classes);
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

static uint16_t memory_cost(enum stack_use use, bool near)
{
    switch (use) {
    case STACK_READ:
        return near ? COST_NEAR_READ : COST_READ;
    case STACK_MODIFY:
        return near ? COST_NEAR_MODIFY : COST_MODIFY;
    case STACK_STORE:
    case STACK_SET:
        return COST_WRITE;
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
    uint16_t least = memory_cost(use, on_stack || base == X86_REG_RIP);

    instruction->cost = MAX(instruction->cost, least);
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
            locked |= strcmp(name, "xchg") == 0;
            break;
        }
    }
    for (unsigned i = x86->op_count; i-- > 0;)
        if (x86->operands[i].type == X86_OP_REG)
            instruction.first_register = x86->operands[i].reg;
    if (locked)
        instruction.cost += X64_LOCK_COST;
    instruction.sets_frame_pointer = sets_frame_pointer(x86, &instruction);
    instruction.adds_registers = strcmp(name, "add") == 0 && x86->operands[1].type == X86_OP_REG;
    return instruction;
}
