#include "jit/normal/normaliser.h"

#include <xxhash.h>

#include "base/scan.h"
#include "jit/normal/code_lines.h"
#include "jit/normal/handle_names.h"
#include "jit/normal/listing_diff.h"
#include "jit/normal/stack_cookie.h"
#include "jit/normal/trailer.h"

#define LABEL_NUMBER_MAX (1u << 20)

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
    normaliser->handle_names = g_array_new(FALSE, FALSE, sizeof(struct handle_hashes));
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
    g_array_unref(normaliser->handle_names);
    g_hash_table_unref(normaliser->unwind_codes);
    gc_state_free(normaliser->gc.state);
    g_array_unref(normaliser->findings.labels);
    g_array_unref(normaliser->findings.handles);
    g_array_unref(normaliser->findings.addresses);
    g_free(normaliser);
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

static void keep_whole(struct normaliser *normaliser, const struct listing_line *line,
                       enum facet facet)
{
    note_number(normaliser, facet, normaliser->lines);
    note(normaliser, facet, line->whole);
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
    g_array_set_size(normaliser->handle_names, 0);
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
    code_lines_finish_move(normaliser);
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
            code_lines_read_instruction(normaliser, &line, &cursor);
            continue;
        }
        if (normaliser->move.instructions && line.kind != LINE_BLANK)
            code_lines_finish_move(normaliser);
        if (line.kind == LINE_LABEL)
            read_label(normaliser, &line);
        else if (line.kind == LINE_GC)
            read_gc_change(normaliser, &line);
        else if (line.kind == LINE_UNKNOWN)
            keep_whole(normaliser, &line, FACET_UNKNOWN_LINES);
        else if (line.kind == LINE_COLD)
            keep_whole(normaliser, &line, FACET_CODE);
        else if (line.kind == LINE_COMMENT)
            read_comment(normaliser, &line);
        else if (line.kind == LINE_DATA)
            code_lines_read_data(normaliser, &line);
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
        .handle_names = normaliser->handle_names,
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
