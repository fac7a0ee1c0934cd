/* How superpmi is called, and what its complaints mean. */
#pragma once

#include "base/text.h"
#include "jit/model/row.h"
#include "jit/model/target.h"

#define SUPERPMI_DISASSEMBLER "libcoredistools.so" /* -a loads it from superpmi's folder */
/* What -e appends to the input's name for its table of the contexts that compiled. */
#define SUPERPMI_SIZES_SUFFIX ".stats"
#define SUPERPMI_VERSION_ADVICE "take both from builds with the same jiteeversionguid.h"

/* Whether a JIT library has the option of this name. */
typedef bool (*superpmi_has_option_fn)(const char *name, const void *jit);

/* The options, as K=V, that superpmi.py forces and those that make this JIT print its listings.
 * Where the user has set one of them, the user's value is forced instead. */
GStrv superpmi_forced_options(GStrv user_options, superpmi_has_option_fn has_option,
                              const void *jit);

/* Whether superpmi_forced_options() can force an option of this name. */
bool superpmi_forces(const char *name);

struct superpmi_jit {
    const char *path;
    GStrv options;
    GStrv forced_options;
};

struct superpmi_call {
    GStrv wrapper;       /* the words to start it under; may be NULL */
    const char *program; /* with a slash: superpmi crashes when it is found through PATH */
    const struct target *target;
    struct superpmi_jit jits[SIDE_COUNT]; /* with two, superpmi compares them (-a) */
    GStrv arguments;                      /* may be NULL, like the next four */
    const char *printed;                  /* the file for what the JITs print, or else stdout */
    const char *details;
    const char *context; /* the only one to compile */
    const char *log;     /* a verbose log, which unlike the output survives a crash */
    bool listings;       /* false leaves out the forced options that only print */
    bool sizes;          /* write the SUPERPMI_SIZES_SUFFIX file */
    const char *input;
};

GStrv superpmi_command(const struct superpmi_call *call);

/* Whether this release refused -details, which came with 9. */
bool superpmi_refused_details(struct text standard_error);
/* Whether the log shows that superpmi ran, but ended before all its JITs had started. */
bool superpmi_died_starting(const struct superpmi_call *call, struct text log);
/* Why a superpmi that exited with `exit_status` replayed nothing, and what to do about it. NULL
 * if that status does not mean a refusal. */
char *superpmi_explain_refusal(const struct superpmi_call *call, int exit_status,
                               struct text standard_error);
