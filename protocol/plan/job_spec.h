/* What a worker is asked to do. A job's JSON holds everything that decides its result and
 * nothing else, so its digest is the key under which the result is cached.
 *
 *   kind      holds                                its result names the files
 *   compile   toolchain, input                     pack
 *   replay    toolchain, input                     pack, which has no listings
 *   align     packs                                pack: the diff's, in the base's names
 *   compare   packs, mask_addresses                comparison
 *   binary    toolchains, inputs, mask_addresses   base, diff, comparison
 *   both      toolchains, inputs, mask_addresses   base, diff, comparison
 *   timing    toolchains, inputs, settings         timings
 *   screen    toolchains, inputs                   verdicts, in the form of a comparison
 *
 * "shortlist" is a compile, and "screened-compare" a compare, that also names a "screen": those
 * verdicts. The diff's shortlist also names the "base" pack.
 * "bench-trial" is a "both" with settings. In place of the comparison it gives a "benchmark", or a
 * "trial" if that has yet to be timed. "bench-time" takes the sides, the settings, that trial and
 * the number of "benchmarks", and gives the "benchmark".
 * A job that gives rows may also hold "methods", the globs of those to keep.
 * A result may also hold "reusable", the number of "contexts", and "blame" with "blame_text". */
#pragma once

#include "base/json.h"
#include "jit/analysis/compare.h"
#include "jit/engines/common/engine.h"
#include "jit/model/method_filter.h"
#include "jit/model/target.h"

/* Raise this when the same job would give a different pack, as after a new engine flag or pack
 * format. */
#define COMPILE_VERSION 1

/* The version in a one-sided job. Both terms only ever rise, so a sum is never used again. */
static inline int job_spec_compile_version(const struct engine *engine)
{
    return COMPILE_VERSION + engine->output_version;
}

/* The same for a job that compiles and compares. */
static inline int job_spec_both_version(const struct engine *engine)
{
    return job_spec_compile_version(engine) + ANALYSIS_VERSION;
}

/* Raise this when a screen would give other verdicts. Another shortlist from the same
 * verdicts needs a new COMPILE_VERSION and ANALYSIS_VERSION. */
#define SCREEN_VERSION 1

static inline int job_spec_screen_version(const struct engine *engine)
{
    return job_spec_compile_version(engine) + SCREEN_VERSION;
}

#define JOB_COMPILE "compile"
#define JOB_ALIGN "align" /* pairs the methods of two builds */
#define JOB_COMPARE "compare"
#define JOB_BOTH "both"     /* an engine compiles both sides, and their listings are compared */
#define JOB_BINARY "binary" /* the engine's own comparison of two JITs */
#define JOB_REPLAY "replay" /* one JIT, for its failures only */
#define JOB_TIMING "timing" /* measures each JIT's time and memory */
#define JOB_SCREEN "screen" /* the engine's own comparison of two quick JITs, without listings */
#define JOB_BENCH_TRIAL "bench-trial"
#define JOB_BENCH_TIME "bench-time"
#define JOB_SHORTLIST "shortlist"
#define JOB_SCREENED_COMPARE "screened-compare"

/* The readers validate their input. Call the value's fini function afterwards, even on failure. */
json_t *toolchain_to_json(const struct toolchain *toolchain);
bool toolchain_from_json(struct toolchain *toolchain, const json_t *json, GError **error);

json_t *shard_input_to_json(const struct shard_input *input);
bool shard_input_from_json(struct shard_input *input, const json_t *json, GError **error);

json_t *job_spec_one_side(const char *kind, const struct toolchain *toolchain,
                          const struct shard_input *input);
json_t *job_spec_both_sides(const char *kind, const struct toolchain *const toolchains[SIDE_COUNT],
                            const struct shard_input inputs[SIDE_COUNT]);
json_t *job_spec_screen(const struct toolchain *const screens[SIDE_COUNT],
                        const struct shard_input inputs[SIDE_COUNT]);
json_t *job_spec_compare(const struct digest packs[SIDE_COUNT], bool mask_addresses);
json_t *job_spec_align(const struct digest packs[SIDE_COUNT]);
/* Returns `job`. `globs` may be NULL. */
json_t *job_spec_with_methods(json_t *job, GStrv globs);

/* Zero both arrays first, and call fini on their elements afterwards, even on failure. */
bool job_spec_read_sides(const json_t *job, struct toolchain toolchains[SIDE_COUNT],
                         struct shard_input inputs[SIDE_COUNT], GError **error);
bool job_spec_packs(const json_t *job, struct digest packs[SIDE_COUNT], GError **error);
bool job_spec_read_methods(const json_t *job, struct method_filter **filter, GError **error);
