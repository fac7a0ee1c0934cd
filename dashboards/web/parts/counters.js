/* A target's statistics, the JIT's memory by kind, and its other counters. */
/* exported statisticsTable, memorySection, movedCounters, countersTable */

const MEMORY_PREFIX = "memory.";

/** @param {Measure} measure */
function measureTitle({metric, estimated}) {
    return [metricTitle(metric).replace(MEMORY_PREFIX, ""), estimateMark(estimated)];
}

/** @param {string} id @param {Measure[]} measures @param {Column<Measure>[]} [more]
 * @param {TableOptions<Measure>} [options] */
function countersTable(id, measures, more = [], options = {}) {
    /** More of a counter, such as loops cloned, need not be worse.
     * @param {Measure} measure @param {string} text */
    const toned = ({metric, all}, text) =>
        METRIC_TITLES.has(metric) || metric.startsWith("memory") ? moved(all.delta, text) : text;
    return sortedTable(id, [
        {title: "", style: "name", cell: measureTitle},
        {title: "Base", style: "number", cell: ({all, metric}) => formatAmount(all.base, metric)},
        {title: "Diff", style: "number", cell: ({all, metric}) => formatAmount(all.diff, metric)},
        {title: "Net", style: "number",
            cell: (measure) => toned(measure, formatDelta(measure.all.delta, measure.metric))},
        {title: "%", style: "number",
            cell: (measure) => toned(measure, formatChange(measure.all.base, measure.all.diff))},
        {title: "Contexts down / up", style: "number", cell: ({all}) =>
            `${formatNumber(all.down.contexts)} / ${formatNumber(all.up.contexts)}`},
        ...more,
    ], measures, options);
}

/** @param {Target} target */
function statisticsTable(target) {
    /** @param {string} title @param {(measure: Measure) => number} figure
     * @returns {Column<Measure>} */
    const column = (title, figure) => ({title, style: "number", cell: (measure) =>
        moved(figure(measure), formatPercent(figure(measure)))});
    const measures = [...METRIC_TITLES.keys()].flatMap((metric) =>
        target.metrics.filter((measure) => measure.metric === metric && measure.all));
    return countersTable("statistics", measures, [
        column("FullOpts", ({fullopts}) => fullopts && fullopts.sum_percent),
        column("MinOpts", ({minopts}) => minopts && minopts.sum_percent),
        column("Geomean in diffs", ({diffs}) => diffs && diffs.geomean_percent),
        column("Median in diffs", ({diffs}) => diffs && diffs.median_percent),
    ]);
}

/** The other counters that moved. memory_largest is left out: a sum of maxima means nothing.
 * @param {Target} target */
function movedCounters(target) {
    return target.metrics.filter(({metric, all}) => !METRIC_TITLES.has(metric) &&
        !metric.startsWith(MEMORY_PREFIX) && metric !== "memory_largest" &&
        all && all.down.contexts + all.up.contexts > 0);
}

/** This section appears only if the JIT printed its memory statistics.
 * @param {Target} target */
function memorySection(target) {
    const kinds = target.metrics
        .filter(({metric, all}) => metric.startsWith(MEMORY_PREFIX) && all && all.base + all.diff)
        .sort((one, other) => Math.abs(other.all.delta) - Math.abs(one.all.delta) ||
            other.all.diff - one.all.diff);
    const total = kinds.reduce((sum, kind) => sum + kind.all.diff, 0);
    return kinds.length > 0 && section("JIT memory by kind, in bytes",
        countersTable("memory", kinds, [
            {title: "Share in diff", cell: (kind) => meter(kind.all.diff, total, "Share")},
        ], {isFolded: true}));
}
