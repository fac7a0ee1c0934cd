#include "jit/pattern/changes.h"

#include "jit/normal/line_diff.h"

struct text changes_describe(const struct shapes *shapes, const struct shape *shape,
                             enum level level)
{
    static const char *const classes[ROLE_EXIT + 1] = {
        [ROLE_STACK] = "<load or store> [stack]",
        [ROLE_STATIC_LOAD] = "<load> [addr]",
        [ROLE_LOAD] = "<load> [mem]",
        [ROLE_STORE] = "<store> [mem]",
    };
    const char *class = level == LEVEL_CLASS ? classes[shape->role] : NULL;
    return class ? text_of(class) : shapes_text(shapes, shape);
}

static struct term *open_term(GHashTable *terms, struct text text, enum role role)
{
    struct term wanted = {.role = role};
    memcpy(wanted.text, text.data, text.length);
    struct term *term = g_hash_table_lookup(terms, wanted.text);
    if (!term) {
        term = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_insert(terms, term->text, term);
    }
    return term;
}

static void add_change(struct changes *changes, struct change change, const struct shapes *shapes,
                       const struct shape *shape)
{
    for (enum level level = 0; level < LEVEL_COUNT; level++) {
        change.terms[level] =
            open_term(changes->terms[level], changes_describe(shapes, shape, level), shape->role);
        change.terms[level]->balance += change.side == SIDE_BASE ? -1 : 1;
    }
    g_array_append_val(changes->list, change);
}

static void add_hunks(struct changes *changes, const GArray *hunks,
                      const struct shapes shapes[SIDE_COUNT])
{
    for (unsigned i = 0; i < hunks->len; i++) {
        const struct line_hunk *hunk = &g_array_index(hunks, struct line_hunk, i);
        FOR_EACH_SIDE (side)
            for (unsigned j = 0; j < hunk->count[side]; j++)
                add_change(changes, (struct change){.side = side, .hunk = i}, &shapes[side],
                           shapes_at(&shapes[side], hunk->first[side] + j));
    }
}

void changes_find(struct changes *changes, const struct shapes shapes[SIDE_COUNT])
{
    changes->list = g_array_new(false, false, sizeof(struct change));
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        changes->terms[level] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    struct text texts[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        texts[side] = (struct text){shapes[side].text->str, shapes[side].text->len};
    g_autoptr(GArray) hunks = line_diff_edits(texts);
    add_hunks(changes, hunks, shapes);
}

void changes_fini(struct changes *changes)
{
    g_array_unref(changes->list);
    for (enum level level = 0; level < LEVEL_COUNT; level++)
        g_hash_table_unref(changes->terms[level]);
}
