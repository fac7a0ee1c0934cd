/* Merges and renders random rows, not a JIT's, and prints what that costs.
 * Usage: bench_report ROWS FOLDER */
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

#include "dashboards/data/contexts_csv.h"
#include "dashboards/files/report_files.h"
#include "tests/support/rows.h"

#define DISTINCT_ROWS 5003

static const struct report_source source = {"linux-x64", "benchmarks.mch", NULL, 0};
static struct row rows[DISTINCT_ROWS];

static void print_lap(const char *name)
{
    static clock_t last;
    printf("%-8s %.2f CPU seconds\n", name, (double)(clock() - last) / CLOCKS_PER_SEC);
    last = clock();
}

static const struct row *row_at(uint64_t index)
{
    struct row *row = &rows[index % DISTINCT_ROWS];
    g_free(row->context);
    row->context = g_strdup_printf("%" G_GUINT64_FORMAT, index + 1);
    return row;
}

static bool render(struct report *report, uint64_t count, const char *folder, GError **error)
{
    if (!report_files_write(report, folder, error))
        return false;
    print_lap("render");
    g_autofree char *path = g_build_filename(folder, "contexts.csv", NULL);
    struct contexts_csv *csv = contexts_csv_open(path, report, error);
    for (uint64_t i = 0; csv && i < count; i++)
        contexts_csv_add(csv, &source, row_at(i));
    print_lap("csv");
    return csv && contexts_csv_close(csv, error);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return ERROR_INPUT;
    uint64_t count = g_ascii_strtoull(argv[1], NULL, 10);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < DISTINCT_ROWS; i++)
        for (; rows[i].status != STATUS_CHANGED; row_at_random(&rows[i], random, i))
            row_fini(&rows[i]);
    print_lap("set up");

    struct summary *summary = summary_new();
    for (uint64_t i = 0; i < count; i++)
        summary_add_row(summary, row_at(i));
    print_lap("sum");
    struct report *report = report_new();
    report_add_summary(report, &source, summary);
    for (uint64_t i = 0; i < count; i++)
        report_add_row(report, &source, row_at(i));
    report_finish(report, sketch_diff, NULL);
    print_lap("merge");

    g_autoptr(GError) error = NULL;
    if (!render(report, count, argv[2], &error))
        g_printerr("%s\n", error->message);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak     %ld MB\n", usage.ru_maxrss / 1024);
    report_free(report);
    summary_free(summary);
    return error ? ERROR_SYSTEM : 0;
}
