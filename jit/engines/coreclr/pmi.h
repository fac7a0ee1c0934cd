/* --pmi: the runtime compiles every method of an assembly, and runs none. A piece is a part of an
 * assembly: `first_context` is its number, and `context_count` how many parts there are. */
#pragma once

#include "jit/engines/common/assembly_methods.h"
#include "jit/engines/common/engine.h"
#include "jit/model/method_filter.h"

bool pmi_cut(struct collection_host *host, const char *named, GError **error);
bool pmi_compile(struct engine_pair *pair, GError **error);

/* Visits the methods of `file` that are in the piece. A type is in one part with all that is nested
 * in it, and in the same part in every build. */
void pmi_visit_methods(const struct shard_input *input, struct text file,
                       assembly_method_fn *on_method, void *data);

struct pmi_files {
    const char *base; /* the folder that the other paths start from; NULL if they are absolute */
    const char *assembly;
    GStrv reference_folders;
    const char *runtime;
    const char *driver;
};

/* Adds the host's flags and the driver's first argument, for struct host_command. */
void pmi_add_words(GStrvBuilder *words, const struct shard_input *input, struct pmi_files files);
