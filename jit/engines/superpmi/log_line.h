/* The lines in which superpmi tells of a context that did not compile. */
#pragma once

#include "jit/model/row.h"

struct log_line {
    enum outcome outcome; /* OUTCOME_MISSED or OUTCOME_ASSERT */
    unsigned number;      /* 0 if the line has none */
    struct text message;
};

/* All such lines, in order, as a GArray of struct log_line. `output` is superpmi's standard
 * output, with nothing of the JIT's in it. */
GArray *log_line_find_all(struct text output);

/* The note for the context's row. For an assert, the method's name goes to *method and not into
 * the note, so that the same assert gives the same note in every method. */
char *log_line_note(const struct log_line *line, char **method);

/* For a lone context that failed without such a line: OUTCOME_CRASH if superpmi caught a fault,
 * else OUTCOME_ERROR. */
char *log_line_error_note(struct text standard_error, enum outcome *outcome);
