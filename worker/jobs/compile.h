/* The compile job: one side's engine over one shard. */
#pragma once

#include "protocol/plan/job_spec.h"
#include "protocol/results/pack.h"
#include "worker/jobs/job.h"

#define COMPILE_INPUT_FOLDER "in/input"
#define COMPILE_REFERENCE_FOLDER "in/references"

json_t *compile_job(const json_t *job, const struct workspace *workspace, GError **error);

/* Puts the input and its references where the engines expect them. */
bool compile_add_input(const struct workspace *workspace, const struct shard_input *input,
                       GError **error);

/* "System.Linq:3fa94c01d2e7", then ":min" for MinOpts and ":2" for a method compiled again. */
char *compile_context_name(const struct shard_input *input, struct text repro, unsigned repeat);

/* Each engine has one of these. Its tools are in TOOLCHAIN_FOLDER and the input is in place.
 * What the JIT gets wrong goes into the pack; an ERROR_INPUT means that this toolchain can
 * compile nothing, and ends the run. */
typedef bool compile_engine_fn(const struct workspace *workspace, const struct toolchain *toolchain,
                               const struct shard_input *input, struct pack_writer *pack,
                               GError **error);

compile_engine_fn compile_with_crossgen2;
compile_engine_fn compile_with_superpmi;
