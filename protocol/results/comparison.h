/* The result of comparing one shard. It has three zstd frames, so that a reader can decompress only
 * what it needs: the head (summary and notices), the rows that are not `same`, and all the rows. */
#pragma once

#include "jit/model/notice.h"
#include "protocol/results/row_fields.h"
#include "protocol/results/summary.h"

/* Stored runs keep their comparisons: a new format must leave this one readable. */
#define COMPARISON_FORMAT 1

struct comparison_writer;

struct comparison_writer *comparison_writer_new(void);
void comparison_writer_add_row(struct comparison_writer *writer, const struct row *row);
/* A report shows the text after the name of the shard. */
void comparison_writer_add_notice(struct comparison_writer *writer, enum notice_kind kind,
                                  const char *text);
/* A report shows this one as it is, and once, however many shards have it. */
void comparison_writer_add_run_notice(struct comparison_writer *writer, enum notice_kind kind,
                                      const char *text);
/* Takes ownership of the costs that a timing pass measured; see cost.h. */
void comparison_writer_set_costs(struct comparison_writer *writer, json_t *costs);
GBytes *comparison_writer_bytes(const struct comparison_writer *writer);
void comparison_writer_free(struct comparison_writer *writer);

struct comparison_head {
    struct summary *summary;
    json_t *notices; /* an array for notice_from_json() */
    json_t *costs;   /* NULL except in a timing pass */
};

struct comparison_head *comparison_read_head(struct text file, GError **error);
/* For one of its notices. */
bool comparison_notice_is_of_run(const json_t *notice);
void comparison_head_free(struct comparison_head *head);

enum comparison_rows {
    ROWS_NOT_SAME,
    ROWS_ALL,
};

bool comparison_read_rows(struct text file, enum comparison_rows which, row_fn on_row, void *data,
                          GError **error);

/* Returns an array of struct row, for a caller that keeps them. */
GArray *comparison_parse_rows(struct text file, enum comparison_rows which, GError **error);

/* A filter on rows. Only the context, method and tier of `names` are set. */
typedef bool (*comparison_wants_fn)(const struct row *names, void *data);
/* Like comparison_read_rows(), but skips the rows that `wants` rejects without parsing their
 * metrics. `wants` may be NULL. */
bool comparison_read_wanted_rows(struct text file, enum comparison_rows which,
                                 comparison_wants_fn wants, row_fn on_row, void *data,
                                 GError **error);
