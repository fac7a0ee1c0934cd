/* A diff by listings. Each side compiles as a task of its own, so that a long shard takes two
 * workers at once, and each is cached apart. */
#include "coordinator/kinds/kind.h"
#include "jit/listing/listing_check.h"
#include "protocol/results/pack.h"

/* From this release on, a JIT's listings and its engine's messages reach stdout out of order. */
#define FIRST_UNBUFFERED_RELEASE 10

static bool is_whole(struct pack *pack, const struct context_entry *entry, bool allows_misses)
{
    if (entry->outcome == OUTCOME_MISSED)
        return allows_misses;
    if (entry->outcome != OUTCOME_COMPILED)
        return entry->outcome != OUTCOME_DAMAGED && entry->outcome != OUTCOME_ERROR;
    struct text printed;
    return pack_read_printed(pack, entry, &printed, ERROR_NOT_NEEDED) && listing_adds_up(printed);
}

static bool check_pack(GBytes *file, bool allows_misses)
{
    struct pack *pack = pack_open(file, ERROR_NOT_NEEDED);
    bool is_sound = pack != NULL;
    for (unsigned i = 0; is_sound && i < pack_count(pack); i++)
        is_sound = is_whole(pack, pack_entry_at(pack, i), allows_misses);
    pack_free(pack);
    return is_sound;
}

/* Whether a pack is free of crashes and damage, which would need a second attempt. */
static bool is_sound_pack(GBytes *file)
{
    return check_pack(file, true);
}

static bool is_sound_without_misses(GBytes *file)
{
    return check_pack(file, false);
}

/* Under such a JIT, jitfarm 0.1.0 could give a record the wrong listing after a miss. */
static bool may_be_mispaired(const struct plan_toolchain *planned)
{
    return planned->toolchain.engine->has_numbered_contexts && planned->jit_version &&
           g_ascii_strtoull(planned->jit_version, NULL, 10) >= FIRST_UNBUFFERED_RELEASE;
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
            .is_sound = may_be_mispaired(plan_toolchain_of(plan, number, side))
                            ? is_sound_without_misses
                            : is_sound_pack,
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
