#include "jit/engines/coreclr/records.h"

#include "base/scan.h"
#include "jit/engines/common/jit_interface.h"
#include "jit/engines/coreclr/shim/shim.h"
#include "jit/listing/listing.h"

#define NUMBERS_MAX 4

struct reader {
    struct records *records;
    GHashTable *places; /* from a serial to its index in `compiles`, plus 1 */
};

static bool read_numbers(struct text line, uint64_t *numbers, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!scan_skip(&line, " ") || !scan_integer(&line, 16, &numbers[i]))
            return false;
    return line.length == 0 && numbers[1] < SHIM_JITS_MAX;
}

static struct compile *find_compile(const struct reader *reader, uint64_t serial)
{
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->places, GSIZE_TO_POINTER(serial)));
    return place ? &g_array_index(reader->records->compiles, struct compile, place - 1) : NULL;
}

static void read_begin(struct reader *reader, struct text line)
{
    uint64_t numbers[NUMBERS_MAX];
    if (!read_numbers(line, numbers, 3))
        return;
    GArray *compiles = reader->records->compiles;
    if (!find_compile(reader, numbers[0])) {
        struct compile fresh = {.il_hash = (uint32_t)numbers[2]};
        g_array_append_val(compiles, fresh);
        g_hash_table_insert(reader->places, GSIZE_TO_POINTER(numbers[0]),
                            GSIZE_TO_POINTER(compiles->len));
    }
    struct compile *compile = find_compile(reader, numbers[0]);
    if (compile->turn_count < COMPILE_TURNS_MAX)
        compile->turns[compile->turn_count++] =
            (struct turn){.jit = (unsigned)numbers[1], .listing = text_of("")};
}

static void read_end(const struct reader *reader, struct text line, struct text printed)
{
    uint64_t numbers[NUMBERS_MAX];
    struct compile *compile =
        read_numbers(line, numbers, 4) ? find_compile(reader, numbers[0]) : NULL;
    struct turn *turn = compile ? &compile->turns[compile->turn_count - 1] : NULL;
    if (!turn || turn->has_ended || turn->jit != numbers[1])
        return;
    *turn = (struct turn){turn->jit, true, (unsigned)numbers[2], printed};
    compile->code_address = numbers[3];
}

static void read_record(struct reader *reader, struct text line, struct text printed)
{
    struct records *records = reader->records;
    if (scan_skip(&line, "begin")) {
        read_begin(reader, line);
    } else if (scan_skip(&line, "end")) {
        read_end(reader, line, printed);
    } else if (text_equals(line, "misfit")) {
        records->has_misfit = true;
    } else if (text_equals(line, "started")) {
        records->has_started = true;
    } else {
        struct driver_record record = {line, records->compiles->len};
        g_array_append_val(records->driver, record);
    }
}

void records_read(struct records *records, struct text text)
{
    *records = (struct records){.compiles = g_array_new(FALSE, FALSE, sizeof(struct compile)),
                                .driver = g_array_new(FALSE, FALSE, sizeof(struct driver_record))};
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    struct reader reader = {records, places};
    for (const char *mark;
         text.length && (mark = memchr(text.data, SHIM_RECORD_MARK, text.length));) {
        const char *end = memchr(mark, '\n', (size_t)(scan_end(text) - mark));
        if (!end)
            return;
        read_record(&reader, scan_range(mark + 1, end), scan_range(text.data, mark));
        text = scan_range(end + 1, scan_end(text));
    }
}

void records_fini(struct records *records)
{
    g_clear_pointer(&records->compiles, g_array_unref);
    g_clear_pointer(&records->driver, g_array_unref);
}

bool turn_has_code(const struct turn *turn)
{
    return turn->has_ended &&
           (turn->result == JIT_OK || (turn->result == JIT_SKIPPED &&
                                       scan_find_last(turn->listing, "; Total bytes of code")));
}

struct text compile_first_listing(const struct compile *compile)
{
    struct text method;
    struct text tier;
    for (unsigned i = 0; i < compile->turn_count; i++)
        if (listing_read_name(compile->turns[i].listing, &method, &tier))
            return compile->turns[i].listing;
    return text_of("");
}

const struct turn *compile_open_turn(const struct compile *compile)
{
    const struct turn *last = &compile->turns[compile->turn_count - 1];
    return last->has_ended ? NULL : last;
}
