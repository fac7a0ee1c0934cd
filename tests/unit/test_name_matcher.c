#include "jit/model/name_matcher.h"
#include "tests/support/unit.h"

#define TO_DICTIONARY                                                                              \
    "System.Linq.Enumerable:ToDictionary[System.__Canon,int]("                                     \
    "System.Collections.Generic.IEnumerable`1[System.__Canon],System.Func`2[System.__Canon,int]):" \
    "System.Collections.Generic.Dictionary`2[int,System.__Canon]"
#define MOVE_NEXT "System.Collections.Generic.List`1+Enumerator[int]:MoveNext():bool:this"
#define CONSTRUCTOR "System.Collections.Generic.List`1[int]:.ctor(int):this"
#define COUNT "System.Collections.Generic.List`1[int]:get_Count():int:this"
#define LAMBDA "App.Program+<>c:<Main>b__0_0(ubyte,byref):System.String:this"

static enum name_match rate(const char *wanted, const char *method)
{
    g_autoptr(name_matcher_handle) matcher = name_matcher_new(wanted);
    return name_matcher_rate(matcher, text_of(method));
}

UNIT_TEST(each_spelling_has_its_rank)
{
    static const struct {
        const char *wanted, *method;
        enum name_match match;
    } cases[] = {
        {" \t" TO_DICTIONARY "\r\n", TO_DICTIONARY, NAME_EXACT},
        {"; Assembly listing for method " COUNT " (Tier1)", COUNT, NAME_EXACT},
        {"Enumerable.ToDictionary", TO_DICTIONARY, NAME_METHOD},
        {"Enumerable::ToDictionary", TO_DICTIONARY, NAME_METHOD},
        {"enumerable todictionary", TO_DICTIONARY, NAME_METHOD},
        {"Enumerable.ToDictionary<TSource, TKey>(this IEnumerable<TSource> source, "
         "Func<TSource, TKey> keySelector)",
         TO_DICTIONARY, NAME_METHOD},
        {"   at System.Linq.Enumerable.ToDictionary[TSource,TKey](IEnumerable`1 source, "
         "Func`2 keySelector) in C:\\src\\ToCollection.cs:line 12",
         TO_DICTIONARY, NAME_METHOD},
        {"; System.Linq.Enumerable.ToDictionary[[System.__Canon, System.Private.CoreLib]]("
         "System.Collections.Generic.IEnumerable`1<System.__Canon>, "
         "System.Func`2<System.__Canon,Int32>)",
         TO_DICTIONARY, NAME_METHOD},
        {"Enumerable.ToDictionary(input: Array, size: 10)", TO_DICTIONARY, NAME_METHOD},
        {"System.Linq!System.Linq.Enumerable:ToDictionary(*)", TO_DICTIONARY, NAME_METHOD},
        {"*ToDictionary*", TO_DICTIONARY, NAME_PART},
        {"*Enumerable:To?ict*", TO_DICTIONARY, NAME_PART},
        {"ble:todict", TO_DICTIONARY, NAME_PART},
        {"Enumerable.ToDictionary(IEnumerable<T>)", TO_DICTIONARY, NAME_OTHER_SIGNATURE},
        {"linq todict", TO_DICTIONARY, NAME_WORDS},
        {"todict linq", TO_DICTIONARY, NAME_NONE},
        {"*ToList*", TO_DICTIONARY, NAME_NONE},
        {"List<T>.Enumerator.MoveNext()", MOVE_NEXT, NAME_METHOD},
        {"List`1.Enumerator.MoveNext(int)", MOVE_NEXT, NAME_OTHER_SIGNATURE},
        {"at System.Collections.Generic.List`1..ctor(Int32 capacity)", CONSTRUCTOR, NAME_METHOD},
        {"List<int>..ctor(long)", CONSTRUCTOR, NAME_OTHER_SIGNATURE},
        {"List<int>.Count", COUNT, NAME_METHOD},
        {"at App.Program.<>c.<Main>b__0_0(Boolean flag, Int32& n)", LAMBDA, NAME_METHOD},
        {"", COUNT, NAME_PART},
        {"[[", COUNT, NAME_NONE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (rate(cases[i].wanted, cases[i].method) != cases[i].match)
            fail_msg("%s: %d", cases[i].wanted, rate(cases[i].wanted, cases[i].method));
}

UNIT_TEST(any_part_of_a_name_finds_it_and_any_text_is_safe)
{
    const char *const methods[] = {(TO_DICTIONARY), MOVE_NEXT, CONSTRUCTOR, COUNT, LAMBDA};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        const char *method = methods[g_rand_int_range(random, 0, G_N_ELEMENTS(methods))];
        int start = g_rand_int_range(random, 0, (int)strlen(method));
        g_autofree char *part = g_strndup(method + start, g_rand_int_range(random, 1, 200));
        assert_true(rate(part, method) >= NAME_PART);

        static const char marks[] = "()[]<>,.:*?`! \xff";
        for (int j = 0; j < 4; j++)
            part[g_rand_int_range(random, 0, (int)strlen(part))] =
                marks[g_rand_int_range(random, 0, sizeof marks - 1)];
        g_autoptr(name_matcher_handle) matcher = name_matcher_new(part);
        name_matcher_offer(matcher, part);
        name_matcher_rate(matcher, text_of(method));
        rate(method, part);
    }
}

UNIT_TEST(the_nearest_names_come_once_each_and_best_first)
{
    g_autoptr(name_matcher_handle) matcher = name_matcher_new("Enumerable.ToDictonary");
    const char *const methods[] = {COUNT, "System.Linq.ParallelEnumerable:ToDictionaries()",
                                   TO_DICTIONARY, LAMBDA, TO_DICTIONARY};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        name_matcher_offer(matcher, methods[i]);
    g_auto(GStrv) nearest = name_matcher_nearest(matcher);
    g_autofree char *joined = g_strjoinv(" ", nearest);
    assert_string_equal(
        joined,
        "System.Linq.Enumerable:ToDictionary System.Linq.ParallelEnumerable:ToDictionaries");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_has_its_rank),
        cmocka_unit_test(any_part_of_a_name_finds_it_and_any_text_is_safe),
        cmocka_unit_test(the_nearest_names_come_once_each_and_best_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
