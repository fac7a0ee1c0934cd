#include "jit/pattern/operand.h"

#include <glib.h>

#include "base/scan.h"
#include "jit/normal/operands.h"

static struct text first_word(struct text text)
{
    size_t length = 0;
    while (length < text.length && g_ascii_isalnum(text.data[length]))
        length++;
    return (struct text){text.data, length};
}

static bool is_frame_pointer(struct text word, enum arch arch)
{
    switch (arch) {
    case ARCH_ARM64:
        return text_equals(word, "fp");
    case ARCH_ARM:
        return text_equals(word, "r11");
    case ARCH_X86:
        return text_equals(word, "ebp");
    default:
        return text_equals(word, "rbp");
    }
}

/* Registers are short words in lower case. On arm so are conditions, but they have no digit. */
static enum operand_type word_type(struct text word, enum arch arch, bool has_frame_pointer)
{
    if (word.length < 2 || word.length > strlen("xmm31") || !g_ascii_islower(word.data[0]))
        return OPERAND_OTHER;
    if (text_equals(word, "sp") || text_equals(word, "rsp") || text_equals(word, "esp"))
        return OPERAND_STACK_POINTER;
    if (is_frame_pointer(word, arch))
        return has_frame_pointer ? OPERAND_FRAME_POINTER : OPERAND_REGISTER;
    if (arch != ARCH_ARM64 && arch != ARCH_ARM)
        return word.data[1] == 'm' ? OPERAND_VECTOR_REGISTER : OPERAND_REGISTER;
    if (text_equals(text_after(word, 1), "zr"))
        return OPERAND_CONSTANT;
    if (!scan_is_digit(scan_end(word)[-1]))
        return text_equals(word, "lr") ? OPERAND_REGISTER : OPERAND_OTHER;
    return strchr("xwr", word.data[0]) ? OPERAND_REGISTER : OPERAND_VECTOR_REGISTER;
}

static void read_memory(struct operand *operand, enum arch arch, bool has_frame_pointer)
{
    operand->base = first_word(text_after(operand->text, 1));
    enum operand_type base = word_type(operand->base, arch, has_frame_pointer);
    bool scaled_index = operand->base.length == 1 && scan_is_digit(operand->base.data[0]);
    if (base == OPERAND_STACK_POINTER || base == OPERAND_FRAME_POINTER)
        operand->type = OPERAND_STACK;
    else if (scaled_index || (base != OPERAND_OTHER && !text_equals(operand->base, "reloc")))
        operand->type = OPERAND_MEMORY;
    else
        operand->type = OPERAND_STATIC;
}

static enum operand_type plain_type(struct text text, enum arch arch, bool has_frame_pointer)
{
    if (text.length > 0 &&
        (text.data[0] == '#' || text.data[0] == '-' || scan_is_digit(*text.data)))
        return OPERAND_CONSTANT;
    enum operand_type type = word_type(first_word(text), arch, has_frame_pointer);
    if (type != OPERAND_OTHER)
        return type;
    if (text_equals(text, OPERANDS_LABEL))
        return OPERAND_LABEL;
    bool is_address = text_starts_with(text, OPERANDS_ADDRESS) || text_find(text, "RELOC") ||
                      text_find(text, "reloc");
    return is_address ? OPERAND_ADDRESS : OPERAND_OTHER;
}

static struct text take_to_comma(struct text *rest)
{
    int depth = 0;
    size_t length = 0;
    for (; length < rest->length && (rest->data[length] != ',' || depth > 0); length++) {
        char c = rest->data[length];
        depth += (c == '[' || c == '{' || c == '(') - (c == ']' || c == '}' || c == ')');
    }
    struct text taken = {rest->data, length};
    *rest = text_after(*rest, MIN(length + 1, rest->length));
    return scan_trim(taken);
}

bool operand_next(struct text *rest, enum arch arch, bool has_frame_pointer,
                  struct operand *operand)
{
    if (rest->length == 0)
        return false;
    struct text text = take_to_comma(rest);
    struct text after_size = text_after(text, first_word(text).length);
    if (scan_skip(&after_size, " ptr "))
        text = after_size;
    if (!scan_skip(&text, "SHORT "))
        scan_skip(&text, "(LARGEJMP)");

    *operand = (struct operand){.text = text};
    if (text_starts_with(text, "["))
        read_memory(operand, arch, has_frame_pointer);
    else
        operand->type = plain_type(text, arch, has_frame_pointer);
    return true;
}

const char *operand_type_name(enum operand_type type)
{
    static const char *const names[] = {
        [OPERAND_REGISTER] = "reg",     [OPERAND_VECTOR_REGISTER] = "vreg",
        [OPERAND_STACK_POINTER] = "sp", [OPERAND_FRAME_POINTER] = "fp",
        [OPERAND_CONSTANT] = "imm",     [OPERAND_LABEL] = OPERANDS_LABEL,
        [OPERAND_ADDRESS] = "addr",     [OPERAND_OTHER] = "_",
        [OPERAND_MEMORY] = "[mem]",     [OPERAND_STACK] = "[stack]",
        [OPERAND_STATIC] = "[addr]",
    };
    return names[type];
}
