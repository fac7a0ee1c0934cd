/* One process's output, written by hand in the words of superpmi 8 and 9. */
#include "tests/support/unit.h"

#include "jit/engines/superpmi/printed_verdicts.h"
#include "jit/engines/superpmi/transcript.h"

#define LISTING(name, body, bytes)                                                                 \
    "; Assembly listing for method " name " (Tier1)\n; Tier1 code\n\nG_M7_IG01:\n       " body     \
    "\n\n; Total bytes of code " bytes ", prolog size 0, PerfScore 1.25, instruction count 2, "    \
    "allocated bytes for code " bytes " (MethodHash=0000002a) for method " name " (Tier1)\n"       \
    "; ============================================================\n\n"                           \
    "Unwind Info:\n  >> Start offset   : 0x000000 (not in unwind data)\n"

#define FIRST LISTING("Shop.Cart:Count():int:this", "mov      eax, 1", "6")
#define MISSES_LATE LISTING("Shop.Cart:Weight():int:this", "mov      eax, 2", "6")
#define CUT_SHORT "; Assembly listing for method Shop.Cart:Sum():int (Tier1)\n       call     "
#define LAST LISTING("Shop.Cart:Weight():int", "mov      eax, 3", "6")

/* Contexts 2 and 4 miss, 3 asserts, and 5 succeeds without code. */
#define COUNT 6
static const char *const methods[COUNT] = {
    "Shop.Cart:Count():int:this", "Shop.Cart:Weight():int:this", "Shop.Cart:.ctor():this",
    "Shop.Cart:Sum():int",        "Shop.Cart:Invalid()",         "Shop.Cart:Weight():int",
};

static struct transcript make_transcript(void)
{
    return (struct transcript){
        .standard_output = text_of(
            "MISSING: Method context 2 failed to replay: SuperPMI assertion failed (missing map "
            "GetHelperFtn): key 7\n"
            "ISSUE: <ASSERT> #3 src/coreclr/jit/morph.cpp (90) - Assertion failed 'tree != "
            "nullptr' in 'Shop.Cart:.ctor():this' during 'Morph - Global' (IL size 7; hash "
            "0x0000002b; Tier0)\n\n"
            "MISSING: Method context 4 failed to replay: SuperPMI assertion 'index != -1' failed "
            "(\"Didn't find Item (in Get)\")\n"
            "Loaded 6  Jitted 6  FailedCompile 3 Excluded 0 Missing 2\n"),
        .standard_error = text_of("ERROR: Exception thrown: DebugBreak or AV Exception 123\n"
                                  "ERROR: Method 3 of size 7 failed to load and compile correctly "
                                  "(root/libclrjit.so).\n"),
        .printed = text_of(FIRST MISSES_LATE CUT_SHORT LAST),
        .sizes = text_of("METHOD_NUMBER,ASM_CODE_SIZE\n1,6\n5,0\n6,6\n"),
        .listings = true,
        .count = COUNT,
    };
}

static void settle(const struct transcript *transcript, struct replayed contexts[COUNT])
{
    struct replayed *pointers[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        pointers[i] = &contexts[i];
    assert_true(transcript_is_whole(transcript));
    assert_true(transcript_settle(transcript, pointers, ERROR_NOT_NEEDED));
    assert_string_equal(contexts[1].note,
                        "SuperPMI assertion failed (missing map GetHelperFtn): key 7");
    assert_int_equal(contexts[2].outcome, OUTCOME_ASSERT);
    assert_string_equal(contexts[2].method, methods[2]);
    assert_int_equal(contexts[3].outcome, OUTCOME_MISSED);
    assert_true(g_str_has_prefix(contexts[4].note, "no code"));
}

static void free_all(struct replayed contexts[COUNT])
{
    for (unsigned i = 0; i < COUNT; i++)
        replayed_fini(&contexts[i]);
}

UNIT_TEST(with_the_names_of_release_9_one_process_settles_all)
{
    struct transcript transcript = make_transcript();
    transcript.methods = methods;
    struct replayed contexts[COUNT] = {0};
    settle(&transcript, contexts);
    assert_string_equal(contexts[0].printed->str, FIRST);
    assert_string_equal(contexts[5].printed->str, LAST);
    free_all(contexts);
}

UNIT_TEST(without_names_the_listings_of_one_size_stay_open)
{
    struct transcript transcript = make_transcript();
    struct replayed contexts[COUNT] = {0};
    settle(&transcript, contexts);
    assert_int_equal(contexts[0].outcome, OUTCOME_ABSENT);
    assert_int_equal(contexts[5].outcome, OUTCOME_ABSENT);
    free_all(contexts);
}

/* Context 2 differs, 3 misses, and the comparison of 4 throws. */
static struct transcript make_two_jit_transcript(void)
{
    return (struct transcript){
        .standard_output =
            text_of("ISSUE: <ASM_DIFF> main method 2 of size 0 differs\n"
                    "MISSING: Method context 3 failed to replay: SuperPMI assertion failed\n"
                    "Loaded 4  Jitted 4  FailedCompile 1 Excluded 0 Missing 1 Diffs 1\n"),
        .standard_error =
            text_of("ERROR: main method 4 of size 0 failed to load and compile correctly.\n"),
        .sizes = text_of("METHOD_NUMBER,ASM_CODE_SIZE\n1,6\n2,9\n4,6\n"),
        .count = 4,
    };
}

UNIT_TEST(release_8_calls_the_same_only_what_it_compared)
{
    struct transcript transcript = make_two_jit_transcript();
    g_autofree enum printed_verdict *verdicts = printed_verdicts_read(&transcript, NULL);
    assert_int_equal(verdicts[0], PRINTED_SAME);
    assert_int_equal(verdicts[1], PRINTED_DIFFERS);
    assert_int_equal(verdicts[2], PRINTED_NOT_COMPARED);
    assert_int_equal(verdicts[3], PRINTED_NOT_COMPARED);
}

UNIT_TEST(a_lost_verdict_is_an_error)
{
    struct transcript transcript = make_two_jit_transcript();
    struct text first_line;
    text_next_line(&transcript.standard_output, &first_line);
    g_autoptr(GError) error = NULL;
    g_autofree enum printed_verdict *verdicts = printed_verdicts_read(&transcript, &error);
    assert_null(verdicts);
    assert_non_null(strstr(error->message, "named 0 contexts that differ"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_the_names_of_release_9_one_process_settles_all),
        cmocka_unit_test(without_names_the_listings_of_one_size_stay_open),
        cmocka_unit_test(release_8_calls_the_same_only_what_it_compared),
        cmocka_unit_test(a_lost_verdict_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
