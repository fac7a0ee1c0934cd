#include "jit/pattern/pattern.h"

#include "base/scan.h"
#include "jit/pattern/edit.h"

/* Lines kept around the part that differs, so that a pair such as "adrp, add" stays together. */
#define MARGIN_LINES 2
#define REORDERED "the same instructions in another order"

G_STATIC_ASSERT((EDIT_MAX_STEPS + 2) * (SHAPE_MAX_BYTES + 8) <= PATTERN_MAX_BYTES);

/* Most of a changed method is the same on both sides, and need not be taken apart. */
static void trim_common_ends(struct text code[SIDE_COUNT])
{
    struct text base = code[SIDE_BASE];
    struct text diff = code[SIDE_DIFF];
    size_t shorter = MIN(base.length, diff.length);
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && base.data[head] == diff.data[head])
        head++;
    while (head + tail < shorter &&
           base.data[base.length - 1 - tail] == diff.data[diff.length - 1 - tail])
        tail++;
    for (int lines = 0; head > 0 && (base.data[head - 1] != '\n' || lines++ < MARGIN_LINES);)
        head--;
    for (int lines = 0; tail > 0 && lines <= MARGIN_LINES; tail--)
        lines += base.data[base.length - tail] == '\n';
    FOR_EACH_SIDE (side)
        code[side] = (struct text){code[side].data + head, code[side].length - head - tail};
}

static void add_step(GString *pattern, char sign, struct text text)
{
    g_string_append_printf(pattern, "%s%c %.*s", pattern->len ? PATTERN_SEPARATOR : "", sign,
                           (int)text.length, text.data);
}

static void add_term(GString *pattern, enum side side, const struct term *term)
{
    add_step(pattern, side == SIDE_BASE ? '-' : '+', text_of(term->text));
}

static void add_terms(GString *pattern, const struct edit *edit)
{
    for (unsigned i = 0; i < edit->count; i++)
        add_term(pattern, edit->steps[i].side, edit->steps[i].term);
    if (edit->besides) {
        add_step(pattern, '~', text_of("and much else, such as"));
        add_term(pattern, term_side(edit->besides), edit->besides);
    }
}

/* Whether, outside the edit, both sides have the same constants, conditions and
 * callees. The diff of shapes cannot see those. */
static bool particulars_agree(const struct shapes shapes[SIDE_COUNT], const struct edit *edit)
{
    uint64_t sums[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < shapes[side].list->len; i++) {
            const struct shape *shape = shapes_at(&shapes[side], i);
            if (!edit_has(edit, changes_describe(&shapes[side], shape, edit->level)))
                sums[side] += shape->particulars;
        }
    }
    return sums[SIDE_BASE] == sums[SIDE_DIFF];
}

/* Each explain_ function writes the pattern, and returns whether it covers the whole change apart
 * from the prolog and epilog. */

static bool explain_edit(GString *pattern, const struct edit *edit, const struct changes *changes,
                         const struct shapes shapes[SIDE_COUNT])
{
    add_terms(pattern, edit);
    for (unsigned i = 0; i < changes->list->len; i++) {
        const struct change *change = changes_at(changes, i);
        if (!change_is_net(change, edit->level) ||
            !edit_has(edit, text_of(change->terms[edit->level]->text)))
            return false;
    }
    return particulars_agree(shapes, edit);
}

static bool explain_order(GString *pattern, const struct changes *changes,
                          const struct shapes shapes[SIDE_COUNT])
{
    enum role moved = ROLE_COPY;
    for (unsigned i = 0; i < changes->list->len; i++)
        moved = MAX(moved, changes_at(changes, i)->terms[LEVEL_SHAPE]->role);
    const char *remark = moved >= ROLE_JUMP      ? "the same blocks in another order"
                         : moved > ROLE_CONSTANT ? REORDERED
                                                 : "a copy, spill or constant is placed elsewhere";
    add_step(pattern, '~', text_of(remark));
    return particulars_agree(shapes, &(struct edit){0});
}

static const char *name_particular(enum role role)
{
    if (role >= ROLE_CALL)
        return "with another callee";
    return role >= ROLE_SELECT ? "with another condition" : "with another constant or width";
}

/* The most significant shape whose constants, condition or callee differ, or NULL. *alone says that
 * no other kind of shape does. The two bodies must have the same shapes, line for line. */
static const struct shape *find_particular(const struct shapes bodies[SIDE_COUNT], bool *alone)
{
    const struct shapes *base = &bodies[SIDE_BASE];
    const struct shape *lead = NULL;
    *alone = true;
    for (unsigned i = 0; i < base->list->len; i++) {
        const struct shape *shape = shapes_at(base, i);
        if (shape->particulars == shapes_at(&bodies[SIDE_DIFF], i)->particulars)
            continue;
        *alone &= !lead || scan_same(shapes_text(base, lead), shapes_text(base, shape));
        if (!lead || shape->role > lead->role)
            lead = shape;
    }
    return lead;
}

static const char *name_abstracted(const struct shapes bodies[SIDE_COUNT],
                                   const struct shapes frames[SIDE_COUNT])
{
    bool offsets = !particulars_agree(frames, &(struct edit){0});
    for (unsigned i = 0; i < bodies[SIDE_BASE].list->len; i++) {
        const struct shape *base = shapes_at(&bodies[SIDE_BASE], i);
        const struct shape *diff = shapes_at(&bodies[SIDE_DIFF], i);
        if (base->registers != diff->registers)
            return "the same instructions with other registers";
        offsets |= base->offsets != diff->offsets;
    }
    return offsets ? "the same instructions with other offsets"
                   : "the same instructions with other targets or encodings";
}

static void explain_frame(GString *pattern, const struct shapes bodies[SIDE_COUNT],
                          const struct shapes frames[SIDE_COUNT])
{
    struct changes changes;
    struct edit edit;
    changes_find(&changes, frames);
    if (edit_choose(&edit, &changes)) {
        add_terms(pattern, &edit);
        add_step(pattern, '~', text_of("only the frame or padding changes"));
    } else {
        add_step(pattern, '~', text_of(name_abstracted(bodies, frames)));
    }
    changes_fini(&changes);
}

static bool explain_same_shapes(GString *pattern, const struct shapes bodies[SIDE_COUNT],
                                const struct shapes frames[SIDE_COUNT])
{
    bool alone;
    const struct shape *lead = find_particular(bodies, &alone);
    if (!lead) {
        explain_frame(pattern, bodies, frames);
        return true;
    }
    if (particulars_agree(bodies, &(struct edit){0})) {
        add_step(pattern, '~', text_of(REORDERED));
        return true;
    }
    add_step(pattern, '~', shapes_text(&bodies[SIDE_BASE], lead));
    g_string_append_printf(pattern, " %s", name_particular(lead->role));
    return alone;
}

void pattern_find(struct row *row, enum arch arch, const struct text code[SIDE_COUNT])
{
    g_clear_pointer(&row->pattern, g_free);
    row->pattern_is_whole = false;
    if (code[SIDE_BASE].length == 0 || code[SIDE_DIFF].length == 0)
        return;

    struct text middles[SIDE_COUNT] = {code[SIDE_BASE], code[SIDE_DIFF]};
    struct shapes bodies[SIDE_COUNT];
    struct shapes frames[SIDE_COUNT];
    struct changes changes;
    struct edit edit;
    trim_common_ends(middles);
    FOR_EACH_SIDE (side)
        shapes_read(&bodies[side], &frames[side], middles[side], arch,
                    shapes_use_frame_pointer(code[side], arch));
    changes_find(&changes, bodies);

    GString *pattern = g_string_new(NULL);
    if (changes.list->len == 0)
        row->pattern_is_whole = explain_same_shapes(pattern, bodies, frames);
    else if (edit_choose(&edit, &changes))
        row->pattern_is_whole = explain_edit(pattern, &edit, &changes, bodies);
    else
        row->pattern_is_whole = explain_order(pattern, &changes, bodies);
    row->pattern = g_string_free(pattern, false);

    changes_fini(&changes);
    FOR_EACH_SIDE (side) {
        shapes_fini(&bodies[side]);
        shapes_fini(&frames[side]);
    }
}
