/* Contexts of one .mch as an .mcl file, which its engine's -c and jitfarm's --contexts take. */
#pragma once

#include "dashboards/report/report.h"

/* All zeroes is empty. */
struct mcl {
    const char *collection; /* the source's own string */
    GArray *numbers;
};

/* An ERROR_INPUT for a method of an assembly, or a context of a second collection. */
bool mcl_add(struct mcl *mcl, const struct report_source *source, const char *context,
             GError **error);
/* An ERROR_INPUT if it is empty, since the engine would take that to mean every context. */
bool mcl_write(struct mcl *mcl, const char *path, GError **error);
void mcl_fini(struct mcl *mcl);
