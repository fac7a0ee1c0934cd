#include "dashboards/data/contexts_csv.h"

#include "base/draft.h"
#include "base/table.h"

#define FLUSH_BYTES (64 * 1024)
/* The metrics whose columns are always there, ahead of `estimated`. */
#define FIXED_METRICS 3

struct contexts_csv {
    struct draft draft; /* all zeroes if the lines stay in memory */
    GError *failure;    /* of the first write that failed */
    GPtrArray *metrics; /* interned names */
    GString *pending;
    GString *scratch;
    GString *estimates;
};

static void flush(struct contexts_csv *csv)
{
    if (!csv->failure)
        draft_write(&csv->draft, (struct text){csv->pending->str, csv->pending->len},
                    &csv->failure);
    g_string_truncate(csv->pending, 0);
}

static void flush_if_long(struct contexts_csv *csv)
{
    if (csv->draft.path && csv->pending->len >= FLUSH_BYTES)
        flush(csv);
}

/* Appends a field and a comma, for what needs no quoting. */
static void add_word(struct contexts_csv *csv, const char *word)
{
    g_string_append(csv->pending, word);
    g_string_append_c(csv->pending, ',');
}

static void add_text(struct contexts_csv *csv, const char *text)
{
    if (text && table_looks_like_formula(text)) {
        g_string_printf(csv->scratch, "'%s", text);
        text = csv->scratch->str;
    }
    table_append_row(csv->pending, &text, 1);
    csv->pending->str[csv->pending->len - 1] = ',';
}

static void end_line(struct contexts_csv *csv)
{
    csv->pending->str[csv->pending->len - 1] = '\n';
    flush_if_long(csv);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static GPtrArray *metrics_of(const struct report *report)
{
    GPtrArray *metrics = g_ptr_array_new();
    for (enum headline_metric metric = 0; metric < FIXED_METRICS; metric++) {
        const char *name = headline_measure(headline_of(metric, false)).metric;
        g_ptr_array_add(metrics, (void *)g_intern_string(name));
    }
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->summary->tallies->len; j++) {
            const char *name = g_intern_string(summary_measure(target->summary, j).metric);
            if (!g_ptr_array_find(metrics, name, NULL))
                g_ptr_array_add(metrics, (void *)name);
        }
    }
    qsort(metrics->pdata + FIXED_METRICS, metrics->len - FIXED_METRICS, sizeof(void *),
          compare_names);
    return metrics;
}

static void add_header(struct contexts_csv *csv)
{
    add_word(csv, "collection,target,context,method,tier,status");
    for (unsigned i = 0; i < csv->metrics->len; i++) {
        const char *metric = csv->metrics->pdata[i];
        g_string_append_printf(csv->pending, "base_%s,diff_%s,", metric, metric);
        if (i + 1 == FIXED_METRICS)
            add_word(csv, "estimated");
    }
    add_word(csv, "estimated_columns,file,minopts,outcome_base,outcome_diff,note_base,note_diff");
    add_word(csv, "pattern,unsure");
    end_line(csv);
}

struct contexts_csv *contexts_csv_new(const struct report *report)
{
    struct contexts_csv *csv = g_new(struct contexts_csv, 1);
    *csv = (struct contexts_csv){
        .metrics = metrics_of(report),
        .pending = g_string_new(""),
        .scratch = g_string_new(""),
        .estimates = g_string_new(""),
    };
    return csv;
}

struct contexts_csv *contexts_csv_open(const char *path, const struct report *report,
                                       GError **error)
{
    struct draft draft;
    if (!draft_open_output(&draft, path, error)) {
        draft_fini(&draft);
        return NULL;
    }
    struct contexts_csv *csv = contexts_csv_new(report);
    csv->draft = draft;
    add_header(csv);
    return csv;
}

unsigned contexts_csv_count_metrics(const struct contexts_csv *csv)
{
    return csv->metrics->len;
}

GBytes *contexts_csv_take_lines(struct contexts_csv *csv)
{
    GBytes *lines = g_bytes_new(csv->pending->str, csv->pending->len);
    g_string_truncate(csv->pending, 0);
    return lines;
}

void contexts_csv_add_lines(struct contexts_csv *csv, struct text lines)
{
    g_string_append_len(csv->pending, lines.data, (gssize)lines.length);
    flush_if_long(csv);
}

static const struct figure *find_interned(const struct metrics *metrics, const char *metric)
{
    for (unsigned i = 0; i < metrics->count; i++)
        if (metrics->figures[i].metric == metric)
            return &metrics->figures[i];
    return NULL;
}

static void add_figure(struct contexts_csv *csv, const struct row *row, enum side side,
                       const char *metric)
{
    const struct figure *figure = find_interned(&row->sides[side].metrics, metric);
    if (!figure) {
        add_word(csv, "");
        return;
    }
    add_word(csv, fixed_format_exact(figure->value).text);
    if (!figure->estimated)
        return;
    if (csv->estimates->len)
        g_string_append_c(csv->estimates, ' ');
    g_string_append(csv->estimates, side == SIDE_BASE ? "base_" : "diff_");
    g_string_append(csv->estimates, metric);
}

static void add_unsure(struct contexts_csv *csv, const struct row *row)
{
    g_string_truncate(csv->scratch, 0);
    for (unsigned i = 0; csv->estimates->len > 0 && i < csv->metrics->len; i++) {
        const char *metric = csv->metrics->pdata[i];
        const struct figure *figure = find_interned(&row->sides[SIDE_DIFF].metrics, metric);
        if (figure && figure->unsure)
            g_string_append_printf(csv->scratch, "%s%s", csv->scratch->len ? " " : "", metric);
    }
    add_word(csv, csv->scratch->str);
}

void contexts_csv_add(struct contexts_csv *csv, const struct report_source *source,
                      const struct row *row)
{
    const char *texts[] = {source->collection, source->target, row->context, row->method,
                           row->tier};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(csv, texts[i]);
    add_word(csv, status_name(row->status));

    g_string_truncate(csv->estimates, 0);
    for (unsigned i = 0; i < csv->metrics->len; i++) {
        FOR_EACH_SIDE (side)
            add_figure(csv, row, side, csv->metrics->pdata[i]);
        if (i + 1 == FIXED_METRICS)
            add_word(csv, csv->estimates->len ? "true" : "false");
    }
    add_word(csv, csv->estimates->str);
    add_text(csv, source->file);
    add_word(csv, row->minopts ? "true" : "false");
    FOR_EACH_SIDE (side)
        add_word(csv, outcome_name(row->sides[side].outcome));
    FOR_EACH_SIDE (side)
        add_text(csv, row->sides[side].note);
    add_text(csv, row->pattern);
    add_unsure(csv, row);
    end_line(csv);
}

void contexts_csv_abandon(struct contexts_csv *csv)
{
    draft_fini(&csv->draft);
    g_clear_error(&csv->failure);
    g_ptr_array_unref(csv->metrics);
    g_string_free(csv->pending, true);
    g_string_free(csv->scratch, true);
    g_string_free(csv->estimates, true);
    g_free(csv);
}

bool contexts_csv_close(struct contexts_csv *csv, GError **error)
{
    flush(csv);
    bool written = !csv->failure && draft_commit(&csv->draft, false, error);
    if (csv->failure)
        g_propagate_error(error, g_steal_pointer(&csv->failure));
    contexts_csv_abandon(csv);
    return written;
}
