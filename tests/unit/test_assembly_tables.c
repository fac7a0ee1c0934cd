/* Reading the metadata of an assembly, whole or damaged. */
#include "tests/support/unit.h"

#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/assembly_tables.h"
#include "jit/engines/crossgen2/cell_names.h"
#include "jit/engines/crossgen2/left_out.h"
#include "tests/support/pe_file.h"

#define ROUNDS 60
#define DAMAGE_ROUNDS 3000
#define LITERAL_TOKEN 0x70000001
#define LITERAL_CELL "StringImports->SignaturePointer_StringImportSignature: "

/* Offsets in NAMES. */
#define NAMES "\0Lib\0Other\0Box\0Get\0"
enum {
    NAME_LIB = 1,
    NAME_OTHER = 5,
    NAME_BOX = 11,
    NAME_GET = 15,
};

struct shape {
    unsigned type_refs; /* from 2^14 on, two coded indexes take four bytes */
    unsigned methods;
    bool wide_names;
    const char *literal; /* ASCII */
    const char *table_stream;
};

static GString *make_tables(const struct shape *shape)
{
    unsigned name = shape->wide_names ? 4 : 2;
    unsigned coded = shape->type_refs >= 1 << 14 ? 4 : 2;
    GString *out = g_string_new(NULL);
    pe_file_add_number(out, (uint64_t)shape->wide_names << 48, 8);
    pe_file_add_number(out,
                       1 << TABLE_MODULE | 1 << TABLE_TYPE_REF | 1 << TABLE_TYPE_DEF |
                           1 << TABLE_METHOD_DEF | 1ULL << TABLE_ASSEMBLY |
                           1ULL << TABLE_ASSEMBLY_REF,
                       16);
    const unsigned rows[] = {1, shape->type_refs, 1, shape->methods, 1, 1};
    for (unsigned i = 0; i < G_N_ELEMENTS(rows); i++)
        pe_file_add_number(out, rows[i], 4);

    pe_file_add_number(out, 0, 8 + name); /* Module */
    for (unsigned i = 0; i < shape->type_refs; i++) {
        pe_file_add_number(out, 1 << 2 | 2, coded); /* the first AssemblyRef */
        pe_file_add_number(out, NAME_BOX, 2 * name);
    }
    pe_file_add_number(out, 0, 4); /* TypeDef */
    pe_file_add_number(out, NAME_BOX, 2 * name + coded + 2);
    pe_file_add_number(out, 1, 2);
    for (unsigned i = 0; i < shape->methods; i++) {
        pe_file_add_number(out, i % 2, 8); /* every second method has a body */
        pe_file_add_number(out, NAME_GET, name + 4);
    }
    pe_file_add_number(out, 0, 18); /* Assembly */
    pe_file_add_number(out, NAME_LIB, 2 * name);
    pe_file_add_number(out, 0, 14); /* AssemblyRef */
    pe_file_add_number(out, NAME_OTHER, 2 * name + 2);
    return out;
}

static GString *make_literals(const char *literal)
{
    GString *out = g_string_new_len("", 1);
    uint32_t size = 2 * strlen(literal) + 1;
    if (size < 0x80)
        pe_file_add_number(out, size, 1);
    else if (size < 0x4000)
        pe_file_add_number(out, GUINT16_TO_BE(size | 0x8000), 2);
    else
        pe_file_add_number(out, GUINT32_TO_BE(size | 0xc0000000), 4);
    for (; *literal; literal++)
        pe_file_add_number(out, *literal, 2);
    return g_string_append_c(out, 0);
}

static GString *make_assembly(const struct shape *shape)
{
    enum {
        STREAMS_START = 20 + 3 * 8 + 12 + 4 + 4
    };
    GString *streams[] = {g_string_new_len(NAMES, sizeof NAMES), make_literals(shape->literal),
                          make_tables(shape)};
    const char *names[] = {"#Strings", "#US", shape->table_stream};
    g_autoptr(GString) metadata = g_string_new("BSJB");
    pe_file_add_number(metadata, 0, 14);
    pe_file_add_number(metadata, G_N_ELEMENTS(streams), 2);
    for (size_t i = 0, start = STREAMS_START; i < G_N_ELEMENTS(streams);
         start += streams[i++]->len) {
        pe_file_add_number(metadata, start, 4);
        pe_file_add_number(metadata, streams[i]->len, 4);
        g_string_append(metadata, names[i]);
        pe_file_add_number(metadata, 0, 4 - strlen(names[i]) % 4);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        g_string_append_len(metadata, streams[i]->str, (gssize)streams[i]->len);
        g_string_free(streams[i], TRUE);
    }
    return pe_file_new((struct text){metadata->str, metadata->len});
}

UNIT_TEST(rows_are_found_whatever_the_widths_of_the_columns)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *literal = g_strnfill(g_rand_int_range(random, 0, 2 << round % 15), 'x');
        struct shape shape = {(1 << 14) + g_rand_int_range(random, -2, 2),
                              g_rand_int_range(random, 0, 4), g_rand_boolean(random), literal,
                              g_rand_boolean(random) ? "#~" : "#-"};
        g_autoptr(GString) made = make_assembly(&shape);
        struct text file = {made->str, made->len};
        struct assembly_tables tables;
        struct text utf16;

        assert_true(assembly_tables_read(&tables, file));
        assert_int_equal(assembly_is_facade(file), shape.methods == 0);
        assert_true(text_equals(assembly_tables_name(&tables, ASSEMBLY_NAME, 1), "Lib"));
        assert_true(text_equals(
            assembly_tables_other_assembly(&tables, TYPE_REF_SCOPE, shape.type_refs), "Other"));
        assert_int_equal(assembly_tables_number(&tables, TYPE_REF_SCOPE, shape.type_refs + 1), 0);
        assert_true(assembly_tables_literal(&tables, LITERAL_TOKEN, &utf16));
        assert_int_equal(utf16.length, 2 * strlen(literal));

        file.length = g_rand_int_range(random, 0, (int)file.length);
        assert_int_equal(assembly_file_state(file), ASSEMBLY_DAMAGED);
    }
}

static void add_repro(const char *method G_GNUC_UNUSED, const char *repro, void *found)
{
    g_string_append_printf(found, "%s\n", repro);
}

UNIT_TEST(a_method_is_left_out_if_it_has_a_body_and_no_instantiation)
{
    g_autoptr(GString) file = make_assembly(&(struct shape){1, 4, false, "", "#~"});
    g_autoptr(GArray) attempts = crossgen2_read_log(
        text_of("Single method repro args:--singlemethodtypename \"Box[[A[[B]],C]],Lib\" "
                "--singlemethodname \"Get\" --singlemethodindex 2 --singlemethodgenericarg "
                "\"D[[E]]\"\n"),
        1);
    g_autoptr(GString) found = g_string_new(NULL);
    left_out_find((struct text){file->str, file->len}, attempts, add_repro, found);
    assert_string_equal(found->str, "--singlemethodtypename \"Box,Lib\" --singlemethodname \"Get\" "
                                    "--singlemethodindex 4\n");
}

UNIT_TEST(a_literal_is_named_by_its_text_and_only_from_its_own_assembly)
{
    g_autoptr(GString) file = make_assembly(&(struct shape){1, 1, false, "a; b\n", "#~"});
    struct assembly_tables tables;
    assert_true(assembly_tables_read(&tables, (struct text){file->str, file->len}));
    struct cell_sources sources = {.input = &tables};

    g_autofree char *name = cell_names_make(text_of(LITERAL_CELL "Lib:70000001"), &sources);
    assert_string_equal(name, "String \"a\\u003B b\\u000A\"");
    assert_null(cell_names_make(text_of(LITERAL_CELL "Other:70000001"), &sources));
    assert_null(cell_names_make(text_of(LITERAL_CELL "Lib:70001000"), &sources));
}

static void assert_inside(struct text part, struct text file)
{
    assert_true(part.length == 0 ||
                (part.data >= file.data && part.data + part.length <= file.data + file.length));
}

UNIT_TEST(nothing_that_is_read_from_a_damaged_file_lies_outside_it)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(GString) sound = make_assembly(&(struct shape){3, 4, false, "text", "#~"});
    g_autoptr(GArray) no_attempts = crossgen2_read_log(text_of(""), 1);
    for (int round = 0; round < DAMAGE_ROUNDS; round++) {
        g_autofree char *bytes = g_memdup2(sound->str, sound->len);
        struct text file = {bytes, sound->len};
        for (int i = g_rand_int_range(random, 1, 8); i > 0; i--)
            bytes[g_rand_int_range(random, 0, (int)file.length)] = (char)g_rand_int(random);

        struct assembly_tables tables;
        struct text utf16;
        bool is_readable = assembly_tables_read(&tables, file);
        uint32_t rows = assembly_tables_rows(&tables, TABLE_TYPE_REF);
        assert_in_range(rows, 0, is_readable ? file.length : 0);
        assert_inside(assembly_tables_other_assembly(&tables, TYPE_REF_SCOPE, rows), file);
        if (assembly_tables_literal(&tables, LITERAL_TOKEN, &utf16))
            assert_inside(utf16, file);
        g_autoptr(GString) found = g_string_new(NULL);
        left_out_find(file, no_attempts, add_repro, found);
        assert_true(is_readable || found->len == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_found_whatever_the_widths_of_the_columns),
        cmocka_unit_test(a_method_is_left_out_if_it_has_a_body_and_no_instantiation),
        cmocka_unit_test(a_literal_is_named_by_its_text_and_only_from_its_own_assembly),
        cmocka_unit_test(nothing_that_is_read_from_a_damaged_file_lies_outside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
