/* Cuts assemblies into parts for --pmi. */
#include "base/files.h"
#include "base/json.h"
#include "jit/engines/common/assembly_collection.h"
#include "jit/engines/coreclr/driver.h"
#include "jit/engines/coreclr/pmi.h"
#include "jit/engines/coreclr/runtime.h"

#define METHODS_PER_PART 3000
/* For a guess at how long a part takes. */
#define RUNTIME_START_MS 100
#define MS_PER_METHOD 2

struct visit {
    const struct shard_input *input;
    struct method_filter *filter;
    assembly_method_fn *on_method;
    void *data;
};

static void visit_if_in_piece(const struct assembly_method *method, void *data)
{
    const struct visit *visit = data;
    g_autofree char *outermost = g_strndup(method->type, strcspn(method->type, "+"));
    if (g_str_hash(outermost) % MAX(visit->input->context_count, 1) ==
            visit->input->first_context &&
        method_filter_keeps(visit->filter, method->name))
        visit->on_method(method, visit->data);
}

void pmi_visit_methods(const struct shard_input *input, struct text file,
                       assembly_method_fn *on_method, void *data)
{
    g_auto(GStrv) globs = NULL;
    bool is_narrowed = json_to_strv(json_object_get(input->settings, "methods"), &globs);
    g_autoptr(method_filter_handle) filter = method_filter_new(is_narrowed ? globs : NULL);
    assembly_methods_visit(file, visit_if_in_piece,
                           &(struct visit){input, filter, on_method, data});
}

static void count_method(const struct assembly_method *method G_GNUC_UNUSED, void *count)
{
    ++*(unsigned *)count;
}

/* The most methods that either build has in the piece. */
static bool count_methods(const struct assembly_piece *piece, unsigned *most, GError **error)
{
    *most = 0;
    FOR_EACH_SIDE (side) {
        if (!piece->paths[side] ||
            (side == SIDE_DIFF && g_strcmp0(piece->paths[SIDE_BASE], piece->paths[side]) == 0))
            continue;
        struct text content;
        g_autoptr(GMappedFile) file = files_map(piece->paths[side], &content, error);
        if (!file)
            return false;
        unsigned count = 0;
        pmi_visit_methods(&piece->inputs[side], content, count_method, &count);
        *most = MAX(*most, count);
    }
    return true;
}

/* A core library runs only on the runtime of its own release. */
static bool is_foreign_core_library(struct collection_host *host,
                                    const struct assembly_piece *piece)
{
    FOR_EACH_SIDE (side) {
        if (!piece->paths[side] || !g_str_equal(piece->inputs[side].name, CORE_LIBRARY_FILE))
            continue;
        g_autofree char *folder = g_path_get_dirname(piece->paths[side]);
        g_autofree char *runtime = g_path_get_dirname(host->programs[side]);
        if (runtime_release_in(folder) == runtime_release_in(runtime))
            continue;
        collection_notice(host, NOTICE_WARNING,
                          "The result leaves out " CORE_LIBRARY_FILE
                          " of .NET %u, which the %s side's runtime cannot load. To compare two "
                          "releases' own, use --base-collection and --diff-collection.",
                          runtime_release_in(folder), side_name(side));
        return true;
    }
    return false;
}

static bool add_shards(struct collection_host *host, const struct assembly_piece *whole,
                       GError **error)
{
    if (is_foreign_core_library(host, whole))
        return true;
    json_auto_t *settings = json_pack(
        "{sb sb so*}", "apart", host->is_apart, "two_builds", host->diff_collection != NULL,
        "methods", host->method_globs ? json_from_strv(host->method_globs) : NULL);
    struct assembly_piece piece = *whole;
    FOR_EACH_SIDE (side)
        piece.inputs[side].settings = settings;
    unsigned methods;
    if (!count_methods(&piece, &methods, error))
        return false;
    unsigned parts = methods / METHODS_PER_PART + 1;
    for (unsigned part = 0; part < parts; part++) {
        FOR_EACH_SIDE (side) {
            piece.inputs[side].first_context = part;
            piece.inputs[side].context_count = parts;
        }
        if (parts > 1 && !count_methods(&piece, &methods, error))
            return false;
        if (methods > 0)
            host->add_piece_of_builds(host, piece.inputs,
                                      RUNTIME_START_MS + (uint64_t)MS_PER_METHOD * methods);
    }
    return true;
}

bool pmi_cut(struct collection_host *host, const char *named, GError **error)
{
    for (unsigned i = 0; i < host->targets->len; i++)
        if (!runtime_check_target(host->targets->pdata[i], error))
            return false;
    const struct assembly_cutter cutter = {
        .default_targets = (const char *const[]){target_host()->name, NULL},
        .references = {.brings_framework = true, .add_files = driver_add},
        .add_shards = add_shards,
    };
    return assembly_collection_cut(host, named, &cutter, error);
}
