/* The table of size, PerfScore and spill changes for each target and collection. */
/* exported totalsTable, uncomparedOf */

const UNCOMPARED_STATUSES = ["failed", "damaged", "missed", "unstable", "base-only", "diff-only"];

/** @param {Totals} totals */
function uncomparedOf(totals) {
    return UNCOMPARED_STATUSES.filter((status) => totals.statuses[status]);
}

/**
 * A line for the printed figures and one for the estimates, where there are both. A measure
 * that is known only where nothing changed says nothing of the change.
 * @param {Totals} totals @param {string} metric @param {(measure: Measure) => Content} render
 */
function measureLines(totals, metric, render) {
    const known = totals.metrics.filter((measure) => measure.metric === metric &&
        (totals.contexts.with_diffs ? measure.diffs : measure.all));
    return known.length ? known.map((measure) => el("div", {}, render(measure))) :
        el("span", {class: "faint"}, "n/a");
}

/** @param {Measure} measure */
function netOf({all, metric, estimated}) {
    return [moved(all.delta, formatDelta(all.delta, metric)), " ",
        el("span", {class: "percent muted"}, formatChange(all.base, all.diff)),
        estimateMark(estimated)];
}

/** @param {Measure} measure */
function geomeanOf({diffs, estimated}) {
    const percent = diffs ? diffs.geomean_percent : 0;
    return [moved(percent, formatPercent(percent)), estimateMark(estimated)];
}

/** @param {RunPage} page @param {Report} report */
function totalsTable(page, report) {
    const lines = report.targets.flatMap((target) => [
        {totals: /** @type {Totals} */ (target), filter: {target: target.name, collection: ""}},
        ...(target.collections.length > 1 ? target.collections : []).map((totals) =>
            ({totals, filter: {target: target.name, collection: totals.name}})),
    ]);
    /** @param {Query} filter @param {Measure} measure */
    const moves = (filter, measure) => {
        const {metric, diffs} = measure;
        const counted = {...filter, metric, figures: figuresOf(measure)};
        return diffs && [
            countLink(page, {...counted, direction: "better"}, diffs.down.contexts), " / ",
            countLink(page, {...counted, direction: "worse"}, diffs.up.contexts),
        ];
    };
    /** Each target keeps its collections below it.
     * @param {typeof lines} sorted */
    const regroup = (sorted) => sorted.filter(({filter}) => !filter.collection).flatMap((line) => [
        line,
        ...sorted.filter(({filter}) => filter.collection && filter.target === line.totals.name),
    ]);

    /** @param {string} metric @param {(measure: Measure) => Content} render
     * @param {string} title @param {string} hint @returns {Column<typeof lines[0]>[]} */
    const metricColumns = (metric, render, title, hint) => [
        {title, hint, style: "number group",
            cell: ({totals}) => measureLines(totals, metric, render)},
        {
            title: subtitle(metric, "▼ / ▲"), hint: "Contexts better / worse",
            style: "number quiet-links",
            cell: ({totals, filter}) =>
                measureLines(totals, metric, (measure) => moves(filter, measure)),
        },
    ];
    return sortedTable("totals", [
        {title: "Target", style: "name", cell: ({totals, filter}) =>
            countLink(page, filter, totals.contexts.with_diffs, totals.name)},
        {title: "Verdict", cell: ({totals}) => badge(totals.verdict)},
        {title: "With diffs", style: "number", cell: ({totals: {contexts}}) => [
            formatNumber(contexts.with_diffs),
            el("span", {class: "muted"}, ` of ${formatNumber(contexts.compared)}`),
        ]},
        ...metricColumns("bytes", netOf, "Size in bytes", "Net, over all compared contexts"),
        ...metricColumns("perfscore", geomeanOf, "PerfScore", "Geomean over contexts with diffs"),
        ...metricColumns("spills", netOf, "Spills", "Net, over all compared contexts"),
        {title: "Not compared", style: "group quiet-links", cell: ({totals, filter}) =>
            uncomparedOf(totals).map((status, i) => [i > 0 && ", ",
                countLink(page, {...filter, status}, totals.statuses[status],
                    `${formatNumber(totals.statuses[status])} ${status}`)])},
    ], lines, {regroup, classOf: ({filter}) => filter.collection ? "minor" : "major"});
}
