/* Rewrites other layouts of disassembly as the JIT's own listings: Disasmo's, BenchmarkDotNet's,
 * a JitDump, and the bare footers of JitMetrics=1. */
#pragma once

#include <glib.h>

#include "base/text.h"

/* Start it as all zeroes. */
struct dialect {
    bool started;
    bool footers_only;
    bool rewrites;  /* some other layout has been seen in this file */
    bool in_fence;  /* in one of BenchmarkDotNet's "```assembly" blocks */
    bool in_method; /* between its "; Type.Name(Int32)" and the footer */
    char *runtime;  /* its last heading, which names the architecture */
    unsigned extra_lines;
    struct jit_dump *dump; /* the one being read */
    GString *out;
};

/* Takes a file's whole lines, chunk by chunk, and then an empty text for its end. The result is
 * valid until the next call. Unless `at_start`, it looks only for Disasmo's layout, since the
 * reader would pass over that one without noticing. */
struct text dialect_rewrite(struct dialect *dialect, struct text lines, bool at_start);
/* Leaves it ready for another file. */
void dialect_fini(struct dialect *dialect);
