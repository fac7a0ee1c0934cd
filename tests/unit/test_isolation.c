/* Random shards with every kind of fault, through the transcript reader and the isolation. */
#include "tests/support/unit.h"

#include "jit/engines/superpmi/isolation.h"

enum behaviour {
    COMPILES,
    MISSES,
    MISSES_LATE,
    ASSERTS,
    ASSERTS_LATE,
    ERRS,
    GIVES_NO_CODE,
    LISTS_TWICE,
    QUOTES_A_LOG_LINE,
    CRASHES_IN_COMPANY,
    CRASHES,
    HANGS,
    BEHAVIOUR_COUNT,
};

static const enum outcome expected_outcomes[BEHAVIOUR_COUNT] = {
    OUTCOME_COMPILED, OUTCOME_MISSED,   OUTCOME_MISSED, OUTCOME_ASSERT,
    OUTCOME_ASSERT,   OUTCOME_ERROR,    OUTCOME_MISSED, OUTCOME_COMPILED,
    OUTCOME_COMPILED, OUTCOME_COMPILED, OUTCOME_CRASH,  OUTCOME_HANG,
};

struct context {
    struct replayed replayed;
    unsigned id;
    enum behaviour behaviour;
};

struct engine {
    GRand *random;
    bool numbers_asserts;
    unsigned processes;
    unsigned compilations;
};

/* All listings have one name and size, so that nothing but the count can tell them apart. */
static void print_listing(GString *out, const struct context *context, bool whole)
{
    g_string_append_printf(out, "; Assembly listing for method A:B()\n       mov eax, %u",
                           context->id);
    if (context->behaviour == QUOTES_A_LOG_LINE)
        g_string_append(out, " ; \"ISSUE: <ASSERT> x\"");
    if (whole)
        g_string_append(out, "\n; Total bytes of code 5\n");
}

static void compile(const struct engine *engine, const struct context *context, unsigned number,
                    GString *printed, GString *out, GString *sizes)
{
    enum behaviour does = context->behaviour;
    if (does == LISTS_TWICE)
        print_listing(printed, context, true);
    if (does != ERRS && does != GIVES_NO_CODE)
        print_listing(printed, context, does != MISSES && does != ASSERTS);
    if (does == MISSES || does == MISSES_LATE) {
        g_string_append_printf(out, "MISSING: Method context %u failed to replay: %u\n", number,
                               context->id);
    } else if (does == ASSERTS || does == ASSERTS_LATE) {
        g_string_append(out, "ISSUE: <ASSERT> ");
        if (engine->numbers_asserts)
            g_string_append_printf(out, "#%u ", number);
        g_string_append_printf(out, "%u\n\n", context->id);
    } else if (does != ERRS) {
        g_string_append_printf(sizes, "%u,%u\n", number, does == GIVES_NO_CODE ? 0 : 5);
    }
}

static struct text flushed_part(const struct engine *engine, const GString *text, bool died)
{
    size_t lost = died ? (size_t)g_rand_int_range(engine->random, 0, 200) : 0;
    return (struct text){text->str, text->len - MIN(lost, text->len)};
}

static bool replay(struct replayed *const *contexts, unsigned count, void *data,
                   struct attempt *attempt, GError **error)
{
    struct engine *engine = data;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GString) sizes = g_string_new("METHOD_NUMBER,ASM_CODE_SIZE\n");
    engine->processes++;
    for (unsigned i = 0; i < count && !attempt->died; i++) {
        const struct context *context = (const struct context *)contexts[i];
        assert_int_equal(context->replayed.outcome, OUTCOME_ABSENT);
        engine->compilations++;
        attempt->died =
            context->behaviour >= CRASHES || (context->behaviour == CRASHES_IN_COMPANY && i > 0);
        if (!attempt->died)
            compile(engine, context, i + 1, printed, out, sizes);
        else if (count == 1)
            contexts[0]->outcome = expected_outcomes[context->behaviour];
    }
    if (!attempt->died)
        g_string_append_printf(out, "Loaded %u  Jitted %u\n", count, count);
    struct transcript transcript = {.standard_output = flushed_part(engine, out, attempt->died),
                                    .standard_error = text_of(""),
                                    .printed = flushed_part(engine, printed, attempt->died),
                                    .sizes = flushed_part(engine, sizes, attempt->died),
                                    .listings = true,
                                    .count = count};
    assert_int_equal(transcript_is_whole(&transcript), !attempt->died);
    attempt->finished = transcript_guess_finished(&transcript);
    return attempt->died || transcript_settle(&transcript, contexts, error);
}

static void check_context(const struct context *context)
{
    const struct replayed *replayed = &context->replayed;
    assert_int_equal(replayed->outcome, expected_outcomes[context->behaviour]);
    g_autofree char *id = g_strdup_printf("%u", context->id);
    if (context->behaviour >= MISSES && context->behaviour <= ASSERTS_LATE)
        assert_string_equal(replayed->note, id);
    if (replayed->outcome == OUTCOME_COMPILED) {
        g_autoptr(GString) own = g_string_new(NULL);
        print_listing(own, context, true);
        assert_string_equal(replayed->printed->str, own->str);
    }
}

/* Returns how many contexts were left unreached. */
static unsigned settle_shard(struct engine *engine, const enum behaviour *behaviours,
                             unsigned count)
{
    g_autofree struct context *contexts = g_new0(struct context, count);
    g_autofree struct replayed **pointers = g_new(struct replayed *, count);
    for (unsigned i = 0; i < count; i++) {
        contexts[i] = (struct context){.id = 1000 + i, .behaviour = behaviours[i]};
        pointers[i] = &contexts[i].replayed;
    }
    assert_true(isolation_settle(pointers, count, replay, engine, ERROR_NOT_NEEDED));
    unsigned unreached = 0;
    for (unsigned i = 0; i < count; i++) {
        if (pointers[i]->outcome == OUTCOME_UNREACHED)
            unreached++;
        else
            check_context(&contexts[i]);
        replayed_fini(pointers[i]);
    }
    return unreached;
}

UNIT_TEST(every_context_gets_its_own_outcome_and_listing)
{
    for (unsigned seed = 0; seed < 400; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct engine engine = {.random = random, .numbers_asserts = seed % 2};
        enum behaviour behaviours[80];
        int count = g_rand_int_range(random, 1, G_N_ELEMENTS(behaviours));
        int rarity = g_rand_int_range(random, 1, 12);
        for (int i = 0; i < count; i++)
            behaviours[i] = g_rand_int_range(random, 0, rarity)
                                ? COMPILES
                                : (enum behaviour)g_rand_int_range(random, 0, BEHAVIOUR_COUNT);
        assert_int_equal(settle_shard(&engine, behaviours, count), 0);
    }
}

UNIT_TEST(misses_and_early_asserts_need_no_second_process)
{
    enum behaviour behaviours[100] = {
        [0] = MISSES, [7] = ASSERTS, [8] = GIVES_NO_CODE, [99] = MISSES};
    struct engine engine = {0};
    settle_shard(&engine, behaviours, G_N_ELEMENTS(behaviours));
    assert_int_equal(engine.processes, 1);
}

UNIT_TEST(an_error_among_many_misses_costs_one_more_process)
{
    enum behaviour behaviours[100] = {[51] = ERRS};
    for (size_t i = 0; i < G_N_ELEMENTS(behaviours); i += 2)
        behaviours[i] = MISSES;
    struct engine engine = {0};
    settle_shard(&engine, behaviours, G_N_ELEMENTS(behaviours));
    assert_int_equal(engine.compilations, 101);
}

UNIT_TEST(crashes_at_most_double_the_work)
{
    for (unsigned step = 1; step < 1000; step *= 3) {
        enum behaviour behaviours[1000] = {0};
        for (unsigned i = step - 1; i < G_N_ELEMENTS(behaviours); i += step)
            behaviours[i] = CRASHES;
        g_autoptr(GRand) random = g_rand_new_with_seed(step);
        struct engine engine = {.random = random};
        settle_shard(&engine, behaviours, G_N_ELEMENTS(behaviours));
        assert_in_range(engine.compilations, 1000, 2000);
    }
}

UNIT_TEST(a_jit_that_always_hangs_is_given_up)
{
    enum behaviour behaviours[100];
    for (size_t i = 0; i < G_N_ELEMENTS(behaviours); i++)
        behaviours[i] = HANGS;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct engine engine = {.random = random};
    assert_int_equal(settle_shard(&engine, behaviours, 100), 100 - ISOLATION_MAX_HANGS);
    assert_int_equal(engine.processes, ISOLATION_MAX_HANGS + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_context_gets_its_own_outcome_and_listing),
        cmocka_unit_test(misses_and_early_asserts_need_no_second_process),
        cmocka_unit_test(an_error_among_many_misses_costs_one_more_process),
        cmocka_unit_test(crashes_at_most_double_the_work),
        cmocka_unit_test(a_jit_that_always_hangs_is_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
