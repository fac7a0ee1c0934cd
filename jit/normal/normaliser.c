#include "jit/normal/normaliser.h"

#include <xxhash.h>

#include "base/scan.h"
#include "jit/normal/constant_use.h"
#include "jit/normal/gc_trace.h"
#include "jit/normal/listing_diff.h"
#include "jit/normal/operands.h"
#include "jit/normal/stack_cookie.h"
#include "jit/normal/trailer.h"
#include "jit/normal/wide_move.h"

#define LABEL_NUMBER_MAX (1u << 20)
#define MNEMONIC_WIDTH 8

/* How far the output had come, so that a run of instructions can be replaced. */
struct checkpoint {
    size_t text_length;
    size_t code_length;
    size_t encodings_length;
    unsigned names;
    uint32_t lines;
};

struct normaliser {
    GString *text;
    GString *facets[FACET_COUNT]; /* what is hashed into each */
    GArray *jumps;
    GArray *label_lines;      /* uint32_t by label number: one more than its line */
    GHashTable *handle_ranks; /* the order in which they first appear */
    GArray *names;            /* struct comment_name */
    GHashTable *unwind_codes; /* their hashes */
    struct gc_trace gc;
    struct operands_findings findings;

    /* Of the listing in hand. */
    struct operands_style style;
    unsigned view;
    uint32_t lines;
    uint32_t code_bytes;
    uint32_t unwind_fragments;
    bool is_arm;
    bool knows_calls; /* is_call() has this architecture's mnemonics */
    bool lists_locals;
    bool fully_interruptible;
    bool labels_tell_liveness;
    uint64_t untracked_slots; /* the sum of their hashes */
    struct wide_move move;
    struct text move_name; /* the comment on its first instruction */
    struct checkpoint before_move;
    struct listing_cursor after_move;
};

struct normaliser *normaliser_new(void)
{
    struct normaliser *normaliser = g_new0(struct normaliser, 1);
    normaliser->text = g_string_new(NULL);
    for (int facet = 0; facet < FACET_COUNT; facet++)
        normaliser->facets[facet] = g_string_new(NULL);
    normaliser->jumps = g_array_new(FALSE, FALSE, sizeof(struct normal_jump));
    normaliser->label_lines = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    normaliser->handle_ranks = g_hash_table_new(NULL, NULL);
    normaliser->names = g_array_new(FALSE, FALSE, sizeof(struct comment_name));
    normaliser->unwind_codes = g_hash_table_new(NULL, NULL);
    normaliser->gc.state = gc_state_new();
    normaliser->findings = (struct operands_findings){
        .labels = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .handles = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
    };
    return normaliser;
}

void normaliser_free(struct normaliser *normaliser)
{
    if (!normaliser)
        return;
    g_string_free(normaliser->text, TRUE);
    for (int facet = 0; facet < FACET_COUNT; facet++)
        g_string_free(normaliser->facets[facet], TRUE);
    g_array_unref(normaliser->jumps);
    g_array_unref(normaliser->label_lines);
    g_hash_table_unref(normaliser->handle_ranks);
    g_array_unref(normaliser->names);
    g_hash_table_unref(normaliser->unwind_codes);
    gc_state_free(normaliser->gc.state);
    g_array_unref(normaliser->findings.labels);
    g_array_unref(normaliser->findings.handles);
    g_array_unref(normaliser->findings.addresses);
    g_free(normaliser);
}

static void append(GString *out, struct text text)
{
    if (out->len + text.length >= out->allocated_len) {
        g_string_append_len(out, text.data, (gssize)text.length);
    } else if (text.length) {
        memcpy(out->str + out->len, text.data, text.length);
        out->len += text.length;
        out->str[out->len] = '\0';
    }
}

static void note(struct normaliser *normaliser, enum facet facet, struct text text)
{
    append(normaliser->facets[facet], text);
    g_string_append_c(normaliser->facets[facet], '\n');
}

static void note_number(struct normaliser *normaliser, enum facet facet, uint64_t number)
{
    append(normaliser->facets[facet], (struct text){(const char *)&number, sizeof number});
}

static struct text text_since(const struct normaliser *normaliser, size_t start)
{
    return (struct text){normaliser->text->str + start, normaliser->text->len - start};
}

static void end_line(struct normaliser *normaliser)
{
    g_string_append_c(normaliser->text, '\n');
    normaliser->lines++;
}

/* Keeps a line that is not code, if the view asks for it. */
static void show(struct normaliser *normaliser, enum listing_view view, const char *prefix,
                 struct text text)
{
    if (!(normaliser->view & view) || text.length == 0)
        return;
    g_string_append(normaliser->text, prefix);
    append(normaliser->text, text);
    end_line(normaliser);
}

static uint32_t line_of_label(const struct normaliser *normaliser, uint64_t label)
{
    return label < normaliser->label_lines->len
               ? g_array_index(normaliser->label_lines, uint32_t, label) - 1
               : UINT32_MAX;
}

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

/* `address` is the operand's, or 0. A string literal is kept as it is, with its blanks and digits.
 */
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

/* Replaces the instructions that formed an address, since their number depends on its value. */
static void finish_move(struct normaliser *normaliser)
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
    end_line(normaliser);
    note_number(normaliser, FACET_ADDRESSES, move.value);
    note_number(normaliser, FACET_ADDRESS_WIDTHS, move.instructions);
}

static void follow_move(struct normaliser *normaliser, const struct listing_line *line,
                        const struct listing_cursor *after)
{
    if (wide_move_continue(&normaliser->move, line)) {
        normaliser->after_move = *after;
        return;
    }
    finish_move(normaliser);
    if (!wide_move_start(&normaliser->move, line))
        return;
    normaliser->move_name = line->comment;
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

/* `after` stands after the line. */
static void read_instruction(struct normaliser *normaliser, const struct listing_line *line,
                             const struct listing_cursor *after)
{
    struct operands_findings *findings = &normaliser->findings;
    if (normaliser->is_arm || !normaliser->knows_calls)
        follow_move(normaliser, line, after);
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
    if (findings->handles->len)
        rank_handles(normaliser);
    if ((normaliser->view & VIEW_ENCODINGS) && line->code_hex.length) {
        append(normaliser->text, text_of(" ; "));
        append(normaliser->text, line->code_hex);
    }
    end_line(normaliser);
}

/* A jump table's entry is an offset or an address, so the label in its comment stands for it. */
static void read_data(struct normaliser *normaliser, const struct listing_line *line)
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

static void read_unknown(struct normaliser *normaliser, const struct listing_line *line)
{
    note_number(normaliser, FACET_UNKNOWN_LINES, normaliser->lines);
    note(normaliser, FACET_UNKNOWN_LINES, line->whole);
    append(normaliser->text, line->whole);
    end_line(normaliser);
}

/* "bbWeight=1, gcVars=0000 {}, gcrefRegs=0002 {rcx}, byrefRegs=0000 {}, byref, nogc" */
static void read_label(struct normaliser *normaliser, const struct listing_line *line)
{
    uint64_t number;
    if (operands_label_number(line->label, &number) && number < LABEL_NUMBER_MAX) {
        if (number >= normaliser->label_lines->len)
            g_array_set_size(normaliser->label_lines, (unsigned)number + 1);
        g_array_index(normaliser->label_lines, uint32_t, number) = normaliser->lines + 1;
    }
    struct text comment = line->comment;
    const char *last = comment.length ? memrchr(comment.data, '}', comment.length) : NULL;
    const char *first = last ? scan_find(scan_range(comment.data, last), "gc") : NULL;
    bool was_nogc = normaliser->gc.in_nogc_group;
    gc_trace_label(&normaliser->gc, line);
    if (normaliser->fully_interruptible && normaliser->gc.in_nogc_group != was_nogc)
        show(normaliser, VIEW_GC, "; ", text_of(was_nogc ? "end of nogc" : "nogc"));
    if (!first)
        return;
    normaliser->labels_tell_liveness = true;
    if (gc_state_read_label(normaliser->gc.state, scan_range(first, last + 1)))
        show(normaliser, VIEW_GC, "; ", scan_range(first, last + 1));
}

static void read_gc_change(struct normaliser *normaliser, const struct listing_line *line)
{
    gc_state_read_change(normaliser->gc.state, line->comment);
    show(normaliser, VIEW_GC, "; ", line->comment);
}

/* True if it says something about the GC information. */
static bool read_opening_comment(struct normaliser *normaliser, struct text comment)
{
    if (text_equals(comment, "fully interruptible"))
        return normaliser->fully_interruptible = true;
    normaliser->gc.only_at_calls |= text_equals(comment, "partially interruptible");
    normaliser->lists_locals |= text_equals(comment, "Final local variable assignments");
    uint64_t untracked = gc_state_read_local(normaliser->gc.state, comment);
    normaliser->untracked_slots += untracked;
    return untracked != 0;
}

static void read_comment(struct normaliser *normaliser, const struct listing_line *line)
{
    bool tells_gc =
        normaliser->facets[FACET_CODE]->len == 0 && read_opening_comment(normaliser, line->comment);
    show(normaliser, tells_gc ? VIEW_COMMENTS | VIEW_GC : VIEW_COMMENTS, "", line->whole);
}

/* Some tools keep only the header and the footer; then the footer's figures stand for the code. */
static void read_footer(struct normaliser *normaliser, const struct listing_line *line)
{
    const char *name = scan_find(line->whole, " (MethodHash");
    name = name ? name : scan_find(line->whole, " for method ");
    struct text figures = name ? scan_range(line->whole.data, name) : line->whole;
    if (normaliser->facets[FACET_CODE]->len == 0)
        note(normaliser, FACET_CODE, figures);
    show(normaliser, VIEW_COMMENTS | VIEW_ENCODINGS, "", figures);
}

/* `normal` is the line after normalising. */
static void read_unwind(struct normaliser *normaliser, struct text line, struct text normal)
{
    normaliser->unwind_fragments += trailer_starts_fragment(line);
    if (!trailer_is_unwind_code(line))
        return;
    uint64_t code = XXH3_64bits(normal.data, normal.length);
    if (g_hash_table_add(normaliser->unwind_codes, GSIZE_TO_POINTER(code)))
        note_number(normaliser, FACET_UNWIND_CODES, code);
}

static void read_trailer(struct normaliser *normaliser, struct text line, enum trailer_kind kind)
{
    if (kind == TRAILER_OTHER)
        return;
    enum facet facet = kind == TRAILER_GC       ? FACET_GC_TABLES
                       : kind == TRAILER_UNWIND ? FACET_UNWIND
                                                : FACET_HANDLERS;
    GArray *labels = normaliser->findings.labels;
    GString *table = normaliser->facets[facet];
    size_t start = table->len;
    operands_write(table, line, OPERANDS_OF_DATA, &normaliser->style, &normaliser->findings);
    if (kind == TRAILER_UNWIND)
        read_unwind(normaliser, line, (struct text){table->str + start, table->len - start});
    for (unsigned i = 0; i < labels->len; i++)
        note_number(normaliser, facet,
                    line_of_label(normaliser, g_array_index(labels, uint64_t, i)));
    g_array_set_size(labels, 0);
    show(normaliser, kind == TRAILER_GC ? VIEW_GC : VIEW_ENCODINGS, "; ", line);
}

static void start_listing(struct normaliser *normaliser, const struct listing *listing,
                          unsigned view)
{
    g_string_truncate(normaliser->text, 0);
    for (int facet = 0; facet < FACET_COUNT; facet++)
        g_string_truncate(normaliser->facets[facet], 0);
    g_array_set_size(normaliser->jumps, 0);
    g_array_set_size(normaliser->label_lines, 0);
    g_array_set_size(normaliser->findings.handles, 0);
    g_array_set_size(normaliser->findings.addresses, 0);
    g_hash_table_remove_all(normaliser->handle_ranks);
    g_array_set_size(normaliser->names, 0);
    g_hash_table_remove_all(normaliser->unwind_codes);
    gc_state_reset(normaliser->gc.state);
    normaliser->gc = (struct gc_trace){.state = normaliser->gc.state};
    normaliser->findings.spelling = (struct spelling){0};
    normaliser->findings.clues = (struct spelling_clues){
        .platform = XXH3_64bits(listing->platform.data, listing->platform.length),
        .new_platform = listing_platform_is_new(listing->platform),
    };
    normaliser->style = (struct operands_style){
        .as_printed = view & NORMAL_AS_PRINTED,
        .keep_gc_types = view & (NORMAL_AS_PRINTED | VIEW_GC),
        .keep_type_names = view & (NORMAL_AS_PRINTED | VIEW_ENCODINGS),
        .show_addresses = view & VIEW_ADDRESSES,
        .ahead_of_time = listing->ahead_of_time,
        .pointers_are_32_bits = listing->arch == ARCH_X86 || listing->arch == ARCH_ARM,
        .stack_cookie = stack_cookie_find(listing),
    };
    const struct figure *bytes = metrics_find(&listing->metrics, METRIC_BYTES);
    normaliser->code_bytes = bytes ? (uint32_t)(bytes->value / FIXED_ONE) : 0;
    normaliser->view = view;
    normaliser->lines = normaliser->unwind_fragments = 0;
    normaliser->untracked_slots = 0;
    normaliser->knows_calls = listing->arch != ARCH_UNKNOWN;
    normaliser->is_arm = listing->arch == ARCH_ARM64 || listing->arch == ARCH_ARM;
    normaliser->labels_tell_liveness = normaliser->lists_locals = false;
    normaliser->fully_interruptible = false;
    normaliser->move = (struct wide_move){0};
}

static void finish_listing(struct normaliser *normaliser)
{
    finish_move(normaliser);
    gc_trace_finish(&normaliser->gc);
    if (normaliser->gc.hash)
        note_number(normaliser, FACET_GC_LIVENESS, normaliser->gc.hash);
    if (normaliser->untracked_slots)
        note_number(normaliser, FACET_GC_UNTRACKED, normaliser->untracked_slots);
    for (unsigned i = 0; i < normaliser->jumps->len; i++) {
        struct normal_jump *jump = &g_array_index(normaliser->jumps, struct normal_jump, i);
        jump->target = line_of_label(normaliser, jump->label);
        note_number(normaliser, FACET_LINKS,
                    jump->target == UINT32_MAX ? ~(uint64_t)jump->label : jump->target);
    }
    const GArray *addresses = normaliser->findings.addresses;
    append(normaliser->facets[FACET_ADDRESSES],
           (struct text){addresses->data, addresses->len * sizeof(uint64_t)});
}

void normaliser_read(struct normaliser *normaliser, const struct listing *listing, unsigned view)
{
    start_listing(normaliser, listing, view);
    struct listing_cursor cursor = listing_lines(listing);
    struct listing_line line;
    enum trailer_kind section = TRAILER_OTHER;
    while (listing_next_line(&cursor, &line)) {
        if (listing_line_is_code(&line)) {
            read_instruction(normaliser, &line, &cursor);
            continue;
        }
        if (normaliser->move.instructions && line.kind != LINE_BLANK)
            finish_move(normaliser);
        if (line.kind == LINE_LABEL)
            read_label(normaliser, &line);
        else if (line.kind == LINE_GC)
            read_gc_change(normaliser, &line);
        else if (line.kind == LINE_UNKNOWN)
            read_unknown(normaliser, &line);
        else if (line.kind == LINE_COMMENT)
            read_comment(normaliser, &line);
        else if (line.kind == LINE_DATA)
            read_data(normaliser, &line);
        else if (line.kind == LINE_FOOTER)
            read_footer(normaliser, &line);
        else if (line.kind == LINE_TRAILER)
            read_trailer(normaliser, line.whole, trailer_classify(line.whole, &section));
    }
    finish_listing(normaliser);
}

struct text normaliser_text(const struct normaliser *normaliser)
{
    return text_since(normaliser, 0);
}

const GArray *normaliser_jumps(const struct normaliser *normaliser)
{
    return normaliser->jumps;
}

struct text normaliser_unknown_line(const struct normaliser *normaliser)
{
    const GString *noted = normaliser->facets[FACET_UNKNOWN_LINES];
    struct text all = {noted->str, noted->len};
    return all.length ? scan_first_line(text_after(all, sizeof(uint64_t))) : all;
}

void normaliser_fingerprint(const struct normaliser *normaliser, struct fingerprint *fingerprint)
{
    *fingerprint = (struct fingerprint){
        .code_bytes = normaliser->code_bytes,
        .unwind_fragments = normaliser->unwind_fragments,
        .spelling = normaliser->findings.spelling,
        .names = {(const void *)normaliser->names->data, normaliser->names->len,
                  &normaliser->findings.clues},
        .fully_interruptible = normaliser->fully_interruptible,
        .has_interruptible_code = normaliser->gc.has_interruptible_code,
        .lists_locals = normaliser->lists_locals,
        .labels_tell_liveness = normaliser->labels_tell_liveness,
    };
    for (int facet = 0; facet < FACET_COUNT; facet++) {
        const GString *content = normaliser->facets[facet];
        if (content->len)
            fingerprint->facets[facet] = XXH3_64bits(content->str, content->len) | 1;
    }
}
