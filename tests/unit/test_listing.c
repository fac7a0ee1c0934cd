#include "tests/support/unit.h"

#include "base/scan.h"
#include "jit/listing/listing_check.h"
#include "jit/listing/listing_line.h"
#include "jit/listing/listing_reader.h"

#define HEADER "; Assembly listing for method Pen:Dry(int):int"
#define BODY "G_M7_IG01:\n       ret\n"
#define FOOTER "; Total bytes of code 1\n"

static void assert_text(struct text text, const char *expected)
{
    g_autofree char *actual = g_strndup(text.length ? text.data : "", text.length);
    assert_string_equal(actual, expected);
}

static void assert_figures(const char *text, const char *expected)
{
    struct listing listing;
    assert_true(listing_parse(&listing, text_of(text)));
    g_autoptr(GString) figures = g_string_new(NULL);
    metrics_format(&listing.metrics, figures);
    assert_string_equal(figures->str, expected);
    listing_fini(&listing);
}

UNIT_TEST(lines_of_every_dialect_come_apart)
{
    static const struct {
        const char *text;
        enum line_kind kind;
        const char *code, *mnemonic, *operands, *comment;
    } cases[] = {
        {"       4883EC18   sub      rsp, 24\r", LINE_INSTRUCTION, "4883EC18", "sub", "rsp, 24",
         ""},
        {"488BF0 mov rsi, rax", LINE_INSTRUCTION, "488BF0", "mov", "rsi, rax", ""},
        {"000000 55   push     rbp", LINE_INSTRUCTION, "55", "push", "rbp", ""},
        {"000000    push     rbp", LINE_INSTRUCTION, "", "push", "rbp", ""},
        {"IN0003: 000000 add eax, 1", LINE_INSTRUCTION, "", "add", "eax, 1", ""},
        {" 00007ffa`12340000  C3  ret  ", LINE_INSTRUCTION, "C3", "ret", "", ""},
        {"  F8D4 E000  ldr  lr, [r4]", LINE_INSTRUCTION, "F8D4 E000", "ldr", "lr, [r4]", ""},
        {"  DD05  ble  SHORT G_M0_IG04", LINE_INSTRUCTION, "DD05", "ble", "SHORT G_M0_IG04", ""},
        {"  4798  blx  r3\t\t// A:B(int)", LINE_INSTRUCTION, "4798", "blx", "r3", "A:B(int)"},
        {"  call  A/B:C;D()  ; why", LINE_INSTRUCTION, "", "call", "A/B:C;D()", "why"},
        {"RWD00  \tdd\t0000013Fh ; case G", LINE_DATA, "", "dd", "0000013Fh", "case G"},
        {"   DD   G_M0_IG20", LINE_DATA, "", "DD", "G_M0_IG20", ""},
        {"G_M0_IG01:   ;; offset=0x0000", LINE_LABEL, "", "", "", "offset=0x0000"},
        {"    ; gcrRegs +[rax]", LINE_GC, "", "", "", "gcrRegs +[rax]"},
        {"Frame info. #outsz=0", LINE_UNKNOWN, "", "", "", ""},
        {"ax, 1", LINE_UNKNOWN, "", "", "", ""},
        {"G_M0_IG01: ret", LINE_UNKNOWN, "", "", "", ""},
        {"  12: JIT compiled A:B() [Tier0]", LINE_COMMENT, "", "", "", ""},
        {" \t", LINE_BLANK, "", "", "", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct listing_cursor cursor = {.rest = text_of(cases[i].text)};
        struct listing_line line;
        assert_true(listing_next_line(&cursor, &line));
        assert_int_equal(line.kind, cases[i].kind);
        assert_text(line.code_hex, cases[i].code);
        assert_text(line.mnemonic, cases[i].mnemonic);
        assert_text(line.operands, cases[i].operands);
        assert_text(line.comment, cases[i].comment);
    }
}

UNIT_TEST(every_tier_is_named_and_sorted)
{
    static const struct {
        const char *after_name, *tier;
        bool minopts;
    } cases[] = {
        {" (FullOpts)\n", "FullOpts", false},
        {" (MinOpts)\n", "MinOpts", true},
        {" (Tier0)\r\n", "Tier0", true},
        {" (Instrumented Tier0)\n", "Instrumented Tier0", true},
        {" (Tier0-FullOpts)\n", "Tier0-FullOpts", false},
        {" (Tier0-MinOpts)\n", "Tier0-MinOpts", true},
        {" (Tier-0 switched to FullOpts)\n", "Tier-0 switched to FullOpts", false},
        {" (Tier0-FullOpts-MinOpts)\n", "Tier0-FullOpts-MinOpts", true},
        {" (Instrumented Tier1)\n", "Instrumented Tier1", false},
        {" (Tier1-OSR)\n", "Tier1-OSR", false},
        {" (Debug)\n; debuggable code\n", "Debug", true},
        {"\n; Emitting X64\n; Tier-0 compilation\n; MinOpts code\n", "Tier0", true},
        {"\n; Emitting X64\n; Tier-1 compilation\n; optimized code\n", "Tier1", false},
        {"\n; compiler->opts.MinOpts() is true\n", NULL, true},
        {"\n; optimized code\n", NULL, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(HEADER, cases[i].after_name, BODY FOOTER, NULL);
        struct listing listing;
        assert_true(listing_parse(&listing, text_of(text)));
        assert_string_equal(listing.method, "Pen:Dry(int):int");
        assert_int_equal(g_strcmp0(listing.tier, cases[i].tier), 0);
        assert_int_equal(listing.minopts, cases[i].minopts);
        listing_fini(&listing);
    }
}

UNIT_TEST(every_footer_gives_its_figures)
{
    assert_figures(HEADER "\n" BODY "  align [0 bytes for IG02]\n" FOOTER,
                   "bytes=1 instructions=1");
    assert_figures(HEADER "\n; Total bytes of code 9, prolog size 4 for method Pen:Dry(int):int",
                   "bytes=9 prolog_bytes=4");
    assert_figures(HEADER " (Tier1)\n" BODY "; Total bytes of code 9, prolog size 4, PerfScore "
                          "50000000000000008,25, instruction count 3, allocated bytes for code 12, "
                          "num cse 1 num cand 2, SpillCount 5 SpillCountWt 250.500000, CopyReg 1 "
                          "CopyRegWt 1.0, ResolutionMovs 6 ResolutionMovsWt 7.000000 "
                          "(MethodHash=0000ffb8) for method Pen:Dry(int):int (Tier1)\n"
                          "; Variable debug info: 8 live ranges, 2 vars for method Pen:Dry\n",
                   "bytes=9 prolog_bytes=4 perfscore=50000000000000008.25 instructions=3 "
                   "allocated_bytes=12 spills=5 spill_weight=250.5 resolutions=6 "
                   "resolution_weight=7 unused_bytes=3 debug_ranges=8 debug_variables=2");
}

UNIT_TEST(statistics_count_only_for_their_own_method)
{
#define OLD_LSRA                                                                                   \
    "Total Spill Count: 3    Weighted: 250\nTotal ResolutionMov Count: 1 Weighted: 50\n"
#define NEW_LSRA                                                                                   \
    "Total SpillCount : 3   Weighted: 250.000000\nTotal ResolutionMovs : 1 Weighted: 50.0\n"
#define MEMORY                                                                                     \
    " (MethodHash=1)\ncount: 3, size: 96, max = 48\nAlloc'd bytes by kind:\n GC | 96 | 100%\n"
    const char *spills = "spills=3 spill_weight=250 resolutions=1 resolution_weight=50 bytes=1";
    assert_figures("LSRA Stats : Pen:Dry(int):int\n" OLD_LSRA HEADER "\n" FOOTER, spills);
    assert_figures("LSRA Stats : Pen:Dry(int):int\n" NEW_LSRA HEADER "\n" FOOTER, spills);
    assert_figures("LSRA Stats : Pen:Wet()\n" OLD_LSRA HEADER "\n" FOOTER, "bytes=1");
    assert_figures(HEADER "\n" FOOTER "Allocations for Pen:Dry(int):int" MEMORY
                          "Allocations for Pen:Wet()" MEMORY,
                   "bytes=1 memory_allocations=3 memory_bytes=96 memory_largest=48 memory.GC=96");
    assert_figures(HEADER "\n" FOOTER "Allocations for Pen:Wet()" MEMORY, "bytes=1");
}

UNIT_TEST(weights_under_a_profile_are_scaled_to_one_call)
{
#define PROFILED(comment)                                                                          \
    HEADER "\n" comment "\n" BODY "; Total bytes of code 1, instruction count 1, SpillCount 2 "    \
           "SpillCountWt 1500.000000, ResolutionMovs 1 ResolutionMovsWt 250.000000\n"
#define WEIGHTS(spills, moves)                                                                     \
    "bytes=1 instructions=1 spills=2 spill_weight=" spills " resolutions=1 "                       \
    "resolution_weight=" moves
    assert_figures(PROFILED("; No PGO data"), WEIGHTS("1500", "250"));
    assert_figures(PROFILED("; with Dynamic PGO: fgCalledCount is 1000"), WEIGHTS("150", "25"));
    assert_figures(PROFILED("; with Static PGO: edge weights are valid, and fgCalledCount is 2,5"),
                   WEIGHTS("60000", "10000"));
    assert_figures(PROFILED("; with Dynamic PGO: fgCalledCount is 1e+07"),
                   WEIGHTS("0.015", "0.0025"));
    assert_figures(PROFILED("; with Dynamic PGO: fgCalledCount is 0"), WEIGHTS("150000", "25000"));
}

static enum perfscore_form form_of(const char *group_score, const char *footer_figures)
{
    g_autofree char *text = g_strdup_printf(HEADER "\n" BODY ";; bbWeight=1 PerfScore %s\n"
                                                   "; Total bytes of code 36, PerfScore %s\n",
                                            group_score, footer_figures);
    struct listing listing;
    listing_parse(&listing, text_of(text));
    enum perfscore_form form = listing.perfscore_form;
    listing_fini(&listing);
    return form;
}

UNIT_TEST(the_size_term_is_told_from_rounding)
{
    assert_int_equal(form_of("4.50", "4.51, instruction count 1"), PERFSCORE_PLAIN);
    assert_int_equal(form_of("4.50", "8.10, instruction count 1"), PERFSCORE_WITH_SIZE);
    assert_int_equal(form_of("4.50", "8.10"), PERFSCORE_WITH_SIZE);
    assert_int_equal(form_of("50000000000000004.50", "50000000000000008.00, instruction count 1"),
                     PERFSCORE_UNKNOWN);
}

UNIT_TEST(only_a_listing_that_lost_lines_fails_to_add_up)
{
#define OF_SIZE(size, code) HEADER "\nG_M0_IG01:\n" code "\n; Total bytes of code " #size "\n"
#define CASE "\tdd\t00000004h ; case G_M0_IG01\n"
#define THUMB "  F240 0000  movw r0, LOW ADDRESS J_M0_DS00\n  4770       bx lr\n"
    static const struct {
        const char *text;
        bool adds_up;
    } cases[] = {
        {OF_SIZE(3, "  33C0  xor eax, eax\n  C3  ret\n"), true},
        {OF_SIZE(7, "  EB00  jmp SHORT G_M0_IG02\n  align [0 bytes for IG02]\n  C3  ret\n"), true},
        {OF_SIZE(4, "  33C0  xor eax, eax\n  C3  ret\n"), false},
        {OF_SIZE(2, "  33C0  xor eax, eax\n  C3  ret\n"), false},
        {OF_SIZE(90, "  xor eax, eax\n  ret\n"), true},
        {OF_SIZE(3, " 000000 33C0  xor eax, eax\n 000002 C3  ret\n"), true},
        {OF_SIZE(6, THUMB "\n  J_M0_DS00 LABEL DWORD\n    DD   G_M0_IG01\n"), true},
        {OF_SIZE(8, THUMB "\n  J_M0_DS00 LABEL DWORD\n    DD   G_M0_IG01\n"), false},
        {OF_SIZE(12, "            ldr d0, [@RWD00]\n  D65F03C0  ret lr\n"), true},
        {OF_SIZE(40, "            ldr d0, [@RWD00]\n  D65F03C0  ret lr\n"), false},
        {HEADER "\nG_M0_IG01:\n  90  nop\n" OF_SIZE(1, "  C3  ret\n"), true},
        {OF_SIZE(1, "  C3  ret\n\nRWD00" CASE "     " CASE "RWD08\tdq\t01h\n"), true},
        {OF_SIZE(1, "  C3  ret\n\nRWD00" CASE "     \tdd\t0000" CASE), false},
        {OF_SIZE(1, "  C3  ret\n\nRWD00" CASE "   004h ; case G_M0_IG01\n"), false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (listing_adds_up(text_of(cases[i].text)) != cases[i].adds_up)
            fail_msg("wrong answer for\n%s", cases[i].text);
}

UNIT_TEST(damage_is_found_even_with_one_footer)
{
    static const struct {
        const char *text;
        enum listing_state state;
    } cases[] = {
        {HEADER "\n" BODY, LISTING_CUT},
        {HEADER "\n" BODY "; Total bytes of co", LISTING_CUT},
        {HEADER "\n" BODY " ret\n ret\n; Total bytes of code 2", LISTING_CUT},
        {HEADER "\n" BODY " ret\n ret\n; Total bytes of code 3", LISTING_WHOLE},
        {HEADER "\n" BODY "; Total bytes of code 9, prolog size 0, PerfScore 1", LISTING_CUT},
        {HEADER "\n" BODY "; Total bytes of code 9 for method Pen:D", LISTING_CUT},
        {HEADER "\n" BODY FOOTER FOOTER, LISTING_TORN},
        {HEADER "\n" BODY BODY FOOTER, LISTING_TORN},
        {HEADER "\n" BODY "G_M8_IG02:\n" FOOTER, LISTING_TORN},
        {HEADER "\nG_M0_IG01: ;; offset=0x10\nG_M0_IG02: ;; offset=0x08\n" FOOTER, LISTING_TORN},
        {HEADER "\n" BODY "; Total bytes of code 1 for method Pen:Wet()\n", LISTING_TORN},
        {HEADER "\n" BODY "; Total bytes of code 1  mov eax, 1\n", LISTING_TORN},
        {HEADER "\n" BODY "   mov ea" FOOTER, LISTING_TORN},
        {HEADER "\n" BODY "   mov ea" HEADER "\n" BODY FOOTER, LISTING_WHOLE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct listing listing;
        assert_true(listing_parse(&listing, text_of(cases[i].text)));
        assert_int_equal(listing.state, cases[i].state);
        assert_int_equal(listing.metrics.count > 0, cases[i].state == LISTING_WHOLE);
        listing_fini(&listing);
    }
}

static bool describe_piece(const struct listing_piece *piece, void *out,
                           GError **error G_GNUC_UNUSED)
{
    g_string_append_printf(out, "%d at %d+%d line %d\n", piece->state, (int)piece->offset,
                           (int)piece->text.length, (int)piece->line);
    return true;
}

UNIT_TEST(chunks_of_any_size_give_the_same_pieces)
{
    static const struct {
        const char *before, *text;
        enum listing_state state;
    } kinds[] = {
        {"", HEADER "\n" BODY FOOTER "Unwind Info:\n", LISTING_WHOLE},
        {"LSRA Stats : Pen\nTotal Spill Count: 3\n", HEADER "\n" BODY FOOTER, LISTING_WHOLE},
        {"", HEADER "\n" BODY "    mov  ea", LISTING_CUT},
        {"", HEADER "\n" FOOTER FOOTER, LISTING_TORN},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) stream = g_string_new("warming up\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 0; i < 200; i++) {
        int kind = g_rand_int_range(random, 0, G_N_ELEMENTS(kinds));
        struct listing_piece piece = {.state = kinds[kind].state, .offset = stream->len};
        g_string_append(stream, kinds[kind].before);
        piece.line = 1 + scan_count_lines(text_of(stream->str));
        g_string_append(stream, kinds[kind].text);
        piece.text.length = stream->len - piece.offset;
        describe_piece(&piece, expected, NULL);
    }
    for (int longest = 1; longest < 100000; longest *= 3) {
        g_autoptr(GString) actual = g_string_new(NULL);
        struct listing_reader *reader = listing_reader_new(describe_piece, actual);
        for (size_t at = 0, length; at < stream->len; at += length) {
            length = (size_t)g_rand_int_range(random, 1, longest + 1);
            length = MIN(length, stream->len - at);
            assert_true(listing_reader_feed(reader, (struct text){stream->str + at, length}, NULL));
        }
        assert_true(listing_reader_finish(reader, NULL));
        assert_string_equal(actual->str, expected->str);
        listing_reader_free(reader);
    }
}

UNIT_TEST(the_quick_search_agrees_with_the_library)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < 3000; round++) {
        size_t length = (size_t)g_rand_int_range(random, 1, 400);
        g_autofree char *bytes = g_malloc(length);
        char needle[12] = "";
        for (size_t i = 0; i < length; i++)
            bytes[i] = "a;\xFF"[g_rand_int_range(random, 0, 3)];
        for (int i = g_rand_int_range(random, 0, 8); i >= 0; i--)
            needle[i] = "a;\xFF"[g_rand_int_range(random, 0, 3)];
        struct text text = {bytes, length};
        assert_ptr_equal(scan_find(text, needle), text_find(text, needle));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_of_every_dialect_come_apart),
        cmocka_unit_test(every_tier_is_named_and_sorted),
        cmocka_unit_test(every_footer_gives_its_figures),
        cmocka_unit_test(statistics_count_only_for_their_own_method),
        cmocka_unit_test(weights_under_a_profile_are_scaled_to_one_call),
        cmocka_unit_test(the_size_term_is_told_from_rounding),
        cmocka_unit_test(only_a_listing_that_lost_lines_fails_to_add_up),
        cmocka_unit_test(damage_is_found_even_with_one_footer),
        cmocka_unit_test(chunks_of_any_size_give_the_same_pieces),
        cmocka_unit_test(the_quick_search_agrees_with_the_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
