/* Finds the files that an analysis compares. */
#pragma once

#include "jit/analysis/analysis.h"

/* Adds to analysis->files, with their names and paths, and sets by_file_name. */
bool file_search(struct analysis *analysis, const struct analysis_spec *spec, GError **error);
