/* Turns the files of one name into contexts. */
#pragma once

#include "jit/analysis/analysis.h"
#include "jit/analysis/compare.h"

/* Fills in all of `file` but its names and paths. */
bool file_comparison_run(struct analysis_file *file, const struct analysis *analysis,
                         const struct analysis_spec *spec, struct comparer *comparer,
                         GError **error);
