#include "jit/engines/coreclr/handles.h"

#include "base/digest.h"
#include "base/scan.h"
#include "jit/listing/listing_line.h"
#include "jit/normal/handle_names.h"
#include "jit/normal/operands.h"
#include "jit/normal/wide_move.h"

#define NAME_SHOWN_BYTES 100
#define HASH_DIGITS 12

struct live_handles {
    GHashTable *names;    /* by address */
    GHashTable *literals; /* by "MODULE TOKEN" */
    GArray *lines;        /* of struct listing_line; scratch, like the next */
    GString *named;
};

/* A name may hold no ';', and nothing that looks like a line of JitDisasmSummary. */
static char *tidy(struct text name)
{
    GString *out = g_string_new_len(name.data, (gssize)name.length);
    if (text_starts_with(name, "String ") && name.length > NAME_SHOWN_BYTES)
        g_string_append_printf(g_string_truncate(out, NAME_SHOWN_BYTES), "... %.*s", HASH_DIGITS,
                               digest_of(name).hex);
    g_string_replace(out, ";", "\\u003B", 0);
    g_string_replace(out, ": J", ": \\u004A", 0);
    return g_string_free(out, FALSE);
}

static char *literal_key(uint64_t module, uint64_t token)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, module, token);
}

static bool take_number(struct text *line, uint64_t *number)
{
    return scan_integer(line, 16, number) && scan_skip(line, " ");
}

struct live_handles *live_handles_new(const struct records *records)
{
    struct live_handles *handles = g_new(struct live_handles, 1);
    *handles = (struct live_handles){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                     g_array_new(FALSE, FALSE, sizeof(struct listing_line)),
                                     g_string_new(NULL)};
    for (unsigned i = 0; i < records->driver->len; i++) {
        struct text line = g_array_index(records->driver, struct driver_record, i).line;
        uint64_t address;
        uint64_t token;
        if (scan_skip(&line, "name ") && take_number(&line, &address))
            g_hash_table_insert(handles->names, GSIZE_TO_POINTER(address), tidy(line));
        else if (scan_skip(&line, "literal ") && take_number(&line, &address) &&
                 take_number(&line, &token))
            g_hash_table_insert(handles->literals, literal_key(address, token), tidy(line));
    }
    return handles;
}

void live_handles_free(struct live_handles *handles)
{
    if (!handles)
        return;
    g_hash_table_unref(handles->names);
    g_hash_table_unref(handles->literals);
    g_array_unref(handles->lines);
    g_string_free(handles->named, TRUE);
    g_free(handles);
}

static const struct listing_line *line_at(const struct live_handles *handles, unsigned index)
{
    return &g_array_index(handles->lines, struct listing_line, index);
}

/* The number that the instruction at `index` loads, or its last one in hexadecimal; else 0. On
 * arm64 that may take several instructions, and *count says how many. */
static uint64_t value_at(const struct live_handles *handles, unsigned index, unsigned *count)
{
    struct wide_move move;
    *count = 1;
    if (wide_move_start(&move, line_at(handles, index))) {
        while (index + *count < handles->lines->len &&
               wide_move_continue(&move, line_at(handles, index + *count)))
            ++*count;
        return move.value;
    }
    struct text operands = line_at(handles, index)->operands;
    uint64_t value = 0;
    const char *hex = scan_find_last(operands, "0x");
    const char *blank = scan_find_last(operands, " ");
    if (hex)
        scan_integer(&(struct text){hex + 2, (size_t)(scan_end(operands) - hex - 2)}, 16, &value);
    else if (blank)
        scan_integer(&(struct text){blank + 1 + (blank[1] == '#'),
                                    (size_t)(scan_end(operands) - blank - 1 - (blank[1] == '#'))},
                     10, &value);
    return value;
}

/* Code that only throws loads a string by its token and then its module. The token is no constant,
 * since any edit moves it. */
static const char *literal_at(const struct live_handles *handles, unsigned index)
{
    unsigned count;
    uint64_t token = value_at(handles, index, &count);
    if (token == 0 || !text_starts_with(line_at(handles, index)->mnemonic, "mov") ||
        index + 1 >= handles->lines->len)
        return NULL;
    g_autofree char *key = literal_key(value_at(handles, index + 1, &count), token);
    return g_hash_table_lookup(handles->literals, key);
}

static void copy_up_to(struct live_handles *handles, const char **done, const char *end)
{
    g_string_append_len(handles->named, *done, end - *done);
    *done = end;
}

/* Returns the number of instructions that it dealt with. */
static unsigned name_instruction(struct live_handles *handles, unsigned index, const char **done)
{
    const struct listing_line *line = line_at(handles, index);
    unsigned count;
    uint64_t value = value_at(handles, index, &count);
    const char *comma = text_find(line->operands, ",");
    const char *name = comma ? literal_at(handles, index) : NULL;
    if (name) {
        copy_up_to(handles, done, comma);
        g_string_append_printf(handles->named, ", (reloc 0x%" G_GINT64_MODIFIER "x)", value);
        *done = scan_end(line->operands);
    } else if (operands_is_address(value)) {
        name = g_hash_table_lookup(handles->names, GSIZE_TO_POINTER(value));
    } else {
        return count;
    }
    copy_up_to(handles, done, scan_end(line->whole));
    g_string_append(g_string_append(handles->named, HANDLE_MARK), name ? name : HANDLE_UNKNOWN);
    return count;
}

struct text live_handles_name(struct live_handles *handles, struct text listing)
{
    g_array_set_size(handles->lines, 0);
    struct listing_cursor cursor = {.rest = listing};
    for (struct listing_line line; listing_next_line(&cursor, &line);)
        if (listing_line_is_code(&line))
            g_array_append_val(handles->lines, line);
    g_string_truncate(handles->named, 0);
    const char *done = listing.data;
    for (unsigned i = 0; i < handles->lines->len;)
        i += name_instruction(handles, i, &done);
    copy_up_to(handles, &done, scan_end(listing));
    return (struct text){handles->named->str, handles->named->len};
}
