#include "dashboards/format/text_table.h"

#include "base/printable.h"

#define GAP "  "

struct text_table {
    GStrv titles;
    unsigned columns;
    GPtrArray *cells; /* row by row, the titles first */
};

static bool is_right(const struct text_table *table, unsigned column)
{
    return table->titles[column][0] == '>';
}

struct text_table *text_table_new(const char *titles)
{
    struct text_table *table = g_new(struct text_table, 1);
    table->titles = g_strsplit(titles, "|", -1);
    table->columns = g_strv_length(table->titles);
    table->cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned column = 0; column < table->columns; column++)
        g_ptr_array_add(table->cells, g_strdup(table->titles[column] + is_right(table, column)));
    return table;
}

void text_table_free(struct text_table *table)
{
    g_strfreev(table->titles);
    g_ptr_array_unref(table->cells);
    g_free(table);
}

void text_table_add(struct text_table *table, const char *const *cells)
{
    for (unsigned column = 0; column < table->columns; column++)
        g_ptr_array_add(table->cells, printable(cells[column] ? cells[column] : ""));
}

static int width_of(const struct text_table *table, unsigned cell)
{
    return (int)g_utf8_strlen(table->cells->pdata[cell], -1);
}

void text_table_append_text(const struct text_table *table, GString *out)
{
    text_table_append_indented(table, "", out);
}

void text_table_append_indented(const struct text_table *table, const char *indent, GString *out)
{
    if (table->cells->len == table->columns)
        return;
    g_autofree int *widths = g_new0(int, table->columns);
    for (unsigned cell = 0; cell < table->cells->len; cell++)
        widths[cell % table->columns] = MAX(widths[cell % table->columns], width_of(table, cell));
    for (unsigned cell = 0; cell < table->cells->len; cell++) {
        unsigned column = cell % table->columns;
        int padding = widths[column] - width_of(table, cell);
        int before = is_right(table, column) ? padding : 0;
        g_string_append_printf(out, "%s%*s%s%*s" GAP, column ? "" : indent, before, "",
                               (char *)table->cells->pdata[cell], padding - before, "");
        if (column + 1 < table->columns)
            continue;
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

void text_table_append_markdown(const struct text_table *table, struct markdown *md)
{
    if (table->cells->len == table->columns)
        return;
    for (unsigned column = 0; column < table->columns; column++)
        markdown_printf(md, "|%s", (char *)table->cells->pdata[column]);
    markdown_printf(md, "|\n|");
    for (unsigned column = 0; column < table->columns; column++)
        markdown_printf(md, is_right(table, column) ? "--:|" : "---|");
    for (unsigned cell = table->columns; cell < table->cells->len; cell++) {
        if (cell % table->columns == 0)
            markdown_printf(md, "\n|");
        if (is_right(table, cell % table->columns)) {
            markdown_text(md, table->cells->pdata[cell]);
            markdown_printf(md, "|");
        } else {
            markdown_code_cell(md, table->cells->pdata[cell]);
        }
    }
    markdown_printf(md, "\n\n");
}
