#include "jit/analysis/lineup.h"

#include "jit/normal/line_diff.h"

static uint64_t size_at(const GArray *members, unsigned index)
{
    return g_array_index(members, struct lineup_member, index).size;
}

/* Gives each member of the side that has fewer the nearest in size that leaves enough for the rest.
 */
static void pair_edited(const GArray *const sides[SIDE_COUNT], const struct line_hunk *edit,
                        unsigned *partners)
{
    enum side few = edit->count[SIDE_BASE] <= edit->count[SIDE_DIFF] ? SIDE_BASE : SIDE_DIFF;
    enum side many = few == SIDE_BASE ? SIDE_DIFF : SIDE_BASE;
    unsigned next = edit->first[many];
    for (unsigned i = 0; i < edit->count[few]; i++) {
        unsigned pair[SIDE_COUNT];
        pair[few] = edit->first[few] + i;
        pair[many] = next;
        uint64_t size = size_at(sides[few], pair[few]);
        uint64_t least = UINT64_MAX;
        unsigned last = edit->first[many] + edit->count[many] - (edit->count[few] - i);
        for (; next <= last; next++) {
            uint64_t other = size_at(sides[many], next);
            uint64_t distance = MAX(size, other) - MIN(size, other);
            if (distance < least) {
                least = distance;
                pair[many] = next;
            }
        }
        partners[pair[SIDE_DIFF]] = pair[SIDE_BASE];
        next = pair[many] + 1;
    }
}

static GArray *find_edits(const GArray *const sides[SIDE_COUNT])
{
    g_autoptr(GString) base = g_string_new(NULL);
    g_autoptr(GString) diff = g_string_new(NULL);
    FOR_EACH_SIDE (side)
        for (unsigned i = 0; i < sides[side]->len; i++)
            g_string_append_printf(side == SIDE_BASE ? base : diff, "%" G_GUINT64_FORMAT "\n",
                                   g_array_index(sides[side], struct lineup_member, i).code);
    return line_diff_edits((struct text[]){text_of(base->str), text_of(diff->str)});
}

unsigned *lineup_pair(const GArray *const sides[SIDE_COUNT])
{
    unsigned count = sides[SIDE_DIFF]->len;
    unsigned *partners = g_new(unsigned, count + 1);
    g_autoptr(GArray) edits = find_edits(sides);
    unsigned base = 0;
    unsigned diff = 0;
    for (unsigned i = 0; i < edits->len; i++) {
        const struct line_hunk *edit = &g_array_index(edits, struct line_hunk, i);
        while (diff < edit->first[SIDE_DIFF])
            partners[diff++] = base++;
        while (diff < edit->first[SIDE_DIFF] + edit->count[SIDE_DIFF])
            partners[diff++] = LINEUP_NO_PARTNER;
        base += edit->count[SIDE_BASE];
        pair_edited(sides, edit, partners);
    }
    while (diff < count)
        partners[diff++] = base++;
    return partners;
}
