/* The edits that many contexts share, and the regressions that none of them explains. */
/* exported patternsSection, patternSteps, groupChange, unexplainedLists */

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

/** @param {Target} target @returns {(ShortList & {caption: string})[]} */
function unexplainedLists({name, patterns}) {
    return Object.entries(patterns.unexplained_regressions).map(([metric, {contexts, worst}]) => ({
        id: `unexplained-${metric}`, target: name, rows: worst, title: "Worst methods",
        caption:
            `${metricTitle(metric)}: ${countOf(contexts, "regression")} with no common pattern`,
        figures: [{title: "Change", style: "number", cell: (row) =>
            changeOf(row, metric, metric === "bytes" ? "amount" : "percent")}],
    }));
}

/** @param {RunPage} page @param {Target} target */
function patternsSection(page, target) {
    const {name, patterns: {common, remainder}, contexts} = target;
    const groups = remainder.contexts > 0 ? [...common, remainder] : common;
    /** @param {Group} group */
    const count = ({pattern, contexts: number}) =>
        pattern ? countLink(page, {target: name, pattern}, number) : formatNumber(number);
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
        sortedTable("patterns", columns, groups, {isFolded: true}),
        unexplainedLists(target).map((list) => list.rows.length > 0 &&
            disclosure(list.id, list.caption, shortListTable(page, list))));
}
