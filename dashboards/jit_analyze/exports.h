/* jit-analyze's --tsv and --json. Errors are left on the stream, for ferror(). */
#pragma once

#include <stdio.h>

#include "dashboards/jit_analyze/deltas.h"

/* For each of `count` metrics, a header and the methods in which that metric moved. */
void exports_write_tsv(FILE *out, const struct deltas *deltas, unsigned count);
/* One array. For each of the metrics, it has the files in which anything moved. */
void exports_write_json(FILE *out, const struct deltas *deltas, unsigned count);
