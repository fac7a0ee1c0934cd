#include <stdio.h>
#include <unistd.h>

#include "cli/bench_flags.h"
#include "cli/execute.h"
#include "cli/output.h"
#include "cli/request_flags.h"
#include "cli/run_file.h"
#include "cli/timing_flags.h"
#include "coordinator/client/history_ask.h"
#include "coordinator/client/nightly.h"
#include "dashboards/terminal/history_text.h"

extern const struct command command_nightly;

struct flags {
    struct request_flags request;
    struct execute_flags execute;
    struct output_flags output;
    struct timing_flags timing;
    struct bench_flags bench;
    gboolean is_bench;
    char *series;
    gboolean throughput;
    gboolean new_base;
};

static bool print_flags(const struct flags *flags, GError **error)
{
    const struct source *source = &flags->execute.source;
    struct history_query query = {.series = flags->series, .nights = 1};
    json_auto_t *history = history_ask(source->farm, source->state, &query, error);
    g_autofree char *text = history ? history_text_flags(history) : NULL;
    if (text && *text)
        printf("\n%s", text);
    return history != NULL;
}

static int time_night(struct flags *flags, const struct client *client,
                      const struct last_night *night, GError **error)
{
    if (night->timing_run) {
        printf("\nRun %" G_GINT64_FORMAT " has timed it already.\n", night->timing_run);
        return EXIT_OK;
    }
    struct plan *plan = nightly_plan_timing(client, night->run, error);
    if (plan && !timing_flags_apply(&flags->timing, plan, error))
        g_clear_pointer(&plan, plan_free);
    int64_t id;
    if (!plan || !execute_plan(&flags->execute, plan, &id, error))
        return EXIT_OK;
    printf("\n");
    return output_own_run(&(struct output_flags){.out = flags->output.out}, &flags->execute.source,
                          id, error);
}

static void warn(const char *text)
{
    fprintf(stderr, "Warning: %s\n", text);
}

/* After the report: says whether the run entered the history, lists unusual steps, and runs the
 * timing pass if one was asked for. */
static int follow_up(struct flags *flags, const struct client *client, const struct stored_run *run,
                     GError **error)
{
    if (run->message) {
        printf("Run %" G_GINT64_FORMAT " is not a night: %s. The series keeps its base; --new-base "
               "starts it from tonight's JIT.\n",
               run->id, run->message);
        return EXIT_FINDING;
    }
    struct last_night night;
    if (!nightly_find_last(client, flags->series, &night, error))
        return EXIT_OK;
    if (night.run != run->id) {
        printf("Another run ended first, and is tonight's in the history.\n");
        return EXIT_OK;
    }
    return print_flags(flags, error) && flags->throughput ? time_night(flags, client, &night, error)
                                                          : EXIT_OK;
}

static int do_night(struct flags *flags, const struct plan_request *request, GError **error)
{
    struct client client = execute_client(&flags->execute);
    bool is_repeat;
    struct stored_run *run = nightly_carry_out(
        &(struct nightly){&client, flags->series, *request, flags->new_base, warn}, &is_repeat,
        error);
    if (!run)
        return EXIT_OK;
    if (is_repeat)
        printf("Nothing is new since run %" G_GINT64_FORMAT ", which is reported again.\n",
               run->id);
    int status = output_own_run(&flags->output, &flags->execute.source, run->id, error);
    int later_status = *error ? EXIT_OK : follow_up(flags, &client, run, error);
    stored_run_free(run);
    return MAX(status, later_status);
}

/* With no --base, the first night compares the JIT with itself, which compiles it just once. */
static bool read_request(struct request_flags *flags, GStrv collections,
                         struct plan_request *request, GError **error)
{
    g_autofree char *pattern = g_steal_pointer(&flags->sides[SIDE_DIFF]);
    if (!pattern)
        return error_input(error, "--diff is missing; give the newest JIT, or a pattern of builds");
    flags->sides[SIDE_DIFF] = nightly_newest(pattern, error);
    bool has_base = flags->sides[SIDE_BASE] != NULL;
    if (!has_base)
        flags->sides[SIDE_BASE] = g_strdup(flags->sides[SIDE_DIFF]);
    if (!flags->sides[SIDE_DIFF] || !request_flags_read(flags, collections, request, error))
        return false;
    if (!has_base)
        request->sides[SIDE_BASE] = request->sides[SIDE_DIFF];
    return true;
}

static int nightly(struct flags *flags, GStrv collections, GError **error)
{
    if (!flags->series)
        return error_input(error, "--series is missing; give the series a name, such as main");
    if (flags->is_bench ? flags->throughput : bench_flags_are_given(&flags->bench))
        return error_input(error,
                           "the flags for benchmarks go with --bench, and --throughput without it");
    if (!timing_flags_apply(&flags->timing, NULL, error) ||
        !execute_flags_check(&flags->execute, error) || !output_flags_check(&flags->output, error))
        return EXIT_OK;
    int lock = nightly_lock(flags->execute.source.state, flags->series, error);
    if (lock < 0)
        return EXIT_OK;
    struct plan_request request;
    int status = read_request(&flags->request, collections, &request, error) &&
                         (!flags->is_bench ||
                          bench_flags_apply(&flags->bench, flags->output.gates, &request, error))
                     ? do_night(flags, &request, error)
                     : EXIT_OK;
    close(lock);
    return status;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        FLAG_TEXT("series", &flags.series, "NAME", "The series; its last JIT is the base"),
        FLAG_SWITCH("new-base", &flags.new_base, "Do not compare with the last night's JIT"),
        FLAG_SWITCH("throughput", &flags.throughput, "Then measure both JITs' time and memory"),
        FLAG_SWITCH("bench", &flags.is_bench,
                    "The collection is an assembly of benchmarks to time"),
        {0},
    };
    g_autofree GOptionEntry *request = request_flags_entries(&flags.request);
    g_autofree GOptionEntry *timing = timing_flags_entries(&flags.timing);
    g_autofree GOptionEntry *bench = bench_flags_entries(&flags.bench);
    g_autofree GOptionEntry *output = output_flags_entries(&flags.output);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    g_auto(GStrv) collections = run_file_parse(
        &command_nightly, argv,
        (const GOptionEntry *[]){own, request, timing, bench, output, execute, NULL}, error);
    int status = collections ? nightly(&flags, collections, error) : EXIT_OK;
    command_free_flags(own);
    command_free_flags(timing);
    bench_flags_fini(&flags.bench);
    request_flags_fini(&flags.request);
    execute_flags_fini(&flags.execute);
    output_flags_fini(&flags.output);
    return status;
}

const struct command command_nightly = {
    .name = "nightly",
    .operands = "COLLECTION...",
    .summary = "Diff the newest JIT of a series against the one before, and keep its history",
    .example = "jitfarm nightly --series main --diff '/builds/*/Core_Root' --out out /corpus",
    .run = run,
};
