#include <stdio.h>
#include <unistd.h>

#include "cli/execute.h"
#include "cli/output.h"
#include "cli/request_flags.h"
#include "cli/run_file.h"
#include "cli/timing.h"
#include "coordinator/client/history_ask.h"
#include "coordinator/client/nightly.h"
#include "coordinator/client/replan.h"
#include "dashboards/terminal/history_text.h"

extern const struct command command_nightly;

struct flags {
    struct request_flags request;
    struct execute_flags execute;
    struct output_flags output;
    struct timing_flags timing;
    char *series;
    gboolean throughput;
    gboolean new_base;
};

/* What the history says of a series. All zeroes for a new one. */
struct last_night {
    int64_t run;
    int64_t timing_run;
};

static bool find_last_night(const struct flags *flags, struct last_night *last, GError **error)
{
    const struct source *source = &flags->execute.source;
    json_auto_t *list = history_ask(source->farm, source->state, &(struct history_query){0}, error);
    *last = (struct last_night){0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *series = json_array_get(list, i);
        if (g_strcmp0(json_string_value(json_object_get(series, "name")), flags->series) == 0)
            *last =
                (struct last_night){json_integer_value(json_object_get(series, "last_run")),
                                    json_integer_value(json_object_get(series, "last_timing_run"))};
    }
    return list != NULL;
}

/* Sets *id to tonight's run, or to the last night's if there is nothing new. */
static bool carry_out(struct flags *flags, const struct plan_request *request, int64_t *id,
                      GError **error)
{
    struct source *source = &flags->execute.source;
    struct last_night night;
    struct stored_run *last = NULL;
    if (!find_last_night(flags, &night, error) ||
        (night.run && !(last = source_load(source, night.run, error))))
        return false;
    struct plan *plan =
        nightly_plan(*request, flags->series, last, flags->new_base, source->state, error);
    bool repeats = plan && nightly_repeats(plan, last);
    stored_run_free(last);
    if (!repeats)
        return plan && execute_plan(&flags->execute, plan, id, error);
    plan_free(plan);
    *id = night.run;
    printf("Nothing is new since run %" G_GINT64_FORMAT ", which is reported again.\n", *id);
    return true;
}

/* Last night's engine cannot read collections of a later JIT-EE version, and the series must not
 * stop there. If it is tonight's JIT that is refused, it is refused again. */
static bool carry_out_or_start_anew(struct flags *flags, const struct plan_request *request,
                                    int64_t *id, GError **error)
{
    struct stored_run *run = carry_out(flags, request, id, error)
                                 ? source_load(&flags->execute.source, *id, error)
                                 : NULL;
    if (!run)
        return false;
    bool retries = run->state == RUN_REFUSED && run->plan->follows && !flags->new_base;
    if (retries)
        fprintf(stderr, "Warning: %s\nTrying tonight's JIT by itself.\n", run->message);
    stored_run_free(run);
    flags->new_base |= retries;
    return !retries || carry_out(flags, request, id, error);
}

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

static bool start_timing(struct flags *flags, struct last_night *night, GError **error)
{
    struct stored_run *run = source_load(&flags->execute.source, night->run, error);
    if (!run)
        return false;
    struct plan *plan = replan_copy(run->plan);
    stored_run_free(run);
    plan->series = g_strdup(flags->series);
    plan->follows = night->run;
    plan->priority = PLAN_NIGHTLY;
    if (timing_flags_apply(&flags->timing, plan, error))
        return execute_plan(&flags->execute, plan, &night->timing_run, error);
    plan_free(plan);
    return false;
}

static int time_night(struct flags *flags, struct last_night *night, GError **error)
{
    if (night->timing_run) {
        printf("\nRun %" G_GINT64_FORMAT " has timed it already.\n", night->timing_run);
        return EXIT_OK;
    }
    if (!start_timing(flags, night, error))
        return EXIT_OK;
    printf("\n");
    return output_own_run(&(struct output_flags){.out = flags->output.out}, &flags->execute.source,
                          night->timing_run, error);
}

static int do_night(struct flags *flags, const struct plan_request *request, GError **error)
{
    int64_t id;
    if (!carry_out_or_start_anew(flags, request, &id, error))
        return EXIT_OK;
    int status = output_own_run(&flags->output, &flags->execute.source, id, error);
    struct last_night night;
    if (*error || !find_last_night(flags, &night, error))
        return status;
    if (night.run != id) {
        printf("Another run ended first, and is tonight's in the history.\n");
        return status;
    }
    int timing_status =
        print_flags(flags, error) && flags->throughput ? time_night(flags, &night, error) : EXIT_OK;
    return MAX(status, timing_status);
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
    if (!timing_flags_apply(&flags->timing, NULL, error) ||
        !execute_flags_check(&flags->execute, error) || !output_flags_check(&flags->output, error))
        return EXIT_OK;
    int lock = nightly_lock(flags->execute.source.state, flags->series, error);
    if (lock < 0)
        return EXIT_OK;
    struct plan_request request;
    int status = read_request(&flags->request, collections, &request, error)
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
        {0},
    };
    g_autofree GOptionEntry *request = request_flags_entries(&flags.request);
    g_autofree GOptionEntry *timing = timing_flags_entries(&flags.timing);
    g_autofree GOptionEntry *output = output_flags_entries(&flags.output);
    g_autofree GOptionEntry *execute = execute_flags_entries(&flags.execute);
    g_auto(GStrv) collections = run_file_parse(
        &command_nightly, argv,
        (const GOptionEntry *[]){own, request, timing, output, execute, NULL}, error);
    int status = collections ? nightly(&flags, collections, error) : EXIT_OK;
    command_free_flags(own);
    command_free_flags(timing);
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
