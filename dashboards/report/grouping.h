/* The ways, besides by pattern, in which a report can group contexts. */
#pragma once

#include "base/error.h"
#include "jit/model/row.h"

enum grouping {
    GROUPING_NAMESPACE,
    GROUPING_GENERIC,
    GROUPING_TIER,
    GROUPING_COUNT,
};

/* "namespace", "generic" or "tier". */
const char *grouping_name(enum grouping grouping);
/* "Namespace", "Generic definition" or "Tier". */
const char *grouping_title(enum grouping grouping);

/* Sets `wanted` from names, each of which may be several with commas between. `names` may be NULL.
 */
bool groupings_parse(GStrv names, bool wanted[GROUPING_COUNT], GError **error);

/* The row's group: "System.Collections.Generic", "System.Collections.Generic.List`1:Add" or
 * "Tier1"; "(none)" if its listing does not say. The caller frees it. */
char *grouping_key(enum grouping grouping, const struct row *row);

/* Whether code of this tier stays in use: Tier1, an OSR version or FullOpts. `tier` may be NULL. */
bool grouping_is_final_tier(const char *tier);
/* 0 for Tier1, 1 for the other final tiers, and 2 for the rest. */
int grouping_tier_order(const char *tier);
