/* Compiles an assembly once without listings, to measure what the JIT spends on each method. */
#include "jit/engines/crossgen2/engine.h"

static bool launch(const struct timing *timing, const struct timing_pass *pass,
                   struct launch_result *result, GError **error)
{
    const struct toolchain *toolchain = &timing->toolchains[pass->side];
    g_auto(GStrv) options = timing_log_options(timing, pass, toolchain->options);
    struct crossgen2_command command = {
        .options = options, .listing_file = TIMING_PRINTED_PATH, .lists_nothing = true};
    return crossgen2_launch(timing->workspace, toolchain, &timing->inputs[pass->side], command,
                            result, error);
}

static struct timed_context *context_of(struct timing *timing, enum side side, struct text repro,
                                        GHashTable *seen)
{
    char *name = NULL;
    for (unsigned repeat = 0; !name || g_hash_table_contains(seen, name); repeat++) {
        g_free(name);
        name = crossgen2_context_name(&timing->inputs[side], repro, repeat);
    }
    g_hash_table_add(seen, name);
    return timing_context(timing, name);
}

/* The JIT's time log has a row for each method that was compiled, in the order of crossgen2's log.
 * False if the names or the counts of the two differ. */
static bool take_rows(struct timing *timing, const struct timing_pass *pass, const GArray *attempts,
                      const GArray *rows)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned next = 0;
    for (unsigned i = 0; i < attempts->len; i++) {
        const struct crossgen2_attempt *attempt =
            &g_array_index(attempts, struct crossgen2_attempt, i);
        struct timed_context *context = context_of(timing, pass->side, attempt->repro, seen);
        struct row_side *side = &context->row.sides[pass->side];
        side->outcome = attempt->passed_over.length ? OUTCOME_MISSED : OUTCOME_COMPILED;
        if (side->outcome == OUTCOME_MISSED)
            continue;
        if (next == rows->len)
            return false;
        const struct time_log_row *row = &g_array_index(rows, struct time_log_row, next++);
        if (!crossgen2_is_named(attempt, text_of(row->method)))
            return false;
        timing_take_log_row(pass, row, context);
    }
    return next == rows->len;
}

static bool take_result(struct timing *timing, const struct timing_pass *pass,
                        const struct launch_result *result, GError **error)
{
    if (!process_succeeded(&result->process)) {
        g_autofree char *end = process_describe_end(&result->process);
        g_autofree char *complaint = crossgen2_complaint(text_of_bytes(result->standard_error));
        timing_set_death(timing, result,
                         g_strdup_printf("the %s side's crossgen2 %s. %s", side_name(pass->side),
                                         end, complaint ? complaint : ""));
        return true;
    }
    g_autoptr(GArray) attempts = crossgen2_read_log(text_of_bytes(result->standard_output), 1);
    g_autoptr(GArray) rows = timing_read_log(timing, error);
    if (rows && !take_rows(timing, pass, attempts, rows))
        timing->death = g_strdup_printf("the %s side's " TIME_LOG_OPTION " file does not have the "
                                        "methods that crossgen2 compiled",
                                        side_name(pass->side));
    return rows != NULL;
}

bool crossgen2_time_pass(struct timing *timing, struct timing_pass *pass, GError **error)
{
    struct launch_result result;
    bool ran = launch(timing, pass, &result, error) && take_result(timing, pass, &result, error);
    pass->elapsed_ms = result.process.elapsed_ms;
    launch_result_fini(&result);
    return ran;
}
