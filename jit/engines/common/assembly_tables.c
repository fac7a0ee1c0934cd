#include "jit/engines/common/assembly_tables.h"

#include "jit/engines/common/assembly_file.h"
#include "jit/model/binary.h"

/* Offsets in the metadata (II.24.2). */
#define METADATA_SIGNATURE 0x424a5342
#define METADATA_VERSION_LENGTH 12
#define METADATA_VERSION 16
#define STREAM_SIZE 4
#define STREAM_NAME 8
#define STREAM_NAME_MAX_BYTES 32
#define TABLES_HEAP_SIZES 6
#define TABLES_PRESENT 8
#define TABLES_ROW_COUNTS 24

#define NAME_MAX_BYTES 4096
#define LITERAL_TOKEN_KIND 0x70
/* The two low bits of a coded index say which table it points to. These stand for AssemblyRef. */
#define SCOPE_IS_ASSEMBLY 2
#define PLACE_IS_ASSEMBLY 1

/* The columns of each table up to NestedClass (II.22), since a table's place depends on the sizes
 * of all before it. Each column is one of:
 *   2, 4     a number of that many bytes
 *   s, g, b  an index into the heap of strings, GUIDs or blobs
 *   #1a      a row of the table with that hexadecimal number
 *   A to L   a row of one of several tables; see coded_indexes */
static const char *const table_columns[TABLE_NESTED_CLASS + 1] = {
    "2sggg",     "Ass",   "4ssB#04#06", "#04",   "2sb",       "#06",  "422sb#08",
    "#08",       "22s",   "#02B",       "Csb",   "2Db",       "EFb",  "Gb",
    "2Hb",       "24#02", "4#04",       "b",     "#02#14",    "#14",  "2sB",
    "#02#17",    "#17",   "2sb",        "2#06I", "#02JJ",     "s",    "b",
    "2Ks#1a",    "4#04",  "44",         "4",     "422224bss", "4",    "444",
    "22224bssb", "4#23",  "444#23",     "4sb",   "44ssL",     "44sL", "#02#02",
};

/* A coded index (II.24.2.6) uses some bits to choose a table, and the rest for the row. */
static const struct {
    unsigned tag_bits;
    const char *tables;
} coded_indexes[] = {
    {2, "#00#1a#23#01"},    /* A: ResolutionScope */
    {2, "#02#01#1b"},       /* B: TypeDefOrRef */
    {3, "#02#01#1a#06#1b"}, /* C: MemberRefParent */
    {2, "#04#08#17"},       /* D: HasConstant */
    /* E: HasCustomAttribute */
    {5, "#06#04#01#02#08#09#0a#00#0e#17#14#11#1a#1b#20#23#26#27#28#2a#2c#2b"},
    {3, "#06#0a"},    /* F: CustomAttributeType */
    {1, "#04#08"},    /* G: HasFieldMarshal */
    {2, "#02#06#20"}, /* H: HasDeclSecurity */
    {1, "#14#17"},    /* I: HasSemantics */
    {1, "#06#0a"},    /* J: MethodDefOrRef */
    {1, "#04#06"},    /* K: MemberForwarded */
    {2, "#26#23#27"}, /* L: Implementation */
};

static struct text part_of(struct text text, uint64_t offset, uint64_t max_bytes)
{
    struct text rest = text_after(text, MIN(offset, text.length));
    return (struct text){rest.data, MIN(rest.length, max_bytes)};
}

static struct text string_at(struct text text, uint64_t offset, size_t max_bytes)
{
    struct text part = part_of(text, offset, max_bytes);
    return (struct text){part.data, strnlen(part.data, part.length)};
}

/* `table` points at a '#' and the table's number. */
static bool needs_wide_index(const struct assembly_tables *tables, const char *table,
                             unsigned tag_bits)
{
    int number = g_ascii_xdigit_value(table[1]) * 16 + g_ascii_xdigit_value(table[2]);
    return tables->layouts[number].rows >= 1U << (16 - tag_bits);
}

/* Whether a column takes four bytes rather than two. `wide_heaps` has a bit for each heap. */
static bool is_wide(const struct assembly_tables *tables, unsigned wide_heaps, const char *column)
{
    static const char heaps[] = "sgb";
    if (g_ascii_isdigit(*column))
        return *column == '4';
    if (*column == '#')
        return needs_wide_index(tables, column, 0);
    if (g_ascii_islower(*column))
        return wide_heaps >> (strchr(heaps, *column) - heaps) & 1;
    for (const char *table = coded_indexes[*column - 'A'].tables; *table; table += strlen("#00"))
        if (needs_wide_index(tables, table, coded_indexes[*column - 'A'].tag_bits))
            return true;
    return false;
}

/* False if the tables would end beyond the file. */
static bool lay_out(struct assembly_tables *tables, uint64_t stream)
{
    struct text metadata = tables->metadata;
    uint64_t present = binary_number_at(metadata, stream + TABLES_PRESENT, 8);
    unsigned wide_heaps = binary_number_at(metadata, stream + TABLES_HEAP_SIZES, 1);
    uint64_t next = stream + TABLES_ROW_COUNTS;
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        if (!(present >> table & 1))
            continue;
        tables->layouts[table].rows = binary_number_at(metadata, next, 4);
        next += 4;
    }
    for (unsigned table = 0; table < G_N_ELEMENTS(table_columns); table++) {
        struct table_layout *layout = &tables->layouts[table];
        unsigned count = 0;
        for (const char *column = table_columns[table]; *column;
             column += *column == '#' ? strlen("#00") : 1) {
            layout->row_bytes += is_wide(tables, wide_heaps, column) ? 4 : 2;
            layout->column_starts[++count] = layout->row_bytes;
        }
        layout->start = next;
        next += (uint64_t)layout->rows * layout->row_bytes;
    }
    return next <= metadata.length && tables->layouts[TABLE_MODULE].rows > 0;
}

bool assembly_tables_read(struct assembly_tables *tables, struct text file)
{
    struct text metadata = assembly_file_metadata(file);
    const struct assembly_tables empty = {metadata, text_of(""), text_of(""), {{0}}};
    *tables = empty;
    if (binary_number_at(metadata, 0, 4) != METADATA_SIGNATURE)
        return false;
    /* After the version come the flags, the count of streams, and a header for each. */
    uint64_t header = METADATA_VERSION + binary_number_at(metadata, METADATA_VERSION_LENGTH, 4) + 4;
    uint64_t table_stream = 0;
    for (unsigned left = binary_number_at(metadata, header - 2, 2); left > 0; left--) {
        uint64_t start = binary_number_at(metadata, header, 4);
        uint64_t size = binary_number_at(metadata, header + STREAM_SIZE, 4);
        struct text name = string_at(metadata, header + STREAM_NAME, STREAM_NAME_MAX_BYTES);
        if (text_equals(name, "#~") || text_equals(name, "#-"))
            table_stream = start;
        else if (text_equals(name, "#Strings"))
            tables->names = part_of(metadata, start, size);
        else if (text_equals(name, "#US"))
            tables->literals = part_of(metadata, start, size);
        header += STREAM_NAME + (name.length + 4) / 4 * 4;
    }
    if (table_stream && lay_out(tables, table_stream))
        return true;
    *tables = empty;
    return false;
}

uint32_t assembly_tables_rows(const struct assembly_tables *tables, enum assembly_table table)
{
    return tables->layouts[table].rows;
}

uint32_t assembly_tables_number(const struct assembly_tables *tables, enum assembly_column column,
                                uint32_t row)
{
    const struct table_layout *layout = &tables->layouts[column >> 8];
    const uint8_t *starts = &layout->column_starts[column & UINT8_MAX];
    if (row == 0 || row > layout->rows)
        return 0;
    uint64_t offset = layout->start + (uint64_t)(row - 1) * layout->row_bytes + starts[0];
    return binary_number_at(tables->metadata, offset, starts[1] - starts[0]);
}

struct text assembly_tables_name(const struct assembly_tables *tables, enum assembly_column column,
                                 uint32_t row)
{
    return string_at(tables->names, assembly_tables_number(tables, column, row), NAME_MAX_BYTES);
}

struct text assembly_tables_other_assembly(const struct assembly_tables *tables,
                                           enum assembly_column column, uint32_t row)
{
    uint32_t index = assembly_tables_number(tables, column, row);
    if ((index & 3) != (column == TYPE_REF_SCOPE ? SCOPE_IS_ASSEMBLY : PLACE_IS_ASSEMBLY))
        return text_of("");
    return assembly_tables_name(tables, ASSEMBLY_REF_NAME, index >> 2);
}

/* A literal starts with its size, in 1, 2 or 4 bytes, and ends with one byte of flags. */
bool assembly_tables_literal(const struct assembly_tables *tables, uint32_t token,
                             struct text *utf16)
{
    struct text rest = part_of(tables->literals, token & 0xffffff, UINT32_MAX);
    uint64_t first = binary_number_at(rest, 0, 1);
    unsigned size_bytes = first < 0x80 ? 1 : first < 0xc0 ? 2 : 4;
    uint64_t size = first & (size_bytes == 1 ? 0x7f : 0x3f);
    for (unsigned i = 1; i < size_bytes; i++)
        size = size << 8 | binary_number_at(rest, i, 1);
    /* crossgen2 gives String.Empty the token of the heap's first entry, which is always empty. */
    if (token == LITERAL_TOKEN_KIND << 24) {
        *utf16 = text_of("");
        return true;
    }
    if (token >> 24 != LITERAL_TOKEN_KIND || size % 2 == 0 || size_bytes + size > rest.length)
        return false;
    *utf16 = part_of(rest, size_bytes, size - 1);
    return true;
}

bool assembly_is_facade(struct text file)
{
    struct assembly_tables tables;
    return assembly_tables_read(&tables, file) &&
           assembly_tables_rows(&tables, TABLE_METHOD_DEF) == 0;
}
