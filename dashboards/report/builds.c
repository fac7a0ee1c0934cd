#include "dashboards/report/builds.h"

#include "dashboards/format/format.h"

bool builds_of(const struct report_target *target, struct builds *builds)
{
    *builds = (struct builds){0};
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        if (!collection->has_two_builds)
            continue;
        FOR_EACH_SIDE (side) {
            builds->methods[side] += summary_lone(collection->summary, side)->count;
            builds->bytes[side] += summary_lone(collection->summary, side)->bytes[side];
        }
    }
    struct tally size =
        headline_tally(target->summary, headline_of(HEADLINE_SIZE, false), OPTS_ALL);
    builds->net_bytes = sums_delta(tally_sums(&size, SCOPE_ALL, MOVE_ANY)) +
                        builds->bytes[SIDE_DIFF] - builds->bytes[SIDE_BASE];
    return builds->methods[SIDE_BASE] + builds->methods[SIDE_DIFF] > 0;
}

bool builds_differ(const struct report *report)
{
    struct builds builds;
    for (unsigned i = 0; i < report->targets->len; i++)
        if (builds_of(report->targets->pdata[i], &builds))
            return true;
    return false;
}

const char *builds_word(enum side side)
{
    return side == SIDE_BASE ? "removed" : "new";
}

static void append_methods(GString *text, const struct builds *builds, enum side side)
{
    if (builds->methods[side] == 0)
        return;
    fixed change = side == SIDE_BASE ? -builds->bytes[side] : builds->bytes[side];
    g_autofree char *noun = g_strconcat(builds_word(side), " method", NULL);
    g_string_append_printf(text, "%s%s (%s bytes)", text->len ? " and " : "",
                           format_count_of(builds->methods[side], noun).text,
                           format_delta(change, METRIC_BYTES).text);
}

char *builds_describe(const struct builds *builds)
{
    g_autoptr(GString) methods = g_string_new(NULL);
    append_methods(methods, builds, SIDE_DIFF);
    append_methods(methods, builds, SIDE_BASE);
    return g_strdup_printf("the totals leave out %s; with those, the size changes by %s bytes",
                           methods->str, format_delta(builds->net_bytes, METRIC_BYTES).text);
}

static int compare_files(const void *one_entry, const void *other_entry, void *data)
{
    const struct report_file *one = *(struct report_file *const *)one_entry;
    const struct report_file *other = *(struct report_file *const *)other_entry;
    enum side side = *(const enum side *)data;
    if (one->lone_bytes[side] != other->lone_bytes[side])
        return one->lone_bytes[side] > other->lone_bytes[side] ? -1 : 1;
    int order = strcmp(one->name, other->name);
    return order ? order : strcmp(one->collection, other->collection);
}

GPtrArray *builds_lone_files(const struct report_target *target, enum side side)
{
    GPtrArray *files = g_ptr_array_new();
    for (unsigned i = 0; i < target->collections->len; i++) {
        const struct report_collection *collection = target->collections->pdata[i];
        g_autoptr(GList) all = g_hash_table_get_values(collection->files);
        for (const GList *link = all; link; link = link->next) {
            struct report_file *file = link->data;
            if (file->is_lone && file->lone_contexts[side] > 0)
                g_ptr_array_add(files, file);
        }
    }
    g_ptr_array_sort_with_data(files, compare_files, &side);
    return files;
}
