#include "coordinator/query/mcl.h"

#include "base/files.h"

bool mcl_add(struct mcl *mcl, const struct report_source *source, const char *context,
             GError **error)
{
    guint64 number;
    if (source->file || !g_ascii_string_to_unsigned(context, 10, 1, G_MAXINT32, &number, NULL))
        return error_input(error,
                           "an .mcl numbers the contexts of an .mch, which %s is not; choose "
                           "one with --collection",
                           source->collection);
    if (mcl->collection && !g_str_equal(mcl->collection, source->collection))
        return error_input(error,
                           "an .mcl is for one collection, but both %s and %s match; choose one "
                           "with --collection",
                           mcl->collection, source->collection);
    mcl->collection = source->collection;
    if (!mcl->numbers)
        mcl->numbers = g_array_new(FALSE, FALSE, sizeof number);
    g_array_append_val(mcl->numbers, number);
    return true;
}

static int compare_numbers(const void *left, const void *right)
{
    guint64 one = *(const guint64 *)left;
    guint64 other = *(const guint64 *)right;
    return (one > other) - (one < other);
}

bool mcl_write(struct mcl *mcl, const char *path, GError **error)
{
    if (!mcl->numbers)
        return error_input(error, "no context matches, and an empty .mcl would stand for every "
                                  "context, so none was written");
    g_array_sort(mcl->numbers, compare_numbers);
    const guint64 *numbers = (const guint64 *)mcl->numbers->data;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < mcl->numbers->len; i++)
        if (i == 0 || numbers[i] != numbers[i - 1])
            g_string_append_printf(text, "%" G_GUINT64_FORMAT "\n", numbers[i]);
    return files_write(path, (struct text){text->str, text->len}, error) ||
           error_blame_input(error);
}

void mcl_fini(struct mcl *mcl)
{
    g_clear_pointer(&mcl->numbers, g_array_unref);
}
