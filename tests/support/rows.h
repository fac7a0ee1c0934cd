/* Rows and reports for tests, from one line of text each or at random. */
#pragma once

#include "dashboards/report/report.h"

/* A side is its figures ("bytes=24 perfscore=~4.5"), or an outcome and maybe a note ("absent",
 * "assert:x != 0"). A tier of Tier0 or MinOpts makes the row MinOpts. */
struct row_sketch {
    const char *method;
    enum status status; /* if both sides compiled */
    const char *base;
    const char *diff;
    const char *tier;
};

/* The caller ends the row with row_fini(). */
void row_from_sketch(struct row *row, const struct row_sketch *sketch, unsigned number);
/* Names and figures come from small sets, so that rows often tie. */
void row_at_random(struct row *row, GRand *random, unsigned number);

/* Adds the rows, numbered from 1, and their summary. */
void report_add_sketches(struct report *report, const struct report_source *source,
                         const struct row_sketch *sketches, size_t count);
/* A finished report of linux-x64 and sample.mch, with sketch_diff() for its examples. */
struct report *report_of_sketches(const struct row_sketch *sketches, size_t count);
#define REPORT_OF(sketches) report_of_sketches(sketches, G_N_ELEMENTS(sketches))

/* A report_diff_fn whose two lines name the row's context and method. */
char *sketch_diff(const struct report_source *source, const struct row *row, unsigned context_lines,
                  void *data);

#define assert_holds(text, part) assert_text_holds(text, part, true)
#define assert_lacks(text, part) assert_text_holds(text, part, false)
void assert_text_holds(const char *text, const char *part, bool expected);
