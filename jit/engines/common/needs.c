#include "jit/engines/common/needs.h"

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/assembly_tables.h"

/* One assembly may forward a type to another. A longer chain than this is taken for a loop. */
#define MAX_FORWARDS 16

struct assembly {
    char *path;
    GMappedFile *file;
    enum assembly_state state;
    struct assembly_tables tables;
    bool is_readable;
    /* From the full name of each type to 0 if it is defined here, or to the row of ExportedType
     * that forwards it. NULL until it is needed. */
    GHashTable *types;
    /* Two sets, both NULL until the types that it uses have been looked up. */
    GHashTable *used;    /* of struct assembly */
    GHashTable *missing; /* of descriptions */
};

struct needs {
    GHashTable *paths;
    GHashTable *assemblies; /* by path */
};

static void free_assembly(void *data)
{
    struct assembly *assembly = data;
    g_free(assembly->path);
    g_mapped_file_unref(assembly->file);
    g_clear_pointer(&assembly->types, g_hash_table_unref);
    g_clear_pointer(&assembly->used, g_hash_table_unref);
    g_clear_pointer(&assembly->missing, g_hash_table_unref);
    g_free(assembly);
}

struct needs *needs_new(GHashTable *paths)
{
    struct needs *needs = g_new(struct needs, 1);
    *needs =
        (struct needs){paths, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_assembly)};
    return needs;
}

void needs_free(struct needs *needs)
{
    g_hash_table_unref(needs->assemblies);
    g_free(needs);
}

static struct assembly *open_assembly(struct needs *needs, const char *path, GError **error)
{
    struct assembly *assembly = g_hash_table_lookup(needs->assemblies, path);
    if (assembly)
        return assembly;
    struct text content;
    GMappedFile *file = files_map(path, &content, error);
    if (!file) {
        error_blame_input(error);
        return NULL;
    }
    assembly = g_new(struct assembly, 1);
    *assembly = (struct assembly){
        .path = g_strdup(path), .file = file, .state = assembly_file_state(content)};
    assembly->is_readable = assembly_tables_read(&assembly->tables, content);
    g_hash_table_insert(needs->assemblies, assembly->path, assembly);
    return assembly;
}

static char *full_name(const struct assembly_tables *tables, enum assembly_column space_column,
                       enum assembly_column name_column, uint32_t row)
{
    struct text space = assembly_tables_name(tables, space_column, row);
    struct text name = assembly_tables_name(tables, name_column, row);
    GString *full = g_string_new_len(space.data, (gssize)space.length);
    if (space.length > 0)
        g_string_append_c(full, '.');
    return g_string_free(g_string_append_len(full, name.data, (gssize)name.length), FALSE);
}

static GHashTable *types_of(struct assembly *assembly)
{
    const struct assembly_tables *tables = &assembly->tables;
    if (assembly->types)
        return assembly->types;
    assembly->types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t row = 1; row <= assembly_tables_rows(tables, TABLE_EXPORTED_TYPE); row++)
        g_hash_table_insert(assembly->types,
                            full_name(tables, EXPORTED_TYPE_NAMESPACE, EXPORTED_TYPE_NAME, row),
                            GUINT_TO_POINTER(row));
    for (uint32_t row = 1; row <= assembly_tables_rows(tables, TABLE_TYPE_DEF); row++)
        g_hash_table_insert(assembly->types,
                            full_name(tables, TYPE_DEF_NAMESPACE, TYPE_DEF_NAME, row), NULL);
    return assembly->types;
}

static void add_missing(struct assembly *user, const char *what)
{
    char *valid = g_utf8_make_valid(what, -1);
    g_hash_table_add(user->missing, g_strdelimit(valid, "\t\r\n", ' '));
}

/* Looks for a type that `user` expects in the assembly called `owner`. */
static bool look_up_type(struct needs *needs, struct assembly *user, const char *type,
                         struct text owner, GError **error)
{
    for (unsigned forwards = 0; owner.length > 0 && forwards < MAX_FORWARDS; forwards++) {
        g_autofree char *file_name = g_strdup_printf("%.*s.dll", (int)owner.length, owner.data);
        g_autofree char *key = g_ascii_strdown(file_name, -1);
        const char *path = g_hash_table_lookup(needs->paths, key);
        if (!path) {
            add_missing(user, file_name);
            break;
        }
        struct assembly *found = open_assembly(needs, path, error);
        if (!found)
            return false;
        if (found->state != ASSEMBLY_SOUND)
            return error_input(error, "%s needs %s, but %s; replace that file", user->path, path,
                               assembly_state_describe(found->state));
        void *row;
        if (!g_hash_table_lookup_extended(types_of(found), type, NULL, &row)) {
            g_autofree char *what = found->is_readable
                                        ? g_strdup_printf("the type %s of %s", type, file_name)
                                        : g_strdup_printf("a readable %s", file_name);
            add_missing(user, what);
            break;
        }
        if (!row) {
            g_hash_table_add(user->used, found);
            break;
        }
        owner = assembly_tables_other_assembly(&found->tables, EXPORTED_TYPE_PLACE,
                                               GPOINTER_TO_UINT(row));
    }
    return true;
}

static bool look_up_types(struct needs *needs, struct assembly *user, GError **error)
{
    const struct assembly_tables *tables = &user->tables;
    if (user->used)
        return true;
    user->used = g_hash_table_new(NULL, NULL);
    user->missing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t row = 1; row <= assembly_tables_rows(tables, TABLE_TYPE_REF); row++) {
        g_autofree char *type = full_name(tables, TYPE_REF_NAMESPACE, TYPE_REF_NAME, row);
        if (!look_up_type(needs, user, type,
                          assembly_tables_other_assembly(tables, TYPE_REF_SCOPE, row), error))
            return false;
    }
    return true;
}

static bool gather(struct needs *needs, struct assembly *assembly, GHashTable *seen,
                   GHashTable *missing, GError **error)
{
    if (!g_hash_table_add(seen, assembly))
        return true;
    if (!look_up_types(needs, assembly, error))
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, assembly->missing);
    for (void *what; g_hash_table_iter_next(&each, &what, NULL);)
        g_hash_table_add(missing, what);
    g_hash_table_iter_init(&each, assembly->used);
    for (void *used; g_hash_table_iter_next(&each, &used, NULL);)
        if (!gather(needs, used, seen, missing, error))
            return false;
    return true;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GStrv needs_find_missing(struct needs *needs, const char *path, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    struct assembly *assembly = open_assembly(needs, path, error);
    if (!assembly || !gather(needs, assembly, seen, missing, error))
        return NULL;
    unsigned count;
    g_autofree char **sorted = (char **)g_hash_table_get_keys_as_array(missing, &count);
    qsort(sorted, count, sizeof *sorted, compare_strings);
    return g_strdupv(sorted);
}
