/* Exact numbers, sets of figures and CSV: what every stored format is made of. */
#include "tests/support/unit.h"

#include "base/table.h"
#include "jit/model/metrics.h"

#define ROUNDS 2000

static void assert_reads_as(const char *text, const char *expected)
{
    fixed value;
    assert_true(fixed_parse(text_of(text), &value));
    assert_string_equal(fixed_format_exact(value).text, expected);
}

UNIT_TEST(numbers_are_read_exactly)
{
    assert_reads_as("0", "0");
    assert_reads_as("-0.00", "0");
    assert_reads_as("4.50", "4.5");
    assert_reads_as("50000000000000008.25", "50000000000000008.25");
    assert_reads_as("2.5e+16", "25000000000000000");
    assert_reads_as("125E-2", "1.25");
    assert_reads_as("0.0000005", "0.000001");
    assert_reads_as("-0.0000004", "0");
    assert_reads_as("7e-400", "0");
}

UNIT_TEST(what_is_no_number_is_refused)
{
    static const char *const texts[] = {"",    "-",   "1,5", "1.", ".5",   "1e",   "1e+",
                                        "nan", "inf", " 1",  "1 ", "0x10", "1e33", "1.2.3"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        fixed value;
        assert_false(fixed_parse(text_of(texts[i]), &value));
    }
}

UNIT_TEST(rounding_is_half_away_from_zero)
{
    assert_string_equal(fixed_format(1005000, 2).text, "1.01");
    assert_string_equal(fixed_format(-1005000, 2).text, "-1.01");
    assert_string_equal(fixed_format(-4000, 2).text, "0.00");
    assert_string_equal(fixed_format(fixed_from_double(1e300), 0).text,
                        "1000000000000000000000000");
}

static fixed random_figure(GRand *random)
{
    fixed value = 0;
    for (int digits = g_rand_int_range(random, 0, 30); digits > 0; digits--)
        value = value * 10 + (g_rand_boolean(random) ? g_rand_int_range(random, 0, 10) : 0);
    return g_rand_boolean(random) ? value : -value;
}

UNIT_TEST(any_figures_survive_their_stored_form)
{
    static const char *const names[] = {METRIC_BYTES, "memory.LSRA_Interval", "LoopsCloned", "x"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        struct metrics written = {0};
        for (int count = g_rand_int_range(random, 0, 6); count > 0; count--)
            metrics_set(&written, names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))],
                        random_figure(random), g_rand_boolean(random));
        g_autoptr(GString) text = g_string_new(NULL);
        metrics_format(&written, text);

        struct metrics read = {0};
        assert_true(metrics_parse(&read, text->str));
        assert_int_equal(read.count, written.count);
        for (unsigned i = 0; i < written.count; i++) {
            const struct figure *figure = metrics_find(&read, written.figures[i].metric);
            assert_true(figure->value == written.figures[i].value);
            assert_int_equal(figure->estimated, written.figures[i].estimated);
        }
        metrics_fini(&written);
        metrics_fini(&read);
    }
}

static bool collect(char **fields, unsigned count, void *data, GError **error G_GNUC_UNUSED)
{
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(data, "<%s>", fields[i]);
    g_string_append_c(data, ';');
    return true;
}

UNIT_TEST(any_fields_survive_csv)
{
    static const char alphabet[] = "a ,\"\r\n\t\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) csv = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        char fields[3][8] = {{0}};
        for (int field = 0; field < 3; field++)
            for (int length = g_rand_int_range(random, 0, 8); length-- > 0;)
                fields[field][length] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        char *row[] = {fields[0], fields[1], fields[2]};
        table_append_row(csv, (const char *const *)row, 3);
        collect(row, 3, expected, NULL);
    }
    g_autoptr(GString) read = g_string_new(NULL);
    assert_true(table_read((struct text){csv->str, csv->len}, collect, read, NULL));
    assert_string_equal(read->str, expected->str);
}

UNIT_TEST(an_unclosed_quote_names_its_row)
{
    g_autoptr(GString) read = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    assert_false(table_read(text_of("a,b\r\n\r\nc,\"d\r\n"), collect, read, &error));
    assert_string_equal(error->message, "row 2 has a stray or unclosed quote");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_exactly),
        cmocka_unit_test(what_is_no_number_is_refused),
        cmocka_unit_test(rounding_is_half_away_from_zero),
        cmocka_unit_test(any_figures_survive_their_stored_form),
        cmocka_unit_test(any_fields_survive_csv),
        cmocka_unit_test(an_unclosed_quote_names_its_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
