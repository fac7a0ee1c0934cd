#include "jit/listing/listing_marks.h"

#include <glib.h>

#include "base/scan.h"

/* The JIT shortens literals to far less. The limit keeps the search linear on any input. */
#define LOOK_BACK_BYTES 2048

/* Whether `at` follows an instruction, the start of its comment, and a quote. */
static bool is_quoted(struct text text, const char *at)
{
    if (at == text.data || at[-1] == '\n')
        return false;
    const char *start = at - MIN(at - text.data, LOOK_BACK_BYTES);
    const char *line_break = memrchr(start, '\n', (size_t)(at - start));
    struct text before = scan_trim(scan_range(line_break ? line_break + 1 : start, at));
    bool in_comment = false;
    for (size_t i = 1; i < before.length && before.data[0] != ';'; i++) {
        char c = before.data[i];
        if (in_comment && (c == '\'' || c == '"'))
            return true;
        in_comment |= (c == ';' || c == '/') && scan_is_blank(before.data[i - 1]);
    }
    return false;
}

const char *listing_find_mark(struct text text, const char *from, const char *mark)
{
    const char *found;
    while ((found = scan_find(scan_range(from, scan_end(text)), mark)) && is_quoted(text, found))
        from = found + 1;
    return found;
}

const char *listing_find_last_mark(struct text text, const char *mark)
{
    const char *last = NULL;
    for (const char *found; (found = listing_find_mark(text, last ? last + 1 : text.data, mark));)
        last = found;
    return last;
}
