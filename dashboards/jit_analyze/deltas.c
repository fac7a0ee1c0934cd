#include "dashboards/jit_analyze/deltas.h"

#include "base/printable.h"

static void add_pair(struct pair *sum, struct pair pair)
{
    sum->known |= pair.known;
    sum->base += pair.base;
    sum->diff += pair.diff;
}

struct pair deltas_sum(const GPtrArray *contexts, struct measure measure)
{
    struct pair sum = {0};
    for (unsigned i = 0; i < contexts->len; i++) {
        const struct analysis_context *context = contexts->pdata[i];
        add_pair(&sum, named_metric_pair(&context->row, measure));
    }
    return sum;
}

bool deltas_file_moved(const struct file_delta *file)
{
    for (int i = 0; i < NAMED_METRIC_COUNT; i++)
        if (pair_delta(
                deltas_sum(file->contexts, (struct measure){named_metrics[i].metric, false})))
            return true;
    return false;
}

char *deltas_method_name(const struct row *row)
{
    GString *name = g_string_new(NULL);
    printable_append(name, text_of(row->method));
    if (row->tier) {
        g_string_append(name, " (");
        printable_append(name, text_of(row->tier));
        g_string_append_c(name, ')');
    }
    return g_string_free(name, FALSE);
}

int deltas_compare_names(const void *one_entry, const void *other_entry)
{
    const struct row *one = &(*(struct analysis_context *const *)one_entry)->row;
    const struct row *other = &(*(struct analysis_context *const *)other_entry)->row;
    int order = strcmp(one->method, other->method);
    return order ? order : g_strcmp0(one->tier, other->tier);
}

static void free_method(void *data)
{
    struct method_delta *method = data;
    g_ptr_array_unref(method->contexts);
    g_free(method->name);
    g_free(method);
}

static enum move move_of(struct pair pair)
{
    return pair.diff < pair.base ? MOVE_DOWN : pair.diff > pair.base ? MOVE_UP : MOVE_NONE;
}

/* The contexts of one name. */
struct namesakes {
    struct analysis_context **contexts;
    unsigned count;
};

static void add_method(struct file_delta *file, struct namesakes namesakes, struct measure measure,
                       enum move moves)
{
    struct method_delta *method = g_new(struct method_delta, 1);
    *method = (struct method_delta){
        .file = file->file,
        .contexts = g_ptr_array_new(),
        .name = deltas_method_name(&namesakes.contexts[0]->row),
        .namesakes = moves == MOVE_ANY ? 0 : namesakes.count,
        .address_only = true,
    };
    for (unsigned i = 0; i < namesakes.count; i++) {
        const struct row *row = &namesakes.contexts[i]->row;
        struct pair pair = named_metric_pair(row, measure);
        if (!(move_of(pair) & moves))
            continue;
        g_ptr_array_add(method->contexts, namesakes.contexts[i]);
        add_pair(&method->sum, pair);
        method->address_only &= move_of(pair) == MOVE_NONE || row->status == STATUS_ADDRESS_ONLY;
        FOR_EACH_SIDE (side)
            method->counts[side] += row->sides[side].outcome == OUTCOME_COMPILED;
    }
    g_ptr_array_add(file->methods, method);
}

static void add_namesakes(struct deltas *deltas, struct file_delta *file,
                          struct namesakes namesakes)
{
    struct pair sum = {0};
    unsigned moves = 0;
    bool present[SIDE_COUNT] = {false};
    for (unsigned i = 0; i < namesakes.count; i++) {
        const struct row *row = &namesakes.contexts[i]->row;
        struct pair pair = named_metric_pair(row, deltas->measure);
        add_pair(&sum, pair);
        moves |= move_of(pair) & MOVE_EITHER;
        deltas->address_only_delta += row->status == STATUS_ADDRESS_ONLY ? pair_delta(pair) : 0;
        FOR_EACH_SIDE (side)
            present[side] |= row->sides[side].outcome == OUTCOME_COMPILED;
    }
    add_pair(&file->sum, sum);
    bool in_both = present[SIDE_BASE] && present[SIDE_DIFF];
    if (in_both) {
        file->methods_in_both++;
        deltas->unchanged_methods += moves == 0;
        deltas->paired_by_order |= namesakes.count > 1;
        deltas->relative_total +=
            fixed_to_double(pair_delta(sum)) / fixed_to_double(sum.base ? sum.base : FIXED_ONE);
    } else {
        enum side side = present[SIDE_BASE] ? SIDE_BASE : SIDE_DIFF;
        file->unique_methods[side]++;
        deltas->unique_methods[side]++;
        deltas->unique_totals[side] += sum.base + sum.diff;
    }
    if (moves == MOVE_EITHER) {
        add_method(file, namesakes, deltas->measure, MOVE_UP);
        add_method(file, namesakes, deltas->measure, MOVE_DOWN);
    } else if (moves || !in_both) {
        add_method(file, namesakes, deltas->measure, MOVE_ANY);
    }
}

/* What a damaged file lacks may have been lost, and is not taken as removed or added. */
static bool counts_in_totals(const struct analysis_file *file, enum status status, bool reconcile)
{
    if (status == STATUS_BASE_ONLY)
        return reconcile && !file->damaged[SIDE_DIFF];
    if (status == STATUS_DIFF_ONLY)
        return reconcile && !file->damaged[SIDE_BASE];
    return status_is_compared(status);
}

static int compare_rises(const void *one_entry, const void *other_entry)
{
    fixed one = pair_delta((*(struct method_delta *const *)one_entry)->sum);
    fixed other = pair_delta((*(struct method_delta *const *)other_entry)->sum);
    return one > other ? -1 : one < other;
}

static void add_file(struct deltas *deltas, const struct analysis_file *file, bool reconcile)
{
    GPtrArray *counted = g_ptr_array_sized_new(file->contexts->len);
    for (unsigned i = 0; i < file->contexts->len; i++) {
        struct analysis_context *context = file->contexts->pdata[i];
        if (counts_in_totals(file, context->row.status, reconcile) &&
            named_metric_pair(&context->row, deltas->measure).known)
            g_ptr_array_add(counted, context);
    }
    g_ptr_array_sort(counted, deltas_compare_names);

    struct file_delta delta = {
        .file = file, .contexts = counted, .methods = g_ptr_array_new_with_free_func(free_method)};
    struct analysis_context **contexts = (struct analysis_context **)counted->pdata;
    for (unsigned first = 0, end = 0; first < counted->len; first = end) {
        while (end < counted->len && deltas_compare_names(&contexts[first], &contexts[end]) == 0)
            end++;
        add_namesakes(deltas, &delta, (struct namesakes){&contexts[first], end - first});
    }
    g_ptr_array_sort(delta.methods, compare_rises);
    add_pair(&deltas->total, delta.sum);
    g_array_append_val(deltas->files, delta);
}

void deltas_init(struct deltas *deltas, const struct analysis *analysis,
                 const struct named_metric *metric, bool reconcile)
{
    *deltas = (struct deltas){
        .metric = metric,
        .measure = named_metric_measure(metric, analysis),
        .files = g_array_new(FALSE, FALSE, sizeof(struct file_delta)),
    };
    for (unsigned i = 0; i < analysis->files->len; i++)
        if (analysis_file_is_paired(analysis->files->pdata[i]))
            add_file(deltas, analysis->files->pdata[i], reconcile);
}

void deltas_fini(struct deltas *deltas)
{
    for (unsigned i = 0; i < deltas->files->len; i++) {
        g_ptr_array_unref(g_array_index(deltas->files, struct file_delta, i).contexts);
        g_ptr_array_unref(g_array_index(deltas->files, struct file_delta, i).methods);
    }
    g_array_unref(deltas->files);
}
