/* Reports on -details files that superpmi has written. */
#pragma once

#include "cli/output.h"

/* Each file is a collection. Returns the command's exit status, or sets *error. */
int details_report(const struct output_flags *flags, GStrv paths, GError **error);
