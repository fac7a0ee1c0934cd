/* The figures that a JIT prints around a listing. */
#pragma once

#include "jit/model/metrics.h"

#define LISTING_LSRA_TITLE "LSRA Stats"

/* The block of JitLsraStats=1 in the text before a header, unless it is another method's. */
void listing_figures_read_preamble(struct metrics *metrics, struct text preamble,
                                   struct text method);
/* What follows LISTING_FOOTER, up to the method's name. False if it does not give a size. */
bool listing_figures_read_footer(struct metrics *metrics, struct text figures);
/* With a profile, the JIT weights spills and resolution moves by raw execution counts. This scales
 * them to the unit of all other methods: 100 for a block that runs once in each of the `calls`. */
void listing_figures_scale_weights(struct metrics *metrics, fixed calls);
/* The debug information and JitMemStats that follow the footer. */
void listing_figures_read_trailer(struct metrics *metrics, struct text trailer, struct text method);
