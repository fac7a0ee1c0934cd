#include "cli/print.h"
#include "cli/source.h"
#include "coordinator/query/query.h"
#include "coordinator/results/cross_target.h"
#include "dashboards/data/join_json.h"
#include "dashboards/tables/join_view.h"

#define DEFAULT_LIMIT 10

extern const struct command command_join;

struct flags {
    struct source source;
    GStrv targets;
    char *metric;
    char *limit;
    gboolean all;
    gboolean json;
};

static bool print_join(const struct flags *flags, const struct join *join, GError **error)
{
    unsigned kinds = flags->all ? ~0U : JOIN_VIEW_DISAGREEMENTS;
    json_auto_t *json = flags->json ? join_to_json(join, kinds) : NULL;
    g_autofree char *text = flags->json ? NULL : join_view_text(join, kinds);
    return json ? print_json(json, error) : print_text(text, error);
}

static bool join_targets(const struct flags *flags, const struct stored_run *run, GError **error)
{
    unsigned named = flags->targets ? g_strv_length(flags->targets) : 0;
    unsigned limit = DEFAULT_LIMIT;
    if (named > JOIN_TARGETS)
        return error_input(error, "a join is of two targets");
    if (run->state == RUN_RUNNING)
        return error_input(error, "run %" G_GINT64_FORMAT " has not ended yet", run->id);
    if (!command_read_amount("--limit", flags->limit, INT32_MAX, &limit, error) ||
        !query_check_metric(run, flags->metric, error))
        return false;
    struct join *join = cross_target_join(run, named > 0 ? flags->targets[0] : NULL,
                                          named > 1 ? flags->targets[1] : NULL, flags->metric,
                                          &(struct join_page){.most = limit}, error);
    bool printed = join && print_join(flags, join, error);
    join_free(join);
    return printed;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        FLAG_LIST("target", &flags.targets, "OS-ARCH", "The two targets (the run's first two)"),
        FLAG_TEXT("metric", &flags.metric, "NAME",
                  "The metric that decides better and worse (bytes)"),
        FLAG_TEXT("limit", &flags.limit, "N", "At most N methods of each kind (10); 0 for all"),
        FLAG_SWITCH("all", &flags.all, "List the methods that agree or were not joined, too"),
        FLAG_SWITCH("json", &flags.json, "Print JSON"),
        {0},
    };
    g_autofree GOptionEntry *source = source_entries(&flags.source);
    g_auto(GStrv) operands =
        command_parse(&command_join, argv, (const GOptionEntry *[]){own, source, NULL}, error);
    struct stored_run *stored = operands ? source_open_run(&flags.source, operands, error) : NULL;
    if (stored)
        join_targets(&flags, stored, error);
    stored_run_free(stored);
    command_free_flags(own);
    source_fini(&flags.source);
    return EXIT_OK;
}

const struct command command_join = {
    .name = "join",
    .operands = "[RUN]",
    .summary = "Find the methods that a change treats differently on two targets",
    .example = "jitfarm join 12 --target linux-x64 --target linux-arm64 --metric perfscore",
    .run = run,
};
