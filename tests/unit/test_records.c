/* The shim's records, as threads interleave them and as a killed process cuts them. */
#include "jit/engines/coreclr/records.h"
#include "jit/engines/coreclr/shim/shim.h"
#include "tests/support/unit.h"

#define COMPILES 6
#define RECORDS_EACH 4

/* Each compile has two turns, whose listings name the compile and the JIT. */
static GString *write_records(GRand *random)
{
    GString *text = g_string_new(NULL);
    unsigned written[COMPILES] = {0};
    for (unsigned left = COMPILES * RECORDS_EACH; left > 0;) {
        unsigned serial = g_rand_int_range(random, 0, COMPILES);
        unsigned jit = written[serial] / 2;
        if (written[serial] == RECORDS_EACH)
            continue;
        if (written[serial]++ % 2 == 0)
            g_string_append_printf(text, "%cbegin %x %x %x\n", SHIM_RECORD_MARK, serial, jit,
                                   serial);
        else
            g_string_append_printf(text, "code %u of %u\n%cend %x %x 0 7f00\n", serial, jit,
                                   SHIM_RECORD_MARK, serial, jit);
        left--;
    }
    return text;
}

/* Returns the number of turns that ended. */
static unsigned check_listings(struct text text)
{
    struct records records;
    records_read(&records, text);
    unsigned ended = 0;
    for (unsigned i = 0; i < records.compiles->len; i++) {
        const struct compile *compile = records_compile_at(&records, i);
        for (unsigned jit = 0; jit < compile->turn_count; jit++) {
            const struct turn *turn = &compile->turns[jit];
            g_autofree char *listing = g_strdup_printf("code %u of %u\n", compile->il_hash, jit);
            assert_true(text_equals(turn->listing, turn->has_ended ? listing : ""));
            ended += turn->has_ended;
        }
    }
    records_fini(&records);
    return ended;
}

UNIT_TEST(no_turn_gets_another_listing_or_part_of_one)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    for (int trial = 0; trial < 30; trial++) {
        g_autoptr(GString) text = write_records(random);
        for (size_t length = 0; length <= text->len; length++)
            assert_int_equal(check_listings((struct text){text->str, length}) == COMPILES * 2,
                             length == text->len);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_turn_gets_another_listing_or_part_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
