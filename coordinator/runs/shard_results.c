#include "coordinator/runs/shard_results.h"

#include "base/log.h"
#include "protocol/results/comparison.h"

static struct stored_shard *stored_of(const struct shard_at_work *shard)
{
    return &shard->run->shards[shard->number];
}

/* A file that cannot be read now is as good as lost: making it again gives the same. */
static bool is_usable(const struct shard_at_work *shard, const struct digest *file,
                      bool (*is_sound)(GBytes *))
{
    g_autoptr(GError) failure = NULL;
    bool usable = false;
    if (blobs_claim(shard->run->blobs, file, &usable, &failure) && usable && is_sound) {
        g_autoptr(GBytes) content = blobs_read(shard->run->blobs, file, &failure);
        usable = content && is_sound(content);
    }
    if (failure)
        log_line("making %s again: %s", file->hex, failure->message);
    return usable && !failure;
}

static unsigned count_files(const struct step *step)
{
    unsigned count = 0;
    while (count < STEP_FILES_MAX && step->files[count].key)
        count++;
    return count;
}

/* A step's first file is cached under its task's key, and each other under one made from that. */
static struct digest key_of_file(const struct digest *key, unsigned index)
{
    g_autofree char *text = g_strdup_printf("%s %u", key->hex, index);
    return index == 0 ? *key : digest_of(text_of(text));
}

static void cache_files(const struct shard_at_work *shard, const struct digest *key,
                        const struct digest *files, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        struct digest file_key = key_of_file(key, i);
        changes_cache(shard->changes, &file_key, &files[i]);
    }
}

static bool take_cached(const struct shard_at_work *shard, const struct step *step,
                        const struct digest *key)
{
    struct digest files[STEP_FILES_MAX];
    unsigned count = count_files(step);
    for (unsigned i = 0; i < count; i++) {
        struct digest file_key = key_of_file(key, i);
        bool is_checked;
        if (!step->is_cacheable || !results_find(shard->store, &file_key, &files[i], &is_checked) ||
            !is_usable(shard, &files[i], is_checked ? NULL : step->is_sound))
            return false;
    }
    for (unsigned i = 0; i < count; i++)
        stored_shard_set(stored_of(shard), step->files[i].name, &files[i]);
    cache_files(shard, key, files, count);
    return true;
}

bool shard_results_take_cached(const struct shard_at_work *shard, const struct step *step,
                               const struct digest *key)
{
    return (digest_is_set(&step->wider_key) && take_cached(shard, step, &step->wider_key)) ||
           take_cached(shard, step, key);
}

bool shard_results_take_new(const struct shard_at_work *shard, const struct step *step,
                            const struct digest *key, const json_t *result, uint64_t elapsed_ms,
                            GError **error)
{
    struct digest files[STEP_FILES_MAX] = {0};
    unsigned count = count_files(step);
    bool may_lack = step->ends_in_choice;
    for (unsigned i = 0; i < count; i++) {
        bool is_there = false;
        const char *named = json_string_value(json_object_get(result, step->files[i].key));
        if (!named && may_lack && i + 2 >= count) {
            may_lack = false;
            continue;
        }
        if (digest_parse(named, &files[i]) &&
            !blobs_claim(shard->run->blobs, &files[i], &is_there, error))
            return false;
        if (!is_there)
            return error_system(error, "the worker sent no %s", step->files[i].key);
    }
    for (unsigned i = 0; i < count; i++)
        if (digest_is_set(&files[i]))
            stored_shard_set(stored_of(shard), step->files[i].name, &files[i]);
    if (!json_is_true(json_object_get(result, "reusable")))
        return true;
    if (step->is_cacheable)
        cache_files(shard, key, files, count);

    const struct plan *plan = shard->run->plan;
    bool is_whole_side =
        step->measures_cost && !plan_input_of(plan, shard->number, step->side)->selection;
    struct digest data = step_data(plan, shard->number, step);
    if (is_whole_side)
        changes_set_cost(shard->changes, &data, elapsed_ms);
    return true;
}

bool shard_results_drop_lost(const struct shard_at_work *shard)
{
    struct stored_shard *stored = stored_of(shard);
    unsigned count = stored->result_count;
    for (unsigned i = count; i-- > 0;)
        if (!is_usable(shard, &stored->results[i].file, NULL))
            stored_shard_remove(stored, stored->results[i].name);
    return stored->result_count < count;
}

static const char *final_name(const struct shard_at_work *shard)
{
    bool has_comparison = stored_shard_find(stored_of(shard), RESULT_COMPARISON) != NULL;
    return has_comparison ? RESULT_COMPARISON : run_kind_of(shard->run->plan)->final_result;
}

bool shard_results_has_final(const struct shard_at_work *shard)
{
    return stored_shard_find(stored_of(shard), final_name(shard)) != NULL;
}

/* Returns whether a side is damaged. */
static bool distrust_damage(const struct shard_at_work *shard, const struct summary *summary,
                            bool may_redo)
{
    bool has_damage = false;
    FOR_EACH_SIDE (side) {
        const struct digest *pack = stored_shard_find(stored_of(shard), side_name(side));
        if (!pack || summary_outcome_count(summary, side, OUTCOME_DAMAGED) == 0)
            continue;
        has_damage = true;
        changes_uncache(shard->changes, pack);
        if (may_redo)
            stored_shard_remove(stored_of(shard), side_name(side));
    }
    return has_damage;
}

static bool accept_table(const struct shard_at_work *shard, GBytes *table, bool may_redo,
                         struct run_progress *progress, GError **error)
{
    struct digest file = *stored_shard_find(stored_of(shard), final_name(shard));
    struct comparison_head *head = comparison_read_head(text_of_bytes(table), error);
    struct result_rows *rows = NULL;
    if (head && distrust_damage(shard, head->summary, may_redo) && may_redo)
        error_system(error, "a listing is damaged");
    else if (head)
        rows = results_read_rows(shard->store, &file, g_bytes_ref(table), error);
    if (rows) {
        changes_add_rows(shard->changes, rows);
        stored_of(shard)->final = file;
        run_progress_add_totals(
            progress,
            plan_toolchain_of(shard->run->plan, shard->number, SIDE_DIFF)->toolchain.target,
            head->summary);
    }
    comparison_head_free(head);
    return rows != NULL;
}

bool shard_results_accept(const struct shard_at_work *shard, bool may_redo,
                          struct run_progress *progress, GError **error)
{
    const char *name = final_name(shard);
    struct digest file = *stored_shard_find(stored_of(shard), name);
    g_autoptr(GBytes) table = run_kind_read_table(shard->run, shard->number, error);
    if (table && accept_table(shard, table, may_redo, progress, error))
        return true;
    changes_uncache(shard->changes, &file);
    stored_shard_remove(stored_of(shard), name);
    return false;
}
