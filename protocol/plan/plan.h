/* A plan describes a run, cut into shards. It names every file by digest, so any coordinator that
 * holds those blobs can run it. Its paths are the submitter's, and serve to reproduce a context or
 * to plan a follow-up run. */
#pragma once

#include "jit/model/notice.h"
#include "protocol/plan/job_spec.h"
#include "protocol/results/source.h"

/* Plans are stored with their runs, and scripts read them. A new field must be optional, or else
 * needs a new format number and a reader for the old format. A plan is written in the lowest format
 * that can express it. Format 2 adds a separate input for the diff side, kinds other than diff,
 * binary, replay and timing, "methods", a toolchain's instruction set and screen, and an input's
 * settings. */
#define PLAN_FORMAT 2
#define PLAN_DEFAULT_KIND "diff"
#define PLAN_SCREENED_KIND "screened"
#define PLAN_BENCH_KIND "bench"
#define PLAN_MAX_SHARDS 1000000

enum plan_priority {
    PLAN_NIGHTLY,
    PLAN_NORMAL,
    PLAN_PULL_REQUEST,
};

struct plan_toolchain {
    struct toolchain toolchain;
    enum side side;
    char *label;       /* the side as the user named it */
    char *host;        /* the platform that it runs on */
    char *jit_version; /* NULL if the library does not say */
    struct digest jit_digest;
    char *program_path;
    char *jit_path;
    GStrv typed_arguments;         /* toolchain.arguments with the user's own paths */
    char *instruction_level;       /* toolchain.instruction_set in jitfarm's spelling */
    struct plan_toolchain *screen; /* in a screened run, the side's quick JIT; otherwise NULL */
};

struct plan_collection {
    char *name; /* unique in the plan */
    char *path; /* the .mch, or the folder of assemblies */
    GStrv reference_folders;
    /* The same for the diff side, if it has a build of its own; otherwise NULL. */
    char *diff_path;
    GStrv diff_reference_folders;
    bool is_workload;
    unsigned damaged_files;    /* files that were left out; their contexts are not counted */
    unsigned incomplete_files; /* compiled, although something that they need is missing */
};

struct plan_shard {
    unsigned collection;
    unsigned toolchains[SIDE_COUNT]; /* equal if the kind of run has only one side */
    struct shard_input inputs[SIDE_COUNT];
    uint64_t cost_ms; /* estimated time for one side, until it has been measured */
};

struct plan_notice {
    enum notice_kind kind;
    char *text;
};

/* Owns everything in it. */
struct plan {
    GPtrArray *toolchains;  /* struct plan_toolchain */
    GPtrArray *collections; /* struct plan_collection */
    GPtrArray *shards;      /* struct plan_shard, in the order of contexts.csv */
    GPtrArray *notices;     /* struct plan_notice */
    const char *kind;       /* interned; see coordinator/kinds/kind.h */
    json_t *settings;       /* specific to the kind of run; may be NULL */
    GStrv methods;          /* the globs of the only methods to report; NULL for all */
    bool use_cache;
    bool mask_addresses;
    enum plan_priority priority;
    char *title; /* may be NULL, like the next two */
    char *submitter;
    char *series;    /* the nightly series that it belongs to */
    int64_t follows; /* the previous night's run, or 0; for a timing pass, the run that it times */
};

struct plan *plan_new(void);
void plan_free(struct plan *plan);

/* Each appends a zeroed element for the caller to fill. */
struct plan_toolchain *plan_add_toolchain(struct plan *plan);
struct plan_collection *plan_add_collection(struct plan *plan);
struct plan_shard *plan_add_shard(struct plan *plan);
/* Appends a copy of another plan's toolchain, without its screen. */
struct plan_toolchain *plan_copy_toolchain(struct plan *plan, const struct plan_toolchain *from);
/* Makes a screened run a diff of everything. Does nothing to another kind. */
void plan_drop_screens(struct plan *plan);
/* Adds nothing if the plan has this text already. */
void plan_add_notice(struct plan *plan, enum notice_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static inline const struct plan_shard *plan_shard_at(const struct plan *plan, unsigned number)
{
    return plan->shards->pdata[number];
}

static inline const struct plan_toolchain *plan_toolchain_of(const struct plan *plan,
                                                             unsigned shard, enum side side)
{
    return plan->toolchains->pdata[plan_shard_at(plan, shard)->toolchains[side]];
}

static inline const struct shard_input *plan_input_of(const struct plan *plan, unsigned shard,
                                                      enum side side)
{
    return &plan_shard_at(plan, shard)->inputs[side];
}

static inline const struct engine *plan_engine_of(const struct plan *plan, unsigned shard)
{
    return plan_toolchain_of(plan, shard, SIDE_DIFF)->toolchain.engine;
}

static inline const struct plan_collection *plan_collection_of(const struct plan *plan,
                                                               unsigned shard)
{
    return plan->collections->pdata[plan_shard_at(plan, shard)->collection];
}

/* A shard's target, collection and file. The strings are the plan's. */
struct report_source plan_source_of(const struct plan *plan, unsigned shard);

/* Checks that the plan has this target and this collection; either may be NULL. The error is an
 * ERROR_INPUT that lists the choices. */
bool plan_check_place(const struct plan *plan, const char *target, const char *collection,
                      GError **error);

json_t *plan_to_json(const struct plan *plan);
struct plan *plan_copy(const struct plan *plan);
/* Validates the JSON, including the shards' indexes. */
struct plan *plan_from_json(const json_t *json, GError **error);

const char *plan_priority_name(enum plan_priority priority);
bool plan_priority_parse(const char *name, enum plan_priority *priority, GError **error);
