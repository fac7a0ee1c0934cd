#include "coordinator/client/bisect.h"
#include "base/files.h"
#include "base/scan.h"
#include "cli/execute.h"
#include "cli/print.h"
#include "cli/query_flags.h"
#include "dashboards/terminal/bisect_text.h"

#define DEFAULT_LIMIT 10

extern const struct command command_bisect;

struct flags {
    struct execute_flags execute;
    struct query_flags filter;
    char *list;
    char *engine;
    char *limit;
    gboolean every;
    gboolean json;
};

static bool add_listed_jits(struct bisect *bisect, const char *path, GError **error)
{
    struct text rest;
    g_autoptr(GMappedFile) file = files_map(path, &rest, error);
    if (!file)
        return error_blame_input(error);
    scan_skip(&rest, "\xEF\xBB\xBF"); /* a byte-order mark */
    if (rest.length && memchr(rest.data, '\0', rest.length))
        return error_input(error, "%s must be UTF-8 text, with a JIT on each line", path);
    for (struct text line; text_next_line(&rest, &line);) {
        g_autofree char *text = g_strstrip(g_strndup(line.data, line.length));
        if (*text && *text != '#' && !bisect_add_jit(bisect, text, error))
            return false;
    }
    return true;
}

static bool add_jits(struct bisect *bisect, const char *list, GStrv sides, GError **error)
{
    if (list && *sides)
        return error_input(error, "give the JITs after the run or with --list, not both");
    for (; *sides; sides++)
        if (!bisect_add_jit(bisect, *sides, error))
            return false;
    return (!list || add_listed_jits(bisect, list, error)) &&
           (bisect->jits->len > 0 || error_input(error, "name the JITs to try, oldest first"));
}

static bool add_regressions(struct bisect *bisect, struct flags *flags, GError **error)
{
    const struct source *source = &flags->execute.source;
    flags->filter.query.order = QUERY_BY_PLACE;
    uint64_t total;
    return query_flags_check(&flags->filter, bisect->run, error) &&
           query_flags_run(&flags->filter, source, bisect->run, bisect_add_row, bisect, &total,
                           error) &&
           (bisect->suspects->len > 0 ||
            error_input(error, "run %" G_GINT64_FORMAT " has no such regression or new failure",
                        bisect->run->id));
}

static bool search(struct bisect *bisect, struct flags *flags, GStrv sides, GError **error)
{
    unsigned limit = DEFAULT_LIMIT;
    bisect->engine = flags->engine;
    bisect->tries_every_jit = flags->every;
    if (!command_read_amount("--limit", flags->limit, INT32_MAX, &limit, error) ||
        !add_jits(bisect, flags->list, sides, error) || !add_regressions(bisect, flags, error))
        return false;
    struct client client = execute_client(&flags->execute);
    if (!bisect_search(bisect, &client, error))
        return false;
    json_auto_t *json = bisect_to_json(bisect);
    g_autofree char *text = flags->json ? NULL : bisect_text(json, limit);
    return text ? print_text(text, error) : print_json(json, error);
}

static bool bisect_run(struct flags *flags, GStrv operands, GError **error)
{
    int64_t id;
    if (!*operands)
        return error_input(error, "name a run, and then the JITs to try, oldest first");
    if (!command_read_run(operands[0], &id, error) || !execute_flags_check(&flags->execute, error))
        return false;
    struct stored_run *run = source_load(&flags->execute.source, id, error);
    if (!run)
        return false;
    struct bisect *bisect = bisect_new(run, &flags->filter.query);
    bool done = search(bisect, flags, operands + 1, error);
    bisect_free(bisect);
    stored_run_free(run);
    return done;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        FLAG_TEXT("list", &flags.list, "FILE", "Read the JITs from a file, one a line"),
        FLAG_TEXT("engine", &flags.engine, "PATH", "The engine for bare libraries (the run's)"),
        FLAG_SWITCH("every", &flags.every, "Try every JIT, for regressions that come and go"),
        FLAG_TEXT("limit", &flags.limit, "N",
                  "List at most N regressions for each JIT (10); 0 for all"),
        FLAG_SWITCH("json", &flags.json, "Print JSON, with every regression"),
        {0},
    };
    g_autofree GOptionEntry *filter = query_flags_entries(&flags.filter);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    g_auto(GStrv) operands = command_parse(
        &command_bisect, argv, (const GOptionEntry *[]){own, filter, execute, NULL}, error);
    if (operands)
        bisect_run(&flags, operands, error);
    command_free_flags(own);
    command_free_flags(filter);
    g_strfreev(flags.filter.nearest);
    execute_flags_fini(&flags.execute);
    return EXIT_OK;
}

const struct command command_bisect = {
    .name = "bisect",
    .operands = "RUN ['SIDE [K=V]...']...",
    .summary = "Find which of a list of JITs introduced each regression of a run",
    .example = "jitfarm bisect 12 --at-least 5% builds/*/Core_Root",
    .run = run,
};
