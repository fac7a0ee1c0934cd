#include "jit/pattern/shapes.h"

#include <xxhash.h>

#include "base/scan.h"
#include "jit/pattern/operation.h"

/* The frame pointer is set within this much of the start. */
#define PROLOG_MAX_BYTES 1024
#define HELPER_PREFIX "CORINFO_HELP_"

struct draft {
    struct shape shape;
    char text[SHAPE_MAX_BYTES];
};

bool shapes_use_frame_pointer(struct text code, enum arch arch)
{
    struct text prolog = {code.data, MIN(code.length, PROLOG_MAX_BYTES)};
    return arch == ARCH_ARM64 || arch == ARCH_ARM || text_find(prolog, "\nlea rbp, [rsp") ||
           text_find(prolog, "\nmov rbp, rsp") || text_find(prolog, "\nmov ebp, esp");
}

static void mix(uint32_t *hash, struct text text)
{
    *hash = (uint32_t)XXH3_64bits_withSeed(text.data, text.length, *hash);
}

static void put(struct draft *draft, struct text text)
{
    for (size_t i = 0; i < text.length && draft->shape.length < SHAPE_MAX_BYTES; i++) {
        char c = text.data[i];
        draft->text[draft->shape.length++] = g_ascii_isprint(c) && c != ';' ? c : '?';
    }
}

/* What a call names: "A:B()" in "[A:B()]", "[r11]A:B()" or "x3 ; A:B()". */
static struct text callee(const struct operation *operation)
{
    struct text text = operation->operands[0].text;
    if (operation->name.length > 0 || operand_is_register(&operation->operands[0]))
        return operation->name;
    enum operand_type type = operation->operands[0].type;
    if (type == OPERAND_MEMORY || type == OPERAND_STACK)
        scan_past(&text, "]");
    return text;
}

/* A helper is named, since it is part of the edit. A method is not. */
static void put_callee(struct draft *draft, struct text name)
{
    mix(&draft->shape.particulars, name);
    if (!scan_past(&name, HELPER_PREFIX)) {
        put(draft, text_equals(name, "IG") ? name : text_of("<method>"));
        return;
    }
    size_t length = 0;
    while (length < name.length && (g_ascii_isalnum(name.data[length]) || name.data[length] == '_'))
        length++;
    put(draft, text_of(HELPER_PREFIX));
    put(draft, (struct text){name.data, length});
}

/* The "+0x10]" of "[rax+4*rcx+0x10]", or the "#8]" of "[x0, #8]". Empty if it is no number. */
static struct text last_term(struct text memory)
{
    for (size_t i = memory.length - 1; i-- > 0;)
        if (memory.data[i] == '+' || memory.data[i] == '-' || memory.data[i] == '#')
            return text_after(memory, scan_is_digit(memory.data[i + 1]) ? i : memory.length);
    return text_after(memory, memory.length);
}

static void note_operands(struct shape *shape, const struct operation *operation)
{
    for (unsigned i = 0; i < operation->operand_count; i++) {
        const struct operand *operand = &operation->operands[i];
        if (operand_is_register(operand)) {
            mix(&shape->registers, operand->text);
        } else if (operand->type == OPERAND_MEMORY || operand->type == OPERAND_STACK) {
            struct text offset = last_term(operand->text);
            mix(&shape->registers, scan_range(operand->text.data, offset.data));
            mix(&shape->offsets, offset);
        } else {
            mix(&shape->particulars, operand->text);
        }
    }
}

static void put_operation(struct draft *draft, const struct operation *operation)
{
    put(draft, operation->mnemonic);
    for (unsigned i = 0; i < operation->operand_count; i++) {
        put(draft, text_of(i ? ", " : " "));
        put(draft, text_of(operand_type_name(operation->operands[i].type)));
    }
}

/* The name shared by a family of mnemonics, such as "jcc", or NULL. */
static const char *common_spelling(const struct operation *operation, enum role role)
{
    enum operand_type first = operation->operands[0].type;
    switch (role) {
    case ROLE_BRANCH:
        return "jcc IG";
    case ROLE_JUMP:
        return "jmp IG";
    case ROLE_SELECT:
        return text_starts_with(operation->mnemonic, "ccm") ? "ccmp reg" : "<select> reg";
    case ROLE_EXTEND:
        return "<extend> reg";
    case ROLE_CONSTANT:
        return first == OPERAND_REGISTER ? "mov reg, imm" : NULL;
    case ROLE_EXIT:
        if (text_starts_with(operation->mnemonic, "ret") || text_equals(operation->mnemonic, "pop"))
            return "<epilog>";
        return "<tail call>";
    default:
        return operation_forms_address(operation) ? "mov reg, addr" : NULL;
    }
}

static void draft_shape(struct draft *draft, const struct operation *operation)
{
    enum role role = operation_role(operation);
    draft->shape = (struct shape){.role = role};
    mix(&draft->shape.particulars, operation->mnemonic);
    if (role == ROLE_CALL) {
        put(draft, text_of("call "));
        put_callee(draft, callee(operation));
        return;
    }
    if (role == ROLE_EXIT)
        mix(&draft->shape.particulars, callee(operation));
    else
        note_operands(&draft->shape, operation);
    const char *spelling = common_spelling(operation, role);
    if (spelling)
        put(draft, text_of(spelling));
    else
        put_operation(draft, operation);
}

/* arm takes two instructions to form an address, and two to call through memory; each such pair
 * makes one shape. Longer idioms do not, since the change itself may split them. */
static bool completes_pair(const struct operation *operation, enum role role,
                           const struct operation *previous, enum role previous_role)
{
    if (!scan_same(operation->operands[0].text, previous->operands[0].text))
        return false;
    if (role >= ROLE_CALL)
        return previous_role == ROLE_LOAD && text_equals(previous->mnemonic, "ldr");
    return previous_role == ROLE_COMPUTE && operation_forms_address(previous) &&
           operation_forms_address(operation) &&
           (text_equals(operation->mnemonic, "add") || text_equals(operation->mnemonic, "movt"));
}

/* A switch adds a table's entry to a base, and jumps there. */
static bool is_switch(const struct operation *operation, enum role role,
                      const struct operation *previous)
{
    return role == ROLE_EXIT && text_equals(previous->mnemonic, "add") &&
           scan_same(operation->operands[0].text, previous->operands[0].text);
}

static void drop_last(struct shapes *shapes)
{
    g_string_truncate(shapes->text, shapes_at(shapes, shapes->list->len - 1)->start);
    g_array_set_size(shapes->list, shapes->list->len - 1);
}

static struct shapes empty_shapes(void)
{
    return (struct shapes){g_string_sized_new(512),
                           g_array_sized_new(false, false, sizeof(struct shape), 32)};
}

static void append_draft(struct shapes *shapes, struct draft *draft)
{
    draft->shape.start = shapes->text->len;
    g_string_append_len(shapes->text, draft->text, draft->shape.length);
    g_string_append_c(shapes->text, '\n');
    g_array_append_val(shapes->list, draft->shape);
}

void shapes_read(struct shapes *body, struct shapes *frame, struct text code, enum arch arch,
                 bool has_frame_pointer)
{
    *body = empty_shapes();
    *frame = empty_shapes();
    struct operation operations[2] = {0}; /* of this line and the one before, in turn */
    enum role previous_role = ROLE_FRAME;
    struct text line;
    for (unsigned turn = 0; text_next_line(&code, &line); turn = !turn) {
        struct draft draft;
        operation_parse(&operations[turn], line, arch, has_frame_pointer);
        draft_shape(&draft, &operations[turn]);
        enum role role = draft.shape.role;
        if (completes_pair(&operations[turn], role, &operations[!turn], previous_role))
            drop_last(body);
        if (is_switch(&operations[turn], role, &operations[!turn])) {
            draft.shape.length = 0;
            put(&draft, text_of("<switch>"));
        }
        append_draft(role == ROLE_FRAME ? frame : body, &draft);
        previous_role = role;
    }
}

void shapes_fini(struct shapes *shapes)
{
    g_string_free(shapes->text, true);
    g_array_unref(shapes->list);
}
