/* Compiles single contexts of a stored run again with JitDump. It uses the engine and the JIT
 * that the run stored, because the user's own may have been rebuilt since. */
#pragma once

#include "protocol/blobs/blobs.h"
#include "protocol/plan/job_spec.h"

struct dumper;

/* Keeps the pointer to `toolchain`. Fails unless its JIT is a Checked one. Ask for the `sandbox`
 * if the tools may be someone else's. */
struct dumper *dumper_new(struct blobs *blobs, const struct toolchain *toolchain, bool sandbox,
                          GError **error);
void dumper_free(struct dumper *dumper);

/* What was printed for the record, up to any assert, crash or hang. */
GBytes *dumper_dump(struct dumper *dumper, struct text record, GError **error);
