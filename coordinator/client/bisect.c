#include "coordinator/client/bisect.h"

#include "coordinator/client/replan.h"
#include "coordinator/client/selection.h"
#include "coordinator/results/result.h"
#include "jit/engines/common/release.h"

struct probe_reader {
    const struct bisect *bisect;
    unsigned jit;
    GHashTable *suspects; /* by key_of() */
};

static void free_jit(void *data)
{
    struct bisect_jit *jit = data;
    g_free(jit->text);
    g_free(jit->side);
    g_strfreev(jit->options);
    g_free(jit);
}

static void free_suspect(void *data)
{
    struct bisect_suspect *suspect = data;
    g_free(suspect->context);
    g_free(suspect->method);
    g_free(suspect->results);
    g_free(suspect);
}

struct bisect *bisect_new(const struct stored_run *run, const struct query *query)
{
    struct bisect *bisect = g_new(struct bisect, 1);
    *bisect = (struct bisect){.run = run,
                              .query = query,
                              .jits = g_ptr_array_new_with_free_func(free_jit),
                              .suspects = g_ptr_array_new_with_free_func(free_suspect)};
    return bisect;
}

void bisect_free(struct bisect *bisect)
{
    g_ptr_array_unref(bisect->jits);
    g_ptr_array_unref(bisect->suspects);
    g_free(bisect);
}

bool bisect_add_jit(struct bisect *bisect, const char *text, GError **error)
{
    if (bisect->jits->len == BISECT_JITS_MAX)
        return error_input(error, "a list may have at most %d JITs", BISECT_JITS_MAX);
    /* A path may hold spaces, so the side ends only where an option starts. */
    GStrv words = g_file_test(text, G_FILE_TEST_EXISTS)
                      ? g_strdupv((char *[]){(char *)text, NULL})
                      : g_regex_split_simple("\\s+(?=\\w+=)", text, G_REGEX_RAW, 0);
    struct bisect_jit *jit = g_new(struct bisect_jit, 1);
    *jit = (struct bisect_jit){.text = g_strdup(text),
                               .side = g_strdup(*words ? *words : ""),
                               .options = g_strdupv(words + (*words != NULL))};
    g_strfreev(words);
    g_ptr_array_add(bisect->jits, jit);
    return release_is_named(jit->side) || g_file_test(jit->side, G_FILE_TEST_EXISTS) ||
           error_input(error, "JIT %u of the list: there is no file or folder '%s'",
                       bisect->jits->len, jit->side);
}

static const struct figure *figure_of(const struct bisect *bisect, const struct row *row,
                                      enum side side)
{
    const char *metric = bisect->query->metric;
    return metrics_find(&row->sides[side].metrics, metric ? metric : METRIC_BYTES);
}

static struct probe_result result_of_failure(const struct row *row)
{
    enum outcome outcome = row->sides[SIDE_DIFF].outcome;
    if (outcome_is_failure(outcome) && outcome != OUTCOME_UNREACHED)
        return (struct probe_result){.kind = PROBE_BAD};
    return (struct probe_result){.kind = outcome == OUTCOME_COMPILED ? PROBE_GOOD : PROBE_UNUSABLE};
}

static struct probe_result result_of_figure(const struct bisect *bisect, const struct row *row)
{
    const struct figure *base = figure_of(bisect, row, SIDE_BASE);
    const struct figure *diff = figure_of(bisect, row, SIDE_DIFF);
    /* A binary comparison lists nothing where nothing differs, so a figure may be absent.
     */
    if (row->status == STATUS_SAME && !diff)
        return (struct probe_result){.kind = PROBE_GOOD};
    if (!status_is_compared(row->status) || !base || !diff || base->estimated != diff->estimated ||
        diff->unsure)
        return (struct probe_result){.kind = PROBE_UNUSABLE};
    bool is_bad = row->status != STATUS_ADDRESS_ONLY && diff->value > base->value &&
                  query_takes_figures(bisect->query, fixed_to_double(base->value),
                                      fixed_to_double(diff->value));
    return (struct probe_result){is_bad ? PROBE_BAD : PROBE_GOOD, diff->value};
}

bool bisect_add_row(unsigned shard, const struct row *row, void *data, GError **error)
{
    struct bisect *bisect = data;
    bool is_failure = row->sides[SIDE_BASE].outcome == OUTCOME_COMPILED &&
                      result_of_failure(row).kind == PROBE_BAD;
    if (!is_failure && result_of_figure(bisect, row).kind != PROBE_BAD)
        return true;
    if ((uint64_t)bisect->suspects->len * bisect->jits->len > BISECT_RESULTS_MAX)
        return error_input(error,
                           "regressions times JITs may be at most %d; choose fewer regressions "
                           "with --at-least, --target or --collection",
                           BISECT_RESULTS_MAX);
    struct bisect_suspect *suspect = g_new(struct bisect_suspect, 1);
    *suspect = (struct bisect_suspect){
        .shard = shard,
        .context = g_strdup(row->context),
        .method = g_strdup(row->method),
        .is_failure = is_failure,
        .estimated = !is_failure && figure_of(bisect, row, SIDE_BASE)->estimated,
        .results = g_new0(struct probe_result, bisect->jits->len),
    };
    FOR_EACH_SIDE (side)
        suspect->figures[side] = is_failure ? 0 : figure_of(bisect, row, side)->value;
    suspect->search = bisection_of(suspect->results, bisect->jits->len);
    g_ptr_array_add(bisect->suspects, suspect);
    return true;
}

static bool next_jit(const struct bisect *bisect, unsigned *jit)
{
    if (bisect->tries_every_jit) {
        for (*jit = 0; *jit < bisect->jits->len; ++*jit)
            if (((struct bisect_jit *)bisect->jits->pdata[*jit])->run == 0)
                return true;
        return false;
    }
    const struct bisection *first = NULL;
    for (unsigned i = 0; i < bisect->suspects->len; i++) {
        const struct bisect_suspect *suspect = bisect->suspects->pdata[i];
        if (!suspect->search.is_done && (!first || suspect->search.depth < first->depth))
            first = &suspect->search;
    }
    *jit = first ? first->next : 0;
    return first != NULL;
}

/* Selects every suspect in each shard where some search needs this JIT. The extra contexts cost
 * little next to starting the engine, and only their results can show that a regression comes and
 * goes. */
static struct selection *select_suspects(struct bisect *bisect, unsigned jit)
{
    g_autofree bool *is_needed = g_new0(bool, bisect->run->plan->shards->len);
    for (unsigned i = 0; i < bisect->suspects->len; i++) {
        struct bisect_suspect *suspect = bisect->suspects->pdata[i];
        if (bisect->tries_every_jit || (!suspect->search.is_done && suspect->search.next == jit)) {
            is_needed[suspect->shard] = true;
            suspect->compiles++;
        }
    }
    struct selection *selection = selection_new();
    for (unsigned i = 0; i < bisect->suspects->len; i++) {
        struct bisect_suspect *suspect = bisect->suspects->pdata[i];
        if (!is_needed[suspect->shard])
            continue;
        selection_add(selection, bisect->run->plan, suspect->shard, suspect->context);
        /* take_row() overwrites this if the probe has a row for the context. */
        suspect->results[jit].kind = PROBE_UNUSABLE;
    }
    return selection;
}

static struct plan *plan_probe(struct bisect *bisect, unsigned jit, const char *state_folder,
                               GError **error)
{
    const struct bisect_jit *chosen = bisect->jits->pdata[jit];
    struct plan *plan = replan_copy(bisect->run->plan);
    struct selection *selection = select_suspects(bisect, jit);
    selection_narrow(selection, plan);
    selection_free(selection);
    bisect->compiles += plan->shards->len;
    plan->title = g_strdup_printf("Bisect of run %" G_GINT64_FORMAT ": JIT %u of %u",
                                  bisect->run->id, jit + 1, bisect->jits->len);

    struct side_request side = {chosen->side, bisect->engine, chosen->options, (char *[]){NULL}};
    if (replan_diff_side(plan, &side, state_folder, error))
        return plan;
    g_prefix_error(error, "JIT %u of the list: ", jit + 1);
    plan_free(plan);
    return NULL;
}

static char *key_of(const struct report_source *source, const char *context)
{
    return g_strjoin("\n", source->target, source->collection, context, NULL);
}

static bool take_row(const struct report_source *source, const struct row *row, void *data,
                     GError **error G_GNUC_UNUSED)
{
    const struct probe_reader *reader = data;
    g_autofree char *key = key_of(source, row->context);
    struct bisect_suspect *suspect = g_hash_table_lookup(reader->suspects, key);
    if (suspect)
        suspect->results[reader->jit] =
            suspect->is_failure ? result_of_failure(row) : result_of_figure(reader->bisect, row);
    return true;
}

static bool take_probe(struct bisect *bisect, unsigned jit, const struct stored_run *probe,
                       GError **error)
{
    if (probe->state == RUN_REFUSED)
        return error_input(error, "JIT %u of the list: %s", jit + 1, probe->message);
    if (probe->state != RUN_COMPLETE)
        return error_system(error,
                            "the run of JIT %u is %s (%s); the same command carries on from what "
                            "is cached",
                            jit + 1, run_state_name(probe->state), probe->message);
    ((struct bisect_jit *)bisect->jits->pdata[jit])->run = probe->id;

    g_autoptr(GHashTable) suspects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < bisect->suspects->len; i++) {
        struct bisect_suspect *suspect = bisect->suspects->pdata[i];
        struct report_source source = plan_source_of(bisect->run->plan, suspect->shard);
        g_hash_table_insert(suspects, key_of(&source, suspect->context), suspect);
    }
    if (!result_each_row(probe, ROWS_ALL, take_row, &(struct probe_reader){bisect, jit, suspects},
                         error))
        return false;
    for (unsigned i = 0; i < bisect->suspects->len; i++) {
        struct bisect_suspect *suspect = bisect->suspects->pdata[i];
        suspect->search = bisection_of(suspect->results, bisect->jits->len);
    }
    return true;
}

bool bisect_search(struct bisect *bisect, const struct client *client, GError **error)
{
    for (unsigned jit; next_jit(bisect, &jit);) {
        struct plan *plan = plan_probe(bisect, jit, client->state_folder, error);
        struct stored_run *probe = plan ? client_carry_out(client, plan, error) : NULL;
        bool is_taken = probe && take_probe(bisect, jit, probe, error);
        stored_run_free(probe);
        if (!is_taken)
            return false;
    }
    return true;
}
