/* Where in a run a summary or a row comes from. */
#pragma once

/* It owns nothing: a report copies what it keeps. */
struct report_source {
    const char *target; /* sections appear in the order of report_add_collection() */
    const char *collection;
    const char *file; /* the assembly or listing file; NULL in an .mch, where each row is N.dasm */
    unsigned shard;   /* the caller's own number, handed back to report_diff_fn */
};
