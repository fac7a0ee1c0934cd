/* Tells the JIT's tables after a footer from whatever else was printed there. */
#pragma once

#include "base/text.h"

enum trailer_kind {
    TRAILER_OTHER,
    TRAILER_UNWIND,
    TRAILER_HANDLERS,
    TRAILER_GC,
};

/* `line` is trimmed. `section` is the state between lines: start it as TRAILER_OTHER. */
enum trailer_kind trailer_classify(struct text line, enum trailer_kind *section);
