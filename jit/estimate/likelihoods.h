/* Weights for code that was compiled with a profile, measured or synthesised. The listing does not
 * show the profile, so each branch gets a likelihood from its kind and from the layout, and the
 * method's one call is spread along the edges. */
#pragma once

#include "jit/estimate/flow.h"

/* Sets the weight of every block that is not rare. */
void likelihoods_spread(struct flow *flow);
