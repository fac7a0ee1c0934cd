#include "dashboards/report/join.h"

#include "jit/model/target.h"

#define STRINGS_CHUNK_BYTES 65536

const char *join_kind_name(enum join_kind kind)
{
    static const char *const names[JOIN_KIND_COUNT] = {
        "opposite", "first-only", "second-only", "both", "absent", "uncompared", "ambiguous",
    };
    return names[kind];
}

struct join *join_new(const char *first_target, const char *second_target, const char *metric)
{
    struct join *join = g_new(struct join, 1);
    *join = (struct join){
        .targets = {g_intern_string(first_target), g_intern_string(second_target)},
        .metric = g_intern_string(metric),
        .entries = g_ptr_array_new_with_free_func(g_free),
        .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .strings = g_string_chunk_new(STRINGS_CHUNK_BYTES),
        .key = g_string_new(NULL),
    };
    return join;
}

void join_free(struct join *join)
{
    if (!join)
        return;
    g_ptr_array_unref(join->entries);
    g_hash_table_unref(join->by_key);
    g_hash_table_unref(join->families);
    g_string_chunk_free(join->strings);
    g_string_free(join->key, TRUE);
    g_free(join);
}

char *join_family_of(const char *target, const char *collection)
{
    const struct target *known = target_find(target, ERROR_NOT_NEEDED);
    if (!known)
        return NULL;
    g_autofree char *lower = g_ascii_strdown(collection, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, "./-_", -1);
    GString *family = g_string_new(NULL);
    for (GStrv word = words; *word; word++)
        if (!g_str_equal(*word, known->os) && !g_str_equal(*word, known->arch_name))
            g_string_append_printf(family, "%s.", *word);
    return g_string_free(family, FALSE);
}

void join_match_by_name(struct join *join, const char *target, const char *collection)
{
    if (!g_hash_table_contains(join->families, collection))
        g_hash_table_insert(join->families, g_strdup(collection),
                            join_family_of(target, collection));
}

/* -1 for another target. */
static int half_of(const struct join *join, const struct report_source *source)
{
    for (int half = 0; half < JOIN_TARGETS; half++)
        if (g_str_equal(join->targets[half], source->target))
            return half;
    return -1;
}

/* Sets join->key to what the row shares with its partner. */
static void make_key(struct join *join, const struct report_source *source, const struct row *row)
{
    const char *family = g_hash_table_lookup(join->families, source->collection);
    const char *by_name[] = {family, row->tier ? row->tier : "", row->method, NULL};
    const char *by_context[] = {source->collection, row->context, NULL};
    g_string_truncate(join->key, 0);
    for (const char **part = family && row->method ? by_name : by_context; *part; part++)
        g_string_append_c(g_string_append(join->key, *part), '\n');
}

static bool has_diffs(enum status status)
{
    return status_is_compared(status) && scope_of_status(status) == SCOPE_DIFFS;
}

static const char *keep(struct join *join, const char *text)
{
    return text ? g_string_chunk_insert(join->strings, text) : NULL;
}

void join_offer(struct join *join, const struct report_source *source, const struct row *row)
{
    if (!has_diffs(row->status) || half_of(join, source) < 0)
        return;
    make_key(join, source, row);
    if (g_hash_table_contains(join->by_key, join->key->str))
        return;
    struct join_entry *entry = g_new0(struct join_entry, 1);
    entry->method = keep(join, row->method);
    entry->tier = g_intern_string(row->tier);
    g_ptr_array_add(join->entries, entry);
    g_hash_table_insert(join->by_key, g_strdup(join->key->str), entry);
}

bool join_wants(struct join *join, const struct report_source *source, const struct row *names)
{
    make_key(join, source, names);
    return g_hash_table_contains(join->by_key, join->key->str);
}

void join_complete(struct join *join, const struct report_source *source, const struct row *row)
{
    int index = half_of(join, source);
    if (index < 0)
        return;
    make_key(join, source, row);
    struct join_entry *entry = g_hash_table_lookup(join->by_key, join->key->str);
    if (!entry)
        return;
    struct join_half *half = &entry->halves[index];
    if (half->namesakes++ > 0 && (has_diffs(half->status) || !has_diffs(row->status)))
        return;
    const struct figure *base = metrics_find(&row->sides[SIDE_BASE].metrics, join->metric);
    const struct figure *diff = metrics_find(&row->sides[SIDE_DIFF].metrics, join->metric);
    bool known = base && diff && base->estimated == diff->estimated;
    half->context = keep(join, row->context);
    half->collection = g_intern_string(source->collection);
    half->shard = source->shard;
    half->status = row->status;
    half->estimated = known && base->estimated;
    half->unsure = row_is_unsure(row, join->metric);
    half->pair = known ? (struct pair){true, base->value, diff->value} : (struct pair){0};
}

static fixed sure_change(const struct join_half *half)
{
    return half->unsure ? 0 : half->pair.diff - half->pair.base;
}

static int sign_of(fixed change)
{
    return (change > 0) - (change < 0);
}

static enum join_kind kind_of(const struct join_entry *entry)
{
    const struct join_half *first = &entry->halves[0];
    const struct join_half *second = &entry->halves[1];
    if (!first->context || !second->context)
        return entry->method ? JOIN_ABSENT : JOIN_AMBIGUOUS;
    if (first->namesakes > 1 || second->namesakes > 1)
        return JOIN_AMBIGUOUS;
    if (!status_is_compared(first->status) || !status_is_compared(second->status))
        return JOIN_UNCOMPARED;
    if (!has_diffs(second->status))
        return JOIN_FIRST_ONLY;
    if (!has_diffs(first->status))
        return JOIN_SECOND_ONLY;
    return sign_of(sure_change(first)) * sign_of(sure_change(second)) < 0 ? JOIN_OPPOSITE
                                                                          : JOIN_BOTH;
}

static fixed size_of(const struct join_entry *entry, enum join_order order)
{
    fixed first = order == JOIN_BY_SECOND ? 0 : sure_change(&entry->halves[0]);
    fixed second = order == JOIN_BY_FIRST ? 0 : sure_change(&entry->halves[1]);
    return ABS(first - second);
}

/* The sort is stable, so ties keep the order of the rows. */
static int compare_entries(const void *left, const void *right, void *data)
{
    const struct join_page *page = data;
    const struct join_entry *one = *(struct join_entry *const *)left;
    const struct join_entry *other = *(struct join_entry *const *)right;
    if (one->kind != other->kind)
        return one->kind < other->kind ? -1 : 1;
    int order = sign_of(size_of(other, page->order) - size_of(one, page->order));
    return page->reversed ? -order : order;
}

void join_finish(struct join *join, const struct join_page *page)
{
    g_hash_table_remove_all(join->by_key);
    for (unsigned i = 0; i < join->entries->len; i++) {
        struct join_entry *entry = join->entries->pdata[i];
        entry->kind = kind_of(entry);
    }
    g_ptr_array_sort_with_data(join->entries, compare_entries, (void *)page);

    g_autoptr(GPtrArray) all = join->entries;
    join->entries = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < all->len; i++) {
        const struct join_entry *entry = all->pdata[i];
        uint64_t place = join->counts[entry->kind]++;
        if (place >= page->offset && (place - page->offset < page->most || page->most == 0))
            g_ptr_array_add(join->entries, g_steal_pointer(&all->pdata[i]));
    }
}

uint64_t join_unjoined_count(const struct join *join)
{
    return join->counts[JOIN_ABSENT] + join->counts[JOIN_UNCOMPARED] + join->counts[JOIN_AMBIGUOUS];
}
