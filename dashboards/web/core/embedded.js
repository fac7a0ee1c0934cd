/* A stand-in for the API that reads the data embedded in report.html. */
/* exported embeddedSource */

/** @param {Row} row @param {Query} query */
function rowMatches(row, {target, collection, tier, status, pattern, metric, direction}) {
    const delta = (pairOf(row, String(metric)) || {delta: 0}).delta;
    return (!target || row.target === target) &&
        (!collection || row.collection === collection) &&
        (!tier || row.tier === tier) &&
        (!status || String(status).split(",").includes(row.status)) &&
        (!pattern || row.pattern === pattern) &&
        (!direction || (direction === "worse" ? delta > 0 : delta < 0));
}

/** The rows with the highest keys come first.
 * @param {Row} row @param {Query} query */
function sortKeyOf(row, {metric, sort}) {
    const pair = pairOf(row, String(metric));
    if (!pair)
        return -2;
    if (pair.unsure)
        return -1;
    const amount = Math.abs(pair.delta);
    return sort === "percent" && amount ? Math.min(amount / pair.base, Number.MAX_VALUE) : amount;
}

/** @param {Embedded} embedded @returns {Source} */
function embeddedSource(embedded) {
    const rows = embedded.contexts.map((context) => context.row);
    return {
        embedded,
        run: async () => null,
        report: async () => embedded.report,
        contexts: async (run, query) => {
            const named = query.method ? rowsNamed(rows, String(query.method)) : rows;
            const found = named.filter((row) => rowMatches(row, query));
            found.sort((one, other) => query.sort === "method" ?
                Number(one.method > other.method) - Number(one.method < other.method) :
                sortKeyOf(other, query) - sortKeyOf(one, query));
            const offset = Number(query.offset);
            return {total: found.length, rows: found.slice(offset, offset + Number(query.limit))};
        },
        context: async (run, [target, collection, context]) => {
            const found = embedded.contexts.find(({row}) =>
                row.target === target && row.collection === collection && row.context === context);
            if (!found)
                throw new ApiError(404, "this file lacks that context; try 'jitfarm serve'");
            const elsewhere = rows.filter((row) => row.target !== target &&
                row.method === found.row.method && row.tier === found.row.tier);
            return {...found, elsewhere, commands: null};
        },
    };
}
