#include "jit/pattern/operation.h"

#include "base/scan.h"

/* `words` has a blank after each, and before the first. */
static bool is_among(struct text word, const char *words)
{
    if (word.length == 0)
        return false;
    for (const char *at = words + 1; (at = strchr(at, word.data[0])) && *at; at++)
        if (at[-1] == ' ' && strncmp(at, word.data, word.length) == 0 &&
            strnlen(at, word.length + 1) > word.length && at[word.length] == ' ')
            return true;
    return false;
}

static bool is_arm(const struct operation *operation)
{
    return operation->arch == ARCH_ARM64 || operation->arch == ARCH_ARM;
}

static struct text take_word(struct text *line)
{
    const char *blank = memchr(line->data, ' ', line->length);
    struct text word = blank ? scan_range(line->data, blank) : *line;
    *line = text_after(*line, word.length + (blank != NULL));
    return word;
}

void operation_parse(struct operation *operation, struct text line, enum arch arch,
                     bool has_frame_pointer)
{
    operation->arch = arch;
    if (text_starts_with(line, "RWD"))
        take_word(&line);
    operation->mnemonic = take_word(&line);

    const char *semicolon = memchr(line.data, ';', line.length);
    operation->name = scan_range(semicolon ? semicolon + 1 : scan_end(line), scan_end(line));
    line = scan_trim(scan_range(line.data, semicolon ? semicolon : scan_end(line)));

    unsigned count = 0;
    while (count < OPERATION_MAX_OPERANDS &&
           operand_next(&line, arch, has_frame_pointer, &operation->operands[count]))
        count++;
    operation->operand_count = count;
    for (; count < OPERATION_MAX_OPERANDS; count++)
        operation->operands[count] = (struct operand){.type = OPERAND_OTHER};
}

const struct operand *operation_memory(const struct operation *operation)
{
    for (unsigned i = 0; i < operation->operand_count; i++)
        if (operand_is_in_memory(&operation->operands[i]))
            return &operation->operands[i];
    return NULL;
}

bool operation_forms_address(const struct operation *operation)
{
    const struct operand *operands = operation->operands;
    if (operands[1].type == OPERAND_ADDRESS)
        return operand_is_register(&operands[0]) && text_starts_with(operation->mnemonic, "mov");
    return (operands[1].type == OPERAND_STATIC || operands[2].type == OPERAND_STATIC) &&
           is_among(operation->mnemonic, is_arm(operation) ? " adr adrp add " : " lea ");
}

static bool is_conditional_branch(const struct operation *operation)
{
    struct text mnemonic = operation->mnemonic;
    if (!is_arm(operation))
        return text_starts_with(mnemonic, "j");
    return is_among(mnemonic, " cbz cbnz tbz tbnz ") ||
           (scan_skip(&mnemonic, "b") &&
            is_among(mnemonic, " eq ne hs lo hi ls ge gt le lt mi pl vs vc "));
}

/* ROLE_COMPUTE if the instruction is not control flow. */
static enum role control_role(const struct operation *operation)
{
    struct text mnemonic = operation->mnemonic;
    if (is_among(mnemonic, " call bl blr blx "))
        return ROLE_CALL;
    if (is_among(mnemonic, " jmp b br bx tail.jmp rex.jmp ret retaa "))
        return operation->operands[0].type == OPERAND_LABEL ? ROLE_JUMP : ROLE_EXIT;
    if (operation->arch == ARCH_ARM && text_find(operation->operands[0].text, "pc}"))
        return ROLE_EXIT;
    if (is_conditional_branch(operation))
        return ROLE_BRANCH;
    bool selects = text_starts_with(mnemonic, "cmov") ||
                   is_among(mnemonic, " csel csinc csinv csneg cinc cinv cneg ccmp ccmn ");
    return selects ? ROLE_SELECT : ROLE_COMPUTE;
}

static bool belongs_to_frame(const struct operation *operation, const struct operand *memory)
{
    enum operand_type first = operation->operands[0].type;
    if (first == OPERAND_STACK_POINTER || first == OPERAND_FRAME_POINTER)
        return true;
    /* x86 pushes its arguments. */
    if (text_equals(operation->mnemonic, "push"))
        return operation->arch != ARCH_X86;
    if (is_among(operation->mnemonic,
                 " pop nop align int3 brk brk_unix brk_windows bkpt vzeroupper "))
        return true;
    /* arm64 addresses locals from fp, and saved registers from sp. */
    return operation->arch == ARCH_ARM64 && memory && text_equals(memory->base, "sp");
}

static enum role memory_role(const struct operation *operation, const struct operand *memory)
{
    if (text_equals(operation->mnemonic, "lea") || operation_forms_address(operation))
        return ROLE_COMPUTE;
    if (memory->type == OPERAND_STACK)
        return ROLE_STACK;
    bool stores = is_arm(operation)
                      ? text_starts_with(operation->mnemonic, "st") ||
                            text_starts_with(operation->mnemonic, "vst")
                      : memory == operation->operands &&
                            !is_among(operation->mnemonic, " cmp test bt push mul imul div idiv ");
    if (stores)
        return ROLE_STORE;
    return memory->type == OPERAND_STATIC ? ROLE_STATIC_LOAD : ROLE_LOAD;
}

static enum role register_role(const struct operation *operation)
{
    struct text mnemonic = operation->mnemonic;
    const struct operand *source = &operation->operands[1];
    if (is_among(mnemonic, " mov movs movz movn movk movi movaps vmovaps fmov ")) {
        if (source->type == OPERAND_CONSTANT)
            return ROLE_CONSTANT;
        return operand_is_register(source) ? ROLE_COPY : ROLE_COMPUTE;
    }
    if (is_among(mnemonic, " xor xorps vxorps ") && operation->operand_count >= 2 &&
        scan_same(operation->operands[operation->operand_count - 2].text,
                  operation->operands[operation->operand_count - 1].text))
        return ROLE_CONSTANT;
    if (is_among(mnemonic, " movzx movsx movsxd cdqe cwde uxtb uxth sxtb sxth sxtw "))
        return ROLE_EXTEND;
    return is_among(mnemonic, " db dw dd dq ") ? ROLE_CONSTANT : ROLE_COMPUTE;
}

enum role operation_role(const struct operation *operation)
{
    enum role role = control_role(operation);
    if (role != ROLE_COMPUTE)
        return role;
    const struct operand *memory = operation_memory(operation);
    if (belongs_to_frame(operation, memory))
        return ROLE_FRAME;
    return memory ? memory_role(operation, memory) : register_role(operation);
}
