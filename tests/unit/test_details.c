#include "tests/support/unit.h"

#include "jit/engines/superpmi/details.h"

#define HEADER_10                                                                                  \
    "Context,Context size,Method full name,Tier name,Base result,Diff result,MinOpts,Has diff,"    \
    "Base instructions,Diff instructions,Base ActualCodeBytes,Diff ActualCodeBytes,"               \
    "Base LoopsCloned,Diff LoopsCloned,Base PerfScore,Diff PerfScore\n"

static bool describe_row(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    GString *out = data;
    g_string_append_printf(out, "%s %s %s", row->context, row->method ? row->method : "-",
                           status_name(row->status));
    FOR_EACH_SIDE (side) {
        g_string_append(out, " [");
        metrics_format(&row->sides[side].metrics, out);
        g_string_append(out, "]");
    }
    g_string_append_c(out, '\n');
    return true;
}

static void expect(const char *csv, const char *expected)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    assert_true(details_read(text_of(csv), 2, describe_row, rows, NULL));
    assert_string_equal(rows->str, expected);
}

UNIT_TEST(counters_keep_their_names_and_zeroes)
{
    expect("\xEF\xBB\xBF" HEADER_10 "\r\n"
           "7,9,\"A:B(\"\"x\"\",y)\",Tier1,Success,Success,FALSE,TRUE,0,0,10,12,0,1,2.5,3.0\r\n"
           "8,9,\"C\",Tier1,Success,Miss,False,False,0,0,10,0,0,0,2.5,0.0",
           "7 A:B(\"x\",y) changed [bytes=10 LoopsCloned=0 perfscore=2.5] "
           "[bytes=12 LoopsCloned=1 perfscore=3]\n"
           "8 C missed [bytes=10 LoopsCloned=0 perfscore=2.5] []\n");
}

UNIT_TEST(release_9_has_sizes_in_other_columns)
{
    expect("Has diff,Diff size,Base size,Context,Diff result,Base result,Base instructions\n"
           "True,5,4,1,Success,Success,900\n",
           "1 - changed [bytes=4 JitInstructions=900] [bytes=5]\n");
}

UNIT_TEST(what_a_release_jit_did_not_measure_is_unknown)
{
    expect(HEADER_10 "1,9,\"\",,Success,Success,False,True,0,0,0,0,0,0,0.000000,0.000000\n"
                     "2,9,\"\",,Success,Success,False,False,0,0,8,8,0,0,0.000000,0.000000\n",
           "1 - changed [] []\n2 - same [bytes=8 LoopsCloned=0] [bytes=8 LoopsCloned=0]\n");
}

UNIT_TEST(a_torn_row_spoils_only_itself)
{
    const char *row = "12,9,\"A:B(x,y)\",Tier1,Success,Success,False,True,0,0,10,12,0,1,2.5,3";
    for (size_t length = strlen("12,"); length < strlen(row); length++) {
        g_autofree char *csv = g_strdup_printf(
            HEADER_10 "%.*s\n13,9,\"\",,Miss,Miss,False,False,0,0,0,0,0,0,0,0\n", (int)length, row);
        expect(csv, "12 - damaged [] []\n13 - missed [] []\n");
    }
    expect(HEADER_10 "12", "line 2 - damaged [] []\n");
}

UNIT_TEST(other_files_are_refused)
{
    const char *const wrong[] = {"", "a,b\n1,2\n", "Context;Base result\n", "Context,Result\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_false(details_read(text_of(wrong[i]), 2, describe_row, NULL, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_keep_their_names_and_zeroes),
        cmocka_unit_test(release_9_has_sizes_in_other_columns),
        cmocka_unit_test(what_a_release_jit_did_not_measure_is_unknown),
        cmocka_unit_test(a_torn_row_spoils_only_itself),
        cmocka_unit_test(other_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
