/* report.html: the run page of the web UI, with its data inside. */
#pragma once

#include "dashboards/report/report.h"

#define REPORT_HTML_MAX_BYTES (6 << 20)

/* The same report gives the same bytes. Lists and diffs are left out as the limit demands, and
 * the page says so. */
char *report_html(const struct report *report);
