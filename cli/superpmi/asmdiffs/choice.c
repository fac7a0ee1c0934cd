#include "cli/superpmi/asmdiffs/choice.h"

#include "dashboards/report/headline.h"

static struct pair known_pair(const struct pair pairs[HEADLINE_COUNT], enum headline_metric metric)
{
    struct pair pair = pairs[headline_of(metric, !pairs[headline_of(metric, false)].known)];
    return pair.known ? pair : (struct pair){0};
}

static float change_of(struct pair pair)
{
    return (float)fixed_to_double(pair.diff - pair.base);
}

static float ratio_of(struct pair pair)
{
    return change_of(pair) / (float)fixed_to_double(MAX(pair.base, FIXED_ONE));
}

struct changed_context changed_context_of(unsigned shard, const struct row *row)
{
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(row, pairs);
    struct pair size = known_pair(pairs, HEADLINE_SIZE);
    struct pair score = known_pair(pairs, HEADLINE_PERFSCORE);
    return (struct changed_context){
        .shard = shard,
        .number = g_ascii_strtoull(row->context, NULL, 10),
        .keys = {[CHOICE_BYTES] = change_of(size),
                 [CHOICE_BYTES_RATIO] = ratio_of(size),
                 [CHOICE_PERFSCORE] = change_of(score),
                 [CHOICE_PERFSCORE_RATIO] = ratio_of(score),
                 [CHOICE_SPILLS] = change_of(known_pair(pairs, HEADLINE_SPILLS)),
                 [CHOICE_BASE_BYTES] = (float)fixed_to_double(size.base)},
    };
}

static int by_number(const void *left, const void *right)
{
    const struct changed_context *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static int by_key(const void *left, const void *right, void *data)
{
    const struct changed_context *a = left, *b = right;
    enum choice_key key = *(const enum choice_key *)data;
    int order = (a->keys[key] > b->keys[key]) - (a->keys[key] < b->keys[key]);
    return order ? order : by_number(left, right);
}

void choice_mark(GArray *contexts, unsigned each_way)
{
    struct changed_context *all = (struct changed_context *)contexts->data;
    bool takes_all = contexts->len <= (uint64_t)each_way * 2 * CHOICE_COUNT;
    for (unsigned i = 0; i < contexts->len; i++)
        all[i].chosen = takes_all;
    for (enum choice_key key = 0; !takes_all && key < CHOICE_COUNT; key++) {
        g_array_sort_with_data(contexts, by_key, &key);
        for (unsigned i = 0; i < each_way; i++)
            all[i].chosen = all[contexts->len - 1 - i].chosen = true;
    }
    g_array_sort(contexts, by_number);
}
