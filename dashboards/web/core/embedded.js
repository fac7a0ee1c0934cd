/* A stand-in for the API that reads the data embedded in report.html. */
/* exported embeddedSource */

/** As dashboards/report/distribution.c has it, in whole millionths.
 * @param {{base: number, diff: number}} pair @param {Distribution} distribution */
function bucketOf(pair, {unit, edges}) {
    const [base, diff] = [pair.base, pair.diff].map((figure) => Math.round(figure * 1e6));
    const hundredUnits = unit === "percent" ? base : 1e8;
    return edges.filter((edge) => 100 * Math.abs(diff - base) >= hundredUnits * edge).length - 1;
}

/** @param {Report} report @param {Row} row @param {Query} query */
function figuresMatch(report, row, {metric, direction, figures, bucket}) {
    const pair = pairOf(row, String(metric));
    if (!pair)
        return !direction && !figures && !bucket;
    const distribution = distributionOf(report, String(metric));
    return (!direction || (direction === "worse" ? pair.delta > 0 : pair.delta < 0)) &&
        (!figures || (!pair.unsure && pair.estimated === (figures === "estimated"))) &&
        (!bucket || (distribution && bucketOf(pair, distribution) === Number(bucket)));
}

/** @param {Row} row @param {Query} query */
function wordsMatch(row, {target, collection, tier, status, pattern}) {
    return (!target || row.target === target) &&
        (!collection || row.collection === collection) &&
        (!tier || row.tier === tier) &&
        (!status || String(status).split(",").includes(row.status)) &&
        (!pattern || row.pattern === pattern);
}

/** The rows with the lowest keys come first, as in coordinator/query/query.c.
 * @param {Row} row @param {Query} query */
function sortKeyOf(row, {metric, sort_metric: sortMetric = metric, sort, reversed}) {
    const sign = reversed ? 1 : -1;
    const base = row.base.figures[String(sortMetric)];
    const pair = pairOf(row, String(sortMetric));
    if (sort === "base" && base !== undefined)
        return sign * base;
    if (!pair || pair.unsure)
        return Number.MAX_VALUE / (pair ? 2 : 1);
    return sign * Math.abs(pair.delta) / (sort === "percent" ? Math.max(base, 1e-30) : 1);
}

/** @param {Row[]} rows @param {Query} query */
function sortRows(rows, query) {
    if (query.sort !== "method")
        return rows.sort((one, other) => sortKeyOf(one, query) - sortKeyOf(other, query));
    rows.sort((one, other) =>
        Number(one.method > other.method) - Number(one.method < other.method));
    return query.reversed ? rows.reverse() : rows;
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
            const found = sortRows(named.filter((row) =>
                wordsMatch(row, query) && figuresMatch(embedded.report, row, query)), query);
            const offset = Number(query.offset || 0);
            return {
                total: found.length, rows: found.slice(offset, offset + Number(query.limit)),
                nearest: named.length === 0 ? namesNearest(rows, String(query.method)) : [],
            };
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
