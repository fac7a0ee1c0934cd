#include "jit/normal/label_names.h"

#include "base/scan.h"
#include "jit/normal/line_diff.h"

static uint32_t *printed_numbers(const struct normaliser *normaliser, size_t lines)
{
    uint32_t *numbers = g_new0(uint32_t, lines + 1);
    const GArray *jumps = normaliser_jumps(normaliser);
    for (unsigned i = 0; i < jumps->len; i++) {
        const struct normal_jump *jump = &g_array_index(jumps, struct normal_jump, i);
        if (jump->target <= lines && numbers[jump->target] == 0)
            numbers[jump->target] = jump->label;
    }
    return numbers;
}

/* Gives the diff's label at one line the name of the base's at another, if both are free. */
static void match(const struct label_names *names, uint32_t *matched, bool *taken, size_t base_line,
                  size_t diff_line)
{
    if (base_line > names->lines[SIDE_BASE] || diff_line > names->lines[SIDE_DIFF] ||
        !names->numbers[SIDE_BASE][base_line] || !names->numbers[SIDE_DIFF][diff_line] ||
        taken[base_line] || matched[diff_line])
        return;
    matched[diff_line] = names->numbers[SIDE_BASE][base_line];
    taken[base_line] = true;
}

/* First the labels before equal lines, then those at the start of an edit. */
static uint32_t *match_labels(const struct label_names *names, const GArray *edits)
{
    uint32_t *matched = g_new0(uint32_t, names->lines[SIDE_DIFF] + 1);
    g_autofree bool *taken = g_new0(bool, names->lines[SIDE_BASE] + 1);
    size_t base_line = 0;
    size_t diff_line = 0;
    for (unsigned i = 0; i < edits->len; i++) {
        const struct line_hunk *edit = &g_array_index(edits, struct line_hunk, i);
        while (diff_line < edit->first[SIDE_DIFF])
            match(names, matched, taken, base_line++, diff_line++);
        base_line += edit->count[SIDE_BASE];
        diff_line += edit->count[SIDE_DIFF];
    }
    while (diff_line <= names->lines[SIDE_DIFF])
        match(names, matched, taken, base_line++, diff_line++);
    for (unsigned i = 0; i < edits->len; i++) {
        const struct line_hunk *edit = &g_array_index(edits, struct line_hunk, i);
        match(names, matched, taken, edit->first[SIDE_BASE], edit->first[SIDE_DIFF]);
    }
    return matched;
}

/* A label that only the diff has keeps its number, unless the base uses it. */
static void name_new_labels(const struct label_names *names, uint32_t *matched)
{
    g_autoptr(GHashTable) in_base = g_hash_table_new(NULL, NULL);
    uint32_t highest = 0;
    FOR_EACH_SIDE (side) {
        for (size_t line = 0; line <= names->lines[side]; line++) {
            highest = MAX(highest, names->numbers[side][line]);
            if (side == SIDE_BASE)
                g_hash_table_add(in_base, GUINT_TO_POINTER(names->numbers[side][line]));
        }
    }
    for (size_t line = 0; line <= names->lines[SIDE_DIFF]; line++) {
        uint32_t own = names->numbers[SIDE_DIFF][line];
        if (own && !matched[line])
            matched[line] = g_hash_table_contains(in_base, GUINT_TO_POINTER(own)) ? ++highest : own;
    }
}

void label_names_init(struct label_names *names, struct normaliser *const normalisers[SIDE_COUNT])
{
    struct text texts[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        texts[side] = normaliser_text(normalisers[side]);
        names->lines[side] = scan_count_lines(texts[side]);
        names->numbers[side] = printed_numbers(normalisers[side], names->lines[side]);
    }
    g_autoptr(GArray) edits = line_diff_edits(texts);
    uint32_t *matched = match_labels(names, edits);
    name_new_labels(names, matched);
    g_free(names->numbers[SIDE_DIFF]);
    names->numbers[SIDE_DIFF] = matched;
}

void label_names_fini(struct label_names *names)
{
    FOR_EACH_SIDE (side)
        g_free(names->numbers[side]);
}

uint32_t label_names_of_jump(const struct label_names *names, enum side side,
                             const struct normal_jump *jump)
{
    return jump->target <= names->lines[side] ? names->numbers[side][jump->target] : jump->label;
}
