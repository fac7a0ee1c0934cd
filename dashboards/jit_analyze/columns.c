#include "dashboards/jit_analyze/columns.h"

void columns_init(struct columns *columns, const char *titles)
{
    g_auto(GStrv) names = g_strsplit(titles, "|", COLUMNS_MAX);
    *columns = (struct columns){g_strv_length(names), g_ptr_array_new_with_free_func(g_free)};
    for (char **name = names; *name; name++)
        columns_add(columns, *name);
}

void columns_add(struct columns *columns, const char *cell)
{
    g_ptr_array_add(columns->cells, g_strdup(cell));
}

void columns_finish(struct columns *columns, GString *out)
{
    int widths[COLUMNS_MAX] = {0};
    const GPtrArray *cells = columns->cells;
    for (unsigned i = 0; i < cells->len; i++)
        widths[i % columns->count] = MAX(widths[i % columns->count], (int)strlen(cells->pdata[i]));
    for (unsigned i = 0; i < cells->len; i++) {
        unsigned column = i % columns->count;
        g_string_append_printf(out, column ? "  %*s" : "    %-*s", widths[column],
                               (const char *)cells->pdata[i]);
        if (column + 1 == columns->count)
            g_string_append_c(out, '\n');
    }
    g_clear_pointer(&columns->cells, g_ptr_array_unref);
}
