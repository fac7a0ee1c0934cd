#include "tests/support/unit.h"

#include "jit/analysis/compare.h"
#include "jit/normal/listing_diff.h"

#define X64 "; Emitting BLENDED_CODE for generic X64 on Unix\n"
#define X86 "; Emitting BLENDED_CODE for generic X86 on Windows\n"
#define ARM64 "; Emitting BLENDED_CODE for generic ARM64 on Unix\n"
#define ARM "; Emitting BLENDED_CODE for generic ARM on Unix\n"
#define X64_OF_9 "; Emitting BLENDED_CODE for generic X64 - Unix\n"
#define LOONGARCH "; Emitting BLENDED_CODE for generic LOONGARCH64 - Unix\n"
#define PARTIAL "; partially interruptible\n"
#define FULL "; fully interruptible\n"
#define LOCALS "; Final local variable assignments\n"
#define AOT "; ReadyToRun compilation\n"

struct example {
    const char *what;
    enum status status;
    const char *opening;
    const char *bodies[SIDE_COUNT]; /* "$" parts the code from what follows the footer */
};

static const struct example examples[] = {
    {"a comment", STATUS_SAME, X64, {"; 1 inlinee\nret", "; 2 inlinees\nret"}},
    {"a local's name", STATUS_SAME, ARM64, {"ldr x0, [fp] // [V01 a]", "ldr x0, [fp] // [V02 b]"}},
    {"how numbers are written", STATUS_SAME, X64, {"mov eax, [rsi+34H]", "mov  eax,[rsi+0x34]"}},
    {"a constant", STATUS_CHANGED, X64, {"mov eax, 0x12345", "mov eax, 0x12346"}},
    {"a register", STATUS_CHANGED, X64, {"mov eax, ebx", "mov eax, ecx"}},
    {"an encoding", STATUS_CHANGED, X64, {"8BC3 mov eax, ebx", "89D8 mov eax, ebx"}},
    {"code bytes on one side", STATUS_SAME, X64, {"8BC3 mov eax, ebx", "mov eax, ebx"}},
    {"empty alignment", STATUS_SAME, X64, {"align [0 bytes for IG03]\nret", "ret"}},

    {"labels' numbers",
     STATUS_SAME,
     X64,
     {"jne G_M1_IG02\nnop\nG_M1_IG02:\nret", "jne G_M2_IG04\nG_M2_IG03:\nnop\nG_M2_IG04:\nret"}},
    {"a jump's target",
     STATUS_CHANGED,
     X64,
     {"jne G_M1_IG02\nnop\nG_M1_IG02:\nret", "jne G_M1_IG02\nG_M1_IG02:\nnop\nret"}},
    {"a datum", STATUS_CHANGED, X64, {"RWD00 dq 00007FFA12345670h", "RWD00 dq 00007FFA22345670h"}},
    {"where a jump table lies",
     STATUS_SAME,
     ARM AOT,
     {"G_M0_IG01:\nnop\nRWD00 dd 628702E4h ; case G_M0_IG01",
      "G_M0_IG01:\nnop\nRWD00 dd F88AD882h ; case G_M0_IG01"}},

    {"handles",
     STATUS_SAME,
     X64 AOT,
     {"lea r11, [(reloc 0x420118)]", "lea r11, [(reloc 0x4201a0)]"}},
    {"arm64 handles",
     STATUS_SAME,
     ARM64 AOT,
     {"adrp x1, [HIGH RELOC #0x420090]", "adrp x1, [HIGH RELOC #0x4200B0]"}},
    {"arm32 handles",
     STATUS_SAME,
     ARM AOT,
     {"movw r4, LOW RELOC 0x0x420090", "movw r4, LOW RELOC 0x0x4200b0"}},
    {"which handle is used again",
     STATUS_CHANGED,
     X64 AOT,
     {"push (reloc 0x10)\npush (reloc 0x18)\npush (reloc 0x10)",
      "push (reloc 0x10)\npush (reloc 0x18)\npush (reloc 0x18)"}},

    {"a call target",
     STATUS_CHANGED,
     X64 AOT,
     {"FF1500000000 call [A:Get()]", "FF1500000000 call [A:Put()]"}},
    {"an arm32 call target", STATUS_CHANGED, ARM, {"blx r3 // A:Get()", "blx r3 // A:Put()"}},
    {"a diffable call target",
     STATUS_CHANGED,
     ARM64,
     {"movz x1, #0xD1FFAB1E // code for A:Get()\nmovk x1, #0xD1FFAB1E LSL #16",
      "movz x1, #0xD1FFAB1E // code for A:Put()\nmovk x1, #0xD1FFAB1E LSL #16"}},
    {"types of .NET 9 and 10",
     STATUS_SAME,
     X64,
     {"call [A`1[ubyte]:F(byte,ushort,long,ulong):ubyte]",
      "call [A`1[byte]:F(sbyte,char,nint,ptr):bool]"}},
    {"types of .NET 8 and 9", STATUS_SAME, X64, {"call [A:F(bool)]", "call [A:F(ubyte)]"}},
    {"32-bit pointers",
     STATUS_SAME,
     X86,
     {"call [A:F(int,uint):ubyte]", "call [A:F(nint,ptr):bool]"}},
    {"another overload", STATUS_CHANGED, X64, {"call [A:F(byte)]", "call [A:F(bool)]"}},
    {"another in .NET 10", STATUS_CHANGED, X64, {"call [A:F(char,long)]", "call [A:F(char,nint)]"}},
    {"char and ushort in .NET 10", STATUS_CHANGED, X64, {"call [A:F(char)]", "call [A:F(ushort)]"}},
    {"signed and unsigned in .NET 9",
     STATUS_CHANGED,
     X64_OF_9,
     {"call [A:F(byte)]", "call [A:F(ubyte)]"}},
    {"bool and ubyte in .NET 8",
     STATUS_CHANGED,
     X64_OF_9,
     {"call [A:F(bool):bool]", "call [A:F(ubyte):bool]"}},
    {"an overload in a comment",
     STATUS_CHANGED,
     ARM,
     {"blx r3 // A:F(char)", "blx r3 // A:F(ushort)"}},
    {"a callee on an unknown target",
     STATUS_CHANGED,
     LOONGARCH,
     {"jirl ra, t2, 0 // A:Get()", "jirl ra, t2, 0 // A:Put()"}},
    {"a local on an unknown target",
     STATUS_SAME,
     LOONGARCH,
     {"ld.d a0, fp, 8 // [V01 a]", "ld.d a0, fp, 8 // [V02 a]"}},
    {"one address in other words",
     STATUS_SAME,
     X64,
     {"mov rcx, 0x7FFA12345670 ; const ptr", "mov rcx, 0x7FFA12345670 ; A"}},
    {"a diffable address in other words",
     STATUS_SAME,
     X64,
     {"mov rcx, 0xD1FFAB1E ; code for A:F()", "mov rcx, 0xD1FFAB1E ; function address"}},
    {"another kind of diffable address",
     STATUS_CHANGED,
     X64,
     {"mov rcx, 0xD1FFAB1E ; code for A:F()", "mov rcx, 0xD1FFAB1E ; static handle"}},
    {"another field at one address",
     STATUS_CHANGED,
     X64,
     {"mov rcx, 0x7FFA12345670 ; data for A:b", "mov rcx, 0x7FFA12345670 ; data for A:c"}},
    {"what a handle names",
     STATUS_CHANGED,
     ARM64 AOT,
     {"adrp x1, [HIGH RELOC #0x420090] // A:Get()", "adrp x1, [HIGH RELOC #0x420090] // A:Put()"}},
    {"a handle named on one side",
     STATUS_SAME,
     X64 AOT,
     {"push (reloc 0x10) ; A\npush (reloc 0x18) ; B", "push (reloc 0x10) ; A\npush (reloc 0x18)"}},
    {"blanks in a string",
     STATUS_CHANGED,
     X64,
     {"mov rcx, 0xD1FFAB1E ; 'a b'", "mov rcx, 0xD1FFAB1E ; 'a  b'"}},
    {"digits in a string",
     STATUS_CHANGED,
     X64,
     {"mov rcx, 0xD1FFAB1E ; '16'", "mov rcx, 0xD1FFAB1E ; '0x10'"}},
    {"a wider overload", STATUS_CHANGED, X64, {"call [A:F(int)]", "call [A:F(nint)]"}},

    {"an address", STATUS_ADDRESS_ONLY, X64, {"mov rcx, 0x7FFA12345670", "mov rcx, 0x251F1001ED0"}},
    {"a displacement", STATUS_ADDRESS_ONLY, X64, {"E83412005F call F", "E834120F5E call F"}},
    {"an x86 static", STATUS_ADDRESS_ONLY, X86, {"inc [0x06A1B2C4]", "inc [0x07B1B2C4]"}},
    {"an arm64 address",
     STATUS_ADDRESS_ONLY,
     ARM64,
     {"movz x0, #0x5670\nmovk x0, #0x1234 LSL #16\nmovk x0, #0xFFFA LSL #32",
      "movz x0, #0x5670\nmovk x0, #0xFFFB LSL #32"}},
    {"where the data lies",
     STATUS_ADDRESS_ONLY,
     ARM64,
     {"9C000090 ldr q16, [@RWD00]", "9C000070 ldr q16, [@RWD00]"}},
    {"an arm64 constant",
     STATUS_CHANGED,
     ARM64,
     {"movz x0, #1\nmovk x0, #0x1234 LSL #16", "movz x0, #2\nmovk x0, #0x1234 LSL #16"}},
    {"a long constant",
     STATUS_CHANGED,
     X64,
     {"mov rax, 0xA5A5C3C3F0F00001", "mov rax, 0xA5A5C3C3F0F00003"}},
    {"a mask", STATUS_CHANGED, X64, {"mov rax, 0x7FFFFFFFFFFF", "mov rax, 0x3FFFFFFFFFFF"}},
    {"a round number", STATUS_CHANGED, X64, {"mov rax, 0x9184E72A000", "mov rax, 0x5AF3107A4000"}},
    {"a constant ahead of time",
     STATUS_CHANGED,
     X64 AOT,
     {"mov rcx, 0x7FFA12345670", "mov rcx, 0x7FFA12345678"}},

#define BOTH(before, after)                                                                        \
    {                                                                                              \
        before "0x7A1234567891" after, before "0x7A1234567893" after                               \
    }
    {"a factor", STATUS_CHANGED, X64, BOTH("mov rcx, ", "\nimul rax, rcx")},
    {"a hoisted mask", STATUS_CHANGED, X64,
     BOTH("mov r14, ",
          "\njmp SHORT G_M0_IG03\nret\nG_M0_IG03:\ncall F\nmov rax, r14\nand rdx, r14")},
    {"an arm64 immediate mask", STATUS_CHANGED, ARM64, BOTH("and x0, x1, #", "")},
    {"an address that is read", STATUS_ADDRESS_ONLY, X64,
     BOTH("mov rcx, ", "\nand eax, dword ptr [rcx]")},
    {"an address that is aligned", STATUS_ADDRESS_ONLY, X64, BOTH("mov rcx, ", "\nand rcx, -32")},
    {"an argument", STATUS_ADDRESS_ONLY, X64, BOTH("mov rdx, ", "\ncall F\nand rax, rdx")},
    {"a register that is used again", STATUS_ADDRESS_ONLY, X64,
     BOTH("mov rcx, ", "\nxor ecx, ecx\nor rcx, rax")},
    {"an arm64 factor",
     STATUS_CHANGED,
     ARM64,
     {"movz x1, #0x1B3\nmovk x1, #256 LSL #32\nmul x0, x0, x1",
      "movz x1, #0x1B5\nmovk x1, #256 LSL #32\nmul x0, x0, x1"}},

#define CHECK "\nje SHORT G_M0_IG02\ncall CORINFO_HELP_FAIL_FAST\nG_M0_IG02:\nret"
#define COOKIE(stored, checked)                                                                    \
    "mov qword ptr [rsp+0x28], " stored "\ncmp qword ptr [rsp+0x28], " checked CHECK
#define WIDE_COOKIE(value)                                                                         \
    "mov rax, " value "\nmov [rbp-8], rax\nmov rcx, " value "\ncmp [rbp-8], rcx" CHECK
#define ARM64_COOKIE(low)                                                                          \
    "movz x9, #" low "\nmovk x9, #27 LSL #16\nstr x9, [fp, #24]\nmovz xip0, #" low                 \
    "\nmovk xip0, #27 LSL #16\nldr xip1, [fp, #24]\ncmp xip0, xip1\nbeq G_M0_IG02\nbl "            \
    "CORINFO_HELP_FAIL_FAST"
    {"the stack cookie",
     STATUS_ADDRESS_ONLY,
     X64,
     {COOKIE("0x51F00", "0x51F00"), COOKIE("0x62A10", "0x62A10")}},
    {"a wide cookie",
     STATUS_ADDRESS_ONLY,
     X64,
     {WIDE_COOKIE("0x9ABCDEF012345678"), WIDE_COOKIE("0x1122334455667788")}},
    {"an arm64 cookie",
     STATUS_ADDRESS_ONLY,
     ARM64,
     {ARM64_COOKIE("0x1F00"), ARM64_COOKIE("0x2A10")}},
    {"a check of another value",
     STATUS_CHANGED,
     X64,
     {COOKIE("0x51F00", "0x51F00"), COOKIE("0x51F00", "0x62A10")}},

#define SPILLED(local, slot)                                                                       \
    LOCALS ";  " local " tmp1 [" local ",T01] ( 2, 4 )  ref  ->  " slot "\n"
    {"a renumbered local",
     STATUS_SAME,
     X64,
     {SPILLED("V03", "[rbp-0x10]") "nop\n; GC ptr vars +{V03}\nret",
      SPILLED("V09", "[rbp-10H]") "nop\n; GC ptr vars +{V09}\nret"}},
    {"a local that is printed by mistake",
     STATUS_SAME,
     X64 LOCALS ";  V01 a [V01,T00] ( 2, 4 )  int  ->  rax\n",
     {"nop\n; GC ptr vars +{V01}\nret", "nop\nret"}},
    {"a slot that becomes pinned",
     STATUS_GC_ONLY,
     X64 LOCALS,
     {";  V01 a [V01 ] ( 1, 1 ) byref  ->  [rbp-0x10] must-init\nret",
      ";  V01 a [V01 ] ( 1, 1 ) byref  ->  [rbp-0x10] must-init pinned\nret"}},
    {"a label that restates what is live",
     STATUS_SAME,
     ARM64 FULL "G_M0_IG01: ; gcrefRegs=0 {}\nnop\n; gcrRegs +[x0-x2]\n",
     {"ret", "G_M0_IG02: ; gcrefRegs=7 {x0 x1 x2}, byrefRegs=0 {}\nret"}},
    {"a label that says otherwise",
     STATUS_GC_ONLY,
     X64 FULL,
     {"G_M0_IG01: ; gcrefRegs=1 {rax}\nret", "G_M0_IG01: ; gcrefRegs=2 {rcx}\nret"}},
    {"a register that dies between calls",
     STATUS_SAME,
     X64 PARTIAL "mov rax, rbx\n; gcrRegs +[rax]\n",
     {"nop\n; gcrRegs -[rax]\ncall F\nret", "nop\ncall F\n; gcrRegs -[rax]\nret"}},
    {"a dead register that an epilog restores",
     STATUS_SAME,
     X64 PARTIAL "mov rbx, rax\n; gcrRegs +[rbx]\n",
     {"G_M0_IG02: ; gcrefRegs=0 {}\nnop\nG_M0_IG03: ; epilog, nogc, extend\npop rbx\nret",
      "nop\nG_M0_IG02: ; epilog, nogc, extend\npop rbx\nret"}},
    {"a register that is live at a call",
     STATUS_GC_ONLY,
     X64 PARTIAL "mov rbx, rax\n; gcrRegs +[rbx]\n",
     {"call F\n; gcrRegs -[rbx]\nG_M0_IG02: ; gcrefRegs=0 {}\nret",
      "call F\nG_M0_IG02: ; gcrefRegs=0 {}\n; gcrRegs -[rbx]\nret"}},
    {"a method that is never interruptible",
     STATUS_SAME,
     X64,
     {FULL "G_M0_IG01: ; epilog, nogc\nret", PARTIAL "G_M0_IG01: ; epilog, nogc\nret"}},
    {"a group that stops collections",
     STATUS_GC_ONLY,
     X64 FULL "G_M0_IG01:\nnop\n",
     {"G_M0_IG02: ; nogc, extend\nnop\nG_M0_IG03:\nret", "nop\nret"}},
#define COLD "************** Beginning of cold code **************\n"
    {"where cold code begins",
     STATUS_CHANGED,
     X64,
     {"nop\n" COLD "nop\nret", "nop\nnop\n" COLD "ret"}},
#define FRAGMENT "\nFunction Length : 2\n81 save_fplr_x #1\nE4 end"
    {"an unwind table in fragments",
     STATUS_SAME,
     ARM64,
     {"ret$Unwind Info:" FRAGMENT, "ret$Unwind Info:" FRAGMENT "\nUnwind Info:" FRAGMENT}},
    {"a fragment with another code",
     STATUS_CHANGED,
     ARM64,
     {"ret$Unwind Info:" FRAGMENT, "ret$Unwind Info:" FRAGMENT FRAGMENT "\nE1 set_fp"}},
    {"liveness", STATUS_GC_ONLY, X64, {"nop\n; gcrRegs +[rax]", "nop\n; byrRegs +[rax]"}},
    {"where liveness ends",
     STATUS_GC_ONLY,
     X64,
     {"nop\n; gcrRegs -[rax]\nnop", "nop\nnop\n; gcrRegs -[rax]"}},
    {"a pointer's type", STATUS_GC_ONLY, X64, {"lea rax, [rdi]", "lea rax, bword ptr [rdi]"}},
    {"interruptibility",
     STATUS_GC_ONLY,
     X64,
     {"; fully interruptible\nret", "; partially interruptible\nret"}},
    {"a GC table",
     STATUS_GC_ONLY,
     X64,
     {"ret$Set state of slot 0 at instr offset 0x4 to Live.",
      "ret$Set state of slot 0 at instr offset 0x8 to Live."}},
    {"an unwind table",
     STATUS_CHANGED,
     X64,
     {"ret$Unwind Info:\n  SizeOfProlog : 0x04", "ret$Unwind Info:\n  SizeOfProlog : 0x05"}},
    {"a pasted unwind table",
     STATUS_SAME,
     X64,
     {"ret$Unwind Info:\n  Flags    : 0x00", "ret$Unwind Info:\nFlags : 0x00"}},
    {"an EH table",
     STATUS_CHANGED,
     X64,
     {"G_M0_IG01:\nnop\nG_M0_IG02:\nret$EH#0: try [G_M0_IG01..END)",
      "G_M0_IG01:\nnop\nG_M0_IG02:\nret$EH#0: try [G_M0_IG02..END)"}},
    {"tables on one side", STATUS_SAME, X64, {"ret$Unwind Info:\nSet code length to 1.", "ret"}},
    {"the engine's output",
     STATUS_SAME,
     X64,
     {"ret$Unwind Info:\nTotal time: 5ms", "ret$Unwind Info:\nTotal time: 6ms"}},
};

static char *listing_of(const char *opening, const char *body)
{
    g_auto(GStrv) parts = g_strsplit(body, "$", 2);
    return g_strdup_printf("; Assembly listing for method A:M() (FullOpts)\n%s%s\n"
                           "; Total bytes of code 8\n%s\n",
                           opening, parts[0], parts[1] ? parts[1] : "");
}

static struct row row_of(const char *base, const char *diff, bool mask_addresses)
{
    struct row row = {.sides = {{.outcome = OUTCOME_COMPILED}, {.outcome = OUTCOME_COMPILED}}};
    struct comparer *comparer = comparer_new(mask_addresses);
    comparer_fill_row(comparer, &row, (struct text[]){text_of(base), text_of(diff)});
    comparer_free(comparer);
    return row;
}

static void check_example(const struct example *example, enum side first, bool mask_addresses)
{
    g_autofree char *one = listing_of(example->opening, example->bodies[first]);
    g_autofree char *other = listing_of(example->opening, example->bodies[first == SIDE_BASE]);
    enum status expected = example->status;
    if (expected == STATUS_ADDRESS_ONLY && !mask_addresses)
        expected = STATUS_CHANGED;
    struct row row = row_of(one, other, mask_addresses);
    if (row.status != expected)
        fail_msg("%s: %s", example->what, status_name(row.status));
    row_fini(&row);

    unsigned view =
        (expected == STATUS_GC_ONLY ? VIEW_GC : 0) | (mask_addresses ? 0 : VIEW_ADDRESSES);
    g_autofree char *hunks = listing_diff((struct text[]){text_of(one), text_of(other)}, view, 3);
    if ((*hunks != '\0') != (expected == STATUS_CHANGED || expected == STATUS_GC_ONLY))
        fail_msg("%s: the diff is '%s'", example->what, hunks);
}

UNIT_TEST(each_difference_has_its_status_and_shows_if_it_counts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        FOR_EACH_SIDE (first)
            check_example(&examples[i], first, true);
        check_example(&examples[i], SIDE_BASE, false);
    }
}

static char *mangle(GRand *random, const struct example *example, enum side side)
{
    g_autofree char *listing = listing_of(example->opening, example->bodies[side]);
    GString *text = g_string_new(listing);
    int start = (int)(strstr(listing, example->opening) - listing + strlen(example->opening));
    for (int edits = g_rand_int_range(random, 0, 4); edits > 0; edits--) {
        const char *donor = examples[g_rand_int_range(random, 0, G_N_ELEMENTS(examples))].bodies[0];
        int place = g_rand_int_range(random, start, (int)text->len);
        text->str[g_rand_int_range(random, start, (int)text->len)] =
            (char)g_rand_int_range(random, 1, 256);
        g_string_insert(text, place, donor + g_rand_int_range(random, 0, (int)strlen(donor)));
    }
    return g_string_free(text, FALSE);
}

UNIT_TEST(any_change_is_one_both_ways_and_has_a_diff)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 1500; round++) {
        const struct example *example = &examples[round % G_N_ELEMENTS(examples)];
        g_autofree char *base = mangle(random, example, SIDE_BASE);
        g_autofree char *diff = mangle(random, example, SIDE_DIFF);
        struct text forward[] = {text_of(base), text_of(diff)};
        struct text backward[] = {text_of(diff), text_of(base)};
        enum status status = listing_diff_status(forward, true);
        assert_int_equal(status, listing_diff_status(backward, true));
        g_autofree char *hunks = listing_diff(forward, 0, 1);
        assert_true(g_utf8_validate(hunks, -1, NULL));
        if (status == STATUS_CHANGED && !*hunks)
            fail_msg("no diff between\n%s\nand\n%s", base, diff);
    }
}

UNIT_TEST(a_new_block_renames_no_label_and_shows_no_noise)
{
    g_autofree char *base = listing_of(X64 AOT, "jl G_M0_IG02\njg G_M0_IG03\nG_M0_IG02:\n"
                                                "call [A:F(ubyte)]\nG_M0_IG03:\nret");
    g_autofree char *diff = listing_of(X64 AOT, "jl G_M0_IG03\njg G_M0_IG04\nG_M0_IG02:\n"
                                                "jo G_M0_IG02\nG_M0_IG03:\ncall [A:F(bool)]\n"
                                                "G_M0_IG04:\nret");
    g_autofree char *hunks = listing_diff((struct text[]){text_of(base), text_of(diff)}, 0, 9);
    assert_string_equal(hunks, "@@ -1,6 +1,8 @@\n"
                               "        jl       IG02\n"
                               "        jg       IG03\n"
                               "+IG05:\n"
                               "+       jo       IG05\n"
                               " IG02:\n"
                               "        call     [A:F(bool)]\n"
                               " IG03:\n"
                               "        ret\n");
}

UNIT_TEST(the_two_forms_of_perfscore_never_meet)
{
#define SCORED(score)                                                                              \
    "; Assembly listing for method A:M()\nG_M1_IG01:\nret\n;; bbWeight=1 PerfScore 1.00\n"         \
    "; Total bytes of code 10, prolog size 0, PerfScore " score ", instruction count 1\n"
    struct row row = row_of(SCORED("2.00"), SCORED("1.00"), true);
    assert_int_equal(row.status, STATUS_SAME);
    assert_null(metrics_find(&row.sides[SIDE_BASE].metrics, METRIC_PERFSCORE));
    assert_non_null(metrics_find(&row.sides[SIDE_BASE].metrics, METRIC_PERFSCORE_WITH_SIZE));
    assert_non_null(metrics_find(&row.sides[SIDE_DIFF].metrics, METRIC_PERFSCORE));
    row_fini(&row);
}

UNIT_TEST(a_damaged_side_has_no_figures)
{
    g_autofree char *whole = listing_of(X64, "C3 ret");
    struct row row = row_of(whole, "; Assembly listing for method A:M()\nret", true);
    assert_int_equal(row.status, STATUS_DAMAGED);
    assert_string_equal(row.method, "A:M()");
    assert_int_equal(row.sides[SIDE_BASE].outcome, OUTCOME_COMPILED);
    assert_int_equal(row.sides[SIDE_DIFF].metrics.count, 0);
    row_fini(&row);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_difference_has_its_status_and_shows_if_it_counts),
        cmocka_unit_test(any_change_is_one_both_ways_and_has_a_diff),
        cmocka_unit_test(a_new_block_renames_no_label_and_shows_no_noise),
        cmocka_unit_test(the_two_forms_of_perfscore_never_meet),
        cmocka_unit_test(a_damaged_side_has_no_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
