#include "jit/engines/superpmi/context_list.h"

#include <stdlib.h>

#include "base/files.h"
#include "jit/engines/superpmi/mch.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct range {
    uint32_t first, last;
};

struct context_list {
    GArray *ranges; /* ascending and apart */
};

static bool parse_number(const char *text, uint32_t *number)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MCH_MAX_CONTEXTS, &value, ERROR_NOT_NEEDED))
        return false;
    *number = value;
    return true;
}

static bool parse_ranges(const char *text, GArray *ranges, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text, ", \t\r\n", -1);
    for (GStrv word = words; *word; word++) {
        if (!**word)
            continue;
        g_auto(GStrv) ends = g_strsplit(*word, "-", 2);
        struct range range;
        if (!parse_number(ends[0], &range.first) ||
            !parse_number(ends[1] ? ends[1] : ends[0], &range.last) || range.first > range.last)
            return error_input(error, "'%.40s' is not a context number or a range such as 10-99",
                               *word);
        g_array_append_val(ranges, range);
    }
    return ranges->len > 0 || error_input(error, "no context is listed");
}

static bool read_ranges(const char *path, GArray *ranges, GError **error)
{
    struct text text;
    g_autoptr(GMappedFile) file = files_map(path, &text, error);
    if (!file)
        return error_blame_input(error);
    if (text_starts_with(text, BYTE_ORDER_MARK))
        text = text_after(text, strlen(BYTE_ORDER_MARK));
    g_autofree char *copy = g_strndup(text.length ? text.data : "", text.length);
    if (strlen(copy) != text.length)
        return error_input(error, "%s is not plain text; save it as UTF-8", path);
    if (parse_ranges(copy, ranges, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static int by_first(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static void join_ranges(GArray *ranges)
{
    g_array_sort(ranges, by_first);
    struct range *all = (struct range *)ranges->data;
    unsigned kept = 0;
    for (unsigned i = 1; i < ranges->len; i++) {
        if (all[i].first <= all[kept].last + 1)
            all[kept].last = MAX(all[kept].last, all[i].last);
        else
            all[++kept] = all[i];
    }
    g_array_set_size(ranges, kept + 1);
}

struct context_list *context_list_parse(const char *spec, GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(struct range));
    if (g_str_has_suffix(spec, ".mcl") ? !read_ranges(spec, ranges, error)
                                       : !parse_ranges(spec, ranges, error))
        return NULL;
    join_ranges(ranges);
    struct context_list *list = g_new(struct context_list, 1);
    list->ranges = g_steal_pointer(&ranges);
    return list;
}

void context_list_free(struct context_list *list)
{
    if (list)
        g_array_unref(list->ranges);
    g_free(list);
}

static int place_in_range(const void *key, const void *element)
{
    uint32_t number = *(const uint32_t *)key;
    const struct range *range = element;
    return (number > range->last) - (number < range->first);
}

bool context_list_has(const struct context_list *list, uint32_t number)
{
    return bsearch(&number, list->ranges->data, list->ranges->len, sizeof(struct range),
                   place_in_range) != NULL;
}

uint32_t context_list_highest(const struct context_list *list)
{
    return g_array_index(list->ranges, struct range, list->ranges->len - 1).last;
}

char *context_list_format(const struct context_list *list)
{
    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < list->ranges->len; i++) {
        struct range range = g_array_index(list->ranges, struct range, i);
        g_string_append_printf(out, "%s%u", i ? "," : "", range.first);
        if (range.last > range.first)
            g_string_append_printf(out, "-%u", range.last);
    }
    return g_string_free(out, false);
}
