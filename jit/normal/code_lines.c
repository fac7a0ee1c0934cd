#include "jit/normal/code_lines.h"

#include "base/scan.h"
#include "jit/normal/constant_use.h"
#include "jit/normal/handle_names.h"
#include "jit/normal/listing_diff.h"

#define MNEMONIC_WIDTH 8

static void write_operands(struct normaliser *normaliser, struct text operands,
                           enum operands_kind kind)
{
    struct operands_findings *findings = &normaliser->findings;
    operands_write(normaliser->text, operands, kind, &normaliser->style, findings);
    for (unsigned i = 0; i < findings->labels->len; i++) {
        struct normal_jump jump = {
            .line = normaliser->lines,
            .label = (uint32_t)g_array_index(findings->labels, uint64_t, i),
        };
        g_array_append_val(normaliser->jumps, jump);
    }
    if (findings->labels->len)
        g_array_set_size(findings->labels, 0);
}

/* A handle's number depends on the methods compiled before, so each is replaced by its rank of
 * first appearance. That still tells calling A, B, A from calling A, B, B. */
static void rank_handles(struct normaliser *normaliser)
{
    GArray *handles = normaliser->findings.handles;
    for (unsigned i = 0; i < handles->len; i++) {
        void *key = GSIZE_TO_POINTER(g_array_index(handles, uint64_t, i));
        unsigned rank = GPOINTER_TO_UINT(g_hash_table_lookup(normaliser->handle_ranks, key));
        if (rank == 0) {
            rank = g_hash_table_size(normaliser->handle_ranks) + 1;
            g_hash_table_insert(normaliser->handle_ranks, key, GUINT_TO_POINTER(rank));
        }
        note_number(normaliser, FACET_LINKS, rank);
        if (normaliser->view & VIEW_ENCODINGS)
            g_string_append_printf(normaliser->text, " ; handle %u", rank);
    }
    g_array_set_size(handles, 0);
}

/* `address` is the operand's, or 0. A string literal keeps its blanks and digits. */
static void write_name(struct normaliser *normaliser, struct text comment, uint64_t address)
{
    struct operands_findings *findings = &normaliser->findings;
    struct comment_name name = {
        .line = normaliser->lines, .address = address, .of_handle = findings->handles->len > 0};
    if (comment.length) {
        append(normaliser->text, text_of(" ; "));
        size_t start = normaliser->text->len;
        struct spelling of_operands = findings->spelling;
        findings->spelling = (struct spelling){0};
        if (memchr(comment.data, '\'', comment.length) || memchr(comment.data, '"', comment.length))
            append(normaliser->text, comment);
        else
            write_operands(normaliser, comment, OPERANDS_IN_COMMENT);
        name.spelling = findings->spelling;
        findings->spelling = of_operands;
        comment_name_describe(&name, text_since(normaliser, start));
    }
    g_array_append_val(normaliser->names, name);
}

static void write_mnemonic(struct normaliser *normaliser, struct text mnemonic, bool has_operands)
{
    append(normaliser->text, mnemonic);
    size_t width = normaliser->style.as_printed ? MNEMONIC_WIDTH : 0;
    for (size_t column = MIN(mnemonic.length, width); has_operands && column <= width; column++)
        g_string_append_c(normaliser->text, ' ');
}

static bool move_is_address(const struct normaliser *normaliser, const struct wide_move *move)
{
    if (move->instructions < 2 || normaliser->style.ahead_of_time)
        return false;
    return move->diffable || (move->value && move->value == normaliser->style.stack_cookie) ||
           (operands_is_address(move->value) &&
            (normaliser->move_name.length ||
             !constant_use_follows(normaliser->after_move, move->target)));
}

void code_lines_finish_move(struct normaliser *normaliser)
{
    struct wide_move move = normaliser->move;
    normaliser->move.instructions = 0;
    if (normaliser->style.show_addresses || !move_is_address(normaliser, &move))
        return;
    const struct checkpoint *before = &normaliser->before_move;
    g_string_truncate(normaliser->text, before->text_length);
    g_string_truncate(normaliser->facets[FACET_CODE], before->code_length);
    g_string_truncate(normaliser->facets[FACET_ENCODINGS], before->encodings_length);
    g_array_set_size(normaliser->names, before->names);
    normaliser->lines = before->lines;

    write_mnemonic(normaliser, text_of("mov"), true);
    append(normaliser->text, move.target);
    append(normaliser->text, text_of(", " OPERANDS_ADDRESS));
    note(normaliser, FACET_CODE, text_since(normaliser, before->text_length));
    write_name(normaliser, normaliser->move_name, move.diffable ? 0 : move.value);
    if (normaliser->view & NORMAL_HANDLE_NAMES)
        handle_names_write(normaliser->text, normaliser->move_handle, normaliser->style.as_printed);
    end_line(normaliser);
    note_number(normaliser, FACET_ADDRESSES, move.value);
    note_number(normaliser, FACET_ADDRESS_WIDTHS, move.instructions);
}

static void follow_move(struct normaliser *normaliser, const struct listing_line *line,
                        struct handle_name handle, const struct listing_cursor *after)
{
    if (wide_move_continue(&normaliser->move, line)) {
        normaliser->after_move = *after;
        return;
    }
    code_lines_finish_move(normaliser);
    if (!wide_move_start(&normaliser->move, line))
        return;
    normaliser->move_name = line->comment;
    normaliser->move_handle = handle;
    normaliser->before_move = (struct checkpoint){
        .text_length = normaliser->text->len,
        .code_length = normaliser->facets[FACET_CODE]->len,
        .encodings_length = normaliser->facets[FACET_ENCODINGS]->len,
        .names = normaliser->names->len,
        .lines = normaliser->lines,
    };
}

static bool is_call(struct text mnemonic)
{
    return text_equals(mnemonic, "call") || text_equals(mnemonic, "bl") ||
           text_equals(mnemonic, "blx") || text_equals(mnemonic, "blr");
}

static bool is_jump(struct text mnemonic)
{
    return text_equals(mnemonic, "tail.jmp") || text_equals(mnemonic, "rex.jmp") ||
           text_equals(mnemonic, "jmp") || text_equals(mnemonic, "b") ||
           text_equals(mnemonic, "bx") || text_equals(mnemonic, "br");
}

/* On an unknown architecture any instruction may be a call, so every comment counts but those that
 * name a stack slot: "[V01 arg1]", "[TEMP_01]". */
static bool may_name_a_callee(const struct normaliser *normaliser, struct text comment)
{
    return !normaliser->knows_calls && comment.length && !text_starts_with(comment, "[V") &&
           !text_starts_with(comment, "[TEMP");
}

/* Code bytes that hold a displacement or an address differ between processes, so only their length
 * and opcode count. Code compiled ahead of time has zeroes there, and all of it counts. */
static void note_encoding(struct normaliser *normaliser, struct text hex, bool relocatable)
{
    enum {
        REL32_FORM_DIGITS = 10
    };
    if (hex.length == 0)
        return;
    note(normaliser, FACET_CODE_BYTES, hex);
    if (relocatable && !normaliser->style.ahead_of_time) {
        note_number(normaliser, FACET_ENCODINGS, hex.length);
        size_t opcode_digits = normaliser->is_arm ? 0 : hex.length > REL32_FORM_DIGITS ? 4 : 2;
        hex.length = MIN(hex.length, opcode_digits);
    }
    note(normaliser, FACET_ENCODINGS, hex);
}

static struct text essential_operands(const struct listing_line *line)
{
    struct text operands = line->operands;
    const char *reason = text_equals(line->mnemonic, "align") ? scan_find(operands, " for ") : NULL;
    return reason ? scan_range(operands.data + 1, reason) : operands;
}

static enum operands_kind kind_of_operands(const struct normaliser *normaliser,
                                           const struct listing_line *line,
                                           const struct listing_cursor *after)
{
    if (text_equals(line->mnemonic, "lea"))
        return OPERANDS_OF_LEA;
    return !normaliser->style.ahead_of_time && !line->comment.length &&
                   constant_use_of_immediate(line, after)
               ? OPERANDS_OF_CONSTANT
               : OPERANDS_OF_CODE;
}

void code_lines_read_instruction(struct normaliser *normaliser, const struct listing_line *line,
                                 const struct listing_cursor *after)
{
    struct operands_findings *findings = &normaliser->findings;
    struct listing_line as_the_jit_printed;
    struct handle_name handle = {0};
    if (line->comment.length) {
        as_the_jit_printed = *line;
        handle = handle_names_take(&as_the_jit_printed.comment);
        line = &as_the_jit_printed;
    }
    if (normaliser->is_arm || !normaliser->knows_calls)
        follow_move(normaliser, line, handle, after);
    if (handle.first.length)
        handle_names_note(normaliser->handle_names, handle, normaliser->lines);
    bool calls = is_call(line->mnemonic);
    gc_trace_instruction(&normaliser->gc, line, calls, normaliser->lines);
    unsigned addresses = findings->addresses->len;
    findings->gc_type = 0;
    findings->opaque = findings->relocatable = false;

    size_t start = normaliser->text->len;
    write_mnemonic(normaliser, line->mnemonic, line->operands.length > 0);
    write_operands(normaliser, essential_operands(line), kind_of_operands(normaliser, line, after));
    note(normaliser, FACET_CODE, text_since(normaliser, start));
    if (findings->gc_type)
        note_number(normaliser, FACET_GC_TYPES,
                    (uint64_t)normaliser->lines << CHAR_BIT | (uint8_t)findings->gc_type);

    bool leaves =
        calls || ((line->comment.length || line->code_hex.length) && is_jump(line->mnemonic));
    note_encoding(normaliser, line->code_hex, findings->relocatable || leaves);
    if (findings->opaque || may_name_a_callee(normaliser, line->comment) ||
        (line->comment.length && (leaves || (normaliser->view & VIEW_COMMENTS))))
        write_name(normaliser, line->comment,
                   findings->addresses->len > addresses
                       ? g_array_index(findings->addresses, uint64_t, addresses)
                       : 0);
    if (normaliser->view & NORMAL_HANDLE_NAMES)
        handle_names_write(normaliser->text, handle, normaliser->style.as_printed);
    if (findings->handles->len)
        rank_handles(normaliser);
    if ((normaliser->view & VIEW_ENCODINGS) && line->code_hex.length) {
        append(normaliser->text, text_of(" ; "));
        append(normaliser->text, line->code_hex);
    }
    end_line(normaliser);
}

/* A jump table's entry is an offset or an address, so the label in its comment stands for it. */
void code_lines_read_data(struct normaliser *normaliser, const struct listing_line *line)
{
    size_t start = normaliser->text->len;
    if (text_starts_with(line->label, "RWD")) {
        append(normaliser->text, line->label);
        g_string_append_c(normaliser->text, ' ');
    }
    struct text value = line->comment;
    if (!scan_skip(&value, "case "))
        value = line->operands;
    write_mnemonic(normaliser, line->mnemonic, true);
    write_operands(normaliser, value, OPERANDS_OF_DATA);
    note(normaliser, FACET_CODE, text_since(normaliser, start));
    end_line(normaliser);
}
