/* Tells the JIT's tables after a footer from whatever else was printed there. */
#pragma once

#include "base/text.h"

enum trailer_kind {
    TRAILER_OTHER,
    TRAILER_UNWIND,
    TRAILER_HANDLERS,
    TRAILER_GC,
};

/* For a line of an unwind table: whether it starts a fragment, or is one of an arm table's codes
 * other than those that end a sequence. */
bool trailer_starts_fragment(struct text line);
bool trailer_is_unwind_code(struct text line);

/* `line` is trimmed. `section` is the state between lines: start it as TRAILER_OTHER. */
enum trailer_kind trailer_classify(struct text line, enum trailer_kind *section);
