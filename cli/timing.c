#include "cli/timing.h"

#include "base/files.h"
#include "cli/print.h"
#include "coordinator/results/result.h"
#include "dashboards/data/report_json.h"
#include "dashboards/kinds/throughput_view.h"

#define DEFAULT_ROUNDS 5
#define LEAST_TIMED_ROUNDS 3

GOptionEntry *timing_flags_entries(struct timing_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("rounds", &flags->rounds, "N", "Time each side N times (5; 1 with --wrapper)"),
        FLAG_TEXT("wrapper", &flags->wrapper, "WORDS",
                  "Start superpmi under this, which counts the JIT's instructions"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

bool timing_flags_apply(const struct timing_flags *flags, struct plan *plan, GError **error)
{
    unsigned rounds = flags->wrapper ? 1 : DEFAULT_ROUNDS;
    g_auto(GStrv) wrapper = NULL;
    if (!command_read_count("--rounds", flags->rounds, COST_ROUNDS_MAX, &rounds, error))
        return false;
    if (!flags->wrapper && rounds < LEAST_TIMED_ROUNDS)
        return error_input(error, "measuring the noise takes at least %d rounds",
                           LEAST_TIMED_ROUNDS);
    if (flags->wrapper && !g_shell_parse_argv(flags->wrapper, NULL, &wrapper, NULL))
        return error_input(error, "--wrapper is empty or has an unclosed quote");
    if (wrapper && strchr(wrapper[0], '/') && !g_path_is_absolute(wrapper[0]))
        return error_input(error, "workers start the wrapper in a folder of their own, so give "
                                  "its paths in full");
    return !plan || timing_run_plan(plan, rounds, wrapper, error);
}

static bool write_file(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return files_write(path, text_of(text), error);
}

static bool write_files(const struct stored_run *run, struct throughput *throughput,
                        const char *folder, GError **error)
{
    if (!timing_run_add_rows(run, throughput, error))
        return false;
    g_autofree char *markdown = throughput_view_markdown(throughput);
    json_auto_t *json = throughput_view_json(throughput);
    g_autofree char *json_text = json_dumps(json, JSON_INDENT(1) | REPORT_JSON_FLAGS);
    g_autofree char *page = g_build_filename(folder, "throughput.md", NULL);
    g_autofree char *pointer = g_strdup_printf("\nReport: %s\n", page);
    return files_write(page, text_of(markdown), error) &&
           write_file(folder, "throughput.json", json_text, error) && print_text(pointer, error);
}

bool timing_output(const struct stored_run *run, struct report *report, const char *folder,
                   GError **error)
{
    g_autofree char *csv = folder ? g_build_filename(folder, "throughput.csv", NULL) : NULL;
    if (csv ? !result_add_rows_with_csv(run, report, ROWS_ALL, csv, error)
            : !result_add_rows(run, report, error))
        return false;
    struct throughput *throughput = timing_run_read(run, report, error);
    g_autofree char *summary = throughput ? throughput_view_text(throughput) : NULL;
    bool written = summary && print_text(summary, error) &&
                   (!folder || write_files(run, throughput, folder, error));
    throughput_free(throughput);
    return written;
}
