/* A diff by listings. Each side compiles as a task of its own, so that a long shard takes two
 * workers at once, and each is cached apart. */
#include "coordinator/kinds/kind.h"
#include "jit/listing/listing_check.h"
#include "protocol/results/pack.h"

static bool is_whole(struct pack *pack, const struct context_entry *entry)
{
    if (entry->outcome != OUTCOME_COMPILED)
        return entry->outcome != OUTCOME_DAMAGED && entry->outcome != OUTCOME_ERROR;
    struct text printed;
    return pack_read_printed(pack, entry, &printed, ERROR_NOT_NEEDED) && listing_adds_up(printed);
}

/* Whether a pack is free of crashes and damage, which would need a second attempt. */
static bool is_sound_pack(GBytes *file)
{
    struct pack *pack = pack_open(file, ERROR_NOT_NEEDED);
    bool is_sound = pack != NULL;
    for (unsigned i = 0; is_sound && i < pack_count(pack); i++)
        is_sound = is_whole(pack, pack_entry_at(pack, i));
    pack_free(pack);
    return is_sound;
}

static void next_steps(const struct plan *plan, unsigned number, const struct stored_shard *shard,
                       GArray *steps)
{
    struct digest packs[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        const struct digest *pack = stored_shard_find(shard, side_name(side));
        if (pack) {
            packs[side] = *pack;
            continue;
        }
        struct step compile = {
            .name = side_name(side),
            .job = run_kind_job_of_side(JOB_COMPILE, plan, number, side),
            .engine_runs = 1,
            .measures_cost = true,
            .side = side,
            .files = {{"pack", side_name(side)}},
            .is_cacheable = true,
            .is_sound = is_sound_pack,
        };
        g_array_append_val(steps, compile);
    }
    if (steps->len > 0)
        return;
    struct step compare = {
        .name = "compare",
        .job = job_spec_compare(packs, plan->mask_addresses),
        .files = {{"comparison", RESULT_COMPARISON}},
        .is_cacheable = true,
    };
    g_array_append_val(steps, compare);
}

const struct run_kind diff_kind = {
    .name = PLAN_DEFAULT_KIND,
    .has_base = true,
    .series_role = SERIES_NIGHT,
    .next_steps = next_steps,
    .final_result = RESULT_COMPARISON,
};
