#include "jit/engines/crossgen2/crashes.h"

#define PASS_OVER_FILE "in/pass-over.txt"

struct search {
    const struct engine_job *job;
    GArray *crashes;
    GString *crashed; /* their repro arguments, one on each line */
    GString *tried;   /* those of every method that a pass has come to */
};

const struct crash *crashes_find(const GArray *crashes, struct text repro)
{
    for (unsigned i = 0; i < crashes->len; i++)
        if (text_equals(repro, g_array_index(crashes, struct crash, i).repro))
            return &g_array_index(crashes, struct crash, i);
    return NULL;
}

static void clear_crash(void *data)
{
    struct crash *crash = data;
    g_free(crash->repro);
    g_free(crash->death);
}

/* A process that is stopped at a limit, or for want of memory, is in that method by chance. */
static bool died_in_new_method(const struct search *search, const struct pass *pass)
{
    const struct crossgen2_attempt *culprit = pass_culprit(pass);
    return culprit && culprit->passed_over.length == 0 &&
           !process_was_stopped(&pass->result.process) &&
           !crashes_find(search->crashes, culprit->repro);
}

static void append_line(GString *lines, struct text line)
{
    g_string_append_c(g_string_append_len(lines, line.data, (gssize)line.length), '\n');
}

/* False if there is none to note, or no room for it. */
static bool note_crash(struct search *search, const struct pass *pass)
{
    if (search->crashes->len == CRASHES_MAX || !died_in_new_method(search, pass))
        return false;
    struct text repro = pass_culprit(pass)->repro;
    struct crash crash = {g_strndup(repro.data, repro.length), pass->death_outcome,
                          g_strdup(pass->death)};
    g_array_append_val(search->crashes, crash);
    append_line(search->crashed, repro);
    for (unsigned i = 0; i < pass->attempts->len; i++) {
        const struct crossgen2_attempt *attempt =
            &g_array_index(pass->attempts, struct crossgen2_attempt, i);
        if (attempt->passed_over.length == 0)
            append_line(search->tried, attempt->repro);
    }
    return true;
}

static bool run_without(const struct search *search, const GString *methods, struct pass *pass,
                        GError **error)
{
    pass_fini(pass);
    return workspace_add_text(search->job->workspace, (struct text){methods->str, methods->len},
                              PASS_OVER_FILE, error) &&
           pass_run(pass, search->job, &(struct crossgen2_shim){1, PASS_OVER_FILE}, error);
}

/* Finds more crashes without compiling any method twice. These passes give no result: they lack
 * what crossgen2 reaches only through the methods passed over. */
static bool scout(struct search *search, GError **error)
{
    struct pass pass = {0};
    bool ran = true;
    while (search->crashes->len < CRASHES_MAX &&
           (ran = run_without(search, search->tried, &pass, error)) && note_crash(search, &pass))
        continue;
    pass_fini(&pass);
    return ran;
}

/* Most often there is one crash, so the first is followed by a whole pass at once. */
static bool run_until_clear(struct search *search, struct pass *latest, GError **error)
{
    bool ran = run_without(search, search->crashed, latest, error);
    while (ran && note_crash(search, latest))
        ran = scout(search, error) && run_without(search, search->crashed, latest, error);
    return ran;
}

GArray *crashes_get_past(const struct engine_job *job, struct pass *pass, GError **error)
{
    g_autoptr(GArray) crashes = g_array_new(FALSE, FALSE, sizeof(struct crash));
    g_array_set_clear_func(crashes, clear_crash);
    g_autoptr(GString) crashed = g_string_new(NULL);
    g_autoptr(GString) tried = g_string_new(NULL);
    struct search search = {job, crashes, crashed, tried};
    if (!note_crash(&search, pass))
        return g_steal_pointer(&crashes);

    struct pass latest = {0};
    bool ran = run_until_clear(&search, &latest, error);
    /* If passing over methods does not help, they may not have been the cause. */
    if (ran && (!latest.death || died_in_new_method(&search, &latest))) {
        pass_fini(pass);
        *pass = latest;
    } else {
        pass_fini(&latest);
        g_array_set_size(crashes, 0);
    }
    return ran ? g_steal_pointer(&crashes) : NULL;
}
