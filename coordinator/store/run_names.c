#include "coordinator/store/run_names.h"

static void append_words(GString *text, GStrv words)
{
    for (; words && *words; words++)
        g_string_append_printf(text, " %s", *words);
}

struct run_fingerprint run_fingerprint_of(const struct stored_run *run)
{
    const struct plan *plan = run->plan;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        const struct plan_toolchain *side = plan->toolchains->pdata[i];
        g_string_append_printf(text, "\n%s", side->jit_digest.hex);
        append_words(text, side->toolchain.options);
        append_words(text, side->toolchain.arguments);
    }
    struct digester *digester = digester_new();
    digester_add(digester, text_of(text->str));
    for (unsigned shard = 0; shard < plan->shards->len; shard++) {
        struct report_source source = plan_source_of(plan, shard);
        g_string_printf(text, "\n%s %s %s", source.target, source.collection,
                        run->shards[shard].final.hex);
        FOR_EACH_SIDE (side)
            g_string_append(text, plan_input_of(plan, shard, side)->content.hex);
        digester_add(digester, text_of(text->str));
    }
    struct run_fingerprint fingerprint = {{RUN_FINGERPRINT_MARK}};
    g_strlcat(fingerprint.text, digester_finish(digester).hex, sizeof fingerprint.text);
    return fingerprint;
}

bool run_fingerprint_is_valid(const char *text)
{
    return text && text[0] == RUN_FINGERPRINT_MARK &&
           strlen(text) == sizeof(struct run_fingerprint) - 1 &&
           strspn(text + 1, "0123456789abcdef") == strlen(text + 1);
}

void run_names_save(struct store *store, const struct stored_run *run)
{
    g_autoptr(GString) sides = g_string_new(NULL);
    for (unsigned i = 0; i < run->plan->toolchains->len; i++) {
        const struct plan_toolchain *side = run->plan->toolchains->pdata[i];
        g_string_append_printf(sides, " %s", side->label ? side->label : "");
        append_words(sides, side->toolchain.options);
    }
    store_execute(store, "INSERT OR REPLACE INTO run_names VALUES (?, ?, NULL)", "is", run->id,
                  sides->str);
    if (run->state != RUN_RUNNING)
        store_execute(store, "UPDATE run_names SET fingerprint = ? WHERE run = ?", "si",
                      run_fingerprint_of(run).text, run->id);
}

bool run_names_find(struct store *store, const char *fingerprint, int64_t *id, GError **error)
{
    *id = store_integer(store, "SELECT max(run) FROM run_names WHERE fingerprint = ?", "s",
                        fingerprint);
    /* None is stored for a run that is unfinished, or that ended under an earlier version. */
    for (int64_t next = INT64_MAX; !*id;) {
        next = store_integer(store,
                             "SELECT max(run) FROM run_names WHERE fingerprint ISNULL AND run < ?",
                             "i", next);
        if (!next)
            break;
        struct stored_run *run = runs_load(store, next, error);
        if (!run)
            return false;
        if (g_str_equal(run_fingerprint_of(run).text, fingerprint))
            *id = next;
        stored_run_free(run);
    }
    return store_check(store, error);
}
