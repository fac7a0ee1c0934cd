#include "jit/engines/coreclr/census.h"

#include "base/scan.h"
#include "jit/engines/coreclr/benchmark.h"
#include "jit/engines/coreclr/workload.h"
#include "jit/listing/listing.h"

struct census {
    struct text platform;
    unsigned tier1;
    unsigned osr;
    unsigned others;
};

static void count_listing(struct text listing, void *data)
{
    struct census *census = data;
    struct text method;
    struct text tier;
    if (!listing_read_name(listing, &method, &tier))
        return;
    if (census->platform.length == 0)
        census->platform = listing_read_platform(listing);
    if (text_equals(tier, "Tier1"))
        census->tier1++;
    else if (text_find(tier, "OSR"))
        census->osr++;
    else
        census->others++;
}

void census_report(struct engine_pair *pair, enum side side, const struct findings *findings)
{
    struct census census = {0};
    findings_visit(findings, count_listing, &census);
    const struct target *target = pair->toolchains[side].target;
    if (target == target_host() && scan_past(&census.platform, " for ")) {
        g_autofree char *text = g_strdup_printf(
            "The instruction set for %s is the worker's, up to any --instruction-set: %.*s.",
            target->name, (int)census.platform.length, census.platform.data);
        pair->add_notice(pair, NOTICE_NOTE, text);
    }
    if (side == SIDE_BASE && workload_is(&pair->inputs[side]) &&
        !benchmark_is(&pair->inputs[side])) {
        g_autofree char *name = workload_describe_input(&pair->inputs[side]);
        g_autofree char *text =
            g_strdup_printf("For %s, the base's contexts of '%s' are %u at Tier1, %u for OSR and "
                            "%u at other tiers.",
                            target->name, name, census.tier1, census.osr, census.others);
        pair->add_notice(pair, NOTICE_NOTE, text);
    }
}
