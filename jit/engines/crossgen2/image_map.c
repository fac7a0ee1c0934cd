#include "jit/engines/crossgen2/image_map.h"

#include <xxhash.h>

#include "base/scan.h"

#define METHOD_NODE "MethodWithGCInfo"
#define DATA_NODE "CopiedFieldRvaNode"
#define CELL_MARK "SignaturePointer_"

/* "Rva,Length,Relocs,Section,Symbol,Node Type". Nothing is quoted, and a symbol may hold commas. */
struct map_row {
    uint32_t address;
    uint32_t bytes;
    struct text symbol;
    struct text node_type;
};

struct image_map {
    GArray *methods;
    GHashTable *method_indexes; /* by address */
    GHashTable *addresses;      /* by the symbol, as a struct text */
    GHashTable *cells;          /* struct text by address */
    GHashTable *data_sizes;     /* by address */
};

static guint hash_text(const void *key)
{
    const struct text *text = key;
    return (guint)XXH3_64bits(text->data, text->length);
}

static gboolean equal_texts(const void *left, const void *right)
{
    return scan_same(*(const struct text *)left, *(const struct text *)right);
}

static bool skip_field(struct text *line)
{
    const char *comma = memchr(line->data, ',', line->length);
    if (comma)
        *line = scan_range(comma + 1, scan_end(*line));
    return comma;
}

static bool read_row(struct text line, struct map_row *row)
{
    uint64_t address;
    uint64_t bytes = 0;
    if (!scan_skip(&line, "0x") || !scan_integer(&line, 16, &address) || !scan_skip(&line, ","))
        return false;
    bool has_length = scan_integer(&line, 10, &bytes);
    if (address > UINT32_MAX || bytes > UINT32_MAX || !scan_skip(&line, ",") ||
        !skip_field(&line) || !skip_field(&line))
        return false;
    *row = (struct map_row){(uint32_t)address, (uint32_t)bytes, line, text_of("")};
    /* A row with no length is only a symbol, and has that in the last column. */
    if (!has_length)
        return scan_skip(&row->symbol, ",");
    const char *comma = memrchr(line.data, ',', line.length);
    if (!comma)
        return false;
    row->symbol = scan_range(line.data, comma);
    row->node_type = scan_range(comma + 1, scan_end(line));
    return true;
}

/* Where several rows have one address, crossgen2 deals the symbols out to them in any order. So a
 * symbol leads to an address, and only the address leads to a method. */
static void add_row(struct image_map *map, const struct map_row *row, bool may_name_a_method)
{
    void *address = GUINT_TO_POINTER(row->address);
    if (text_equals(row->node_type, METHOD_NODE) && row->bytes > 0) {
        g_hash_table_insert(map->method_indexes, address, GUINT_TO_POINTER(map->methods->len));
        g_array_append_val(map->methods, ((struct map_method){row->address, row->bytes}));
    }
    if (text_equals(row->node_type, DATA_NODE) && row->bytes > 0)
        g_hash_table_insert(map->data_sizes, address, GUINT_TO_POINTER(row->bytes));
    if (may_name_a_method)
        g_hash_table_insert(map->addresses, g_memdup2(&row->symbol, sizeof row->symbol), address);
    else if (row->symbol.length > 0 && scan_find(row->symbol, CELL_MARK))
        g_hash_table_insert(map->cells, address, g_memdup2(&row->symbol, sizeof row->symbol));
}

/* A method's symbol has no blank, and no "->" as a cell's has. */
static bool may_name_a_method(const struct map_row *row)
{
    return row->symbol.length > 0 && !memchr(row->symbol.data, '-', row->symbol.length) &&
           !memchr(row->symbol.data, ' ', row->symbol.length);
}

struct image_map *image_map_read(struct text csv)
{
    struct image_map *map = g_new(struct image_map, 1);
    *map = (struct image_map){
        .methods = g_array_new(FALSE, FALSE, sizeof(struct map_method)),
        .method_indexes = g_hash_table_new(NULL, NULL),
        .addresses = g_hash_table_new_full(hash_text, equal_texts, g_free, NULL),
        .cells = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .data_sizes = g_hash_table_new(NULL, NULL),
    };
    /* Half of a last line could give a cell a wrong name. */
    while (csv.length > 0 && csv.data[csv.length - 1] != '\n')
        csv.length--;
    struct map_row row;
    for (struct text line; text_next_line(&csv, &line);)
        if (read_row(line, &row))
            add_row(map, &row, may_name_a_method(&row));
    return map;
}

void image_map_free(struct image_map *map)
{
    g_array_unref(map->methods);
    g_hash_table_unref(map->method_indexes);
    g_hash_table_unref(map->addresses);
    g_hash_table_unref(map->cells);
    g_hash_table_unref(map->data_sizes);
    g_free(map);
}

const GArray *image_map_methods(const struct image_map *map)
{
    return map->methods;
}

bool image_map_find_method(const struct image_map *map, const char *symbol, unsigned *index)
{
    struct text key = text_of(symbol);
    void *address;
    void *found;
    if (!g_hash_table_lookup_extended(map->addresses, &key, NULL, &address) ||
        !g_hash_table_lookup_extended(map->method_indexes, address, NULL, &found))
        return false;
    *index = GPOINTER_TO_UINT(found);
    return true;
}

struct text image_map_cell(const struct image_map *map, uint32_t address)
{
    const struct text *cell = g_hash_table_lookup(map->cells, GUINT_TO_POINTER(address));
    return cell ? *cell : text_of("");
}

uint32_t image_map_data_bytes(const struct image_map *map, uint32_t address)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(map->data_sizes, GUINT_TO_POINTER(address)));
}
