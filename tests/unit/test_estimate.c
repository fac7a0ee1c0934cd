#include "tests/support/unit.h"

#include "jit/estimate/estimate.h"

#define X64 "; Emitting BLENDED_CODE for generic X64 on Unix\n"
#define ARM64 "; Emitting BLENDED_CODE for generic ARM64 on Unix\n"
#define FULL_OPTS "; Assembly listing for method A:B() (FullOpts)\n"
#define MIN_OPTS "; Assembly listing for method A:B() (MinOpts)\n"
#define FOOTER "; Total bytes of code 10\n"

#define GROUP(number) "G_M000_IG" #number ":\n"
#define CALL "FF1500000000 call [A:C()]\n" /* costs 3 */
#define RET "C3 ret\n"                     /* costs 1 */
#define TRAP "CC int3\n"
/* Each of these costs 1, or 2 for JMP. Their displacements are wrong, as the JIT's can be. */
#define JE(number) "7401 je SHORT G_M000_IG" #number "\n"
#define JMP(number) "EB01 jmp SHORT G_M000_IG" #number "\n"

#define X64_PROLOG GROUP(01) "55 push rbp\n488BEC mov rbp, rsp\n"
#define X64_PROLOG_COST 1.25
#define STORE "488945F0 mov gword ptr [rbp-0x10], rax\n"
#define LOAD "488B7DF0 mov rdi, gword ptr [rbp-0x10]\n"
#define ARM64_PROLOG                                                                               \
    GROUP(01)                                                                                      \
    "A9BD7BFD stp fp, lr, [sp, #-0x30]!\nF90017F3 str x19, [sp, #0x28]\n"                          \
    "910003FD mov fp, sp\n"
#define ARM64_EPILOG                                                                               \
    "F94017F3 ldr x19, [sp, #0x28]\nA8C37BFD ldp fp, lr, [sp], #0x30\nD65F03C0 ret lr\n"

#define UNKNOWN (-1.0)
#define assert_figure(metric, text, expected)                                                      \
    assert_float_equal(estimate(text, metric), expected, 1e-4)
#define assert_x64_score(body, expected)                                                           \
    assert_figure(METRIC_PERFSCORE, FULL_OPTS X64 X64_PROLOG GROUP(02) body FOOTER,                \
                  X64_PROLOG_COST + (expected))
#define assert_x64_spills(body, expected)                                                          \
    assert_figure(METRIC_SPILLS, FULL_OPTS X64 X64_PROLOG body FOOTER, expected)
#define assert_arm64_spills(body, expected)                                                        \
    assert_figure(METRIC_SPILLS, FULL_OPTS ARM64 ARM64_PROLOG GROUP(02) body ARM64_EPILOG FOOTER,  \
                  expected)

/* Shared by all tests, so that they also meet each other's cache entries. */
static struct estimator *estimator;

static double estimate(const char *text, const char *metric)
{
    struct listing listing;
    assert_true(listing_parse(&listing, text_of(text)));
    estimator_measure(estimator, &listing);
    const struct figure *figure = metrics_find(&listing.metrics, metric);
    double value = figure && figure->estimated ? fixed_to_double(figure->value) : UNKNOWN;
    listing_fini(&listing);
    return value;
}

UNIT_TEST(x64_instructions_cost_by_class_and_operand)
{
    assert_x64_score("488BF8 mov rdi, rax\n", 0.25);
    assert_x64_score(LOAD, 1);
    assert_x64_score("483B7808 cmp rdi, qword ptr [rax+0x08]\n", 3);
    assert_x64_score("48637808 movsxd rdi, dword ptr [rax+0x08]\n", 4);
    assert_x64_score("488D7808 lea rdi, [rax+0x08]\n", 0.5);
    assert_x64_score("488D7C0808 lea rdi, [rax+rcx+0x08]\n", 1);
    assert_x64_score("C1E003 shl eax, 3\nD3E0 shl eax, cl\n", 0.5 + 2);
    assert_x64_score("488B7808 mov rdi, gword ptr [rax+0x08]\n", 2);
    assert_x64_score("0F1100 movups xmmword ptr [rax], xmm0\n", 2);
    assert_x64_score("FF00 inc dword ptr [rax]\n", 3);
    assert_x64_score("F0 lock\n0FC107 xadd dword ptr [rdi], eax\n", 17);
    assert_x64_score("F7F1 div edx:eax, ecx\n", 25);
    assert_x64_score("48F7F1 div rdx:rax, rcx\n", 61);
    assert_x64_score("C5FB58C1 vaddsd xmm0, xmm0, xmm1\n", 3);
    assert_x64_score("0F1F400090 align [5 bytes for IG03]\n", 0.25);
}

UNIT_TEST(rbp_is_the_frame_only_if_the_prolog_says_so)
{
    assert_figure(METRIC_PERFSCORE, FULL_OPTS X64 GROUP(01) "55 push rbp\n" GROUP(02) LOAD FOOTER,
                  1 + 2);
}

UNIT_TEST(arm64_instructions_cost_by_class_and_operand)
{
    assert_figure(METRIC_PERFSCORE,
                  FULL_OPTS ARM64 GROUP(01) "A9BF7BFD stp fp, lr, [sp, #-0x10]!\n" /* 1 */
                                            "910003FD mov fp, sp\n"                /* 0.5 */
                                            "F9400400 ldr x0, [x0, #0x08]\n"       /* 3 */
                                            "F9400BA1 ldr x1, [fp, #0x10]\n"       /* 2 */
                                            "8B010800 add x0, x0, x1, LSL #2\n"    /* 1 */
                                            "A8C17BFD ldp fp, lr, [sp], #0x10\n"   /* 1 */
                                            "D65F03C0 ret lr\n" FOOTER,            /* 1 */
                  9.5);
}

UNIT_TEST(conditional_code_weighs_half)
{
    assert_x64_score(JE(04) GROUP(03) CALL GROUP(04) RET, 1 + 1.5 + 1);
}

UNIT_TEST(code_without_a_label_keeps_its_group_weight)
{
    assert_x64_score(JE(03) CALL GROUP(03) RET, 1 + 3 + 1);
}

#define LOOP CALL JE(04) GROUP(03) CALL GROUP(04) JE(02) GROUP(05) RET

UNIT_TEST(loops_multiply_by_eight_or_four)
{
    assert_x64_score(LOOP, 8 * 4 + 2 * 3 + 8 * 1 + 1);
    assert_x64_score(CALL GROUP(03) CALL JE(03) GROUP(04) JE(02) GROUP(05) RET,
                     8 * 3 + 32 * 4 + 8 * 1 + 1);
}

#define STEP "FFC1 inc ecx\n" /* costs 0.25 */

UNIT_TEST(only_the_test_of_a_loop_that_was_not_inverted_counts_eight)
{
    assert_x64_score(JMP(04) GROUP(03) CALL GROUP(04) STEP JE(03) GROUP(05) RET,
                     2 + 2 * 3 + 8 * 1.25 + 1);
}

UNIT_TEST(the_way_into_an_inverted_loop_weighs_a_quarter)
{
    assert_x64_score(JE(05) GROUP(03) CALL GROUP(04) CALL JE(04) GROUP(05) RET,
                     1 + 0.25 * 3 + 4 * 4 + 1);
}

/* Two loops to choose from. The second one's body is given. */
#define TWO_LOOPS(body)                                                                            \
    JE(05) GROUP(03) CALL JE(03) GROUP(04) RET GROUP(05) body JE(05) JMP(04) GROUP(06) CALL TRAP

UNIT_TEST(the_copy_of_a_loop_that_keeps_its_checks_is_cold)
{
    assert_x64_score(TWO_LOOPS(JE(06) CALL), 1 + 3.96 * 4 + 1 + 0.04 * (5 + 2));
    assert_x64_score(TWO_LOOPS(STEP CALL), 1 + 4 * 4 + 1 + 4 * (4.25 + 2));
}

#define OUT_OF_LINE(helper) JE(04) GROUP(03) RET GROUP(04) "E800000000 call " helper "\n" JMP(03)

UNIT_TEST(the_slow_path_of_an_expanded_check_weighs_little)
{
    assert_x64_score(OUT_OF_LINE("A:C()"), 2 + 0.5 * 3);
    assert_x64_score(OUT_OF_LINE("CORINFO_HELP_RUNTIMEHANDLE_CLASS"), 2 + 0.2 * 3);
    assert_x64_score(OUT_OF_LINE("CORINFO_HELP_CHKCASTCLASS"), 2);
    assert_x64_score(OUT_OF_LINE("CORINFO_HELP_GET_GCSTATIC_BASE"), 2);
}

#define CATCH GROUP(05) "488D0500000000 lea rax, G_M000_IG03\n" RET

UNIT_TEST(nothing_is_halved_in_a_method_that_catches)
{
    assert_x64_score(OUT_OF_LINE("A:C()") CATCH, 2 + 3);
}

#define PROFILED(kind, body)                                                                       \
    FULL_OPTS X64 "; optimized using " kind " PGO\n" X64_PROLOG GROUP(02) body FOOTER

UNIT_TEST(with_a_profile_weight_flows_along_the_edges)
{
    assert_figure(METRIC_PERFSCORE, PROFILED("Synthesized", CALL JE(02) GROUP(03) RET),
                  X64_PROLOG_COST + 10 * 4 + 1);
    assert_figure(METRIC_PERFSCORE, PROFILED("Dynamic", OUT_OF_LINE("A:C()")),
                  X64_PROLOG_COST + 2 + 3.0 / 11);
}

UNIT_TEST(a_printed_weight_is_used)
{
    assert_figure(METRIC_SPILL_WEIGHT,
                  FULL_OPTS X64 X64_PROLOG GROUP(02) STORE CALL LOAD
                  "\t;; size=14 bbWeight=2.50 PerfScore 12.50\n" GROUP(03) RET FOOTER,
                  250);
}

UNIT_TEST(a_backward_jump_alone_is_no_loop)
{
    assert_x64_score(JE(04) GROUP(03) RET GROUP(04) CALL JMP(03), 1 + 1 + 0.5 * 5);
}

UNIT_TEST(minopts_has_flat_weights_and_no_spill_figure)
{
    const char *text = MIN_OPTS X64 X64_PROLOG GROUP(02) LOOP FOOTER;
    assert_figure(METRIC_PERFSCORE, text, X64_PROLOG_COST + 4 + 3 + 1 + 1);
    assert_figure(METRIC_SPILLS, text, UNKNOWN);
}

UNIT_TEST(code_that_can_only_throw_weighs_nothing)
{
    assert_x64_score(
        JE(04) GROUP(03) RET GROUP(04) CALL JE(06) GROUP(05) CALL TRAP GROUP(06) CALL TRAP, 2);
    assert_x64_score(JE(04) GROUP(03) "E800000000 call CORINFO_HELP_THROW\n" GROUP(04) RET, 2);
}

UNIT_TEST(a_tail_call_is_a_return)
{
    assert_x64_score(JE(04) GROUP(03) "E900000000 jmp A:C()\n" GROUP(04) RET, 1 + 1 + 0.5);
}

UNIT_TEST(a_handler_weighs_nothing_unless_it_is_called)
{
    assert_x64_score(RET GROUP(03) CALL RET, 1);
    assert_x64_score("E801000000 call G_M000_IG03\n" RET GROUP(03) CALL RET, 2 + 0.5 * 4);
}

#define SWITCH /* costs 2.75 */                                                                    \
    "488D1500000000 lea rdx, [reloc @RWD00]\n4803D7 add rdx, rdi\nFFE2 jmp rdx\n"

UNIT_TEST(a_switch_leads_to_its_cases)
{
    /* Group 05 is in no table, so it is a handler. */
    assert_x64_score(SWITCH GROUP(03) CALL GROUP(04) RET GROUP(05) CALL RET
                     "RWD00 dd 00000004h ; case G_M000_IG03\n dd 00000008h ; case G_M000_IG04\n",
                     2.75 + 1.5 + 1);
    assert_x64_score(SWITCH GROUP(03) CALL RET GROUP(04) RET, 2.75 + 2 + 0.5);
}

UNIT_TEST(each_loss_of_a_register_is_a_spill)
{
    assert_x64_spills(GROUP(02) STORE CALL LOAD LOAD RET, 1);
    /* Two stores on either side of the prolog's end are not one struct. */
    assert_x64_spills(
        "48894DF0 mov [rbp-0x10], rcx\n" GROUP(02) "488955F8 mov [rbp-0x08], rdx\n" CALL LOAD RET,
        1);
    assert_x64_spills(GROUP(02) STORE CALL LOAD CALL LOAD RET, 2);
    assert_x64_spills("48894DF0 mov [rbp-0x10], rcx\n" GROUP(02) CALL LOAD RET, 1);
    /* Capstone calls this store a read. */
    assert_x64_spills(GROUP(02) "C5FB1145F0 vmovsd qword ptr [rbp-0x10], xmm0\n" CALL
                                "C5FB1045F0 vmovsd xmm0, qword ptr [rbp-0x10]\n" RET,
                      1);
    assert_figure(METRIC_SPILL_WEIGHT,
                  FULL_OPTS X64 X64_PROLOG GROUP(02) STORE CALL LOAD JE(02) GROUP(03) RET FOOTER,
                  800);
}

UNIT_TEST(a_frame_without_a_frame_pointer_spills_by_the_stack_pointer)
{
    assert_figure(METRIC_SPILLS,
                  FULL_OPTS X64 GROUP(01) "4883EC38 sub rsp, 56\n" GROUP(02) STORE LOAD
                  "4889442420 mov [rsp+0x20], rax\n4889442430 mov [rsp+0x30], rax\n" CALL
                  "488B442430 mov rax, [rsp+0x30]\n" RET FOOTER,
                  1);
}

UNIT_TEST(locals_that_must_be_in_memory_are_not_spills)
{
    /* Never read; address taken; a field after that address; used by a handler. */
    assert_x64_spills(GROUP(02) STORE CALL RET, 0);
    assert_x64_spills(GROUP(02) STORE "488D7DF0 lea rdi, [rbp-0x10]\n" CALL LOAD RET, 0);
    assert_x64_spills(GROUP(02) STORE "488D7DE8 lea rdi, [rbp-0x18]\n" CALL LOAD RET, 0);
    assert_x64_spills(GROUP(02) STORE CALL LOAD RET GROUP(03) LOAD RET, 0);
    /* A struct returned in two registers; one copied; the security cookie. */
    assert_x64_spills(GROUP(02) CALL STORE "488955F8 mov [rbp-0x08], rdx\n" CALL LOAD RET, 0);
    assert_x64_spills(
        GROUP(02) "0F1000 movups xmm0, [rax]\n0F1145F0 movups [rbp-0x10], xmm0\n" LOAD RET, 0);
    assert_x64_spills("488B00 mov rax, [rax]\n" STORE GROUP(02) CALL LOAD RET, 0);
}

#define BLR "D63F0200 blr xip0\n"

UNIT_TEST(arm64_saves_and_structs_are_not_spills)
{
    assert_arm64_spills(BLR, 0);
    assert_arm64_spills("F9000BA0 str x0, [fp, #0x10]\n" BLR "F9400BA0 ldr x0, [fp, #0x10]\n", 1);
    assert_arm64_spills(
        "A90107A0 stp x0, x1, [fp, #0x10]\n" BLR "A94107A0 ldp x0, x1, [fp, #0x10]\n", 2);
    assert_arm64_spills(BLR "A90107A0 stp x0, x1, [fp, #0x10]\nF9400FA0 ldr x0, [fp, #0x18]\n", 0);
    assert_arm64_spills("F9000BA0 str x0, [fp, #0x10]\n910043A0 add x0, fp, #16\n" BLR
                        "F9400BA0 ldr x0, [fp, #0x10]\n",
                        0);
}

UNIT_TEST(what_cannot_be_decoded_is_counted)
{
    const char *text = FULL_OPTS X64 X64_PROLOG GROUP(02) "0606 future\n" RET FOOTER;
    assert_figure(METRIC_UNDECODED_BYTES, text, 2);
    assert_figure(METRIC_PERFSCORE, text, X64_PROLOG_COST + 2);
    assert_figure(METRIC_UNDECODED_BYTES, FULL_OPTS ARM64 GROUP(01) "FFFFFFFF future\n" FOOTER, 4);
}

UNIT_TEST(only_whole_listings_with_code_bytes_and_no_figure_get_one)
{
    assert_figure(METRIC_PERFSCORE, FULL_OPTS X64 X64_PROLOG RET, UNKNOWN);
    assert_figure(METRIC_PERFSCORE, FULL_OPTS X64 GROUP(01) "ret\n" FOOTER, UNKNOWN);
    assert_figure(METRIC_PERFSCORE,
                  FULL_OPTS "; Emitting BLENDED_CODE for generic X86 on Windows\n" GROUP(01)
                      RET FOOTER,
                  UNKNOWN);
    const char *scored = FULL_OPTS X64 X64_PROLOG RET "; Total bytes of code 5, PerfScore 9.00\n";
    assert_figure(METRIC_PERFSCORE, scored, UNKNOWN);
    assert_figure(METRIC_SPILLS, scored, 0);
}

UNIT_TEST(loops_nested_past_the_limit_add_no_weight)
{
    enum {
        DEPTH = 20000
    };
    g_autoptr(GString) text = g_string_new(FULL_OPTS X64 X64_PROLOG);
    for (unsigned i = 0; i < DEPTH; i++)
        g_string_append_printf(text, "G_M000_IG%u:\n" LOAD, 2 + i);
    for (unsigned i = 0; i < DEPTH; i++)
        g_string_append_printf(text, "G_M000_IG%u:\n7401 je G_M000_IG%u\n", 2 + DEPTH + i,
                               1 + DEPTH - i);
    g_string_append(text, RET FOOTER);
    /* Each loop multiplies by 4, and the innermost one that counts by 8. */
    double most = 2.0 * DEPTH * (double)(UINT64_C(1) << 25);
    double share = estimate(text->str, METRIC_PERFSCORE) / most;
    assert_true(share > 0.5 && share <= 1);
}

struct change {
    double score; /* diff less base */
    bool score_unsure;
    bool spills_unsure;
};

static struct change estimate_pair(const char *base_text, const char *diff_text)
{
    struct listing base;
    struct listing diff;
    assert_true(listing_parse(&base, text_of(base_text)));
    assert_true(listing_parse(&diff, text_of(diff_text)));
    estimator_measure_pair(estimator, &base, &diff);
    const struct figure *before = metrics_find(&base.metrics, METRIC_PERFSCORE);
    const struct figure *after = metrics_find(&diff.metrics, METRIC_PERFSCORE);
    struct change change = {fixed_to_double(after->value - before->value), before->unsure,
                            metrics_find(&base.metrics, METRIC_SPILLS)->unsure};
    assert_int_equal(after->unsure, change.score_unsure);
    assert_int_equal(metrics_find(&diff.metrics, METRIC_SPILLS)->unsure, change.spills_unsure);
    assert_int_equal(metrics_find(&diff.metrics, METRIC_SPILL_WEIGHT)->unsure,
                     change.spills_unsure);
    listing_fini(&base);
    listing_fini(&diff);
    return change;
}

#define METHOD(body) FULL_OPTS X64 X64_PROLOG GROUP(02) body FOOTER
#define DIVIDE "F7F1 div edx:eax, ecx\n" /* costs 25 */

UNIT_TEST(matching_blocks_get_one_weight)
{
    /* Alone, the diff's division would weigh twice the base's, as no return skips it. */
    const char *base = METHOD(CALL JE(04) GROUP(03) DIVIDE GROUP(04) RET);
    const char *diff = METHOD(CALL JMP(03) GROUP(03) DIVIDE GROUP(04) RET);
    assert_float_equal(estimate(diff, METRIC_PERFSCORE) - estimate(base, METRIC_PERFSCORE), 13.5,
                       1e-4);
    assert_float_equal(estimate_pair(base, diff).score, 1, 1e-4);
    assert_float_equal(estimate_pair(diff, base).score, -1, 1e-4);
    assert_true(estimate_pair(base, diff).score_unsure);
}

UNIT_TEST(a_change_is_unsure_if_its_sign_rests_on_a_guessed_weight)
{
    const char *base = METHOD(STEP JE(04) GROUP(03) DIVIDE CALL CALL GROUP(04) RET);
    struct change saving =
        estimate_pair(base, METHOD(STEP JE(04) GROUP(03) DIVIDE CALL GROUP(04) RET));
    assert_float_equal(saving.score, -1.5, 1e-4);
    assert_false(saving.score_unsure);
    struct change trade =
        estimate_pair(base, METHOD(STEP CALL STEP JE(04) GROUP(03) DIVIDE GROUP(04) RET));
    assert_float_equal(trade.score, 0.25, 1e-4);
    assert_true(trade.score_unsure);
}

UNIT_TEST(a_second_loop_is_sure_only_as_a_clone)
{
    const char *base =
        METHOD(JE(04) GROUP(03) JE(05) CALL JE(03) GROUP(04) RET GROUP(05) CALL TRAP);
    struct change cloned = estimate_pair(base, METHOD(TWO_LOOPS(JE(06) CALL)));
    assert_true(cloned.score < 0);
    assert_false(cloned.score_unsure);
    assert_true(estimate_pair(base, METHOD(TWO_LOOPS(STEP CALL))).score_unsure);
}

UNIT_TEST(a_profile_on_one_side_only_is_unsure)
{
    assert_true(estimate_pair(METHOD(CALL RET), PROFILED("Dynamic", RET)).score_unsure);
    assert_false(
        estimate_pair(PROFILED("Dynamic", CALL RET), PROFILED("Dynamic", RET)).score_unsure);
}

UNIT_TEST(a_change_in_spills_is_sure_if_the_slots_bear_it_out)
{
    const char *spilled = METHOD(STORE CALL LOAD RET);
    assert_false(estimate_pair(METHOD(CALL RET), spilled).spills_unsure);
    assert_false(estimate_pair(spilled, METHOD(STORE CALL STEP LOAD RET)).spills_unsure);
    /* One more reload of the same slot; a slot that may be a local. */
    assert_true(estimate_pair(spilled, METHOD(STORE CALL LOAD CALL LOAD RET)).spills_unsure);
    assert_true(estimate_pair(METHOD(CALL RET), METHOD(STORE LOAD CALL RET)).spills_unsure);
}

UNIT_TEST(random_code_gets_the_same_figures_from_any_estimator)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (unsigned round = 0; round < 200; round++) {
        bool x64 = round % 2;
        g_autoptr(GString) text = g_string_new(x64 ? FULL_OPTS X64 : FULL_OPTS ARM64);
        if (round % 3 == 0)
            g_string_append(text, "; optimized using Dynamic PGO\n");
        for (unsigned i = 0; i < 60; i++) {
            if (i % 5 == 0)
                g_string_append_printf(text, "G_M000_IG%02u:\n", 1 + i / 5);
            g_string_append_printf(text, "%08X any G_M000_IG%02d\n", g_rand_int(random),
                                   g_rand_int_range(random, 1, 15));
        }
        g_string_append(text, FOOTER);
        double first = estimate(text->str, METRIC_PERFSCORE);
        if (round % 20 < 2) {
            estimator_free(estimator);
            estimator = estimator_new();
        }
        assert_true(first >= 0);
        assert_true(first == estimate(text->str, METRIC_PERFSCORE));
        assert_true(estimate_pair(text->str, text->str).score == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x64_instructions_cost_by_class_and_operand),
        cmocka_unit_test(rbp_is_the_frame_only_if_the_prolog_says_so),
        cmocka_unit_test(arm64_instructions_cost_by_class_and_operand),
        cmocka_unit_test(conditional_code_weighs_half),
        cmocka_unit_test(code_without_a_label_keeps_its_group_weight),
        cmocka_unit_test(loops_multiply_by_eight_or_four),
        cmocka_unit_test(only_the_test_of_a_loop_that_was_not_inverted_counts_eight),
        cmocka_unit_test(the_way_into_an_inverted_loop_weighs_a_quarter),
        cmocka_unit_test(the_copy_of_a_loop_that_keeps_its_checks_is_cold),
        cmocka_unit_test(the_slow_path_of_an_expanded_check_weighs_little),
        cmocka_unit_test(nothing_is_halved_in_a_method_that_catches),
        cmocka_unit_test(with_a_profile_weight_flows_along_the_edges),
        cmocka_unit_test(a_printed_weight_is_used),
        cmocka_unit_test(a_backward_jump_alone_is_no_loop),
        cmocka_unit_test(minopts_has_flat_weights_and_no_spill_figure),
        cmocka_unit_test(code_that_can_only_throw_weighs_nothing),
        cmocka_unit_test(a_tail_call_is_a_return),
        cmocka_unit_test(a_handler_weighs_nothing_unless_it_is_called),
        cmocka_unit_test(a_switch_leads_to_its_cases),
        cmocka_unit_test(each_loss_of_a_register_is_a_spill),
        cmocka_unit_test(a_frame_without_a_frame_pointer_spills_by_the_stack_pointer),
        cmocka_unit_test(locals_that_must_be_in_memory_are_not_spills),
        cmocka_unit_test(arm64_saves_and_structs_are_not_spills),
        cmocka_unit_test(what_cannot_be_decoded_is_counted),
        cmocka_unit_test(only_whole_listings_with_code_bytes_and_no_figure_get_one),
        cmocka_unit_test(loops_nested_past_the_limit_add_no_weight),
        cmocka_unit_test(matching_blocks_get_one_weight),
        cmocka_unit_test(a_change_is_unsure_if_its_sign_rests_on_a_guessed_weight),
        cmocka_unit_test(a_second_loop_is_sure_only_as_a_clone),
        cmocka_unit_test(a_profile_on_one_side_only_is_unsure),
        cmocka_unit_test(a_change_in_spills_is_sure_if_the_slots_bear_it_out),
        cmocka_unit_test(random_code_gets_the_same_figures_from_any_estimator),
    };
    estimator = estimator_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    estimator_free(estimator);
    return failures;
}
