#include "tests/support/unit.h"

#include "jit/engines/superpmi/diffable.h"
#include "jit/engines/superpmi/log_line.h"
#include "jit/engines/superpmi/superpmi.h"

static bool has_option(const char *name, const void *jit)
{
    g_auto(GStrv) names = g_strsplit(jit, " ", -1);
    return g_strv_contains((const char *const *)names, name);
}

static void expect_forced(const char *jit, const char *user_options, const char *expected)
{
    g_auto(GStrv) typed = g_strsplit(user_options, " ", -1);
    g_auto(GStrv) forced = superpmi_forced_options(typed, has_option, jit);
    g_autofree char *joined = g_strjoinv(" ", forced);
    assert_true(g_str_has_prefix(joined, "JitEnableNoWayAssert=1 JitNoForceFallback=1 "));
    assert_string_equal(strstr(joined, "JitAlignLoops"), expected);
}

UNIT_TEST(the_forced_options_follow_the_jit_and_the_user)
{
    const char *release = "JitDisasmDiffable JitDisasmWithCodeBytes";
    const char *checked = "JitDisasmDiffable JitDisasmWithCodeBytes JitLsraStats JitEHDump";
    expect_forced(release, "", "JitAlignLoops=0 JitDisasm=* JitDisasmWithCodeBytes=1");
    expect_forced(checked, "", "JitAlignLoops=0 JitDisasm=* JitEHDump=* JitLsraStats=3");
    expect_forced("JitLsraStats", "JitAlignLoops=1", "JitAlignLoops=1 JitDisasm=* JitLsraStats=1");
}

UNIT_TEST(an_asserts_note_leaves_out_the_method)
{
    g_autoptr(GArray) lines = log_line_find_all(
        text_of("  mov rax, ISSUE: <ASSERT> #12 D:\\src\\jit\\lsra.cpp (7) - Assertion failed 'c "
                "== 'x'' in "
                "'A:B(int):this' during 'LSRA allocate' (IL size 9; hash 0x1; Tier1)\r\n\n"));
    assert_int_equal(lines->len, 1);
    const struct log_line *line = &g_array_index(lines, struct log_line, 0);
    g_autofree char *method = NULL;
    g_autofree char *note = log_line_note(line, &method);
    assert_int_equal(line->number, 12);
    assert_string_equal(method, "A:B(int):this");
    assert_string_equal(note, "Assertion failed 'c == 'x'' during 'LSRA allocate' at lsra.cpp (7)");
}

UNIT_TEST(a_diffable_listing_has_no_code_bytes_or_offsets)
{
    g_autofree char *text = diffable_listing(text_of("; Assembly listing for method A:B()\n"
                                                     "G_M1_IG01:  ;; offset=0x0000\n"
                                                     "       55                   push     rbp\n"
                                                     "G_M1_IG02:  ; offs=0x000001, size=0x0001\n"
                                                     "       ret\n"
                                                     "; Total bytes of code 2\n"));
    assert_string_equal(text, "; Assembly listing for method A:B()\n"
                              "G_M1_IG01:\n"
                              "       push     rbp\n"
                              "G_M1_IG02:  ; size=0x0001\n"
                              "       ret\n"
                              "; Total bytes of code 2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forced_options_follow_the_jit_and_the_user),
        cmocka_unit_test(an_asserts_note_leaves_out_the_method),
        cmocka_unit_test(a_diffable_listing_has_no_code_bytes_or_offsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
