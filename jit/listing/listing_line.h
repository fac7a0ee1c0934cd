/* The lines of a listing, taken apart. */
#pragma once

#include "base/text.h"

#define LISTING_HEADER "; Assembly listing for method "
#define LISTING_FOOTER "; Total bytes of code "
/* In a line of JitDisasmSummary: "  41: JIT compiled Type:Name() [Tier1, IL size=7]". */
#define LISTING_SUMMARY ": JIT compiled "

enum line_kind {
    LINE_BLANK,
    LINE_COMMENT,
    LINE_GC,    /* a comment that gives a change in GC liveness */
    LINE_LABEL, /* starts an instruction group: "G_M000_IG02:" */
    LINE_INSTRUCTION,
    LINE_DATA,    /* read-only data: "RWD00 dd ..." and the lines that continue it */
    LINE_COLD,    /* where the cold part of a split method begins */
    LINE_UNKNOWN, /* none of these: another program's output, or a layout that is not known */
    LINE_FOOTER,
    LINE_TRAILER, /* after the footer: unwind, EH and GC tables, statistics */
};

/* Parts that a line lacks are empty. */
struct listing_line {
    enum line_kind kind;
    struct text whole;    /* without indentation or line end */
    struct text label;    /* without its colon; "RWD00" on a line of data */
    struct text code_hex; /* as printed: x86 in memory order, arm as words ("E92D 48FC") */
    struct text mnemonic;
    struct text operands;
    struct text comment; /* what follows the operands or the label, without its ";" or "//" */
};

/* Start it as {.rest = text}, or with listing_lines(). */
struct listing_cursor {
    const struct listing_line *kept; /* lines that were parsed earlier, returned before `rest` */
    size_t kept_count;
    struct text rest;
    enum line_kind previous;
    bool seen_instruction;
    bool indents; /* the first instruction was indented, so a line that is not is no instruction */
    bool has_offsets;    /* each instruction starts with its offset, as under JitGCDump */
    bool keeps_comments; /* set it to leave comments in the operands, but for align's; quicker */
};

/* False when no line is left. Every line after the footer, blank or not, is a LINE_TRAILER. */
bool listing_next_line(struct listing_cursor *cursor, struct listing_line *line);
/* The same up to the footer, but quickly passing over code, data, blank lines and the table of
 * locals. */
bool listing_next_remark(struct listing_cursor *cursor, struct listing_line *line);

/* Whether a trimmed line is a whole line of JitDisasmSummary, which counts as a comment. */
bool listing_line_is_summary(struct text line);
/* Whether the line stands for machine code: an instruction, but not an "align [0 bytes]". */
bool listing_line_is_code(const struct listing_line *line);
