#include "jit/engines/common/assembly_methods.h"

#include "jit/engines/common/assembly_file.h"
#include "jit/model/binary.h"

#define MAX_NESTING 64
/* The two low bits of a method's header (ECMA-335, II.25.4). */
#define TINY_HEADER 2

struct walk {
    struct text file;
    struct assembly_tables tables;
    GHashTable *outer_types; /* from the row of a nested type to that of the type around it */
    assembly_method_fn *on_method;
    void *data;
};

static void append_name(GString *out, const struct walk *walk, enum assembly_column column,
                        uint32_t row)
{
    struct text name = assembly_tables_name(&walk->tables, column, row);
    g_string_append_len(out, name.data, (gssize)name.length);
}

static void append_type(GString *out, const struct walk *walk, uint32_t row, unsigned depth)
{
    uint32_t outer =
        GPOINTER_TO_UINT(g_hash_table_lookup(walk->outer_types, GUINT_TO_POINTER(row)));
    if (outer && depth < MAX_NESTING) {
        append_type(out, walk, outer, depth + 1);
        g_string_append_c(out, '+');
    }
    size_t start = out->len;
    append_name(out, walk, TYPE_DEF_NAMESPACE, row);
    if (out->len > start)
        g_string_append_c(out, '.');
    append_name(out, walk, TYPE_DEF_NAME, row);
}

static struct text il_at(struct text file, uint32_t address)
{
    struct text body = assembly_file_at(file, address);
    uint64_t first = binary_number_at(body, 0, 1);
    bool is_tiny = (first & 3) == TINY_HEADER;
    uint64_t start = is_tiny ? 1 : 4 * (binary_number_at(body, 1, 1) >> 4);
    uint64_t bytes = is_tiny ? first >> 2 : binary_number_at(body, 4, 4);
    return start + bytes <= body.length ? (struct text){body.data + start, bytes} : text_of("");
}

/* Visits the rows from *next up to the next type's first method. */
static void visit_type(const struct walk *walk, uint32_t row, uint32_t *next)
{
    const struct assembly_tables *tables = &walk->tables;
    uint32_t end = assembly_tables_rows(tables, TABLE_METHOD_DEF) + 1;
    if (row < assembly_tables_rows(tables, TABLE_TYPE_DEF))
        end = MIN(end, assembly_tables_number(tables, TYPE_DEF_FIRST_METHOD, row + 1));
    g_autoptr(GString) type = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    append_type(type, walk, row, 0);
    for (; *next < end; ++*next) {
        uint32_t body = assembly_tables_number(tables, METHOD_DEF_BODY, *next);
        if (body == 0)
            continue;
        g_string_append_c(g_string_assign(name, type->str), ':');
        append_name(name, walk, METHOD_DEF_NAME, *next);
        struct assembly_method method = {*next, type->str, name->str, il_at(walk->file, body)};
        walk->on_method(&method, walk->data);
    }
}

void assembly_methods_visit(struct text file, assembly_method_fn *on_method, void *data)
{
    g_autoptr(GHashTable) outer_types = g_hash_table_new(NULL, NULL);
    struct walk walk = {
        .file = file, .outer_types = outer_types, .on_method = on_method, .data = data};
    if (!assembly_tables_read(&walk.tables, file))
        return;
    for (uint32_t row = 1; row <= assembly_tables_rows(&walk.tables, TABLE_NESTED_CLASS); row++)
        g_hash_table_insert(
            outer_types,
            GUINT_TO_POINTER(assembly_tables_number(&walk.tables, NESTED_CLASS_INNER, row)),
            GUINT_TO_POINTER(assembly_tables_number(&walk.tables, NESTED_CLASS_OUTER, row)));
    uint32_t next = 1;
    for (uint32_t row = 1; row <= assembly_tables_rows(&walk.tables, TABLE_TYPE_DEF); row++)
        visit_type(&walk, row, &next);
}
