#include "jit/engines/crossgen2/listed_code.h"

#include "base/scan.h"
#include "jit/model/binary.h"

#define INSTRUCTION_MAX_BYTES 16
#define FIELD_BYTES 4
#define ARM64_PAGE_BYTES 4096
/* The movw and movt of arm32 are followed by "add Rd, pc", where pc reads as this far past movw. */
#define THUMB_PC_OFFSET 12

struct instruction {
    uint8_t bytes[INSTRUCTION_MAX_BYTES];
    unsigned length;
    struct text rest; /* the mnemonic and all after it */
};

void listed_code_init(struct listed_code *code, enum arch arch)
{
    *code =
        (struct listed_code){.arch = arch,
                             .bytes = g_byte_array_new(),
                             .is_final = g_byte_array_new(),
                             .uses = g_array_new(FALSE, FALSE, sizeof(struct handle_use)),
                             .numbers = g_array_new(FALSE, FALSE, sizeof(struct handle_number))};
}

void listed_code_fini(struct listed_code *code)
{
    g_byte_array_unref(code->bytes);
    g_byte_array_unref(code->is_final);
    g_array_unref(code->uses);
    g_array_unref(code->numbers);
}

static bool is_arm(const struct listed_code *code)
{
    return code->arch == ARCH_ARM64 || code->arch == ARCH_ARM;
}

/* Code bytes are in capitals, and mnemonics are not. */
static int digit_value(char c)
{
    return scan_is_digit(c) ? c - '0' : c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

static void reverse(uint8_t *bytes, unsigned count)
{
    for (unsigned i = 0; i < count / 2; i++) {
        uint8_t first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

/* x86 prints the bytes in memory order, and arm prints one or two little-endian numbers. */
static bool read_instruction(const struct listed_code *code, struct text line,
                             struct instruction *instruction)
{
    const char *at = line.data;
    const char *end = scan_end(line);
    if (at == end || *at != ' ')
        return false;
    instruction->length = 0;
    for (unsigned before = UINT_MAX; before != instruction->length;) {
        before = instruction->length;
        while (end - at >= 4 && memcmp(at, "    ", 4) == 0)
            at += 4;
        while (at < end && *at == ' ')
            at++;
        for (; end - at >= 2 && instruction->length < INSTRUCTION_MAX_BYTES; at += 2) {
            int high = digit_value(at[0]);
            int low = digit_value(at[1]);
            if (high < 0 || low < 0)
                break;
            instruction->bytes[instruction->length++] = (uint8_t)(high << 4 | low);
        }
        if (is_arm(code))
            reverse(instruction->bytes + before, instruction->length - before);
    }
    instruction->rest = scan_range(at, end);
    /* arm32 lists a jump table among the code, and its "DD" reads as one byte. */
    return instruction->length > (is_arm(code) ? 1 : 0);
}

/* The JIT fills in a jump, or the address of the method's own data, after it has printed it. Labels
 * start with "G_M", or "J_M" for a jump table on arm32. */
static bool names_a_label(struct text rest)
{
    return scan_find_rare(rest, "_M") || scan_find_rare(rest, "@RWD");
}

/* `rest` follows the word "reloc", and may start with "#0x0x". */
static bool read_number(struct listed_code *code, struct text rest, uint64_t *value)
{
    scan_skip(&rest, "#");
    while (scan_skip(&rest, "0x"))
        continue;
    const char *digits = rest.data;
    if (!scan_integer(&rest, 16, value))
        return false;
    g_array_append_val(code->numbers,
                       ((struct handle_number){scan_range(digits, rest.data), *value}));
    return true;
}

/* These two functions return how many of the instruction's first bytes are final. */

static unsigned read_x86(struct listed_code *code, const struct instruction *instruction)
{
    static const uint8_t zeroes[FIELD_BYTES];
    struct text rest = instruction->rest;
    if (names_a_label(rest))
        return 1;
    const uint8_t *field =
        instruction->length > FIELD_BYTES
            ? memmem(instruction->bytes, instruction->length, zeroes, FIELD_BYTES)
            : NULL;
    if (!field)
        return instruction->length;
    const char *handle = scan_find_rare(rest, "(reloc ");
    if (handle)
        read_number(code, scan_range(handle + strlen("(reloc "), scan_end(rest)), &(uint64_t){0});
    if (handle && handle > rest.data && handle[-1] != '[')
        field = instruction->bytes + instruction->length - FIELD_BYTES;
    unsigned offset = field - instruction->bytes;
    /* Other calls show the name of the method or helper already. */
    if (handle || scan_find_rare(rest, "[CORINFO_HELP_READYTORUN_")) {
        struct handle_use use = {scan_end(rest), code->bytes->len + offset,
                                 code->bytes->len + instruction->length, 0};
        g_array_append_val(code->uses, use);
        return offset;
    }
    bool is_call = text_starts_with(rest, "call") || scan_find_rare(rest, "jmp");
    return is_call ? offset : instruction->length;
}

/* An address takes two instructions: adrp and add or ldr on arm64, and movw and movt on arm32. */
static unsigned read_arm(struct listed_code *code, const struct instruction *instruction)
{
    struct text rest = instruction->rest;
    const char *mark = scan_find_rare(rest, "RELOC ");
    if (!mark)
        return names_a_label(rest) ? 0 : instruction->length;
    uint64_t handle;
    if (!read_number(code, scan_range(mark + strlen("RELOC "), scan_end(rest)), &handle))
        return 0;
    if (text_starts_with(rest, "adrp") || text_starts_with(rest, "movw")) {
        struct handle_use use = {scan_end(rest), code->bytes->len, 0, handle};
        g_array_append_val(code->uses, use);
    } else if (code->uses->len > 0) {
        struct handle_use *use = &g_array_index(code->uses, struct handle_use, code->uses->len - 1);
        if (use->handle == handle && use->other == 0)
            use->other = code->bytes->len;
    }
    return 0;
}

void listed_code_read(struct listed_code *code, struct text listing)
{
    g_byte_array_set_size(code->bytes, 0);
    g_byte_array_set_size(code->is_final, 0);
    g_array_set_size(code->uses, 0);
    g_array_set_size(code->numbers, 0);
    code->has_data = false;
    struct instruction instruction;
    for (struct text line; text_next_line(&listing, &line);) {
        code->has_data = text_starts_with(line, "RWD");
        if (code->has_data || text_starts_with(line, "; Total bytes of code"))
            break;
        if (!read_instruction(code, line, &instruction))
            continue;
        unsigned final = is_arm(code) ? read_arm(code, &instruction) : read_x86(code, &instruction);
        uint8_t is_final[INSTRUCTION_MAX_BYTES] = {0};
        memset(is_final, 1, final);
        g_byte_array_append(code->bytes, instruction.bytes, instruction.length);
        g_byte_array_append(code->is_final, is_final, instruction.length);
    }
}

bool listed_code_fits(const struct listed_code *code, size_t bytes)
{
    return bytes == code->bytes->len || (code->has_data && bytes > code->bytes->len);
}

bool listed_code_matches(const struct listed_code *code, struct text placed)
{
    if (!listed_code_fits(code, placed.length))
        return false;
    for (size_t i = 0; i < code->bytes->len; i++)
        if (code->bytes->data[i] != (uint8_t)placed.data[i] && code->is_final->data[i])
            return false;
    return true;
}

static uint32_t target_on_arm64(uint32_t adrp, uint32_t second, uint32_t address_of_adrp)
{
    uint32_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
    uint32_t page = (address_of_adrp / ARM64_PAGE_BYTES + pages) * ARM64_PAGE_BYTES;
    uint32_t offset = second >> 10 & 0xfff;
    if (second >> 22 == 0x244) /* add */
        return page + offset;
    return second >> 22 == 0x3e5 ? page + offset * 8 : 0; /* ldr counts in words of 8 bytes */
}

/* The 16 bits that a Thumb movw or movt holds. */
static uint32_t thumb_immediate(uint32_t halves)
{
    return (halves & 0xf) << 12 | (halves >> 10 & 1) << 11 | (halves >> 28 & 7) << 8 |
           (halves >> 16 & 0xff);
}

uint32_t listed_code_target(const struct listed_code *code, const struct handle_use *use,
                            struct text placed, uint32_t address, uint64_t image_base)
{
    uint32_t field = binary_number_at(placed, use->field, FIELD_BYTES);
    if (code->arch == ARCH_X64)
        return address + use->other + field;
    if (code->arch == ARCH_X86)
        return field - (uint32_t)image_base;
    if (use->other == 0)
        return 0;
    uint32_t second = binary_number_at(placed, use->other, FIELD_BYTES);
    if (code->arch == ARCH_ARM64)
        return target_on_arm64(field, second, address + use->field);
    return address + use->field + THUMB_PC_OFFSET +
           (thumb_immediate(second) << 16 | thumb_immediate(field));
}
