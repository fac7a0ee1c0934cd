/* The notes on what a side compiled: for which instructions and, in a workload, at which tiers. */
#pragma once

#include "jit/engines/common/engine.h"
#include "jit/engines/coreclr/findings.h"

void census_report(struct engine_pair *pair, enum side side, const struct findings *findings);
