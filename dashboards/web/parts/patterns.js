/* The edits that many contexts share, and the regressions that none of them explains. */
/* exported patternsSection, patternSteps, groupChange */

const STEP_STYLES = new Map([["-", "removed"], ["+", "added"]]);

/** @param {string} pattern */
function patternSteps(pattern) {
    return el("span", {class: "steps"}, pattern.split("; ").map((step) =>
        [el("code", {class: STEP_STYLES.get(step[0])}, step), " "]));
}

/** @param {Group} group @param {string} metric */
function groupChange(group, metric) {
    return group.metrics.filter((sums) => sums.metric === metric).map((sums) => el("div", {},
        metric === "perfscore" ? moved(sums.geomean_percent, formatPercent(sums.geomean_percent)) :
            moved(sums.delta, formatDelta(sums.delta, metric)),
        estimateMark(sums.estimated)));
}

/** @param {RunPage} page @param {string} target @param {Group} group @param {number} index */
function patternCell(page, target, {pattern, example}, index) {
    if (!pattern)
        return el("span", {class: "muted"}, "All other contexts with diffs");
    return disclosure(`pattern-${index}`, patternSteps(pattern),
        methodLink(page, target, example.row),
        example.text && diffTable(example.text, {isUnified: true}));
}

/** @param {RunPage} page @param {Target} target */
function patternsSection(page, {name, patterns, contexts}) {
    const {common, remainder, unexplained_regressions: unexplained} = patterns;
    const groups = remainder.contexts > 0 ? [...common, remainder] : common;
    /** @param {Group} group */
    const count = ({pattern, contexts: number}) => pattern ?
        link(runAddress(page.id, ["contexts"], {target: name, pattern}), formatNumber(number)) :
        formatNumber(number);
    /** @type {Column<Group>[]} */
    const columns = [
        {title: "Edit, which opens its smallest example", style: "wide wraps",
            cell: (group) => patternCell(page, name, group, groups.indexOf(group))},
        {title: "Contexts", style: "number", cell: count},
        {title: "Share", style: "number muted",
            cell: (group) => `${Math.round(100 * group.contexts / contexts.with_diffs)}%`},
        {title: "Methods", style: "number muted", cell: (group) => formatNumber(group.methods)},
        {title: "Only edit in", hint: "Where nothing else changed", style: "number muted",
            cell: (group) => group.pattern && formatNumber(group.wholly_explained)},
        ...METRICS.map((metric) => ({title: metricTitle(metric), style: "number",
            cell: (/** @type {Group} */ group) => groupChange(group, metric)})),
    ];
    return common.length > 0 && el("section", {id: "patterns"}, el("h2", {}, "Patterns"),
        firstAndRest("more-patterns", groups, (some) => table(columns, some)),
        Object.entries(unexplained).map(([metric, {contexts: number, worst}]) => number > 0 &&
            disclosure(`unexplained-${metric}`,
                `${metricTitle(metric)}: ${countOf(number, "regression")} with no common pattern`,
                rememberList(table([
                    {title: "Change", style: "number", cell: (row) =>
                        changeOf(row, metric, metric === "bytes" ? "amount" : "percent")},
                    {title: "Worst methods", style: "wide",
                        cell: (row) => methodLink(page, name, row)},
                ], worst)))));
}
