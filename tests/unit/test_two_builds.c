/* What pairs the methods of two builds, and what --method keeps. */
#include "jit/analysis/lineup.h"
#include "jit/model/generated_names.h"
#include "jit/model/method_filter.h"
#include "tests/support/unit.h"

UNIT_TEST(methods_that_an_edit_left_alone_keep_their_partners)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    for (int trial = 0; trial < 500; trial++) {
        g_autoptr(GArray) base = g_array_new(FALSE, FALSE, sizeof(struct lineup_member));
        g_autoptr(GArray) diff = g_array_new(FALSE, FALSE, sizeof(struct lineup_member));
        for (uint64_t code = 0; code < 12; code++) {
            struct lineup_member member = {code, g_rand_int_range(random, 1, 50)};
            if (g_rand_int_range(random, 0, 4))
                g_array_append_val(base, member);
            if (g_rand_int_range(random, 0, 4))
                g_array_append_val(diff, member);
        }
        g_autofree unsigned *partners = lineup_pair((const GArray *[]){base, diff});
        for (unsigned i = 0; i < diff->len; i++) {
            for (unsigned j = 0; j < base->len; j++)
                if (g_array_index(base, struct lineup_member, j).code ==
                    g_array_index(diff, struct lineup_member, i).code)
                    assert_int_equal(partners[i], j);
            for (unsigned earlier = 0; earlier < i; earlier++)
                assert_true(partners[i] == LINEUP_NO_PARTNER || partners[earlier] != partners[i]);
        }
    }
}

UNIT_TEST(generated_numbers_are_told_from_the_users_own)
{
    static const struct {
        const char *one, *other;
        bool are_alike;
    } cases[] = {
        {"A+<>c:<Run>b__3_0(int)", "A+<>c:<Run>b__12_1(int)", true},
        {"A+<>c__DisplayClass4_0:<Run>b__0()", "A+<>c__DisplayClass5_0:<Run>b__1()", true},
        {"A+<Get>d__7:MoveNext()", "A+<Get>d__8:MoveNext()", true},
        {"A:<Get>g__Local|2_0(int)", "A:<Get>g__Local|3_0(int)", true},
        {"A:<Get>g__Local1|2_0(int)", "A:<Get>g__Local2|2_0(int)", false},
        {"A:Sum2(int)", "A:Sum3(int)", false},
        {"String \"<Run>b__3_0\"", "String \"<Run>b__4_0\"", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) one = g_string_new(NULL);
        g_autoptr(GString) other = g_string_new(NULL);
        generated_names_erase(one, text_of(cases[i].one));
        generated_names_erase(other, text_of(cases[i].other));
        assert_int_equal(g_string_equal(one, other), cases[i].are_alike);
        generated_names_renumber(g_string_truncate(other, 0), text_of(cases[i].other),
                                 text_of(cases[i].one));
        assert_int_equal(g_str_equal(other->str, cases[i].one), cases[i].are_alike);
    }
}

UNIT_TEST(a_glob_stands_for_the_end_of_a_name)
{
    static const struct {
        const char *glob;
        bool keeps;
    } cases[] = {{"List:Add", true}, {"list:add*", true}, {"Add", true},     {"Generic.*", true},
                 {"ist:Add", false}, {"List:Ad", false},  {"Set:Add", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(method_filter_handle) filter =
            method_filter_new((char *[]){(char *)cases[i].glob, NULL});
        assert_int_equal(
            method_filter_keeps(filter, "System.Collections.Generic.List`1[int]:Add(int):this"),
            cases[i].keeps);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_that_an_edit_left_alone_keep_their_partners),
        cmocka_unit_test(generated_numbers_are_told_from_the_users_own),
        cmocka_unit_test(a_glob_stands_for_the_end_of_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
