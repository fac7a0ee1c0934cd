#include "jit/engines/superpmi/diffable.h"

#include <glib.h>

#include "base/scan.h"
#include "jit/listing/listing_line.h"

static void append(GString *out, struct text text)
{
    g_string_append_len(out, text.data, (gssize)text.length);
}

/* "G_M1_IG02:  ;; offset=0x0004", or "G_M1_IG02:  ; offs=0x000004, size=0x0010, bbWeight=1" */
static void append_label(GString *out, struct text line)
{
    const char *offset = text_find(line, ";; offset=");
    if (offset)
        line = scan_trim(scan_range(line.data, offset));
    offset = text_find(line, "offs=");
    struct text rest = offset ? scan_range(offset, scan_end(line)) : line;
    if (offset && scan_past(&rest, ", "))
        append(out, scan_range(line.data, offset));
    append(out, rest);
}

char *diffable_listing(struct text printed)
{
    GString *out = g_string_new(NULL);
    const char *header = text_find(printed, LISTING_HEADER);
    struct listing_cursor cursor = {.rest =
                                        header ? scan_range(header, scan_end(printed)) : printed};
    const char *copied = printed.data;
    struct listing_line line;
    while (listing_next_line(&cursor, &line)) {
        if (line.kind == LINE_LABEL) {
            append(out, scan_range(copied, line.whole.data));
            append_label(out, line.whole);
            copied = scan_end(line.whole);
        } else if (line.kind == LINE_INSTRUCTION && line.code_hex.length > 0) {
            append(out, scan_range(copied, line.code_hex.data));
            copied = line.mnemonic.data;
        }
    }
    append(out, scan_range(copied, scan_end(printed)));
    return g_string_free(out, false);
}
