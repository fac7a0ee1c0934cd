#include "tests/support/unit.h"

#include "jit/engines/superpmi/diffable.h"
#include "jit/engines/superpmi/log_line.h"
#include "jit/engines/superpmi/pairing.h"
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

static void free_listing(void *listing)
{
    g_string_free(listing, true);
}

/* Each word is a one-letter name, or "?" for none, and a one-digit size. In `expected`, each
 * context has the index of its listing or "?". */
static void expect_pairing(const char *context_words, const char *listing_words,
                           const char *expected)
{
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func(free_listing);
    g_auto(GStrv) listed = g_strsplit(listing_words, " ", -1);
    for (GStrv word = listed; *word; word++) {
        GString *listing = g_string_new(NULL);
        g_string_printf(listing,
                        "; Assembly listing for method %c (Tier1)\n; Total bytes of code %c\n",
                        (*word)[0], (*word)[1]);
        g_ptr_array_add(listings, listing);
    }
    g_auto(GStrv) words = g_strsplit(context_words, " ", -1);
    unsigned count = g_strv_length(words);
    g_autofree struct pairing_context *contexts = g_new(struct pairing_context, count);
    for (unsigned i = 0; i < count; i++) {
        contexts[i] =
            (struct pairing_context){words[i][1] - '0', *words[i] == '?' ? NULL : words[i]};
        words[i][1] = '\0';
    }
    g_autofree int *chosen = pairing_find(contexts, count, listings);
    g_autoptr(GString) found = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append_c(found, chosen[i] == PAIRING_UNKNOWN ? '?' : '0' + chosen[i]);
    assert_string_equal(found->str, expected);
}

UNIT_TEST(a_listing_is_paired_only_where_no_other_could_be)
{
    expect_pairing("?5 ?5 ?5", "a5 b5 c5", "012");
    expect_pairing("a5 c5", "a5 b5 c5", "02");
    expect_pairing("?4 ?5 ?6", "a4 b5 c5 d6", "0?3");
    expect_pairing("a5 b5", "a5 a5 b5", "?2");
    expect_pairing("a5 b5", "a5 c5", "??");
    expect_pairing("?5 ?6", "a5 b7", "??");
    expect_pairing("?5 ?5", "a5", "??");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forced_options_follow_the_jit_and_the_user),
        cmocka_unit_test(an_asserts_note_leaves_out_the_method),
        cmocka_unit_test(a_listing_is_paired_only_where_no_other_could_be),
        cmocka_unit_test(a_diffable_listing_has_no_code_bytes_or_offsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
