#include "cli/bench_flags.h"

#include "dashboards/report/bench.h"

#define BUDGET_S 60
#define THRESHOLD_PERCENT 3
#define SECONDS_MAX 86400

GOptionEntry *bench_flags_entries(struct bench_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_LIST("filter", &flags->filters, "GLOB", "Only the benchmarks that match, as '*Sort*'"),
        FLAG_SWITCH("all", &flags->times_all, "Time benchmarks whose code is the same too"),
        FLAG_TEXT("budget", &flags->budget, "SECONDS",
                  "Add no rounds to a benchmark after this long (" G_STRINGIFY(BUDGET_S) ")"),
        FLAG_TEXT("threshold", &flags->threshold, "PERCENT",
                  "A smaller change in time counts as none (" G_STRINGIFY(THRESHOLD_PERCENT) ")"),
        FLAG_TEXT("process-limit", &flags->process_limit, "SECONDS",
                  "A benchmark hangs if one process takes longer (300)"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

void bench_flags_fini(struct bench_flags *flags)
{
    g_autofree GOptionEntry *entries = bench_flags_entries(flags);
    command_free_flags(entries);
    json_decref(flags->settings);
}

bool bench_flags_are_given(const struct bench_flags *flags)
{
    return flags->filters || flags->times_all || flags->budget || flags->threshold ||
           flags->process_limit;
}

static bool read_threshold(const char *text, fixed *percent, GError **error)
{
    *percent = fixed_from_int(THRESHOLD_PERCENT);
    return !text ||
           (fixed_parse((struct text){text, strlen(text) - g_str_has_suffix(text, "%")}, percent) &&
            *percent > 0 && *percent <= fixed_from_int(100)) ||
           error_input(error, "--threshold is a percentage above 0, such as 2 or 0.5, not '%s'",
                       text);
}

static unsigned count_of(GStrv list)
{
    return list ? g_strv_length(list) : 0;
}

static bool check_request(const struct plan_request *request, GError **error)
{
    if (request->targets || request->assembly_globs || request->method_globs || request->is_pmi ||
        request->workloads || request->side_workloads[SIDE_BASE] || request->contexts ||
        request->kind != &diff_kind || request->modes != MODE_FULLOPTS)
        return error_input(error, "benchmarks run on the workers' own platform, and only --filter "
                                  "chooses among them; leave out the flags for other collections");
    return count_of(request->collections) + count_of(request->side_collections[SIDE_BASE]) == 1 ||
           error_input(error, "name one assembly of benchmarks, or two builds of it with "
                              "--base-collection and --diff-collection");
}

bool bench_flags_apply(struct bench_flags *flags, GStrv gates, struct plan_request *request,
                       GError **error)
{
    unsigned budget_s = BUDGET_S;
    fixed percent;
    g_autoptr(GArray) parsed = gates_parse(gates, error);
    if (!parsed || !bench_gates_fit(parsed, error) || !check_request(request, error) ||
        !read_threshold(flags->threshold, &percent, error) ||
        !command_read_count("--budget", flags->budget, SECONDS_MAX, &budget_s, error) ||
        !command_read_count("--process-limit", flags->process_limit, SECONDS_MAX,
                            &request->workload_limit_s, error))
        return false;
    flags->settings = json_pack("{sb si sf}", "all", flags->times_all, "budget_s", budget_s,
                                "threshold_percent", fixed_to_double(percent));
    request->kind = &bench_kind;
    request->settings = flags->settings;
    request->benchmark_globs = flags->filters;
    return true;
}
