#include "cli/progress_view.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/printable.h"
#include "dashboards/format/format.h"

#define BAR_CELLS 20
#define BAR_INTERVAL_MS 200
#define LOG_INTERVAL_MS 10000
#define DEFAULT_COLUMNS 80
#define CLEAR_LINE "\r\033[K"

static void append_duration(GString *line, uint64_t ms)
{
    unsigned seconds = (unsigned)((ms + 999) / 1000);
    if (seconds < 60)
        g_string_append_printf(line, "%u s", seconds);
    else
        g_string_append_printf(line, "%u min %02u s", seconds / 60, seconds % 60);
}

static void append_figures(GString *line, const struct progress_view *view,
                           const struct run_progress *progress)
{
    g_string_append_printf(line, "%u/%u shards", progress->shards_done, progress->shards_total);
    if (*progress->waiting) {
        g_string_append(line, ", waiting: ");
        printable_append(line, text_of(progress->waiting));
    } else if (progress->contexts_compiled > 0 && run_progress_worked_ms(progress) > 0) {
        g_string_append_printf(line, ", %" G_GUINT64_FORMAT " contexts/s",
                               progress->contexts_compiled * 1000 /
                                   run_progress_worked_ms(progress));
    }
    uint64_t left_ms;
    if (run_progress_time_left(progress, view->workers, &left_ms)) {
        g_string_append(line, ", about ");
        append_duration(line, left_ms);
        g_string_append(line, " left");
    }
}

static void draw_bar(const struct progress_view *view, const struct run_progress *progress)
{
    /* The bar follows engine time, not the shard count: the longest shards go first, so the count
     * would rise slowly and then jump. */
    uint64_t filled =
        progress->work_total_ms ? BAR_CELLS * progress->work_done_ms / progress->work_total_ms : 0;
    g_autoptr(GString) line = g_string_new("[");
    for (unsigned cell = 0; cell < BAR_CELLS; cell++)
        g_string_append_c(line, cell < filled ? '#' : '.');
    g_string_append(line, "] ");
    append_figures(line, view, progress);

    struct winsize size;
    bool has_size = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    fprintf(stderr, CLEAR_LINE "%.*s", (has_size ? size.ws_col : DEFAULT_COLUMNS) - 1, line->str);
}

static void print_totals(struct progress_view *view, const struct run_progress *progress,
                         bool is_terminal)
{
    if (!progress->totals[0].target || progress->shards_done == view->totals_shown_for ||
        progress->age_ms < view->totals_due_at_ms)
        return;
    view->totals_shown_for = progress->shards_done;
    view->totals_due_at_ms = progress->age_ms + LOG_INTERVAL_MS;
    g_autoptr(GString) line = g_string_new(is_terminal ? CLEAR_LINE : "");
    g_string_append_printf(line, "Partial, %u of %u shards", progress->shards_done,
                           progress->shards_total);
    for (int i = 0; i < PROGRESS_TARGETS_MAX && progress->totals[i].target; i++) {
        const struct running_total *total = &progress->totals[i];
        g_string_append_printf(line, "%s %s %s of %s with diffs, %s bytes", i ? ";" : ":",
                               total->target->name, format_count(total->with_diffs).text,
                               format_count(total->compared).text,
                               format_delta(fixed_from_int(total->bytes_delta), METRIC_BYTES).text);
        if (total->failed)
            g_string_append_printf(line, ", %s failed", format_count(total->failed).text);
    }
    fprintf(stderr, "%s\n", line->str);
}

static bool has_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_view_note(const char *line)
{
    fprintf(stderr, "%s%s\n", has_terminal() ? CLEAR_LINE : "", line);
}

void progress_view_show(int64_t id, const struct run_progress *progress, void *data)
{
    struct progress_view *view = data;
    bool is_terminal = has_terminal();
    if (progress->state != RUN_RUNNING) {
        unsigned compiles = progress->shards_total * SIDE_COUNT; /* a screen is not counted */
        fprintf(stderr,
                "%sRun %" G_GINT64_FORMAT ": %u of %u shards in %.1f s; %u of %u compiles were "
                "cached\n",
                is_terminal ? CLEAR_LINE : "", id, progress->shards_done, progress->shards_total,
                (double)progress->age_ms / 1000, MIN(progress->compiles_cached, compiles),
                compiles);
        return;
    }
    print_totals(view, progress, is_terminal);
    uint64_t interval_ms = is_terminal ? BAR_INTERVAL_MS : LOG_INTERVAL_MS;
    if (view->has_shown && progress->age_ms - view->shown_at_ms < interval_ms)
        return;
    view->has_shown = true;
    view->shown_at_ms = progress->age_ms;
    if (is_terminal) {
        draw_bar(view, progress);
        return;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    append_figures(line, view, progress);
    fprintf(stderr, "Run %" G_GINT64_FORMAT ": %s\n", id, line->str);
}
