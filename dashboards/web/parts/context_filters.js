/* The menus and buttons that narrow the table of contexts. */
/* exported contextFilters, WITH_DIFFS, ANY_STATUS, NO_FILTERS */

const WITH_DIFFS = "changed,gc-only";
const ANY_STATUS = "any";
const NO_FILTERS = {
    status: ANY_STATUS, target: "", collection: "", tier: "", pattern: "", direction: "",
    figures: "", bucket: "", offset: "", of: "",
};

/** @param {Record<string, string>} query @param {(changes: Query) => void} onChange */
function directionMenu(query, onChange) {
    const options = [...new Set([...METRICS, query.metric])].flatMap((metric) =>
        ["worse", "better"].map((way) => [`${metric} ${way}`, `${metricTitle(metric)} ${way}`]));
    return menu("direction", `${query.metric} ${query.direction}`, [["", "Either way"], ...options],
        (changes) => {
            const [metric, direction] = String(changes.direction).split(" ");
            onChange({metric, direction, figures: "", bucket: ""});
        });
}

/** The filters that only a link sets, and what to call each.
 * @param {Report} totals @param {Record<string, string>} query @returns {[string, Content][]} */
function linkedFilters(totals, {tier, pattern, metric, figures, bucket}) {
    const distribution = distributionOf(totals, metric);
    return [
        ["tier", tier],
        ["pattern", pattern && patternSteps(pattern)],
        ["bucket", bucket && distribution &&
            `By ${bucketTitles(distribution, Number(bucket), "").range}`],
        ["figures", figures && metric !== "bytes" &&
            [metricTitle(metric), figures === "printed" ? " as printed" : " estimated, and sure"]],
    ];
}

/** @param {Report} totals @param {Record<string, string>} query
 * @param {(changes: Query) => void} onChange */
function contextFilters(totals, query, onChange) {
    const {targets} = totals;
    /** @param {string} name @param {string} all @param {string[]} values */
    const namesMenu = (name, all, values) => new Set(values).size > 1 && menu(name, query[name],
        [["", all], ...[...new Set(values)].map((value) => [value, value])], onChange);
    const statuses = Object.keys(targets[0].statuses).filter((status) => status !== "same" &&
        (status === query.status || targets.some((target) => target.statuses[status])));
    return [
        namesMenu("target", "All targets", targets.map(({name}) => name)),
        namesMenu("collection", "All collections",
            targets.flatMap(({collections}) => collections.map(({name}) => name))),
        menu("status", query.status || ANY_STATUS, [[WITH_DIFFS, "With diffs"],
            [ANY_STATUS, "All but same"], ...statuses.map((status) => [status, status])], onChange),
        directionMenu(query, onChange),
        linkedFilters(totals, query).map(([name, title]) => title && el("button", {
            id: name, type: "button", title: "Drop this filter",
            click: () => onChange({[name]: ""}),
        }, title, " ✕")),
    ];
}
