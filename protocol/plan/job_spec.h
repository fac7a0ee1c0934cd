/* What a worker is asked to do. A job's JSON holds everything that decides its result and
 * nothing else, so its digest is the key under which the result is cached.
 *
 *   kind       holds                   result
 *   compile    toolchain, input        pack, reusable, contexts
 *   compare    packs, mask_addresses   comparison
 *   any other  toolchains, input       packs, comparison
 *
 * The other kinds run both sides on one worker and are never cached. */
#pragma once

#include "base/json.h"
#include "jit/model/row.h"
#include "jit/model/target.h"

/* Raise it when the same job would now give another pack: a new engine flag, a new pack format. */
#define COMPILE_VERSION 1

/* Where a worker puts the tools, from the folder that the engine starts in. */
#define TOOLCHAIN_FOLDER "in/tools"

#define JOB_COMPILE "compile"
#define JOB_COMPARE "compare"
#define JOB_BINARY "binary" /* superpmi's own comparison of two JITs */
#define JOB_REPLAY "replay" /* one JIT, for its failures only */
#define JOB_TIMING "timing" /* what each JIT spends; see worker/jobs/timing.h */

enum engine {
    ENGINE_CROSSGEN2,
    ENGINE_SUPERPMI,
    ENGINE_COUNT,
};

/* One side's engine and JIT for one target. Owns its strings. */
struct toolchain {
    enum engine engine;
    const struct target *target;
    struct digest tools; /* a tree: the engine, the JIT and any file that an argument names */
    char *program;       /* the engine's name in the tree */
    char *jit;           /* the JIT's */
    GStrv options;       /* the user's, as K=V */
    GStrv forced_options;
    GStrv arguments; /* for the engine */
};

/* A piece of a collection. Owns its strings. */
struct shard_input {
    char *name; /* its file name on the worker */
    struct digest content;
    /* An assembly: */
    struct digest references; /* a tree */
    bool minopts;
    /* A slice of an .mch: */
    uint32_t first_context; /* the number of its first record in the whole file */
    uint32_t context_count;
    char *selection; /* the only contexts to compile, as "5,10,11"; NULL for all */
};

const char *engine_name(enum engine engine);

/* The readers check what they read. End the value with its fini, whether they succeed or not. */
json_t *toolchain_to_json(const struct toolchain *toolchain);
bool toolchain_from_json(struct toolchain *toolchain, const json_t *json, GError **error);
void toolchain_fini(struct toolchain *toolchain);

json_t *shard_input_to_json(const struct shard_input *input);
bool shard_input_from_json(struct shard_input *input, const json_t *json, GError **error);
void shard_input_fini(struct shard_input *input);

json_t *job_spec_compile(const struct toolchain *toolchain, const struct shard_input *input);
json_t *job_spec_compare(const struct digest packs[SIDE_COUNT], bool mask_addresses);
json_t *job_spec_joint(const char *kind, const struct toolchain *const toolchains[SIDE_COUNT],
                       const struct shard_input *input, bool mask_addresses);

json_t *job_spec_packs_to_json(const struct digest packs[SIDE_COUNT]);
/* Reads the "packs" of a job or a result. */
bool job_spec_packs(const json_t *json, struct digest packs[SIDE_COUNT], GError **error);
