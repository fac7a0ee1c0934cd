/* `analyze` without --show */
#pragma once

#include "cli/analyze/flags.h"

/* Prints the summaries and writes the files that were asked for. Returns the exit status. */
int analyze_summarise(const struct analysis *analysis, const struct analyze_flags *flags,
                      GError **error);
