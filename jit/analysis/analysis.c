#include "jit/analysis/analysis.h"

#include <stdatomic.h>

#include "jit/analysis/file_comparison.h"
#include "jit/analysis/file_search.h"

#define THREADS_MAX 16

/* Threads take the files one by one. */
struct work {
    const struct analysis *analysis;
    const struct analysis_spec *spec;
    atomic_uint next_file;
};

static void free_file(void *data)
{
    struct analysis_file *file = data;
    FOR_EACH_SIDE (side) {
        g_free(file->names[side]);
        g_ptr_array_unref(file->paths[side]);
        metrics_fini(&file->findings[side].memory.figures);
    }
    g_ptr_array_unref(file->contexts);
    g_free(file);
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;
    g_ptr_array_unref(analysis->files);
    spool_free(analysis->spool);
    g_free(analysis);
}

/* Returns a GError, or NULL. */
static void *compare_files(void *data)
{
    struct work *work = data;
    const GPtrArray *files = work->analysis->files;
    struct comparer *comparer = comparer_new(work->spec->mask_addresses);
    if (!work->spec->estimate)
        comparer_skip_estimates(comparer);
    GError *error = NULL;
    for (unsigned index; (index = work->next_file++) < files->len;)
        if (!file_comparison_run(files->pdata[index], work->analysis, work->spec, comparer, &error))
            work->next_file = files->len;
    comparer_free(comparer);
    return error;
}

static bool compare_all(const struct analysis *analysis, const struct analysis_spec *spec,
                        GError **error)
{
    struct work work = {analysis, spec, 0};
    GThread *threads[THREADS_MAX];
    unsigned count = MIN(MIN(g_get_num_processors(), THREADS_MAX), analysis->files->len);
    for (unsigned i = 0; i < count; i++)
        threads[i] = g_thread_new("analysis", compare_files, &work);
    bool compared = true;
    for (unsigned i = 0; i < count; i++) {
        GError *failure = g_thread_join(threads[i]);
        if (failure)
            g_propagate_error(compared ? error : NULL, failure);
        compared &= failure == NULL;
    }
    return compared;
}

static bool check_side(const struct analysis *analysis, const struct analysis_spec *spec,
                       enum side side, GError **error)
{
    bool has_nul_bytes = false;
    bool other_has_only_memory = false;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        const struct stream_findings *other = &file->findings[side == SIDE_BASE];
        if (file->findings[side].listings || file->findings[side].memory.methods)
            return true;
        has_nul_bytes |= file->findings[side].has_nul_bytes;
        other_has_only_memory |= other->memory.methods && !other->listings;
    }
    const char *advice = "a listing starts \"; Assembly listing for method\", and JitDisasm asks "
                         "for them";
    if (has_nul_bytes)
        advice = "it is binary, or UTF-16 without a byte-order mark";
    else if (other_has_only_memory)
        advice = "nor any memory statistics, which a Release JIT does not print even with "
                 "JitMemStats=1";
    return error_input(error, "no listings were found in %s; %s",
                       g_str_equal(spec->paths[side], "-") ? "standard input" : spec->paths[side],
                       advice);
}

struct analysis *analysis_run(const struct analysis_spec *spec, GError **error)
{
    struct analysis *analysis = g_new0(struct analysis, 1);
    analysis->files = g_ptr_array_new_with_free_func(free_file);
    analysis->spool = spool_new();
    if (file_search(analysis, spec, error) && compare_all(analysis, spec, error) &&
        check_side(analysis, spec, SIDE_BASE, error) &&
        check_side(analysis, spec, SIDE_DIFF, error))
        return analysis;
    analysis_free(analysis);
    return NULL;
}

const char *analysis_file_name(const struct analysis_file *file)
{
    return file->names[file->names[SIDE_BASE] ? SIDE_BASE : SIDE_DIFF];
}

char *analysis_context_name(const struct analysis *analysis, const struct analysis_file *file,
                            unsigned index)
{
    if (!analysis->by_file_name)
        return g_strdup_printf("%u", index + 1);
    const char *name = analysis_file_name(file);
    int length = (int)(strlen(name) - (g_str_has_suffix(name, ".dasm") ? strlen(".dasm") : 0));
    return file->contexts->len == 1 ? g_strndup(name, (size_t)length)
                                    : g_strdup_printf("%.*s#%u", length, name, index + 1);
}

const struct analysis_context *analysis_find_context(const struct analysis_file *file,
                                                     const char *name)
{
    const char *mark = strrchr(name, '#');
    uint64_t number =
        file->contexts->len == 1 ? 1 : g_ascii_strtoull(mark ? mark + 1 : name, NULL, 10);
    return file->contexts->pdata[number - 1];
}

char *analysis_describe_damage(const struct analysis_context *context, enum side side)
{
    const struct stream_place *place = &context->places[side];
    if (context->row.sides[side].outcome != OUTCOME_DAMAGED)
        return NULL;
    g_autofree char *path = g_utf8_make_valid(place->path, -1);
    return g_strdup_printf("%s:%" G_GUINT64_FORMAT ": %s", g_str_equal(path, "-") ? "stdin" : path,
                           place->line, context->row.sides[side].note);
}

uint64_t analysis_status_count(const struct analysis *analysis, enum status status)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len; j++) {
            const struct analysis_context *context = file->contexts->pdata[j];
            count += context->row.status == status;
        }
    }
    return count;
}

void analysis_sum_memory(const struct analysis *analysis, enum side side, struct memstats *memory)
{
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        memstats_add(memory, &file->findings[side].memory);
    }
}

bool analysis_load_listings(const struct analysis *analysis, const struct analysis_context *context,
                            struct analysis_listings *listings, GError **error)
{
    FOR_EACH_SIDE (side) {
        GString *held = listings->held[side] ? listings->held[side] : g_string_new(NULL);
        listings->held[side] = held;
        if (!spool_read(analysis->spool, context->listings[side], held, error))
            return false;
        listings->texts[side] = (struct text){held->str, held->len};
    }
    return true;
}

void analysis_listings_fini(struct analysis_listings *listings)
{
    FOR_EACH_SIDE (side)
        if (listings->held[side])
            g_string_free(listings->held[side], TRUE);
}
