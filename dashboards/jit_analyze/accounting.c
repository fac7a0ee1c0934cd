#include "dashboards/jit_analyze/accounting.h"

#include "base/printable.h"
#include "dashboards/format/format.h"
#include "dashboards/jit_analyze/deltas.h"

#define DAMAGE_LISTED 100

typedef bool (*context_test_fn)(const struct analysis_context *context);

static uint64_t count_contexts(const struct analysis *analysis, context_test_fn test)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len; j++)
            count += test(file->contexts->pdata[j]);
    }
    return count;
}

static bool is_any(const struct analysis_context *context G_GNUC_UNUSED)
{
    return true;
}

static bool is_compared(const struct analysis_context *context)
{
    return status_is_compared(context->row.status);
}

static bool is_changed_at_same_size(const struct analysis_context *context)
{
    return context->row.status == STATUS_CHANGED &&
           pair_delta(named_metric_pair(&context->row, (struct measure){METRIC_BYTES, false})) == 0;
}

static bool is_gc_only(const struct analysis_context *context)
{
    return context->row.status == STATUS_GC_ONLY;
}

static bool is_address_only(const struct analysis_context *context)
{
    return context->row.status == STATUS_ADDRESS_ONLY;
}

static bool is_same_in_other_words(const struct analysis_context *context)
{
    return context->row.status == STATUS_SAME && context->text_differs;
}

static bool has_two_targets(const struct analysis_context *context)
{
    return context->targets_differ;
}

bool accounting_is_incomplete(const struct analysis *analysis)
{
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        if (file->damaged[SIDE_BASE] || file->damaged[SIDE_DIFF])
            return true;
    }
    return false;
}

unsigned accounting_files_with_text_diffs(const struct analysis *analysis)
{
    unsigned count = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        bool differs = false;
        for (unsigned j = 0; j < file->contexts->len && !differs; j++)
            differs = ((const struct analysis_context *)file->contexts->pdata[j])->text_differs;
        count += differs && analysis_file_is_paired(file);
    }
    return count;
}

static void warn_of_side(GPtrArray *warnings, const struct analysis *analysis, enum side side)
{
    uint64_t unpaired = 0;
    uint64_t empty = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        const struct stream_findings *findings = &file->findings[side];
        unpaired += findings->listings && !analysis_file_is_paired(file);
        empty += findings->memory.methods ? 0 : findings->files_without_listings;
        if (findings->path_without_start) {
            g_autofree char *path = printable(findings->path_without_start);
            g_ptr_array_add(warnings, g_strdup_printf("%s starts inside a listing, so some of "
                                                      "it is lost.",
                                                      path));
        }
    }
    if (unpaired)
        g_ptr_array_add(warnings,
                        g_strdup_printf("Only the %s has %s, left out of the totals; "
                                        "--warn lists them.",
                                        side_name(side), format_count_of(unpaired, "file").text));
    if (empty)
        g_ptr_array_add(warnings, g_strdup_printf("The %s has %s with no listing.", side_name(side),
                                                  format_count_of(empty, "file").text));
}

GPtrArray *accounting_warnings(const struct analysis *analysis)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    if (accounting_is_incomplete(analysis))
        g_ptr_array_add(
            warnings, g_strdup_printf(
                          "The comparison is incomplete: %s of %s compared. Damaged listings, and "
                          "those that a damaged file lacks, are left out of both totals.",
                          format_count(count_contexts(analysis, is_compared)).text,
                          format_count_of(count_contexts(analysis, is_any), "method").text));
    uint64_t mismatched = count_contexts(analysis, has_two_targets);
    if (mismatched)
        g_ptr_array_add(warnings, g_strdup_printf("In %s the two sides are for different targets.",
                                                  format_count_of(mismatched, "context").text));
    FOR_EACH_SIDE (side)
        warn_of_side(warnings, analysis, side);
    return warnings;
}

void accounting_append_damage(GString *out, const struct analysis *analysis)
{
    unsigned count = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len; j++) {
            const struct analysis_context *context = file->contexts->pdata[j];
            FOR_EACH_SIDE (side) {
                g_autofree char *damage = analysis_describe_damage(context, side);
                if (!damage || count++ >= DAMAGE_LISTED)
                    continue;
                g_autofree char *place = printable(damage);
                g_autofree char *name = deltas_method_name(&context->row);
                g_string_append_printf(out, "    damaged: %s - %s\n", place, name);
            }
        }
    }
    if (count > DAMAGE_LISTED)
        g_string_append_printf(out, "    and %u more; --csv lists all\n", count - DAMAGE_LISTED);
}

static void append_list(GString *out, const struct analysis *analysis, const char *title,
                        context_test_fn test, unsigned most)
{
    uint64_t count = most ? count_contexts(analysis, test) : 0;
    if (count == 0)
        return;
    g_string_append_printf(out, "\n%s (%s):\n", title, format_count(count).text);
    unsigned listed = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len && listed < most; j++) {
            const struct analysis_context *context = file->contexts->pdata[j];
            if (!test(context))
                continue;
            g_autofree char *file_name = printable(analysis_file_name(file));
            g_autofree char *name = deltas_method_name(&context->row);
            g_string_append_printf(out, "    %s - %s\n", file_name, name);
            listed++;
        }
    }
    if (count > listed)
        g_string_append_printf(out, "    and %s more\n", format_count(count - listed).text);
}

struct short_text accounting_describe_statuses(const uint64_t counts[STATUS_COUNT])
{
    static const enum status order[] = {
        STATUS_CHANGED,   STATUS_GC_ONLY,   STATUS_ADDRESS_ONLY, STATUS_SAME,
        STATUS_BASE_ONLY, STATUS_DIFF_ONLY, STATUS_DAMAGED,
    };
    g_autoptr(GString) parts = g_string_new(NULL);
    uint64_t total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        uint64_t count = counts[order[i]];
        total += count;
        if (count || i == 0)
            g_string_append_printf(parts, "%s %s %s", i ? "," : ":", format_count(count).text,
                                   status_name(order[i]));
    }
    return short_text_printf("%s%s.", format_count_of(total, "context").text, parts->str);
}

void accounting_append_statuses(GString *out, const struct analysis *analysis, unsigned most)
{
    uint64_t counts[STATUS_COUNT];
    for (enum status status = 0; status < STATUS_COUNT; status++)
        counts[status] = analysis_status_count(analysis, status);
    g_string_append_printf(out, "%s\n", accounting_describe_statuses(counts).text);
    append_list(out, analysis, "Changed at the same size", is_changed_at_same_size, most);
    append_list(out, analysis, "GC info only", is_gc_only, most);
    append_list(out, analysis, "Address only, by a guess that --no-mask turns off", is_address_only,
                most);
    append_list(out, analysis, "Same but for comments, handles or spelling", is_same_in_other_words,
                most);
}
