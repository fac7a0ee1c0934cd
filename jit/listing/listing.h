/* A JIT's disassembly of one method, in any dialect since .NET Core 2. */
#pragma once

#include "jit/listing/listing_line.h"
#include "jit/model/metrics.h"
#include "jit/model/target.h"

enum listing_state {
    LISTING_WHOLE,
    LISTING_CUT,  /* it has no footer */
    LISTING_TORN, /* other output is mixed into it */
};

/* Until .NET 9, a method's PerfScore included 0.1 for each byte of its code. */
enum perfscore_form {
    PERFSCORE_UNKNOWN, /* none was printed, or the listing does not tell which form it has */
    PERFSCORE_PLAIN,
    PERFSCORE_WITH_SIZE,
};

struct listing {
    struct text text; /* from the header on; not owned */
    enum listing_state state;
    char *method; /* valid UTF-8, without the tier */
    char *tier;   /* NULL if the listing does not say */
    bool minopts;
    bool ahead_of_time; /* ReadyToRun or NativeAOT */
    enum arch arch;
    struct text platform; /* the "Emitting" line after that word; empty if there is none */
    const char *os; /* as in struct target, taking "Unix" for "linux"; NULL if it does not say */
    enum perfscore_form perfscore_form;
    struct metrics metrics; /* what the JIT printed, and the instructions counted if it did not */
    /* Lines that were parsed to count the instructions, kept for listing_lines(). */
    struct listing_line *kept_lines;
    struct listing_cursor start;
};

/* A cursor at the header. It reuses the lines that are parsed already. */
static inline struct listing_cursor listing_lines(const struct listing *listing)
{
    return listing->kept_lines ? listing->start : (struct listing_cursor){.rest = listing->text};
}

/* The name in the first header of `text`, without parsing the rest. False if there is none. */
bool listing_read_name(struct text text, struct text *method, struct text *tier);

/* The "Emitting" line of a listing, after that word; empty if there is none. */
struct text listing_read_platform(struct text text);
/* Whether that line is worded as from .NET 10 on: "X64 on Unix", and not "X64 - Unix". */
bool listing_platform_is_new(struct text platform);

/* Reads everything that a JIT printed for one context, which may hold statistics before the
 * header and after the footer. False if there is no header. If there are several, as when the
 * JIT started again with MinOpts, the last one counts. End it with listing_fini(). */
bool listing_parse(struct listing *listing, struct text text);
/* The same, but a text with no header is taken as some lines out of a listing, with no name. */
void listing_parse_excerpt(struct listing *listing, struct text text);
void listing_fini(struct listing *listing);

/* For a state other than LISTING_WHOLE: "cut off before its footer". */
const char *listing_describe_damage(enum listing_state state);

static inline bool perfscore_forms_clash(enum perfscore_form a, enum perfscore_form b)
{
    return a != b && a != PERFSCORE_UNKNOWN && b != PERFSCORE_UNKNOWN;
}

/* Renames METRIC_PERFSCORE to METRIC_PERFSCORE_WITH_SIZE, so that the two forms are not compared.
 */
void perfscore_set_apart(struct metrics *metrics);
