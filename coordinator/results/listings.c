#include "coordinator/results/listings.h"

#include "protocol/blobs/blobs.h"
#include "protocol/blobs/transfer.h"

/* Packs are kept open because examples keep coming from the largest shards, which are slow to
 * open. */
#define OPEN_PACKS_MAX 16

struct listings {
    const struct stored_run *run;
    GHashTable *packs; /* from a digest of the run's to struct pack */
};

struct listings *listings_new(const struct stored_run *run)
{
    struct listings *listings = g_new(struct listings, 1);
    *listings = (struct listings){
        run, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)pack_free)};
    return listings;
}

void listings_free(struct listings *listings)
{
    g_hash_table_unref(listings->packs);
    g_free(listings);
}

/* For a remote run, only this context of the pack is fetched. */
static struct pack *open_pack(struct listings *listings, const struct digest *digest,
                              const char *context, GError **error)
{
    struct pack *pack = g_hash_table_lookup(listings->packs, digest->hex);
    if (pack)
        return pack;
    g_autoptr(GBytes) bytes =
        listings->run->farm ? transfer_pack_excerpt(listings->run->farm, digest, context, error)
                            : blobs_read(listings->run->blobs, digest, error);
    pack = bytes ? pack_peek(bytes, error) : NULL;
    if (pack)
        g_hash_table_insert(listings->packs, (char *)digest->hex, pack);
    return pack;
}

bool listings_read(struct listings *listings, unsigned shard, const char *context,
                   struct context_listings *out, GError **error)
{
    if (listings->run->farm || g_hash_table_size(listings->packs) >= OPEN_PACKS_MAX)
        g_hash_table_remove_all(listings->packs);
    *out = (struct context_listings){.printed = {text_of(""), text_of("")}};
    FOR_EACH_SIDE (side) {
        const struct digest *digest =
            stored_shard_find(&listings->run->shards[shard], side_name(side));
        if (!digest)
            continue;
        struct pack *pack = open_pack(listings, digest, context, error);
        if (!pack)
            return false;
        if (!pack_find(pack, context, &out->entries[side], error))
            return false;
        if (out->entries[side] &&
            !pack_read_printed(pack, out->entries[side], &out->printed[side], error))
            return false;
    }
    /* A cached base also has the contexts that were screened out. */
    if (!out->entries[SIDE_DIFF] && g_str_equal(listings->run->plan->kind, PLAN_SCREENED_KIND))
        *out = (struct context_listings){.printed = {text_of(""), text_of("")}};
    return true;
}
