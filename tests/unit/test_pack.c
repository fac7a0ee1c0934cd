/* Packs: what goes in comes out, two of them pair exactly, and damage is noticed. */
#include "tests/support/unit.h"

#include "worker/jobs/compare.h"

#define CONTEXTS 400
#define DAMAGE_ROUNDS 500

/* Long enough that the pack needs several frames. */
static char *listing_of(unsigned number)
{
    g_autofree char *padding = g_strnfill(number * 20, 'x');
    return g_strdup_printf("; Assembly listing for method M%u() (FullOpts)\n; %s\nG_M000_IG01:\n"
                           "       ret\n; Total bytes of code %u\n",
                           number, padding, number);
}

/* The contexts whose numbers `step` divides, added out of order. */
static GBytes *pack_bytes(unsigned step, unsigned count, enum engine_ending ending)
{
    struct pack_writer *writer = pack_writer_new();
    for (unsigned i = 0; i < count; i++) {
        unsigned number = i * 7 % count + 1;
        g_autofree char *context = g_strdup_printf("%u", number);
        g_autofree char *listing = listing_of(number);
        if (number % step == 0)
            pack_writer_add(writer,
                            &(struct context_entry){.context = context,
                                                    .outcome = OUTCOME_COMPILED,
                                                    .note = "a, \"b\"\n2,",
                                                    .metrics = "LoopsCloned=2"},
                            text_of(listing));
    }
    pack_writer_set_ending(writer, ending, ending == ENDING_COMPLETE ? NULL : "it died");
    assert_int_equal(pack_writer_is_reusable(writer), ending == ENDING_COMPLETE);
    GBytes *bytes = pack_writer_finish(writer);
    pack_writer_free(writer);
    return bytes;
}

static const struct context_entry *find(struct pack *pack, const char *context)
{
    const struct context_entry *entry;
    assert_true(pack_find(pack, context, &entry, NULL));
    return entry;
}

UNIT_TEST(contexts_come_back_in_order_with_their_text)
{
    g_autoptr(GBytes) bytes = pack_bytes(1, CONTEXTS, ENDING_COMPLETE);
    struct pack *pack = pack_open(bytes, NULL);
    struct pack *peeked = pack_peek(bytes, NULL);
    assert_int_equal(pack_count(pack), CONTEXTS);
    for (unsigned number = 1; number <= CONTEXTS; number++) {
        const struct context_entry *entry = pack_entry_at(pack, number - 1);
        g_autofree char *listing = listing_of(number);
        struct text printed;
        assert_true(pack_read_printed(pack, entry, &printed, NULL));
        assert_true(text_equals(printed, listing));
        assert_string_equal(entry->note, "a, \"b\" 2,");

        assert_true(pack_read_printed(peeked, find(peeked, entry->context), &printed, NULL));
        assert_true(text_equals(printed, listing));
    }
    assert_null(find(peeked, "0"));
    assert_null(find(peeked, "complete"));
    pack_free(peeked);
    pack_free(pack);
}

UNIT_TEST(damage_is_refused_or_harmless)
{
    g_autoptr(GBytes) whole = pack_bytes(1, 5, ENDING_COMPLETE);
    struct text original = text_of_bytes(whole);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < DAMAGE_ROUNDS; round++) {
        char *copy = g_memdup2(original.data, original.length);
        int at = g_rand_int_range(random, 0, (int)original.length);
        copy[at] = (char)(copy[at] ^ g_rand_int_range(random, 1, 256));
        g_autoptr(GBytes) bytes = g_bytes_new_take(copy, round % 4 ? original.length : (size_t)at);

        struct pack *pack = pack_open(bytes, NULL);
        for (unsigned i = 0; pack && i < pack_count(pack); i++) {
            g_autofree char *listing = listing_of(i + 1);
            struct text printed;
            if (pack_read_printed(pack, pack_entry_at(pack, i), &printed, NULL))
                assert_true(text_equals(printed, listing));
        }
        pack_free(pack);
    }
}

static bool spell_status(const struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    g_string_append_printf(data, "%s %s, ", row->context, status_name(row->status));
    return true;
}

static void assert_compares_as(enum engine_ending diff_ending, enum comparison_rows which,
                               const char *expected)
{
    g_autoptr(GBytes) base = pack_bytes(2, 12, ENDING_COMPLETE);
    g_autoptr(GBytes) diff = pack_bytes(3, 12, diff_ending);
    struct pack *packs[SIDE_COUNT] = {pack_open(base, NULL), pack_open(diff, NULL)};
    struct comparison_writer *writer = comparison_writer_new();
    assert_true(
        compare_packs(packs, &(struct compare_settings){.mask_addresses = true}, writer, NULL));

    g_autoptr(GBytes) file = comparison_writer_bytes(writer);
    g_autoptr(GString) rows = g_string_new(NULL);
    assert_true(comparison_read_rows(text_of_bytes(file), which, spell_status, rows, NULL));
    assert_string_equal(rows->str, expected);
    comparison_writer_free(writer);
    FOR_EACH_SIDE (side)
        pack_free(packs[side]);
}

UNIT_TEST(every_context_of_either_pack_gets_one_row)
{
    assert_compares_as(ENDING_COMPLETE, ROWS_ALL,
                       "2 base-only, 3 diff-only, 4 base-only, 6 same, 8 base-only, 9 diff-only, "
                       "10 base-only, 12 same, ");
}

UNIT_TEST(what_a_dead_engine_lacks_has_failed)
{
    assert_compares_as(ENDING_DIED, ROWS_NOT_SAME,
                       "2 failed, 3 diff-only, 4 failed, 8 failed, 9 diff-only, 10 failed, ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contexts_come_back_in_order_with_their_text),
        cmocka_unit_test(damage_is_refused_or_harmless),
        cmocka_unit_test(every_context_of_either_pack_gets_one_row),
        cmocka_unit_test(what_a_dead_engine_lacks_has_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
