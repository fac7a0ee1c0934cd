/* The rows that a query found, for a terminal. */
#pragma once

#include "dashboards/format/text_table.h"
#include "dashboards/report/ranking.h"

struct text_table *row_list_new(void);
void row_list_add(struct text_table *list, const struct report_source *source,
                  const struct row *row, const char *metric);

/* "+12 (+3.50%)", marked if it is an estimate. */
struct short_text row_list_change(struct measure measure, fixed base, fixed diff);
