#include "jit/normal/comment_names.h"

#include <xxhash.h>

void comment_name_describe(struct comment_name *name, struct text comment)
{
    /* A description that ends in a blank is followed by a name. */
    static const struct {
        const char *words;
        enum name_subject subject;
    } descriptions[] = {
        {"function address", SUBJECT_CODE}, {"code for ", SUBJECT_CODE},
        {"static handle", SUBJECT_DATA},    {"data for ", SUBJECT_DATA},
        {"box for ", SUBJECT_DATA},         {"static base addr cell", SUBJECT_OTHER},
        {"const ptr", SUBJECT_OTHER},       {"global ptr", SUBJECT_OTHER},
        {"string handle", SUBJECT_OTHER},   {"frozen object handle", SUBJECT_OTHER},
        {"token handle", SUBJECT_OTHER},
    };
    if (comment.length == 0)
        return;
    name->hash = XXH3_64bits(comment.data, comment.length) | 1;
    name->is_specific = true;
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        const char *words = descriptions[i].words;
        if (words[0] == comment.data[0] && text_starts_with(comment, words)) {
            name->subject = descriptions[i].subject;
            name->is_specific = comment.length > strlen(words);
            return;
        }
    }
}

/* For two comments of which at most one is specific. A handle's number means nothing across
 * processes, so there a vague comment is no evidence either way. */
static bool may_be_one_thing(const struct comment_name *one, const struct comment_name *other)
{
    if (one->of_handle || other->of_handle || (one->address && one->address == other->address))
        return true;
    if (!one->hash || !other->hash)
        return !one->is_specific && !other->is_specific;
    return one->subject != SUBJECT_OTHER && one->subject == other->subject;
}

static bool has_comments(struct comment_names list)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.names[i].hash)
            return true;
    return false;
}

/* Takes the first name off the list if it is on that line. */
static const struct comment_name *take(struct comment_names *list, uint32_t line)
{
    static const struct comment_name none;
    if (list->count == 0 || list->names->line != line)
        return &none;
    list->count--;
    return list->names++;
}

bool comment_names_conflict(struct comment_names base, struct comment_names diff)
{
    /* A Release JIT may print none where a Checked one does. */
    if (!has_comments(base) || !has_comments(diff))
        return false;
    while (base.count || diff.count) {
        uint32_t line = MIN(base.count ? base.names->line : UINT32_MAX,
                            diff.count ? diff.names->line : UINT32_MAX);
        const struct comment_name *one = take(&base, line);
        const struct comment_name *other = take(&diff, line);
        if (one->hash == other->hash) {
            if (!spelling_agrees(&one->spelling, base.clues, &other->spelling, diff.clues))
                return true;
        } else if ((one->is_specific && other->is_specific) || !may_be_one_thing(one, other)) {
            return true;
        }
    }
    return false;
}
