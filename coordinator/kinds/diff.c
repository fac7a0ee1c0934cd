/* A diff by listings. Each side compiles as a task of its own, so that a long shard takes two
 * workers at once, and each is cached apart; unless the engine needs both in one task. */
#include "coordinator/kinds/kind.h"
#include "jit/listing/listing_check.h"
#include "protocol/results/pack.h"

/* The diff's pack of another build, before its contexts have the base's names. */
#define RESULT_UNALIGNED "unaligned"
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

struct step diff_kind_compile_step(const struct plan *plan, unsigned number, enum side side,
                                   const char *result)
{
    return (struct step){
        .name = side_name(side),
        .job = run_kind_job_of_side(JOB_COMPILE, plan, number, side),
        .engine_runs = 1,
        .measures_cost = true,
        .side = side,
        .files = {{"pack", result}},
        .is_cacheable = true,
        .is_sound = may_be_mispaired(plan_toolchain_of(plan, number, side))
                        ? is_sound_without_misses
                        : is_sound_pack,
    };
}

static struct step both_sides_step(const struct plan *plan, unsigned number)
{
    struct step step = {
        .name = STEP_WHOLE_SHARD,
        .job = run_kind_job_of_both(plan, number),
        .engine_runs = SIDE_COUNT,
        .side = SIDE_DIFF,
        .files = {{"base", "base"}, {"diff", "diff"}, {"comparison", RESULT_COMPARISON}},
        .is_cacheable = true,
    };
    json_object_update_new(step.job, json_pack("{ss si sb}", "kind", JOB_BOTH, "version",
                                               job_spec_both_version(plan_engine_of(plan, number)),
                                               "mask_addresses", plan->mask_addresses));
    return step;
}

/* What follows the two compiles. */
static struct step step_after(const struct plan *plan, const struct stored_shard *shard)
{
    const struct digest *diff = stored_shard_find(shard, side_name(SIDE_DIFF));
    struct digest packs[SIDE_COUNT] = {*stored_shard_find(shard, side_name(SIDE_BASE)),
                                       diff ? *diff : *stored_shard_find(shard, RESULT_UNALIGNED)};
    if (!diff)
        return (struct step){.name = JOB_ALIGN,
                             .job = job_spec_align(packs),
                             .files = {{"pack", side_name(SIDE_DIFF)}},
                             .is_cacheable = true};
    return (struct step){
        .name = JOB_COMPARE,
        .job = job_spec_with_methods(job_spec_compare(packs, plan->mask_addresses), plan->methods),
        .files = {{"comparison", RESULT_COMPARISON}},
        .is_cacheable = true,
    };
}

static void add_step(GArray *steps, struct step step)
{
    g_array_append_val(steps, step);
}

static void next_steps(const struct plan *plan, unsigned number, const struct stored_shard *shard,
                       GArray *steps)
{
    if (plan_engine_of(plan, number)->compile_both) {
        add_step(steps, both_sides_step(plan, number));
        return;
    }
    bool has_two_builds = plan_collection_of(plan, number)->diff_path != NULL;
    FOR_EACH_SIDE (side) {
        const char *result =
            side == SIDE_DIFF && has_two_builds ? RESULT_UNALIGNED : side_name(side);
        if (!stored_shard_find(shard, result))
            add_step(steps, diff_kind_compile_step(plan, number, side, result));
    }
    if (steps->len == 0)
        add_step(steps, step_after(plan, shard));
}

const struct run_kind diff_kind = {
    .name = PLAN_DEFAULT_KIND,
    .has_base = true,
    .series_role = SERIES_NIGHT,
    .next_steps = next_steps,
    .final_result = RESULT_COMPARISON,
};
