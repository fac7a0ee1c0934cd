/* What an engine is given: one side's tools, and one side's piece of a collection. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/digest.h"
#include "jit/model/target.h"

/* One side's engine and JIT for one target. Owns its strings. */
struct toolchain {
    const struct engine *engine;
    const struct target *target;
    struct digest tools; /* a tree: the engine, the JIT and any file that an argument names */
    char *program;       /* the engine's name in the tree */
    char *jit;           /* the JIT's */
    GStrv options;       /* the user's, as K=V */
    GStrv forced_options;
    GStrv arguments;       /* for the engine */
    char *instruction_set; /* as the engine spells it; NULL for its default */
};

/* A piece of a collection. Only its engine knows what the members from `minopts` on stand for. Owns
 * what it points to. */
struct shard_input {
    char *name; /* its file name on the worker */
    struct digest content;
    struct digest references; /* a tree of the files that it needs; may be unset */
    bool is_absent; /* only the other side's build has this file, so this side has no contexts */
    bool minopts;
    uint32_t first_context;
    uint32_t context_count;
    char *selection;  /* the only contexts to compile, as "5,10,11"; NULL for all */
    json_t *settings; /* may be NULL */
};

void toolchain_fini(struct toolchain *toolchain);

struct shard_input shard_input_copy(const struct shard_input *input);
bool shard_input_equal(const struct shard_input *one, const struct shard_input *other);
void shard_input_fini(struct shard_input *input);
