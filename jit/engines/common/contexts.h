/* How an engine hands back what became of a shard's contexts. */
#pragma once

#include "base/text.h"
#include "jit/model/row.h"

/* How the engine left the shard. */
enum engine_ending {
    ENDING_COMPLETE,
    ENDING_DIED,       /* some contexts may not have been added */
    ENDING_UNREADABLE, /* the engine could not open the shard at all */
    ENDING_COUNT,
};

/* Strings other than `context` may be NULL. */
struct context_entry {
    const char *context;
    const char *repro;  /* engine arguments that select this context, quoted for a shell */
    const char *method; /* the engine's name for it, for when there is no listing */
    enum outcome outcome;
    const char *note;
    const char *metrics; /* figures that the listing lacks, in metrics_format()'s form */
};

/* Whoever takes the contexts starts its own struct with this one. It copies what it is given. */
struct context_sink {
    /* In any order. `printed` is all that the JIT printed for the context. */
    void (*add)(struct context_sink *sink, const struct context_entry *entry, struct text printed);
    /* If the ending is not ENDING_COMPLETE. `message` says what happened. */
    void (*set_ending)(struct context_sink *sink, enum engine_ending ending, const char *message);
    /* Some output may have been lost. The result is believed only if another attempt raises the
     * same doubts, so `what` should say exactly what was seen. */
    void (*add_doubt)(struct context_sink *sink, const char *what);
};
