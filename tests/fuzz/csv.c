/* Any CSV, superpmi's -details, and the rows of a comparison. */
#include "tests/fuzz/fuzz.h"

#include "base/table.h"
#include "jit/engines/superpmi/details.h"
#include "protocol/results/row_fields.h"
#include "protocol/results/summary.h"

static bool read_fields(char **fields, unsigned count, void *summary, GError **error G_GNUC_UNUSED)
{
    struct row row = {0};
    if (count == ROW_FIELD_COUNT && row_from_fields(&row, (const char *const *)fields, NULL))
        summary_add_row(summary, &row);
    row_fini(&row);
    return true;
}

static bool add_details(struct row *row, void *summary, GError **error G_GNUC_UNUSED)
{
    g_assert(!row->method || g_utf8_validate(row->method, -1, NULL));
    summary_add_row(summary, row);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text csv = {(const char *)data, size};
    struct summary *summary = summary_new();
    table_read(csv, read_fields, summary, NULL);
    for (unsigned jits = 1; jits <= SIDE_COUNT; jits++)
        details_read(csv, jits, add_details, summary, NULL);
    summary_free(summary);
    return 0;
}
