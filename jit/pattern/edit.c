#include "jit/pattern/edit.h"

#include <stdlib.h>

/* If this many lines change elsewhere, not counting copies, spills and constants, the pattern says
 * "and much else". */
#define REWRITE_LINES 12

/* The changes of one hunk. */
struct span {
    unsigned first;
    unsigned end;
};

/* The text settles a tie, so that the choice does not depend on where the lines stand. */
static const struct term *more_significant(const struct term *one, const struct term *other)
{
    if (!one)
        return other;
    if (one->role != other->role)
        return one->role > other->role ? one : other;
    if (abs(one->balance) != abs(other->balance))
        return abs(one->balance) > abs(other->balance) ? one : other;
    return strcmp(one->text, other->text) <= 0 ? one : other;
}

static const struct term *find_lead(const struct changes *changes, enum level level)
{
    const struct term *lead = NULL;
    for (unsigned i = 0; i < changes->list->len; i++)
        if (change_is_net(changes_at(changes, i), level))
            lead = more_significant(lead, changes_at(changes, i)->terms[level]);
    return lead;
}

static struct span span_at(const struct changes *changes, unsigned first)
{
    struct span span = {first, first};
    while (span.end < changes->list->len &&
           changes_at(changes, span.end)->hunk == changes_at(changes, first)->hunk)
        span.end++;
    return span;
}

static bool span_has(const struct changes *changes, struct span span, const struct term *lead,
                     enum level level)
{
    for (unsigned i = span.first; i < span.end; i++)
        if (changes_at(changes, i)->terms[level] == lead &&
            change_is_net(changes_at(changes, i), level))
            return true;
    return false;
}

/* Returns the shortest hunk that has the lead, and sets edit->besides from those that lack it. */
static struct span survey_hunks(struct edit *edit, const struct changes *changes,
                                const struct term *lead)
{
    struct span best = {0, UINT_MAX};
    unsigned lines_elsewhere = 0;
    for (struct span span = span_at(changes, 0); span.first < span.end;
         span = span_at(changes, span.end)) {
        if (span_has(changes, span, lead, edit->level)) {
            if (span.end - span.first < best.end - best.first)
                best = span;
            continue;
        }
        for (unsigned i = span.first; i < span.end; i++) {
            const struct change *change = changes_at(changes, i);
            const struct term *term = change->terms[edit->level];
            if (change_is_net(change, edit->level) && term->role >= ROLE_EXTEND) {
                edit->besides = more_significant(edit->besides, term);
                lines_elsewhere++;
            }
        }
    }
    if (lines_elsewhere < REWRITE_LINES)
        edit->besides = NULL;
    return best;
}

/* Makes a step of each kind of line that the hunk adds or removes. False if there are too many. */
static bool quote_hunk(struct edit *edit, const struct changes *changes, struct span span)
{
    for (unsigned i = span.first; i < span.end; i++) {
        const struct term *term = changes_at(changes, i)->terms[edit->level];
        if (!change_is_net(changes_at(changes, i), edit->level) ||
            edit_has(edit, text_of(term->text)))
            continue;
        if (edit->count == EDIT_MAX_STEPS)
            return false;
        edit->steps[edit->count++] = (struct edit_step){term_side(term), term};
    }
    return true;
}

/* Whether a line on the other side may be what the lead replaced: one of the same role, any control
 * flow, or a copy in place of a computation. A computation that only moved counts if the lead is a
 * copy, since that is how hoisting looks. */
static bool can_replace(const struct change *change, const struct term *lead, enum level level)
{
    enum role role = change->terms[level]->role;
    if (!change_is_net(change, level))
        return role == ROLE_COMPUTE && lead->role == ROLE_COPY;
    return role == lead->role || role >= ROLE_SELECT ||
           (role == ROLE_COPY && lead->role == ROLE_COMPUTE);
}

/* Makes the edit from the lead and, if there is one, its counterpart on the other side. */
static void pair_lead(struct edit *edit, const struct changes *changes, struct span span,
                      const struct term *lead)
{
    const struct term *counterpart = NULL;
    for (unsigned i = span.first; i < span.end; i++) {
        const struct change *change = changes_at(changes, i);
        if (change->side != term_side(lead) && can_replace(change, lead, edit->level))
            counterpart = more_significant(counterpart, change->terms[edit->level]);
    }
    edit->steps[0] = (struct edit_step){term_side(lead), lead};
    edit->steps[1] = (struct edit_step){!term_side(lead), counterpart};
    edit->count = counterpart ? 2 : 1;
}

/* Within a side the least significant come first, which is usually their order in the code. */
static int compare_steps(const void *one_entry, const void *other_entry)
{
    const struct edit_step *one = one_entry;
    const struct edit_step *other = other_entry;
    if (one->side != other->side)
        return one->side == SIDE_BASE ? -1 : 1;
    if (one->term->role != other->term->role)
        return one->term->role < other->term->role ? -1 : 1;
    return strcmp(one->term->text, other->term->text);
}

bool edit_choose(struct edit *edit, const struct changes *changes)
{
    const struct term *lead = find_lead(changes, LEVEL_SHAPE);
    if (!lead)
        return false;
    /* Prefer the class, "<load> [mem]", unless the lead only replaced another of its own class. */
    const struct term *class = find_lead(changes, LEVEL_CLASS);
    *edit = (struct edit){.level = class && class->role == lead->role ? LEVEL_CLASS : LEVEL_SHAPE};
    if (edit->level == LEVEL_CLASS)
        lead = class;

    struct span span = survey_hunks(edit, changes, lead);
    /* For control flow, the whole hunk describes the change best. */
    if (lead->role < ROLE_JUMP || !quote_hunk(edit, changes, span)) {
        /* Search the whole diff: an exact counterpart may be anywhere, and so may a frame's. */
        if (edit->level == LEVEL_SHAPE || lead->role == ROLE_FRAME)
            span = (struct span){0, changes->list->len};
        pair_lead(edit, changes, span, lead);
    }
    qsort(edit->steps, edit->count, sizeof edit->steps[0], compare_steps);
    return true;
}

bool edit_has(const struct edit *edit, struct text text)
{
    for (unsigned i = 0; i < edit->count; i++)
        if (text_equals(text, edit->steps[i].term->text))
            return true;
    return false;
}
