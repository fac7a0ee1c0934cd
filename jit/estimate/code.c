#include "jit/estimate/code.h"

#include <stdlib.h>

#include "base/fixed.h"
#include "base/scan.h"

#define MAX_PRINTED_WEIGHT (1000000000000 * FIXED_ONE)
#define NO_NUMBER UINT32_MAX
#define GROUP_MARK "_IG" /* as in G_M000_IG02 */
#define DATA_MARK "RWD"  /* as in RWD08 */

/* Until the last line is read, targets hold group numbers instead of steps. */
struct reader {
    struct code *code;
    struct decoder *decoder;
    GHashTable *group_steps; /* group number -> its first step */
    GHashTable *table_jumps; /* data number -> the switch that goes through it */
    uint32_t table_jump;     /* the switch whose table is being read, or NO_STEP */
    uint32_t offset_bytes;
    uint32_t group_start; /* the first step of the group that is being read */
    float group_weight;
    bool after_label;
    /* The operands of the latest steps, by step number modulo their count. A switch names its
     * table four steps before it jumps. */
    struct text operands[8];
};

static uint32_t number_after(struct text text, const char *mark)
{
    uint64_t number;
    bool found = scan_past(&text, mark) && scan_integer(&text, 10, &number);
    return found ? MIN(number, NO_NUMBER) : NO_NUMBER;
}

static uint32_t look_up(GHashTable *steps, uint32_t number)
{
    void *step;
    bool found = g_hash_table_lookup_extended(steps, GUINT_TO_POINTER(number), NULL, &step);
    return found ? GPOINTER_TO_UINT(step) : NO_STEP;
}

static void remember(GHashTable *steps, uint32_t number, uint32_t step)
{
    if (number != NO_NUMBER)
        g_hash_table_insert(steps, GUINT_TO_POINTER(number), GUINT_TO_POINTER(step));
}

static struct text last_operands(const struct reader *reader, uint32_t steps_back)
{
    uint32_t index = reader->code->steps->len - 1 - steps_back;
    return reader->operands[index % G_N_ELEMENTS(reader->operands)];
}

/* Older JITs put no trap after a throw helper that another block follows. */
static bool names_throw_helper(struct text operands)
{
    static const char *const helpers[] = {"THROW", "RETHROW", "RNGCHKFAIL", "OVERFLOW"};
    if (!scan_past(&operands, "CORINFO_HELP_"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++)
        if (text_starts_with(operands, helpers[i]))
            return true;
    return false;
}

static enum fallback named_fallback(struct text operands)
{
    if (!scan_past(&operands, "CORINFO_HELP_"))
        return FALLBACK_NONE;
    if (text_starts_with(operands, "RUNTIMEHANDLE"))
        return FALLBACK_LOOKUP;
    if (text_starts_with(operands, "ISINSTANCEOF") || text_starts_with(operands, "CHKCAST") ||
        text_starts_with(operands, "UNBOX"))
        return FALLBACK_CAST;
    return scan_find(operands, "STATIC_BASE") ? FALLBACK_STATICS : FALLBACK_NONE;
}

/* A Checked JIT prints a group's weight beside its label or after its code. */
static void read_weight(struct reader *reader, struct text comment)
{
    if (!scan_past(&comment, "bbWeight="))
        return;
    struct text number = {comment.data, 0};
    while (number.length < comment.length && comment.data[number.length] != ' ')
        number.length++;
    fixed weight;
    if (fixed_parse(number, &weight) && weight >= 0 && weight <= MAX_PRINTED_WEIGHT)
        reader->group_weight = (float)fixed_to_double(weight);
}

static void read_comment(struct reader *reader, struct text line)
{
    if (reader->code->steps->len > 0)
        read_weight(reader, line);
    else if (text_starts_with(line, "; optimized using "))
        reader->code->profile =
            scan_find(line, "Synthesized") ? PROFILE_SYNTHESISED : PROFILE_MEASURED;
}

static void end_group(struct reader *reader)
{
    struct code *code = reader->code;
    if (code->steps->len == 0)
        return;
    for (; reader->group_start < code->steps->len; reader->group_start++)
        code_step(code, reader->group_start)->printed_weight = reader->group_weight;
    struct instruction *last = &code_step(code, code->steps->len - 1)->instruction;
    if (last->transfer == TRANSFER_CALL && names_throw_helper(last_operands(reader, 0)))
        last->transfer = TRANSFER_TRAP;
}

static void read_label(struct reader *reader, const struct listing_line *line)
{
    struct code *code = reader->code;
    end_group(reader);
    if (g_hash_table_size(reader->group_steps) == 1)
        code->prolog_steps = code->steps->len;
    remember(reader->group_steps, number_after(line->label, GROUP_MARK), code->steps->len);
    reader->group_weight = NO_WEIGHT;
    read_weight(reader, line->comment);
    reader->after_label = true;
}

static void find_table(struct reader *reader)
{
    uint32_t count = reader->code->steps->len;
    for (uint32_t back = 0; back < MIN(count, G_N_ELEMENTS(reader->operands)); back++) {
        uint32_t table = number_after(last_operands(reader, back), DATA_MARK);
        if (table != NO_NUMBER) {
            remember(reader->table_jumps, table, count - 1);
            return;
        }
    }
}

static uint32_t named_group(struct text operands)
{
    if (operands.length == 0 || !scan_is_digit(scan_end(operands)[-1]))
        return NO_NUMBER;
    /* Only the end is searched: a callee's name can be long, and can hold anything. */
    static const size_t longest = sizeof "G_M4294967295_IG999999999";
    struct text end = text_after(operands, operands.length - MIN(operands.length, longest));
    return scan_past(&end, "G_M") ? number_after(end, GROUP_MARK) : NO_NUMBER;
}

static void read_instruction(struct reader *reader, const struct listing_line *line)
{
    struct code *code = reader->code;
    struct step step = {
        .instruction = decoder_read(reader->decoder, line->code_hex),
        .offset_bytes = reader->offset_bytes,
        .target = NO_NUMBER,
        .starts_group = reader->after_label,
    };
    if (step.instruction.transfer != TRANSFER_NONE)
        step.target = named_group(line->operands);
    else if (text_starts_with(line->mnemonic, "lea") || text_starts_with(line->mnemonic, "adr"))
        step.takes_label = scan_find(line->operands, GROUP_MARK);
    if (step.instruction.transfer == TRANSFER_CALL)
        step.fallback = named_fallback(line->operands);
    if (code->prolog_steps == 0)
        code->has_frame_pointer |= step.instruction.sets_frame_pointer;
    if (code->prolog_steps == 0 || !code->has_frame_pointer)
        step.instruction.cost += step.instruction.off_frame_cost;
    reader->operands[code->steps->len % G_N_ELEMENTS(reader->operands)] = line->operands;
    reader->offset_bytes += step.instruction.size_bytes;
    reader->after_label = false;
    g_array_append_val(code->steps, step);
    if (code_is_switch(code, code->steps->len - 1))
        find_table(reader);
}

/* Tables follow the code, so every group is known by now. */
static void read_data(struct reader *reader, struct text line)
{
    if (text_starts_with(line, DATA_MARK))
        reader->table_jump = look_up(reader->table_jumps, number_after(line, DATA_MARK));
    struct switch_case entry = {reader->table_jump,
                                look_up(reader->group_steps, number_after(line, GROUP_MARK))};
    if (entry.jump != NO_STEP && entry.target < reader->code->steps->len)
        g_array_append_val(reader->code->cases, entry);
}

static int compare_offset(const void *key, const void *element)
{
    int64_t offset = *(const int64_t *)key;
    const struct step *step = element;
    return (offset > step->offset_bytes) - (offset < step->offset_bytes);
}

/* The label is preferred to the encoded displacement, because the JIT prints a forward jump's bytes
 * before it has corrected them. */
static uint32_t resolve_target(const struct reader *reader, const struct step *step)
{
    const GArray *steps = reader->code->steps;
    if (step->target != NO_NUMBER) {
        uint32_t target = look_up(reader->group_steps, step->target);
        return target < steps->len ? target : NO_STEP;
    }
    if (step->instruction.distance_bytes == 0)
        return NO_STEP;
    int64_t offset = (int64_t)step->offset_bytes + step->instruction.distance_bytes;
    const struct step *found =
        bsearch(&offset, steps->data, steps->len, sizeof(struct step), compare_offset);
    return found ? (uint32_t)(found - code_step(reader->code, 0)) : NO_STEP;
}

bool code_read(struct code *code, struct decoder *decoder, struct listing_cursor cursor)
{
    *code = (struct code){.steps = g_array_sized_new(false, false, sizeof(struct step), 128),
                          .cases = g_array_new(false, false, sizeof(struct switch_case))};
    g_autoptr(GHashTable) group_steps = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) table_jumps = g_hash_table_new(NULL, NULL);
    struct reader reader = {.code = code,
                            .decoder = decoder,
                            .group_steps = group_steps,
                            .table_jumps = table_jumps,
                            .table_jump = NO_STEP,
                            .group_weight = NO_WEIGHT};

    struct listing_line line;
    while (listing_next_line(&cursor, &line) && line.kind != LINE_FOOTER) {
        if (line.kind == LINE_LABEL)
            read_label(&reader, &line);
        else if (line.kind == LINE_COMMENT)
            read_comment(&reader, line.whole);
        else if (line.kind == LINE_INSTRUCTION && line.code_hex.length > 0)
            read_instruction(&reader, &line);
        else if (line.kind == LINE_DATA)
            read_data(&reader, line.whole);
    }
    if (code->steps->len == 0) {
        code_fini(code);
        return false;
    }
    end_group(&reader);
    for (uint32_t i = 0; i < code->steps->len; i++)
        code_step(code, i)->target = resolve_target(&reader, code_step(code, i));
    return true;
}

void code_fini(struct code *code)
{
    g_array_unref(code->steps);
    g_array_unref(code->cases);
}

bool code_is_switch(const struct code *code, uint32_t index)
{
    return code_step(code, index)->instruction.transfer == TRANSFER_INDIRECT_JUMP && index > 0 &&
           code_step(code, index - 1)->instruction.adds_registers;
}
