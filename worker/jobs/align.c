#include "worker/jobs/align.h"

#include <xxhash.h>

#include "jit/analysis/identity.h"
#include "jit/analysis/lineup.h"
#include "jit/model/generated_names.h"
#include "jit/normal/normaliser.h"
#include "protocol/plan/job_spec.h"
#include "worker/jobs/compare.h"
#include "worker/jobs/job.h"

/* The entries of each side that have one name, apart from its numbers. */
struct namesakes {
    GPtrArray *entries[SIDE_COUNT];
};

struct alignment {
    struct pack *const *packs;
    enum renaming renaming;
    GHashTable *groups;        /* from a name to struct namesakes */
    GHashTable *partners;      /* from an entry to the other side's, both ways */
    GHashTable *base_contexts; /* from a context's name to the base's entry */
    struct normaliser *normaliser;
};

static void free_namesakes(void *data)
{
    struct namesakes *namesakes = data;
    FOR_EACH_SIDE (side)
        g_ptr_array_unref(namesakes->entries[side]);
    g_free(namesakes);
}

static char *read_name(const struct alignment *alignment, enum side side,
                       const struct context_entry *entry, GError **error)
{
    struct text printed;
    if (!pack_read_printed(alignment->packs[side], entry, &printed, error))
        return NULL;
    GString *name = g_string_new(NULL);
    if (!identity_of_listing(name, printed))
        g_string_assign(name, entry->method ? entry->method : entry->context);
    return g_string_free(name, FALSE);
}

/* The constructors of a type's closures all have one name and one code. What tells them apart is
 * the method that a closure is for, which its lambdas name: "Type+<>c__DisplayClass3_0:<Run>b__0".
 * This leads from the name of each closure to that method's. */
static GHashTable *find_closure_owners(const GPtrArray *names)
{
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const char *method = strstr(name, ":<");
        if (method && strstr(name, "c__DisplayClass"))
            g_hash_table_insert(owners, g_strndup(name, strcspn(name, ":")),
                                g_strndup(method, strcspn(method, ">")));
    }
    return owners;
}

static void add_to_group(struct alignment *alignment, enum side side,
                         const struct context_entry *entry, const char *name, GHashTable *owners)
{
    g_autofree char *type = g_strndup(name, strcspn(name, ":"));
    g_autoptr(GString) key = g_string_new(g_hash_table_lookup(owners, type));
    if (!generated_names_erase(key, text_of(name)) && alignment->renaming != RENAMING_ANY)
        g_string_assign(key, entry->context);

    struct namesakes *group = g_hash_table_lookup(alignment->groups, key->str);
    if (!group) {
        group = g_new(struct namesakes, 1);
        *group = (struct namesakes){{g_ptr_array_new(), g_ptr_array_new()}};
        g_hash_table_insert(alignment->groups, g_strdup(key->str), group);
    }
    g_ptr_array_add(group->entries[side], (void *)entry);
}

static bool add_side(struct alignment *alignment, enum side side, GError **error)
{
    const struct pack *pack = alignment->packs[side];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < pack_count(pack); i++) {
        g_ptr_array_add(names, read_name(alignment, side, pack_entry_at(pack, i), error));
        if (!names->pdata[i])
            return false;
    }
    g_autoptr(GHashTable) owners = find_closure_owners(names);
    for (unsigned i = 0; i < names->len; i++) {
        const struct context_entry *entry = pack_entry_at(pack, i);
        add_to_group(alignment, side, entry, names->pdata[i], owners);
        if (side == SIDE_BASE)
            g_hash_table_insert(alignment->base_contexts, (char *)entry->context, (void *)entry);
    }
    return true;
}

static void pair(struct alignment *alignment, const void *base, const void *diff)
{
    g_hash_table_insert(alignment->partners, (void *)base, (void *)diff);
    g_hash_table_insert(alignment->partners, (void *)diff, (void *)base);
}

/* The numbers in the arguments that select a method follow the order of the source. */
static int compare_places(const void *one_entry, const void *other_entry)
{
    const struct context_entry *one = *(const struct context_entry *const *)one_entry;
    const struct context_entry *other = *(const struct context_entry *const *)other_entry;
    return strverscmp(one->repro ? one->repro : "", other->repro ? other->repro : "");
}

static bool add_members(struct alignment *alignment, enum side side, const GPtrArray *entries,
                        GArray *members, GError **error)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        struct text printed;
        if (!pack_read_printed(alignment->packs[side], entries->pdata[i], &printed, error))
            return false;
        struct listing listing = {0};
        g_string_truncate(code, 0);
        if (listing_parse(&listing, printed)) {
            normaliser_read(alignment->normaliser, &listing, NORMAL_HANDLE_NAMES);
            generated_names_erase(code, normaliser_text(alignment->normaliser));
        }
        listing_fini(&listing);
        struct lineup_member member = {XXH3_64bits(code->str, code->len), code->len};
        g_array_append_val(members, member);
    }
    return true;
}

static bool pair_namesakes(struct alignment *alignment, const struct namesakes *group,
                           GError **error)
{
    GPtrArray *const *entries = group->entries;
    if (entries[SIDE_BASE]->len == 1 && entries[SIDE_DIFF]->len == 1)
        pair(alignment, entries[SIDE_BASE]->pdata[0], entries[SIDE_DIFF]->pdata[0]);
    if (entries[SIDE_BASE]->len * (uint64_t)entries[SIDE_DIFF]->len <= 1)
        return true;
    g_autoptr(GArray) base = g_array_new(FALSE, FALSE, sizeof(struct lineup_member));
    g_autoptr(GArray) diff = g_array_new(FALSE, FALSE, sizeof(struct lineup_member));
    FOR_EACH_SIDE (side) {
        g_ptr_array_sort(entries[side], compare_places);
        if (!add_members(alignment, side, entries[side], side == SIDE_BASE ? base : diff, error))
            return false;
    }
    g_autofree unsigned *partners = lineup_pair((const GArray *[]){base, diff});
    for (unsigned i = 0; i < diff->len; i++)
        if (partners[i] != LINEUP_NO_PARTNER)
            pair(alignment, entries[SIDE_BASE]->pdata[partners[i]], entries[SIDE_DIFF]->pdata[i]);
    return true;
}

static bool pair_groups(struct alignment *alignment, GError **error)
{
    FOR_EACH_SIDE (side)
        if (!add_side(alignment, side, error))
            return false;
    g_autoptr(GList) groups = g_hash_table_get_values(alignment->groups);
    for (const GList *group = groups; group; group = group->next)
        if (!pair_namesakes(alignment, group->data, error))
            return false;
    return true;
}

/* A method that only one side compiled has two kinds of name, so it pairs by its context. */
static const struct context_entry *partner_of(const struct alignment *alignment,
                                              const struct context_entry *diff)
{
    const struct context_entry *base = g_hash_table_lookup(alignment->partners, diff);
    if (base)
        return base;
    base = g_hash_table_lookup(alignment->base_contexts, diff->context);
    return base && !g_hash_table_contains(alignment->partners, base) &&
                   base->outcome != diff->outcome
               ? base
               : NULL;
}

static bool add_renamed(const struct alignment *alignment, const struct context_entry *diff,
                        struct pack_writer *writer, GError **error)
{
    const struct context_entry *base = partner_of(alignment, diff);
    struct text model = text_of("");
    struct text printed;
    if ((base && !pack_read_printed(alignment->packs[SIDE_BASE], base, &model, error)) ||
        !pack_read_printed(alignment->packs[SIDE_DIFF], diff, &printed, error))
        return false;
    g_autoptr(GString) listing = g_string_new(NULL);
    generated_names_renumber(listing, printed, model);

    bool is_taken = g_hash_table_contains(alignment->base_contexts, diff->context);
    g_autofree char *own = g_strconcat(diff->context, is_taken ? ":new" : "", NULL);
    struct context_entry renamed = *diff;
    renamed.context = base ? base->context : own;
    pack_writer_add(writer, &renamed, (struct text){listing->str, listing->len});
    return true;
}

GBytes *align_packs(struct pack *const packs[SIDE_COUNT], enum renaming renaming, GError **error)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_namesakes);
    g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) base_contexts = g_hash_table_new(g_str_hash, g_str_equal);
    struct alignment alignment = {packs,    renaming,      groups,
                                  partners, base_contexts, normaliser_new()};
    struct pack_writer *writer = pack_writer_new();
    const char *message;
    enum engine_ending ending = pack_ending(packs[SIDE_DIFF], &message);
    pack_writer_set_ending(writer, ending, message);

    bool done = pair_groups(&alignment, error);
    for (unsigned i = 0; done && i < pack_count(packs[SIDE_DIFF]); i++)
        done = add_renamed(&alignment, pack_entry_at(packs[SIDE_DIFF], i), writer, error);
    GBytes *aligned = done ? pack_writer_finish(writer) : NULL;
    pack_writer_free(writer);
    normaliser_free(alignment.normaliser);
    return aligned;
}

bool align_job(const json_t *job, const struct workspace *workspace, json_t *result,
               struct blame *blame G_GNUC_UNUSED, GError **error)
{
    struct pack *packs[SIDE_COUNT] = {0};
    g_autoptr(GBytes) aligned = job_check_version(job, ANALYSIS_VERSION, error) &&
                                        compare_open_packs(job, workspace, packs, error)
                                    ? align_packs(packs, RENAMING_ANY, error)
                                    : NULL;
    FOR_EACH_SIDE (side)
        pack_free(packs[side]);
    json_object_set_new(result, "reusable", json_true());
    return aligned && workspace_publish(workspace, aligned, result, "pack", error);
}
