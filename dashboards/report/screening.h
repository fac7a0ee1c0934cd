/* What a report says of a screened run. */
#pragma once

#include "dashboards/report/report.h"

/* Call these once the report has its totals. */

/* Says that it was screened, and how much was left out. */
char *screening_describe(const struct report *report);
/* That, and what the totals rest on. */
void screening_add_notices(struct report *report);
