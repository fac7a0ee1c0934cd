/* `analyze --show` */
#pragma once

#include "cli/analyze/flags.h"

/* Prints the normalised diff of each context that differs. */
bool analyze_print_diffs(const struct analysis *analysis, const struct analyze_flags *flags,
                         GError **error);
