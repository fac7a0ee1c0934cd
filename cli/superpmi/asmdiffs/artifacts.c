#include "cli/superpmi/asmdiffs/artifacts.h"

#include "base/files.h"
#include "cli/superpmi/asmdiffs/choice.h"
#include "coordinator/results/listings.h"
#include "coordinator/results/reproduce.h"
#include "coordinator/results/result.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/report/screening.h"
#include "jit/engines/superpmi/diffable.h"
#include "jit/engines/superpmi/mch.h"
#include "protocol/blobs/blobs.h"
#include "worker/jobs/dump.h"

#define LISTINGS_EACH_WAY 100
#define DUMPS_EACH_WAY 10

struct writer {
    struct artifacts *artifacts;
    const struct stored_run *run;
    GPtrArray *changed; /* for each collection, a GArray of struct changed_context */
};

static char *unused_path(const char *folder, const char *name, const char *extension)
{
    char *path = g_strconcat(folder, "/", name, extension, NULL);
    for (unsigned number = 1; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("%s/%s.%u%s", folder, name, number, extension);
    }
    return path;
}

/* Takes `text`. An empty summary stands for no diffs, and stays empty. */
static bool write_summary(struct artifacts *artifacts, const char *name, char *text,
                          const char *remark, GError **error)
{
    g_autofree char *owned = g_strconcat(text, *text && remark ? "\n" : NULL, remark, "\n", NULL);
    g_free(text);
    g_autofree char *path = unused_path(artifacts->spmi_location, name, ".md");
    g_string_append_printf(artifacts->written, "Summary: %s\n", path);
    return files_write(path, text_of(owned), error);
}

/* Makes KIND.TAG.COLLECTION, with base/ and diff/ in it. */
static char *make_folder(const struct writer *writer, const char *kind, unsigned collection,
                         GError **error)
{
    const struct plan_collection *planned = writer->run->plan->collections->pdata[collection];
    const char *tag = writer->artifacts->flags->tag;
    g_autofree char *stem = g_path_get_basename(planned->path);
    if (mch_is_named(stem))
        *strrchr(stem, '.') = '\0';
    g_autofree char *name = g_strconcat(kind, ".", tag ? tag : "", tag ? "." : "", stem, NULL);
    g_autofree char *folder = unused_path(writer->artifacts->spmi_location, name, "");
    FOR_EACH_SIDE (side) {
        g_autofree char *path = g_build_filename(folder, side_name(side), NULL);
        if (!files_make_folder(path, 0777, error))
            return NULL;
    }
    return g_steal_pointer(&folder);
}

static bool write_side(const char *folder, enum side side, uint32_t number, const char *extension,
                       struct text text, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s/%u%s", folder, side_name(side), number, extension);
    return g_file_set_contents_full(path, text.data, (gssize)text.length, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

static bool write_listing(struct listings *listings, const struct changed_context *context,
                          const char *folder, GError **error)
{
    g_autofree char *name = g_strdup_printf("%u", context->number);
    struct context_listings found;
    if (!listings_read(listings, context->shard, name, &found, error))
        return false;
    FOR_EACH_SIDE (side) {
        g_autofree char *text = diffable_listing(found.printed[side]);
        if (!write_side(folder, side, context->number, ".dasm", text_of(text), error))
            return false;
    }
    return true;
}

static bool write_listings(const struct writer *writer, unsigned collection, GError **error)
{
    GArray *changed = writer->changed->pdata[collection];
    char *folder = make_folder(writer, "asm", collection, error);
    if (!folder)
        return false;
    g_ptr_array_add(writer->artifacts->listing_folders, folder);
    choice_mark(changed, writer->artifacts->flags->metrics ? changed->len : LISTINGS_EACH_WAY);
    struct listings *listings = listings_new(writer->run);
    unsigned count = 0;
    bool done = true;
    for (unsigned i = 0; done && i < changed->len; i++) {
        const struct changed_context *context = &g_array_index(changed, struct changed_context, i);
        done = !context->chosen || write_listing(listings, context, folder, error);
        count += context->chosen;
    }
    listings_free(listings);
    g_string_append_printf(writer->artifacts->written, "Listings of %u of %u diffs: %s\n", count,
                           changed->len, folder);
    return done;
}

static bool write_dumps_of_side(const struct writer *writer, const GArray *changed, enum side side,
                                const char *folder, GError **error)
{
    const struct plan *plan = writer->run->plan;
    const struct changed_context *all = (const struct changed_context *)changed->data;
    struct dumper *dumper = dumper_new(
        writer->run->blobs, &plan_toolchain_of(plan, all->shard, side)->toolchain, false, error);
    bool done = dumper != NULL;
    for (unsigned i = 0; done && i < changed->len; i++) {
        if (!all[i].chosen)
            continue;
        g_autofree char *name = g_strdup_printf("%u", all[i].number);
        g_autoptr(GBytes) record = reproduce_record(writer->run, all[i].shard, name, error);
        g_autoptr(GBytes) dump = record ? dumper_dump(dumper, text_of_bytes(record), error) : NULL;
        done = dump && write_side(folder, side, all[i].number, ".txt", text_of_bytes(dump), error);
    }
    dumper_free(dumper);
    return done;
}

static bool write_dumps(const struct writer *writer, unsigned collection, GError **error)
{
    GArray *changed = writer->changed->pdata[collection];
    g_autofree char *folder = make_folder(writer, "jitdump", collection, error);
    if (!folder)
        return false;
    choice_mark(changed, DUMPS_EACH_WAY);
    g_string_append_printf(writer->artifacts->written, "JitDumps: %s\n", folder);
    return write_dumps_of_side(writer, changed, SIDE_BASE, folder, error) &&
           write_dumps_of_side(writer, changed, SIDE_DIFF, folder, error);
}

static bool collect(const struct report_source *source, const struct row *row, void *data,
                    GError **error G_GNUC_UNUSED)
{
    const struct writer *writer = data;
    if (row->status != STATUS_CHANGED && row->status != STATUS_GC_ONLY)
        return true;
    struct changed_context context = changed_context_of(source->shard, row);
    unsigned collection = plan_shard_at(writer->run->plan, source->shard)->collection;
    g_array_append_val(writer->changed->pdata[collection], context);
    return true;
}

bool artifacts_write(const struct stored_run *run, const struct report *report, void *data,
                     GError **error)
{
    struct artifacts *artifacts = data;
    const struct report_target *target = report->targets->pdata[0];
    g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < run->plan->collections->len; i++)
        g_ptr_array_add(changed, g_array_new(false, false, sizeof(struct changed_context)));
    struct writer writer = {artifacts, run, changed};
    g_autofree char *remark =
        g_str_equal(run->plan->kind, PLAN_SCREENED_KIND) ? screening_describe(report) : NULL;
    bool done = files_make_folder(artifacts->spmi_location, 0777, error) &&
                write_summary(artifacts, "diff_summary", report_diff_summary(report, target),
                              remark, error) &&
                write_summary(artifacts, "diff_short_summary",
                              report_diff_short_summary(report, target), remark, error) &&
                result_each_row(run, ROWS_NOT_SAME, collect, &writer, error);
    for (unsigned i = 0; done && i < changed->len; i++)
        done = ((const GArray *)changed->pdata[i])->len == 0 ||
               (write_listings(&writer, i, error) &&
                (!artifacts->flags->diff_jit_dump || write_dumps(&writer, i, error)));
    return done;
}
