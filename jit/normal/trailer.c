#include "jit/normal/trailer.h"

#include <glib.h>

static bool starts_with_any(struct text line, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (line.data[0] == (*prefixes)[0] && text_starts_with(line, *prefixes))
            return true;
    return false;
}

/* The arm targets and x86 print their tables as bytes, each followed by its meaning. */
static bool starts_with_byte(struct text line)
{
    return line.length > 2 && g_ascii_isxdigit(line.data[0]) && g_ascii_isxdigit(line.data[1]) &&
           line.data[2] == ' ';
}

bool trailer_starts_fragment(struct text line)
{
    return text_starts_with(line, "Function Length");
}

bool trailer_is_unwind_code(struct text line)
{
    return starts_with_byte(line) && !text_find(line, " end");
}

enum trailer_kind trailer_classify(struct text line, enum trailer_kind *section)
{
    static const char *const unwind[] = {
        "CodeOffset:",        "Version ",  "Vers ", "Flags ", "SizeOfProlog",
        "CountOfUnwindCodes", "Frame",     "Size:", "Scaled", "Offset:",
        "Code Words",         "Epilog ",   "E bit", "X bit",  "F bit",
        "Function Length",    "Extended ", NULL,
    };
    static const char *const gc[] = {
        "Set state of slot ",
        "Set code length ",
        "Set ReturnKind ",
        "Set stack base ",
        "Set Outgoing stack ",
        "Set generics ",
        "Set GS ",
        "Set PSP",
        "Set size of edit",
        "Stack slot id ",
        "Register slot id ",
        "Defining ",
        "Offset 0x",
        NULL,
    };
    if (line.length == 0)
        return TRAILER_OTHER;
    if (text_starts_with(line, "Unwind Info:"))
        return *section = TRAILER_UNWIND;
    if (text_starts_with(line, "EH#"))
        return *section = TRAILER_HANDLERS;
    if (starts_with_any(line, gc))
        return *section = TRAILER_GC;
    if (text_starts_with(line, "GC Info for method") || text_starts_with(line, "Method info block"))
        *section = TRAILER_GC;
    if (*section == TRAILER_UNWIND && starts_with_any(line, unwind))
        return TRAILER_UNWIND;
    return *section != TRAILER_HANDLERS && starts_with_byte(line) ? *section : TRAILER_OTHER;
}
