#include "jit/analysis/pairing.h"

#include "base/scan.h"
#include "jit/normal/normaliser.h"
#include "jit/normal/spelling.h"

/* What two listings must share to be paired. Each rule gets those that earlier rules left. */
enum rule {
    RULE_NAME_AND_TIER,
    RULE_COMMON_NAME_AND_TIER, /* releases spell the types of a signature differently */
    RULE_COMMON_NAME,          /* and older ones do not name every tier */
    RULE_ANY,
};

/* A listing that came before its partner. */
struct waiting {
    struct stream_place place;
    struct spool_entry entry;
    bool paired;
    uint64_t code; /* a hash of its normalised code, with matches_code */
    char *method;
    char *tier;
};

struct pairing {
    const struct pairing_spec *spec;
    enum rule rule;
    enum spelling_gap gap;
    bool pointers_are_32_bits;
    struct normaliser *normaliser; /* only with matches_code */
    struct stream_listing heads[SIDE_COUNT];
    GString *keys[SIDE_COUNT]; /* of the heads */
    uint32_t counts[SIDE_COUNT];
    GPtrArray *waiting[SIDE_COUNT]; /* in order of appearance */
    GHashTable *queues[SIDE_COUNT]; /* from key to a GQueue of the unpaired */
    GString *texts[SIDE_COUNT];     /* read back from the spool */
};

static enum side other_side(enum side side)
{
    return side == SIDE_BASE ? SIDE_DIFF : SIDE_BASE;
}

static void free_waiting(void *data)
{
    struct waiting *waiting = data;
    g_free(waiting->method);
    g_free(waiting->tier);
    g_free(waiting);
}

static void free_queue(void *queue)
{
    g_queue_free(queue);
}

static void write_key(const struct pairing *pairing, GString *key, struct text method,
                      struct text tier)
{
    g_string_truncate(key, 0);
    if (pairing->rule == RULE_NAME_AND_TIER)
        g_string_append_len(key, method.data, (gssize)method.length);
    else if (pairing->rule != RULE_ANY)
        spelling_write_common_name(key, method, pairing->gap, pairing->pointers_are_32_bits);
    if (pairing->rule <= RULE_COMMON_NAME_AND_TIER)
        g_string_append_len(g_string_append_c(key, '\n'), tier.data, (gssize)tier.length);
}

static void name_head(const struct pairing *pairing, enum side side, struct text *method,
                      struct text *tier)
{
    if (!listing_read_name(pairing->heads[side].text, method, tier))
        *method = *tier = text_of("");
}

static void key_head(struct pairing *pairing, enum side side)
{
    struct text method;
    struct text tier;
    name_head(pairing, side, &method, &tier);
    write_key(pairing, pairing->keys[side], method, tier);
}

static bool has_head(const struct pairing *pairing, enum side side)
{
    return pairing->heads[side].place.ordinal != 0;
}

static bool advance(struct pairing *pairing, enum side side, GError **error)
{
    GHashTable *only = pairing->spec->only[side];
    struct stream_listing *head = &pairing->heads[side];
    do {
        if (!stream_next(pairing->spec->streams[side], head, error))
            return false;
        pairing->counts[side] += has_head(pairing, side);
    } while (only && has_head(pairing, side) &&
             !g_hash_table_contains(only, GUINT_TO_POINTER(head->place.ordinal)));
    key_head(pairing, side);
    return true;
}

static void enqueue(GHashTable *queues, const char *key, struct waiting *waiting)
{
    GQueue *queue = g_hash_table_lookup(queues, key);
    if (!queue)
        g_hash_table_insert(queues, g_strdup(key), queue = g_queue_new());
    g_queue_push_tail(queue, waiting);
}

static struct waiting *dequeue(GHashTable *queues, const char *key)
{
    GQueue *queue = g_hash_table_size(queues) ? g_hash_table_lookup(queues, key) : NULL;
    struct waiting *waiting = queue ? g_queue_pop_head(queue) : NULL;
    if (queue && g_queue_is_empty(queue))
        g_hash_table_remove(queues, key);
    return waiting;
}

static uint64_t hash_code(struct normaliser *normaliser, struct text text)
{
    struct listing listing;
    struct fingerprint print;
    listing_parse_excerpt(&listing, text);
    normaliser_read(normaliser, &listing, 0);
    normaliser_fingerprint(normaliser, &print);
    listing_fini(&listing);
    return fingerprint_hash_code(&print);
}

static bool park_head(struct pairing *pairing, enum side side, GError **error)
{
    struct text method;
    struct text tier;
    name_head(pairing, side, &method, &tier);
    struct waiting *waiting = g_new(struct waiting, 1);
    *waiting = (struct waiting){
        .place = pairing->heads[side].place,
        .method = g_strndup(method.data, method.length),
        .tier = g_strndup(tier.data, tier.length),
    };
    g_ptr_array_add(pairing->waiting[side], waiting);
    if (pairing->normaliser)
        waiting->code = hash_code(pairing->normaliser, pairing->heads[side].text);
    else
        enqueue(pairing->queues[side], pairing->keys[side]->str, waiting);
    return spool_write(pairing->spec->spool, pairing->heads[side].text, &waiting->entry, error) &&
           advance(pairing, side, error);
}

/* Calls on_pair, after reading from the spool each side that `parked` has. */
static bool emit_pair(struct pairing *pairing, struct stream_listing *pair,
                      struct waiting *const *parked, GError **error)
{
    FOR_EACH_SIDE (side) {
        GString *text = pairing->texts[side];
        if (!parked[side])
            continue;
        if (!spool_read(pairing->spec->spool, parked[side]->entry, text, error))
            return false;
        pair[side] = (struct stream_listing){{text->str, text->len}, parked[side]->place};
        parked[side]->paired = true;
        g_clear_pointer(&parked[side]->method, g_free);
        g_clear_pointer(&parked[side]->tier, g_free);
    }
    return pairing->spec->on_pair(pair, pairing->spec->data, error);
}

/* .NET 9 prints "ubyte" for .NET 8's "bool" too, so only the order tells two such overloads apart.
 */
static bool heads_are_respelled(const struct pairing *pairing)
{
    const char *base = pairing->keys[SIDE_BASE]->str;
    const char *diff = pairing->keys[SIDE_DIFF]->str;
    if (!strstr(base, "ubyte") && !strstr(diff, "ubyte"))
        return false;
    g_autoptr(GString) common_base = g_string_new(NULL);
    g_autoptr(GString) common_diff = g_string_new(NULL);
    spelling_write_common_name(common_base, text_of(base), pairing->gap,
                               pairing->pointers_are_32_bits);
    spelling_write_common_name(common_diff, text_of(diff), pairing->gap,
                               pairing->pointers_are_32_bits);
    return g_string_equal(common_base, common_diff);
}

static bool heads_pair(const struct pairing *pairing)
{
    if (!has_head(pairing, SIDE_BASE) || !has_head(pairing, SIDE_DIFF))
        return false;
    if (!g_string_equal(pairing->keys[SIDE_BASE], pairing->keys[SIDE_DIFF]))
        return heads_are_respelled(pairing);
    return !pairing->spec->matches_code ||
           scan_same(pairing->heads[SIDE_BASE].text, pairing->heads[SIDE_DIFF].text);
}

/* Most streams agree in their order, so the heads pair up and nothing has to wait. */
static bool step(struct pairing *pairing, GError **error)
{
    struct stream_listing pair[SIDE_COUNT] = {pairing->heads[SIDE_BASE], pairing->heads[SIDE_DIFF]};
    struct waiting *parked[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side) {
        enum side other = other_side(side);
        if (has_head(pairing, side) &&
            (parked[other] = dequeue(pairing->queues[other], pairing->keys[side]->str)))
            return emit_pair(pairing, pair, parked, error) && advance(pairing, side, error);
    }
    if (heads_pair(pairing))
        return emit_pair(pairing, pair, parked, error) && advance(pairing, SIDE_BASE, error) &&
               advance(pairing, SIDE_DIFF, error);
    FOR_EACH_SIDE (side)
        if (has_head(pairing, side) && !park_head(pairing, side, error))
            return false;
    return true;
}

static bool start(struct pairing *pairing, GError **error)
{
    if (!advance(pairing, SIDE_BASE, error) || !advance(pairing, SIDE_DIFF, error))
        return false;
    struct text platform = listing_read_platform(pairing->heads[SIDE_BASE].text);
    struct text other = listing_read_platform(pairing->heads[SIDE_DIFF].text);
    pairing->pointers_are_32_bits = platform.length && !text_find(platform, "64");
    if (listing_platform_is_new(platform) && listing_platform_is_new(other))
        pairing->gap = SPELLING_GAP_NONE;
    else
        pairing->gap =
            platform.length && scan_same(platform, other) ? SPELLING_GAP_8_TO_9 : SPELLING_GAP_ANY;
    /* Between releases, equal names can be different overloads. */
    if (!scan_same(platform, other)) {
        pairing->rule = RULE_COMMON_NAME_AND_TIER;
        FOR_EACH_SIDE (side)
            key_head(pairing, side);
    }
    return true;
}

static bool pair_leftovers(struct pairing *pairing, enum rule rule, bool across_tiers, bool by_code,
                           GError **error)
{
    GHashTable *queues = pairing->queues[SIDE_BASE];
    GString *key = pairing->keys[SIDE_BASE];
    pairing->rule = rule;
    g_hash_table_remove_all(queues);
    FOR_EACH_SIDE (side) {
        for (unsigned i = 0; i < pairing->waiting[side]->len; i++) {
            struct waiting *waiting = pairing->waiting[side]->pdata[i];
            if (waiting->paired)
                continue;
            write_key(pairing, key, text_of(waiting->method), text_of(waiting->tier));
            if (by_code)
                g_string_append_printf(key, "\n%" G_GUINT64_FORMAT, waiting->code);
            if (side == SIDE_BASE) {
                enqueue(queues, key->str, waiting);
                continue;
            }
            struct waiting *parked[SIDE_COUNT] = {dequeue(queues, key->str), waiting};
            struct stream_listing pair[SIDE_COUNT];
            if (parked[SIDE_BASE] &&
                (across_tiers || !*parked[SIDE_BASE]->tier || !*waiting->tier) &&
                !emit_pair(pairing, pair, parked, error))
                return false;
        }
    }
    return true;
}

static bool emit_unpaired(struct pairing *pairing, enum side side, GError **error)
{
    for (unsigned i = 0; i < pairing->waiting[side]->len; i++) {
        struct stream_listing pair[SIDE_COUNT] = {0};
        struct waiting *parked[SIDE_COUNT] = {0};
        parked[side] = pairing->waiting[side]->pdata[i];
        if (!parked[side]->paired && !emit_pair(pairing, pair, parked, error))
            return false;
    }
    return true;
}

static bool run(struct pairing *pairing, GError **error)
{
    if (!start(pairing, error))
        return false;
    while (has_head(pairing, SIDE_BASE) || has_head(pairing, SIDE_DIFF))
        if (!step(pairing, error))
            return false;
    const struct pairing_spec *spec = pairing->spec;
    bool lone = pairing->counts[SIDE_BASE] == 1 && pairing->counts[SIDE_DIFF] == 1;
    if (spec->matches_code && !(pair_leftovers(pairing, pairing->rule, true, true, error) &&
                                pair_leftovers(pairing, pairing->rule, true, false, error)))
        return false;
    return pair_leftovers(pairing, RULE_COMMON_NAME_AND_TIER, true, false, error) &&
           pair_leftovers(pairing, RULE_COMMON_NAME, lone && spec->lone_pair_ignores_tier, false,
                          error) &&
           (!(lone && spec->lone_pair_ignores_name) ||
            pair_leftovers(pairing, RULE_ANY, true, false, error)) &&
           emit_unpaired(pairing, SIDE_BASE, error) && emit_unpaired(pairing, SIDE_DIFF, error);
}

bool pairing_run(const struct pairing_spec *spec, GError **error)
{
    struct pairing pairing = {.spec = spec,
                              .normaliser = spec->matches_code ? normaliser_new() : NULL};
    FOR_EACH_SIDE (side) {
        pairing.keys[side] = g_string_new(NULL);
        pairing.texts[side] = g_string_new(NULL);
        pairing.waiting[side] = g_ptr_array_new_with_free_func(free_waiting);
        pairing.queues[side] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_queue);
    }
    bool done = run(&pairing, error);
    normaliser_free(pairing.normaliser);
    FOR_EACH_SIDE (side) {
        g_string_free(pairing.keys[side], TRUE);
        g_string_free(pairing.texts[side], TRUE);
        g_ptr_array_unref(pairing.waiting[side]);
        g_hash_table_unref(pairing.queues[side]);
    }
    return done;
}
