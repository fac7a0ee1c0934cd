/* The summary of a timing pass, which measures the JITs and compares no code. */
/* exported timingView */

/** @param {Timed[]} parts */
function costsTable(parts) {
    const lines = parts.flatMap((part) => part.costs.map((cost) => ({...part, ...cost})));
    return sortedTable("costs", [
        {title: "Target", cell: (line) => line.target},
        {title: "Collection", cell: (line) => line.collection},
        {title: "Contexts", style: "number", cell: (line) => formatNumber(line.measured)},
        {title: "Cost in", style: "group", cell: (line) => line.metric},
        {title: "Change", style: "number", cell: ({percent, noise_percent: noise}) =>
            moved(Math.abs(percent) > noise ? percent : 0, formatPercent(percent))},
        {title: "Noise", style: "number", value: (line) => line.noise_percent,
            cell: (line) => `±${line.noise_percent.toFixed(2)}%`},
        {title: "Verdict", style: "group", cell: (line) => badge(line.verdict)},
    ], lines);
}

/** @param {Timed} part @param {Costly[]} rows */
function costliestSection({target, collection}, rows) {
    return rows.length > 0 && section(`Where ${rows[0].metric} rose most: ${collection}, ${target}`,
        sortedTable(`${rows[0].metric}-${target}-${collection}`, [
            {title: "Base", style: "number", cell: (row) => formatNumber(row.base)},
            {title: "Change", style: "number",
                cell: (row) => moved(1, formatChange(row.base, row.diff))},
            {title: "Method", style: "wide", cell: (row) =>
                el("span", {class: "clipped named", title: row.method}, methodName(row))},
        ], rows));
}

/** @param {RunPage} page @returns {Promise<Content>} */
async function timingView(page) {
    const report = await page.visit.source.report(page.id, "page");
    const {collections, rounds} = report.throughput;
    return [
        failuresPanel(page, report),
        noticesPanel(report),
        el("section", {id: "costs"}, costsTable(collections),
            note(`Costs are the cheapest of ${countOf(rounds, "round")}.`)),
        report.targets.map((target) => movedCounters(target).length > 0 &&
            section(target.name, countersTable(`counters-${target.name}`, movedCounters(target)),
                memorySection(target))),
        collections.map((part) => [part.worst_by_cost, part.worst_by_memory]
            .map((rows) => costliestSection(part, rows))),
    ];
}
