/* The lines in which superpmi tells of a context that did not compile. */
#pragma once

#include "jit/model/row.h"

struct log_line {
    enum outcome outcome; /* OUTCOME_MISSED or OUTCOME_ASSERT */
    unsigned number;      /* 0 if the line has none */
    struct text whole;    /* it may start in the middle of one of the JIT's lines */
    struct text message;
};

/* Those of a standard output, in order, as a GArray of struct log_line. */
GArray *log_line_find_all(struct text output);

/* The message. An assert's leaves out what is particular to the method, so that equal asserts
 * have equal notes, and sets *method instead. */
char *log_line_note(const struct log_line *line, char **method);

/* For a lone context that failed without such a line: OUTCOME_CRASH if superpmi caught a fault,
 * else OUTCOME_ERROR. */
char *log_line_error_note(struct text standard_error, enum outcome *outcome);
