/* Naming the handles of crossgen2's listings, and comparing listings by those names. */
#include "tests/support/unit.h"

#include "jit/engines/crossgen2/cell_names.h"
#include "jit/engines/crossgen2/handles.h"
#include "jit/engines/crossgen2/symbols.h"
#include "jit/normal/handle_names.h"
#include "jit/normal/listing_diff.h"
#include "tests/support/pe_file.h"

#define ROUNDS 400
#define METHODS 8
#define METHOD_SPACING 16
#define FIRST_CELL 0x30ff0
#define CELL_MARK "Imports->SignaturePointer_"

/* What crossgen2 would write for overloads that have the same code, but for the type of the object
 * that each makes: method i makes "Type<i>". */
struct output {
    enum arch arch;
    GString *log;
    GString *listings;
    GString *image;
    GString *map;
};

static void add_listing(struct output *output, const char *name)
{
    g_string_append_printf(
        output->listings, "; Assembly listing for method A:%s() (FullOpts)\n\nG_M000_IG01:\n%s\n",
        name,
        output->arch == ARCH_X64
            ? "       FF1500000000         call     [CORINFO_HELP_READYTORUN_NEW]\n"
              "       EB00                 jmp      SHORT G_M000_IG01\n\n; Total bytes of code 8\n"
            : "        9000000B          adrp    x11, [HIGH RELOC #0x420068]\n"
              "        9100016B          add     x11, x11, [LOW RELOC #0x420068]\n\n"
              "; Total bytes of code 8\n");
}

static void add_code(GString *code, enum arch arch, uint32_t address, uint32_t cell)
{
    if (arch == ARCH_X64) {
        pe_file_add_number(code, 0x15ff, 2);
        pe_file_add_number(code, cell - (address + 6), 4);
        pe_file_add_number(code, 0xf8eb, 2);
    } else {
        uint32_t pages = (cell >> 12) - (address >> 12);
        pe_file_add_number(code, 0x9000000b | (pages & 3) << 29 | pages >> 2 << 5, 4);
        pe_file_add_number(code, 0x9100016b | (cell & 0xfff) << 10, 4);
    }
    pe_file_add_number(code, 0, METHOD_SPACING - 8);
}

static void add_method_rows(GString *map, uint32_t address, unsigned method, bool is_shifted)
{
    g_autofree char *symbol =
        method ? g_strdup_printf("Lib_A__Make_%u", method - 1) : g_strdup("Lib_A__Make");
    if (is_shifted)
        g_string_append_printf(map, "0x%08X,0,0,.text,%s,EmptyNode\n", address, symbol);
    g_string_append_printf(map, "0x%08X,8,0,.text,%s,MethodWithGCInfo\n", address,
                           is_shifted ? "__Empty" : symbol);
}

static void make_output(struct output *output, GRand *random, enum arch arch, const char *name)
{
    *output = (struct output){arch, g_string_new(NULL), g_string_new(NULL), NULL,
                              g_string_new("Rva,Length,Relocs,Section,Symbol,Node Type\n")};
    g_autoptr(GString) code = g_string_new(NULL);
    /* The image has the methods in another order than the log. */
    unsigned step = 2 * g_rand_int_range(random, 0, METHODS / 2) + 1;
    for (unsigned i = 0; i < METHODS; i++) {
        g_string_append_printf(output->log,
                               "Compiling [Lib]A.%s()\nSingle method repro args:"
                               "--singlemethodtypename \"A,Lib\" --singlemethodname \"%s\" "
                               "--singlemethodindex %u\n",
                               name, name, i + 1);
        add_listing(output, name);
        unsigned method = (i * step + 3) % METHODS;
        uint32_t address = PE_FILE_CONTENT_ADDRESS + i * METHOD_SPACING;
        add_code(code, output->arch, address, FIRST_CELL + 8 * method);
        add_method_rows(output->map, address, method, g_rand_boolean(random));
    }
    /* The first cell shares its row with the table of cells. */
    for (unsigned i = 0; i < METHODS; i++)
        g_string_append_printf(
            output->map, "0x%08X,%s" CELL_MARK "NewObjectSignature: Type<%u,>%s\n",
            FIRST_CELL + 8 * i, i ? ",,.data,," : "64,0,.data,", i, i ? "" : ",ImportTable");
    output->image = pe_file_new((struct text){code->str, code->len});
}

static struct text text_in(const GString *string)
{
    return (struct text){string->str, string->len};
}

/* How many methods get their own name. Any other must be marked as having none. Frees `output`. */
static unsigned count_named(struct output *output)
{
    g_autoptr(GArray) attempts = crossgen2_read_log(text_in(output->log), 1);
    assert_true(crossgen2_tie_listings(attempts, 0, text_in(output->listings), true, NULL));
    struct handles *handles = handles_new(&(struct handle_sources){
        output->arch, text_of(""), text_in(output->image), text_in(output->map), attempts});
    unsigned named = 0;
    for (unsigned i = 0; i < METHODS; i++) {
        struct text listing =
            handles_name(handles, &g_array_index(attempts, struct crossgen2_attempt, i));
        g_autofree char *expected = g_strdup_printf("]" HANDLE_MARK "NewObject Type<%u,>\n", i);
        bool is_named = text_find(listing, expected);
        assert_int_equal(handle_names_count_unknown(listing), !is_named);
        named += is_named;
    }
    handles_free(handles);
    GString *strings[] = {output->log, output->listings, output->image, output->map};
    for (unsigned i = 0; i < G_N_ELEMENTS(strings); i++)
        g_string_free(strings[i], TRUE);
    return named;
}

UNIT_TEST(overloads_with_the_same_code_get_their_own_names)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    struct output output;
    for (int round = 0; round < ROUNDS; round++) {
        make_output(&output, random, g_rand_boolean(random) ? ARCH_X64 : ARCH_ARM64, "Make");
        assert_int_equal(count_named(&output), METHODS);
    }
}

UNIT_TEST(methods_that_cannot_be_told_apart_get_no_name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    struct output output;
    make_output(&output, random, ARCH_ARM64, "NotInTheMap");
    assert_int_equal(count_named(&output), 0);
}

UNIT_TEST(the_only_method_left_is_found_without_its_symbol)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    struct output output;
    make_output(&output, random, ARCH_ARM64, "Make");
    assert_int_equal(g_string_replace(output.map, "Lib_A__Make_3", "Unforeseen", 0), 1);
    assert_int_equal(count_named(&output), METHODS);
}

UNIT_TEST(other_code_under_the_right_symbol_gives_no_name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    struct output output;
    make_output(&output, random, ARCH_X64, "Make");
    g_string_replace(output.listings, "FF15", "FF25", 1);
    assert_int_equal(count_named(&output), METHODS - 1);
}

UNIT_TEST(files_that_are_cut_short_give_no_wrong_name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    struct output output;
    for (int round = 0; round < ROUNDS; round++) {
        make_output(&output, random, g_rand_boolean(random) ? ARCH_X64 : ARCH_ARM64, "Make");
        GString *cut = round % 4 ? output.map : output.image;
        g_string_truncate(cut, g_rand_int_range(random, 0, (int)cut->len));
        assert_in_range(count_named(&output), 0, METHODS - 1);
    }
}

static const char *const descriptions[][2] = {
    {"Import([JMP] Call) -> SignaturePointer_MethodFixupSignature(MethodEntry: A__B_1; "
     "Lib:06000003",
     "MethodEntry A__B_1"},
    {CELL_MARK "TypeFixupSignature(IsInstanceOf): Lib_Cat", "IsInstanceOf Lib_Cat"},
    {CELL_MARK "FieldFixupSignature(FieldOffset): Lib_A__x; Lib:04000001", "FieldOffset Lib_A__x"},
    {CELL_MARK "NewArraySignature: __Array<Char>", "NewArray __Array<Char>"},
    {CELL_MARK "ReadyToRunHelper_Throw", "Helper Throw"},
    {CELL_MARK
     "GenericLookupSignature(CORINFO_LOOKUP_THISOBJ / VirtualEntry: I::I__M [Lib:0A000001] "
     "(A__Caller)",
     "Lookup VirtualEntry I__M"},
    {CELL_MARK "DelegateCtor(Action -> " CELL_MARK "MethodFixupSignature(MethodEntry: A__B; "
               "Lib:06000001; [Lib]A.B(); Lib:06000001)",
     "DelegateCtor Action MethodEntry A__B"},
    {CELL_MARK "FutureSignature: Lib:06000001", NULL},
};

UNIT_TEST(a_name_has_no_token_and_an_unknown_kind_has_no_name)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        g_autofree char *name =
            cell_names_make(text_of(descriptions[i][0]), &(struct cell_sources){0});
        assert_string_equal(name ? name : "none", descriptions[i][1] ? descriptions[i][1] : "none");
    }
}

#define GENERIC_REPRO                                                                              \
    "--singlemethodtypename \"N.Box`2+<Run>d__1[[System.Byte],[System.Nullable`1[[N.P,My.Lib]]]]," \
    "My.Lib\" --singlemethodname \".ctor\" --singlemethodindex 3 --singlemethodgenericarg "        \
    "\"System.__Canon\" --singlemethodgenericarg \"System.Guid\""

UNIT_TEST(a_symbol_follows_from_the_repro_arguments)
{
    g_autofree char *symbol = symbols_guess(text_of(GENERIC_REPRO));
    assert_string_equal(symbol, "My_Lib_N_Box_2__Run_d__1<UInt8__S_P_CoreLib_System_Nullable_1<"
                                "My_Lib_N_P>>___ctor_1<System___Canon__S_P_CoreLib_System_Guid>");
    assert_null(
        symbols_guess(text_of("--singlemethodtypename \"A,B\" --singlemethodname \"\u732b\" "
                              "--singlemethodindex 1")));
}

static char *garble(GRand *random, const char *text, size_t *length)
{
    *length = g_rand_int_range(random, 1, (int)strlen(text) + 1);
    char *garbled = g_memdup2(text, *length);
    for (int i = g_rand_int_range(random, 0, 4); i > 0; i--)
        garbled[g_rand_int_range(random, 0, (int)*length)] =
            "\n;[],\" :)"[g_rand_int_range(random, 0, 10)];
    return garbled;
}

UNIT_TEST(garbled_text_gives_no_name_that_would_break_a_listing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(12);
    for (int round = 0; round < 20 * ROUNDS; round++) {
        size_t length;
        g_autofree char *description =
            garble(random, descriptions[round % G_N_ELEMENTS(descriptions)][0], &length);
        g_autofree char *name =
            cell_names_make((struct text){description, length}, &(struct cell_sources){0});
        assert_true(!name || (*name && !strpbrk(name, "\n;")));
        g_autofree char *repro = garble(random, GENERIC_REPRO, &length);
        g_autofree char *symbol = symbols_guess((struct text){repro, length});
        assert_true(!symbol || !strpbrk(symbol, "\n;[],\" :)"));
    }
}

static char *without_handles(struct text listing)
{
    g_autoptr(GRegex) handle =
        g_regex_new("(?<=reloc |RELOC )#?(0x)*[0-9a-fA-F]+| ; refers to \\?", 0, 0, NULL);
    return g_regex_replace(handle, listing.data, (gssize)listing.length, 0, "", 0, NULL);
}

UNIT_TEST(naming_a_garbled_listing_changes_only_its_handles)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(13);
    unsigned marked = 0;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        struct output output = {g_rand_boolean(random) ? ARCH_X64 : ARCH_ARM64,
                                .listings = g_string_new(NULL)};
        add_listing(&output, "Make");
        g_autofree char *sound = g_string_free(output.listings, FALSE);
        struct crossgen2_attempt attempt = {.repro = text_of("")};
        g_autofree char *garbled = garble(random, sound, &attempt.listing.length);
        attempt.listing.data = garbled;
        g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof attempt);
        g_array_append_val(attempts, attempt);

        struct handles *handles =
            handles_new(&(struct handle_sources){g_rand_int_range(random, ARCH_X64, ARCH_ARM + 1),
                                                 text_of(""), text_of(""), text_of(""), attempts});
        struct text named = handles_name(handles, &attempt);
        g_autofree char *before = without_handles(attempt.listing);
        g_autofree char *after = without_handles(named);
        assert_string_equal(after, before);
        marked += handle_names_count_unknown(named) > 0;
        handles_free(handles);
    }
    assert_true(marked > 0);
}

#define TWO_LOADS                                                                                  \
    "       488B0500000000       mov      rax, qword ptr [(reloc 0x4200%02x)]%s\n"                 \
    "       488B0D00000000       mov      rcx, qword ptr [(reloc 0x420800)] ; refers to Z\n"

static enum status status_of(const char *base, const char *diff)
{
    g_autofree char *one = g_strdup_printf(TWO_LOADS, 8, base);
    g_autofree char *other = g_strdup_printf(TWO_LOADS, 16, diff);
    return listing_diff_status((struct text[]){text_of(one), text_of(other)}, true);
}

UNIT_TEST(only_two_names_that_differ_make_a_change)
{
    assert_int_equal(status_of(" ; refers to A", " ; refers to B"), STATUS_CHANGED);
    assert_int_equal(status_of(" ; refers to A", " ; refers to A"), STATUS_SAME);
    assert_int_equal(status_of(" ; refers to A", " ; refers to ?"), STATUS_SAME);
    assert_int_equal(status_of("", " ; refers to A"), STATUS_SAME);

    assert_int_equal(status_of(" ; refers to A ; also X", " ; refers to B ; also X"), STATUS_SAME);
    assert_int_equal(status_of(" ; refers to A ; also X", " ; refers to A"), STATUS_SAME);
    assert_int_equal(status_of(" ; refers to A ; also X", " ; refers to B"), STATUS_CHANGED);

    /* The JIT's own comment still counts. */
    assert_int_equal(status_of(" ; C ; refers to A", " ; C ; refers to ?"), STATUS_SAME);
    assert_int_equal(status_of(" ; C ; refers to A", " ; C ; refers to B"), STATUS_CHANGED);
    assert_int_equal(status_of(" ; C ; refers to ?", " ; D ; refers to ?"), STATUS_CHANGED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overloads_with_the_same_code_get_their_own_names),
        cmocka_unit_test(methods_that_cannot_be_told_apart_get_no_name),
        cmocka_unit_test(the_only_method_left_is_found_without_its_symbol),
        cmocka_unit_test(other_code_under_the_right_symbol_gives_no_name),
        cmocka_unit_test(files_that_are_cut_short_give_no_wrong_name),
        cmocka_unit_test(a_name_has_no_token_and_an_unknown_kind_has_no_name),
        cmocka_unit_test(a_symbol_follows_from_the_repro_arguments),
        cmocka_unit_test(garbled_text_gives_no_name_that_would_break_a_listing),
        cmocka_unit_test(naming_a_garbled_listing_changes_only_its_handles),
        cmocka_unit_test(only_two_names_that_differ_make_a_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
