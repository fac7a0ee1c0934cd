#include "cli/deliver.h"

#include <stdio.h>
#include <unistd.h>

#include "coordinator/runs/result.h"
#include "dashboards/report_files.h"
#include "dashboards/terminal.h"

GOptionEntry *deliver_flags_entries(struct deliver_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("out", &flags->out, "DIR", "Folder for report.md, report.json and contexts.csv"),
        FLAG_SWITCH("all-rows", &flags->all_rows, "List unchanged contexts in contexts.csv too"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

bool deliver_flags_check(const struct deliver_flags *flags, GError **error)
{
    if (!flags->out)
        return true;
    g_autofree char *probe = g_build_filename(flags->out, ".jitfarm-XXXXXX", NULL);
    int fd = g_mkdir_with_parents(flags->out, 0777) == 0 ? g_mkstemp(probe) : -1;
    if (fd < 0) {
        error_errno(error, "cannot write in %s; choose another folder with --out", flags->out);
        return error_blame_input(error);
    }
    close(fd);
    unlink(probe);
    return true;
}

void deliver_flags_fini(struct deliver_flags *flags)
{
    g_autofree GOptionEntry *entries = deliver_flags_entries(flags);
    command_free_flags(entries);
}

static bool write_files(const struct deliver_flags *flags, const char *blob_folder,
                        const struct stored_run *run, const struct report *report, GError **error)
{
    g_autofree char *csv = g_build_filename(flags->out, "contexts.csv", NULL);
    return report_files_write(report, flags->out, error) &&
           result_write_csv(blob_folder, run, report, flags->all_rows ? ROWS_ALL : ROWS_NOT_SAME,
                            csv, error);
}

static bool has_contexts(const struct report *report)
{
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (report_status_count(report, status) > 0)
            return true;
    return false;
}

static int judge(const struct stored_run *run, const struct report *report, GError **error)
{
    if (report_has_failures(report))
        return EXIT_FINDING;
    if (run->state == RUN_COMPLETE && !has_contexts(report))
        error_input(error, "the collections hold no method to compile");
    return EXIT_OK;
}

static int deliver(const struct deliver_flags *flags, const char *blob_folder,
                   const struct stored_run *run, GError **error)
{
    struct report *report = report_new();
    int status = EXIT_OK;
    if (result_add_totals(blob_folder, run, report, error) &&
        result_add_rows(blob_folder, run, report, error) &&
        (!flags->out || write_files(flags, blob_folder, run, report, error))) {
        g_autofree char *summary = terminal_summary(report, command_wants_colour());
        fputs(summary, stdout);
        if (flags->out) {
            g_autofree char *path = g_build_filename(flags->out, "report.md", NULL);
            printf("\nReport: %s\n", path);
        }
        fflush(stdout);
        status = judge(run, report, error);
    }
    report_free(report);
    return status;
}

static int deliver_if_ended_well(const struct deliver_flags *flags, const char *blob_folder,
                                 const struct stored_run *run, GError **error)
{
    if (run->state == RUN_REFUSED)
        return error_input(error, "%s", run->message);
    if (run->state == RUN_CANCELLED)
        return error_system(error,
                            "the run was stopped (%s); the same command carries on from the "
                            "finished shards",
                            run->message);
    int status = deliver(flags, blob_folder, run, error);
    if (run->state == RUN_INCOMPLETE && !*error)
        error_system(error, "%s; the same command tries them again", run->message);
    return status;
}

static int with_run(const struct deliver_flags *flags, const char *state_folder, int64_t id,
                    __typeof__(deliver) *action, GError **error)
{
    struct store *store = store_open(state_folder, error);
    struct stored_run *run = store ? runs_load(store, id, error) : NULL;
    int status = run ? action(flags, store->blob_folder, run, error) : EXIT_OK;
    stored_run_free(run);
    store_close(store);
    return status;
}

int deliver_report(const struct deliver_flags *flags, const char *state_folder, int64_t id,
                   GError **error)
{
    return with_run(flags, state_folder, id, deliver, error);
}

int deliver_own_run(const struct deliver_flags *flags, const char *state_folder, int64_t id,
                    GError **error)
{
    return with_run(flags, state_folder, id, deliver_if_ended_well, error);
}
