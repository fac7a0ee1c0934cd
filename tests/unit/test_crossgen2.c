/* Reading crossgen2's log, and giving each method its own listing. */
#include "tests/support/unit.h"

#include "jit/engines/crossgen2/crossgen2.h"

#define ROUNDS 300
#define METHODS 12

static void log_method(GString *log, const char *name, int index)
{
    g_string_append_printf(log,
                           "Compiling [A]A.B.%s()\nSingle method repro args:--singlemethodtypename "
                           "\"A.B,A\" --singlemethodname \"%s\" --singlemethodindex %d\n",
                           name, name, index);
}

static void start_listing(GString *listings, const char *name)
{
    g_string_append_printf(listings,
                           "; Assembly listing for method A.B:%s() (FullOpts)\n\nG_M000_IG01:\n"
                           "       C3                   ret",
                           name);
}

static void add_listing(GString *listings, const char *name, int bytes)
{
    start_listing(listings, name);
    g_string_append_printf(listings, "\n\n; Total bytes of code %d\n\n", bytes);
}

static GArray *read_and_tie(const GString *log, const GString *listings, bool finished, bool *tied)
{
    GArray *attempts = crossgen2_read_log((struct text){log->str, log->len}, 1);
    *tied = crossgen2_tie_listings(attempts, 0, (struct text){listings->str, listings->len},
                                   finished, NULL);
    return attempts;
}

/* All are overloads of one name, and each listing's size is its method's index. */
UNIT_TEST(methods_keep_their_listings_whatever_is_passed_over)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) log = g_string_new("Processing 12 dependencies\n");
        g_autoptr(GString) listings = g_string_new(NULL);
        bool compiled[METHODS];
        for (int index = 0; index < METHODS; index++) {
            log_method(log, "Get", index);
            int pair = g_rand_int_range(random, 0, 5);
            compiled[index] = pair > 1;
            if (compiled[index])
                add_listing(listings, "Get", index + 1);
            else
                g_string_append(
                    log, pair ? "Info: Method `Get` was not compiled because it throws\n"
                              : "Warning: Method `Get` was not compiled because: it throws\n");
            if (!compiled[index] && g_rand_boolean(random))
                start_listing(listings, "Get");
        }

        bool tied;
        g_autoptr(GArray) attempts = read_and_tie(log, listings, true, &tied);
        assert_true(tied);
        assert_int_equal(attempts->len, METHODS);
        for (int index = 0; index < METHODS; index++) {
            struct crossgen2_attempt attempt =
                g_array_index(attempts, struct crossgen2_attempt, index);
            g_autofree char *footer = g_strdup_printf("; Total bytes of code %d\n", index + 1);
            assert_int_equal(text_find(attempt.listing, footer) != NULL, compiled[index]);
            assert_true(text_equals(attempt.passed_over, compiled[index] ? "" : "it throws"));
        }
    }
}

UNIT_TEST(listings_that_do_not_line_up_are_noticed)
{
    g_autoptr(GString) log = g_string_new(NULL);
    log_method(log, "Open", 1);
    log_method(log, "Close", 1);
    g_autoptr(GString) listings = g_string_new(NULL);
    bool tied;

    add_listing(listings, "Open", 1);
    g_array_unref(read_and_tie(log, listings, true, &tied));
    assert_false(tied);
    g_array_unref(read_and_tie(log, listings, false, &tied));
    assert_true(tied);

    add_listing(listings, "Flush", 1);
    g_array_unref(read_and_tie(log, listings, false, &tied));
    assert_false(tied);
}

UNIT_TEST(each_thread_has_its_own_methods_and_listings)
{
    g_autoptr(GString) log = g_string_new("Compiling [A]A.B.First()\nThread 1\n");
    log_method(log, "Second", 1);
    g_string_append(log, "Thread 0\nSingle method repro args:--singlemethodname \"First\"\n"
                         "Thread 1\nInfo: Method `Second` was not compiled because it throws\n");
    log_method(log, "Third", 1);
    g_autoptr(GArray) attempts = crossgen2_read_log((struct text){log->str, log->len}, 2);
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) third = g_string_new(NULL);
    add_listing(first, "First", 1);
    add_listing(third, "Third", 1);
    assert_false(crossgen2_tie_listings(attempts, 0, text_of(third->str), true, NULL));
    assert_true(crossgen2_tie_listings(attempts, 0, text_of(first->str), true, NULL));
    assert_true(crossgen2_tie_listings(attempts, 1, text_of(third->str), true, NULL));

    const struct crossgen2_attempt *in_log = (void *)attempts->data;
    assert_int_equal(attempts->len, 3);
    assert_true(text_equals(in_log[0].passed_over, "it throws"));
    assert_true(text_equals(in_log[1].method, "[A]A.B.First()"));
    assert_true(text_equals(in_log[1].listing, first->str));
    assert_true(text_equals(in_log[2].listing, third->str));
}

UNIT_TEST(an_assert_outranks_other_complaints)
{
    g_autofree char *plain = crossgen2_complaint(text_of("\nError: No such file\n   at Main()\n"));
    assert_string_equal(plain, "No such file");
    g_autofree char *asserted = crossgen2_complaint(text_of("noise\nAssertion failed 'x'\nmore\n"));
    assert_string_equal(asserted, "Assertion failed 'x'");
    assert_null(crossgen2_complaint(text_of("\n")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_keep_their_listings_whatever_is_passed_over),
        cmocka_unit_test(listings_that_do_not_line_up_are_noticed),
        cmocka_unit_test(each_thread_has_its_own_methods_and_listings),
        cmocka_unit_test(an_assert_outranks_other_complaints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
