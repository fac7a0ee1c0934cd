#include "tests/support/unit.h"

#include "jit/pattern/family.h"
#include "jit/pattern/pattern.h"

#define PROLOG "push rbp\npush rbx\nlea rbp, [rsp+0x10]\n"
#define EPILOG "pop rbx\npop rbp\nret\n"
#define X64(body) PROLOG body EPILOG
#define ARM64(body)                                                                                \
    "stp fp, lr, [sp, #-0x20]!\nmov fp, sp\n" body "ldp fp, lr, [sp], #0x20\nret lr\n"
#define ARM64_ADDRESS "adrp x11, [HIGH RELOC]\nadd x11, x11, [LOW RELOC]\n"
#define ARM64_CALL "ldr xip0, [x11]\nblr xip0\n"

#define WHOLE true
#define IN_PART false

static struct row explained(enum arch arch, const char *base, const char *diff)
{
    struct row row = {0};
    pattern_find(&row, arch, (struct text[]){text_of(base), text_of(diff)});
    return row;
}

static void expect(enum arch arch, const char *base, const char *diff, const char *pattern,
                   bool whole)
{
    struct row row = explained(arch, base, diff);
    assert_string_equal(row.pattern, pattern);
    assert_int_equal(row.pattern_is_whole, whole);
    row_fini(&row);
}

UNIT_TEST(registers_and_offsets_do_not_tell_edits_apart)
{
    expect(ARCH_X64, X64("lea rdi, [rax+8]\n"), X64("add rdi, 8\n"),
           "- lea reg, [mem]; + add reg, imm", WHOLE);
    expect(ARCH_X64, X64("lea r8, [r15+0x20]\ncall [A:B()]\nlea ecx, [rsi+1]\n"),
           X64("add r9, 0x20\ncall [A:B()]\nadd ecx, 1\n"), "- lea reg, [mem]; + add reg, imm",
           WHOLE);
}

UNIT_TEST(an_epilog_is_one_step_on_every_target)
{
    const char *pattern = "- jmp IG; + mov reg, imm; + <epilog>";
    expect(ARCH_X64, X64("je SHORT IG\njmp SHORT IG\ninc eax\n"),
           X64("je SHORT IG\nxor eax, eax\n" EPILOG "inc eax\n"), pattern, WHOLE);
    expect(ARCH_ARM64, ARM64("cbz x0, IG\nb IG\nadd w0, w0, #1\n"),
           ARM64("cbz x0, IG\nmov w0, wzr\nldp fp, lr, [sp], #0x20\nret lr\nadd w0, w0, #1\n"),
           pattern, WHOLE);
    expect(ARCH_ARM, "push {r4, lr}\nb SHORT IG\nadds r0, 1\npop {r4, pc}\n",
           "push {r4, lr}\nmovs r0, 0\npop {r4, pc}\nadds r0, 1\npop {r4, pc}\n", pattern, WHOLE);
}

UNIT_TEST(an_epilog_does_not_split_an_edit)
{
    expect(ARCH_X64, X64("call [A:B()]\nnop\n"), PROLOG "pop rbx\npop rbp\ntail.jmp [A:B()]\n",
           "- call <method>; - <epilog>; + <tail call>", WHOLE);
}

UNIT_TEST(a_call_through_an_address_reads_alike_on_both_targets)
{
    const char *pattern = "+ mov reg, addr; + call <method>";
    expect(ARCH_ARM64, ARM64(""), ARM64(ARM64_ADDRESS ARM64_CALL), pattern, WHOLE);
    expect(ARCH_X64, X64(""), X64("lea rax, [(reloc)]\ncall [rax]List`1[int]:Add(int,int)\n"),
           pattern, WHOLE);
}

UNIT_TEST(an_address_that_is_formed_again_is_not_taken_for_a_lost_load)
{
    expect(ARCH_ARM64, ARM64("mov x11, x20\n" ARM64_CALL), ARM64(ARM64_ADDRESS ARM64_CALL),
           "- mov reg, reg; + mov reg, addr", WHOLE);
}

UNIT_TEST(a_computation_that_sinks_to_its_use_replaces_a_copy)
{
    expect(ARCH_X64, X64("lea rbx, [rdi+8]\ncall [A:B()]\ncall [A:C()]\nmov rdi, rbx\n"),
           X64("call [A:B()]\ncall [A:C()]\nlea rdi, [r15+8]\n"),
           "- mov reg, reg; + lea reg, [mem]", IN_PART);
}

UNIT_TEST(a_jump_through_a_register_is_a_switch_or_a_tail_call)
{
    expect(ARCH_ARM64, ARM64(""), ARM64("ldr x2, [x11]\nbr x2\n"), "+ <tail call>", WHOLE);
    expect(ARCH_ARM64, ARM64(""), ARM64("add x2, x2, x3\nbr x2\n"),
           "+ add reg, reg, reg; + <switch>", WHOLE);
}

UNIT_TEST(helpers_are_named)
{
    expect(ARCH_X64, X64("call [CORINFO_HELP_ASSIGN_REF]\n"),
           X64("call [CORINFO_HELP_CHECKED_ASSIGN_REF]\n"),
           "- call CORINFO_HELP_ASSIGN_REF; + call CORINFO_HELP_CHECKED_ASSIGN_REF", WHOLE);
}

UNIT_TEST(the_most_telling_change_leads)
{
    expect(ARCH_X64, X64("mov rbx, rax\ncall [A:B()]\ntest ebx, ebx\n"),
           X64("call [A:B()]\ncmp dword ptr [r15+8], 0\n"), "+ <load> [mem]", IN_PART);
    expect(ARCH_X64, X64("cmp dword ptr [rdi+8], 0\n"),
           X64("mov eax, dword ptr [rdi+8]\ntest eax, eax\n"), "- cmp [mem], imm; + mov reg, [mem]",
           IN_PART);
}

UNIT_TEST(rbp_is_the_stack_only_as_a_frame_pointer)
{
    expect(ARCH_X64, X64(""), X64("mov qword ptr [rbp-0x10], rax\nmov rax, qword ptr [rbp-0x10]\n"),
           "+ <load or store> [stack]", WHOLE);
    expect(ARCH_X64, "push rbp\nret\n", "push rbp\nmov qword ptr [rbp+8], rax\nret\n",
           "+ <store> [mem]", WHOLE);
}

UNIT_TEST(the_frame_is_an_edit_only_when_nothing_else_changed)
{
    expect(ARCH_X64, "inc eax\nret\n", "push rax\ndec eax\nadd rsp, 8\nret\n",
           "- inc reg; + dec reg", WHOLE);
    expect(ARCH_X64, "push rax\ninc eax\nret\n", "sub rsp, 0x18\ninc eax\nret\n",
           "- push reg; + sub sp, imm; ~ only the frame or padding changes", WHOLE);
}

UNIT_TEST(a_changed_constant_or_callee_is_not_hidden)
{
    expect(ARCH_X64, X64("cmp eax, 1\n"), X64("cmp eax, 2\n"),
           "~ cmp reg, imm with another constant or width", WHOLE);
    expect(ARCH_X64, X64("cmp eax, 1\ncall [A:B()]\n"), X64("cmp eax, 2\ncall [A:C()]\n"),
           "~ call <method> with another callee", IN_PART);
    expect(ARCH_X64, X64("jl IG\n"), X64("jb IG\n"), "~ jcc IG with another condition", WHOLE);
    expect(ARCH_X64, X64("cmp eax, 1\n"), X64("cmp eax, 2\nmovzx eax, al\n"), "+ <extend> reg",
           IN_PART);
}

UNIT_TEST(changes_that_add_nothing_say_what_they_are)
{
    expect(ARCH_X64, X64("mov eax, dword ptr [rdi+4*rcx+8]\n"),
           X64("mov eax, dword ptr [rdi+4*rdx+8]\n"),
           "~ the same instructions with other registers", WHOLE);
    expect(ARCH_ARM64, ARM64("ldr x0, [x1, #8]\n"), ARM64("ldr x0, [x1, #0x10]\n"),
           "~ the same instructions with other offsets", WHOLE);
    expect(ARCH_X64, X64("mov edi, 1\nmov rsi, rbx\n"), X64("mov rsi, rbx\nmov edi, 1\n"),
           "~ a copy, spill or constant is placed elsewhere", WHOLE);
    expect(ARCH_X64, X64("inc edi\nneg esi\n"), X64("neg esi\ninc edi\n"),
           "~ the same instructions in another order", WHOLE);
    expect(ARCH_X64, X64("inc eax\ndec ecx\nneg edx\njmp IG\n"),
           X64("jmp IG\ninc eax\ndec ecx\nneg edx\n"), "~ the same blocks in another order", WHOLE);
    expect(ARCH_X64, X64("je IG\n"), X64("je IG\n"),
           "~ the same instructions with other targets or encodings", WHOLE);
}

UNIT_TEST(a_rewrite_does_not_pass_for_its_most_telling_edit)
{
    g_autoptr(GString) diff = g_string_new("call [A:B()]\ninc eax\n");
    for (int i = 0; i < 12; i++)
        g_string_append(diff, "imul eax, ecx\n");
    expect(ARCH_X64, "inc eax\n", diff->str,
           "+ call <method>; ~ and much else, such as; + imul reg, reg", IN_PART);
}

UNIT_TEST(listings_without_code_have_no_pattern)
{
    assert_null(explained(ARCH_X64, "", "ret\n").pattern);
}

static void append_random_line(GString *code, GRand *random)
{
    static const char *const words[] = {
        "mov ",
        "call ",
        "ldr ",
        "jne ",
        "b ",
        "adrp ",
        "xor ",
        "RWD00 ",
        "rax",
        "x0",
        "fp",
        "sp",
        "[",
        "]",
        ", ",
        ", ",
        " ; ",
        "{",
        "#",
        "+",
        "1",
        "IG",
        "é",
        "\x1b",
        "CORINFO_HELP_A_NAME_THAT_IS_FAR_LONGER_THAN_ANY_SHAPE_IS_ALLOWED_TO_BE",
        "qword ptr ",
    };
    for (int count = g_rand_int_range(random, 0, 8); count > 0; count--)
        g_string_append(code, words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))]);
    g_string_append_c(code, '\n');
}

UNIT_TEST(any_text_gives_one_short_line_of_ascii)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (unsigned round = 0; round < 3000; round++) {
        g_autoptr(GString) base = g_string_new(NULL);
        g_autoptr(GString) diff = g_string_new(NULL);
        append_random_line(base, random);
        g_string_append(diff, base->str);
        for (int lines = g_rand_int_range(random, 0, 30); lines > 0; lines--)
            append_random_line(g_rand_boolean(random) ? base : diff, random);

        struct row row = explained(round % (ARCH_ARM + 1), base->str, diff->str);
        assert_in_range(strlen(row.pattern), 1, PATTERN_MAX_BYTES);
        for (const char *at = row.pattern; *at; at++)
            assert_true(g_ascii_isprint(*at));
        row_fini(&row);
    }
}

UNIT_TEST(a_breakpoint_is_padding_however_it_is_spelled)
{
    expect(ARCH_ARM64, ARM64("mov x1, x0\n") "brk_unix #0\n", ARM64("") "brk #0\n",
           "- mov reg, reg", WHOLE);
}

UNIT_TEST(variations_of_an_edit_have_the_same_words)
{
    static const char *const cases[][2] = {
        {"+ <epilog>", "more returns and jumps"},
        {"- jmp IG; + mov reg, imm; + <tail call>", "more returns and jumps"},
        {"- <load or store> [stack]; + jmp IG", "more returns and jumps"},
        {"- <epilog>; + jmp IG", "fewer returns and jumps"},
        {"- call <method>; ~ and much else, such as; + <epilog>", "fewer calls"},
        {"- jcc IG; - call CORINFO_HELP_RNGCHKFAIL", "fewer calls to CORINFO_HELP_RNGCHKFAIL"},
        {"- call CORINFO_HELP_A; + call <method>", "calls to CORINFO_HELP_A become other calls"},
        {"- jcc IG; + <select> reg", "conditional branches become conditional moves"},
        {"- lea reg, [mem]", "fewer additions of an offset"},
        {"- add reg, reg, imm", "fewer additions of an offset"},
        {"- imul reg, reg; + shl reg, imm", "imul instructions become shl instructions"},
        {"- cmp [mem], reg; + mov reg, [mem]", "memory accesses take another form"},
        {"- nop; ~ only the frame or padding changes", "only the frame or padding changes"},
        {"~ jcc IG with another condition", "branches and selects test another condition"},
        {"~ the same blocks in another order", "the same blocks in another order"},
        {"-", "-"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = family_words(cases[i][0]);
        assert_string_equal(words, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_and_offsets_do_not_tell_edits_apart),
        cmocka_unit_test(an_epilog_is_one_step_on_every_target),
        cmocka_unit_test(an_epilog_does_not_split_an_edit),
        cmocka_unit_test(a_call_through_an_address_reads_alike_on_both_targets),
        cmocka_unit_test(an_address_that_is_formed_again_is_not_taken_for_a_lost_load),
        cmocka_unit_test(a_computation_that_sinks_to_its_use_replaces_a_copy),
        cmocka_unit_test(a_jump_through_a_register_is_a_switch_or_a_tail_call),
        cmocka_unit_test(helpers_are_named),
        cmocka_unit_test(the_most_telling_change_leads),
        cmocka_unit_test(rbp_is_the_stack_only_as_a_frame_pointer),
        cmocka_unit_test(the_frame_is_an_edit_only_when_nothing_else_changed),
        cmocka_unit_test(a_changed_constant_or_callee_is_not_hidden),
        cmocka_unit_test(changes_that_add_nothing_say_what_they_are),
        cmocka_unit_test(a_rewrite_does_not_pass_for_its_most_telling_edit),
        cmocka_unit_test(listings_without_code_have_no_pattern),
        cmocka_unit_test(any_text_gives_one_short_line_of_ascii),
        cmocka_unit_test(a_breakpoint_is_padding_however_it_is_spelled),
        cmocka_unit_test(variations_of_an_edit_have_the_same_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
