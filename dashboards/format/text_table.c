#include "dashboards/format/text_table.h"

#include "base/printable.h"

#define GAP "  "

struct grid {
    GStrv titles;
    unsigned columns;
    GPtrArray *cells; /* row by row, the titles first */
};

static bool is_right(const struct grid *grid, unsigned column)
{
    return grid->titles[column][0] == '>';
}

struct grid *grid_new(const char *titles)
{
    struct grid *grid = g_new(struct grid, 1);
    grid->titles = g_strsplit(titles, "|", -1);
    grid->columns = g_strv_length(grid->titles);
    grid->cells = g_ptr_array_new_with_free_func(g_free);
    for (unsigned column = 0; column < grid->columns; column++)
        g_ptr_array_add(grid->cells, g_strdup(grid->titles[column] + is_right(grid, column)));
    return grid;
}

void grid_free(struct grid *grid)
{
    g_strfreev(grid->titles);
    g_ptr_array_unref(grid->cells);
    g_free(grid);
}

void grid_add(struct grid *grid, const char *const *cells)
{
    for (unsigned column = 0; column < grid->columns; column++)
        g_ptr_array_add(grid->cells, printable(cells[column] ? cells[column] : ""));
}

static int width_of(const struct grid *grid, unsigned cell)
{
    return (int)g_utf8_strlen(grid->cells->pdata[cell], -1);
}

void grid_append_text(const struct grid *grid, GString *out)
{
    grid_append_indented(grid, "", out);
}

void grid_append_indented(const struct grid *grid, const char *indent, GString *out)
{
    if (grid->cells->len == grid->columns)
        return;
    g_autofree int *widths = g_new0(int, grid->columns);
    for (unsigned cell = 0; cell < grid->cells->len; cell++)
        widths[cell % grid->columns] = MAX(widths[cell % grid->columns], width_of(grid, cell));
    for (unsigned cell = 0; cell < grid->cells->len; cell++) {
        unsigned column = cell % grid->columns;
        int padding = widths[column] - width_of(grid, cell);
        int before = is_right(grid, column) ? padding : 0;
        g_string_append_printf(out, "%s%*s%s%*s" GAP, column ? "" : indent, before, "",
                               (char *)grid->cells->pdata[cell], padding - before, "");
        if (column + 1 < grid->columns)
            continue;
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

void grid_append_markdown(const struct grid *grid, struct markdown *md)
{
    if (grid->cells->len == grid->columns)
        return;
    for (unsigned column = 0; column < grid->columns; column++)
        markdown_printf(md, "|%s", (char *)grid->cells->pdata[column]);
    markdown_printf(md, "|\n|");
    for (unsigned column = 0; column < grid->columns; column++)
        markdown_printf(md, is_right(grid, column) ? "--:|" : "---|");
    for (unsigned cell = grid->columns; cell < grid->cells->len; cell++) {
        if (cell % grid->columns == 0)
            markdown_printf(md, "\n|");
        if (is_right(grid, cell % grid->columns)) {
            markdown_text(md, grid->cells->pdata[cell]);
            markdown_printf(md, "|");
        } else {
            markdown_code_cell(md, grid->cells->pdata[cell]);
        }
    }
    markdown_printf(md, "\n\n");
}
