#include "jit/engines/crossgen2/left_out.h"

#include "base/scan.h"
#include "jit/engines/common/assembly_tables.h"

#define MAX_NESTING 64
#define GENERIC_ARGUMENT " --singlemethodgenericarg "
#define CORE_LIBRARY_NAME "System.Private.CoreLib"

struct walk {
    struct assembly_tables tables;
    GHashTable *outer_types; /* from the row of a nested type to that of the type around it */
    GHashTable *logged;      /* the repro arguments of each attempt, without generic arguments */
    left_out_fn on_method;
    void *data;
};

/* From `--singlemethodtypename "Box`1[[System.Int32]],Lib" ... --singlemethodgenericarg "A"`, this
 * drops the part in brackets and the last argument. */
static char *without_generic_arguments(struct text repro)
{
    const char *argument = text_find(repro, GENERIC_ARGUMENT);
    if (argument)
        repro = scan_range(repro.data, argument);
    const char *name = text_find(repro, "\" --singlemethodname ");
    struct text type = scan_range(repro.data, name ? name : repro.data);
    const char *open = text_find(type, "[[");
    const char *close = open ? memrchr(open, ']', (size_t)(scan_end(type) - open)) : NULL;
    if (!close)
        return g_strndup(repro.data, repro.length);
    return g_strdup_printf("%.*s%.*s", (int)(open - repro.data), repro.data,
                           (int)(scan_end(repro) - close - 1), close + 1);
}

/* As reflection writes a type's name. */
static void append_escaped(GString *out, struct text name)
{
    for (size_t i = 0; i < name.length; i++) {
        if (strchr(",+&*[]\\", name.data[i]))
            g_string_append_c(out, '\\');
        g_string_append_c(out, name.data[i]);
    }
}

/* "Space.Outer+Inner" */
static void append_type(GString *out, const struct walk *walk, uint32_t row, unsigned depth)
{
    uint32_t outer =
        GPOINTER_TO_UINT(g_hash_table_lookup(walk->outer_types, GUINT_TO_POINTER(row)));
    if (outer && depth < MAX_NESTING) {
        append_type(out, walk, outer, depth + 1);
        g_string_append_c(out, '+');
    }
    struct text space = assembly_tables_name(&walk->tables, TYPE_DEF_NAMESPACE, row);
    append_escaped(out, space);
    if (space.length > 0)
        g_string_append_c(out, '.');
    append_escaped(out, assembly_tables_name(&walk->tables, TYPE_DEF_NAME, row));
}

/* A type's methods are the rows from its first method up to the next type's. */
static void visit_type(const struct walk *walk, uint32_t row)
{
    const struct assembly_tables *tables = &walk->tables;
    uint32_t end = assembly_tables_rows(tables, TABLE_METHOD_DEF) + 1;
    if (row < assembly_tables_rows(tables, TABLE_TYPE_DEF))
        end = MIN(end, assembly_tables_number(tables, TYPE_DEF_FIRST_METHOD, row + 1));
    g_autoptr(GString) type = g_string_new(NULL);
    append_type(type, walk, row, 0);
    struct text assembly = assembly_tables_name(tables, ASSEMBLY_NAME, 1);
    if (text_equals(assembly, CORE_LIBRARY_NAME))
        assembly.length = 0;

    g_autoptr(GHashTable) overloads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t method = assembly_tables_number(tables, TYPE_DEF_FIRST_METHOD, row); method < end;
         method++) {
        struct text text = assembly_tables_name(tables, METHOD_DEF_NAME, method);
        g_autofree char *name = g_strndup(text.data, text.length);
        unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(overloads, name)) + 1;
        g_hash_table_insert(overloads, g_strdup(name), GUINT_TO_POINTER(index));
        g_autofree char *repro = g_strdup_printf(
            "--singlemethodtypename \"%s%s%.*s\" --singlemethodname \"%s\" --singlemethodindex %u",
            type->str, assembly.length ? "," : "", (int)assembly.length, assembly.data, name,
            index);
        if (assembly_tables_number(tables, METHOD_DEF_BODY, method) == 0 ||
            g_hash_table_contains(walk->logged, repro))
            continue;
        g_autofree char *shown = g_strdup_printf("%s.%s", type->str, name);
        walk->on_method(shown, repro, walk->data);
    }
}

void left_out_find(struct text assembly, const GArray *attempts, left_out_fn on_method, void *data)
{
    g_autoptr(GHashTable) outer_types = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) logged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {
        .outer_types = outer_types, .logged = logged, .on_method = on_method, .data = data};
    if (!assembly_tables_read(&walk.tables, assembly))
        return;
    for (unsigned i = 0; i < attempts->len; i++)
        g_hash_table_add(logged, without_generic_arguments(
                                     g_array_index(attempts, struct crossgen2_attempt, i).repro));
    for (uint32_t row = 1; row <= assembly_tables_rows(&walk.tables, TABLE_NESTED_CLASS); row++)
        g_hash_table_insert(
            outer_types,
            GUINT_TO_POINTER(assembly_tables_number(&walk.tables, NESTED_CLASS_INNER, row)),
            GUINT_TO_POINTER(assembly_tables_number(&walk.tables, NESTED_CLASS_OUTER, row)));
    for (uint32_t row = 1; row <= assembly_tables_rows(&walk.tables, TABLE_TYPE_DEF); row++)
        visit_type(&walk, row);
}
