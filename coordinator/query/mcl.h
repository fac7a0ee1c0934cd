/* Writes an .mcl file: a list of context numbers in one .mch, for the engine's -c or jitfarm's
 * --contexts. */
#pragma once

#include "dashboards/report/report.h"

/* A zeroed struct is empty. */
struct mcl {
    const char *collection; /* borrowed from the report_source */
    GArray *numbers;
};

/* An ERROR_INPUT for a method of an assembly, or a context of a second collection. */
bool mcl_add(struct mcl *mcl, const struct report_source *source, const char *context,
             GError **error);
/* An empty list is an ERROR_INPUT, since the engine would take it to mean every context. */
bool mcl_write(struct mcl *mcl, const char *path, GError **error);
void mcl_fini(struct mcl *mcl);
