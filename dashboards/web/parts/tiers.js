/* A workload's contexts with diffs by tier, Tier1 first. */
/* exported tiersSection */

/** @param {RunPage} page @param {Target} target */
function tiersSection(page, target) {
    const tiers = target.groups.tier ? target.groups.tier.largest : [];
    /** @param {Group} group */
    const count = ({name: tier, contexts}) =>
        countLink(page, {target: target.name, tier}, contexts);
    /** @type {Column<Group>[]} */
    const columns = [
        {title: "Tier", style: "name", cell: (group) => group.name},
        {title: "With diffs", style: "number", cell: count},
        ...METRICS.map((metric) => ({title: metricTitle(metric), style: "number",
            cell: (/** @type {Group} */ group) => groupChange(group, metric)})),
    ];
    return tiers.length > 0 &&
        el("section", {id: "tiers"}, el("h2", {}, "Tiers"), sortedTable("tiers", columns, tiers));
}
