/* Compares listings that already exist: two files, or two folders of them. Memory follows the
 * number of contexts, and not the size of their text. */
#pragma once

#include "jit/analysis/spool.h"
#include "jit/analysis/stream.h"
#include "jit/model/row.h"

struct analysis_spec {
    const char *paths[SIDE_COUNT]; /* a file, a folder, or "-" */
    const char *pattern;           /* of the names to take from a folder, which may add ".zst" */
    bool recursive;
    bool concatenate; /* a folder's files count as one */
    bool mask_addresses;
    bool estimate;
    bool keep_memory_figures; /* in each row, besides their sum */
    bool keep_listings;       /* of the contexts whose text differs */
    bool take_excerpts;       /* two single files need no headers, nor equal names */
};

/* One allocation. The row does not own its parts, and its `context` is NULL. */
struct analysis_context {
    struct row row;
    struct stream_place places[SIDE_COUNT];
    struct spool_entry listings[SIDE_COUNT]; /* if they are kept */
    const char *target;                      /* "linux-x64", or as much of that as is known */
    bool text_differs;
    bool targets_differ;
};

/* The files of one name on the two sides. */
struct analysis_file {
    char *names[SIDE_COUNT];      /* valid UTF-8, for people; NULL if that side has no such file */
    GPtrArray *paths[SIDE_COUNT]; /* several if they are concatenated */
    GPtrArray *contexts;          /* in the base's order, and then those of the diff alone */
    struct stream_findings findings[SIDE_COUNT];
    bool damaged[SIDE_COUNT]; /* if so, a listing that it lacks may have been lost */
};

struct analysis {
    GPtrArray *files;  /* by name */
    bool by_file_name; /* the sides are folders whose files were paired */
    struct spool *spool;
};

/* An ERROR_INPUT if a side has neither listings nor memory statistics. */
struct analysis *analysis_run(const struct analysis_spec *spec, GError **error);
void analysis_free(struct analysis *analysis);

static inline bool analysis_file_is_paired(const struct analysis_file *file)
{
    return file->names[SIDE_BASE] && file->names[SIDE_DIFF];
}

/* The base's, or else the diff's. */
const char *analysis_file_name(const struct analysis_file *file);
/* Unique and stable: "11" for the only listing in 11.dasm, else "System.Linq#7", or "7". */
char *analysis_context_name(const struct analysis *analysis, const struct analysis_file *file,
                            unsigned index);
/* The context of that file that has such a name. */
const struct analysis_context *analysis_find_context(const struct analysis_file *file,
                                                     const char *name);
/* "diff.dasm:70: cut off before its footer", or NULL if that side is not damaged. */
char *analysis_describe_damage(const struct analysis_context *context, enum side side);
uint64_t analysis_status_count(const struct analysis *analysis, enum status status);
/* Adds a side's JitMemStats, from all of its files, to *memory. */
void analysis_sum_memory(const struct analysis *analysis, enum side side, struct memstats *memory);

/* Start it as all zeroes; it can be loaded again and again. */
struct analysis_listings {
    struct text texts[SIDE_COUNT]; /* empty unless they were kept */
    GString *held[SIDE_COUNT];
};

bool analysis_load_listings(const struct analysis *analysis, const struct analysis_context *context,
                            struct analysis_listings *listings, GError **error);
void analysis_listings_fini(struct analysis_listings *listings);
