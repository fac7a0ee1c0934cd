/* The summary of a run of benchmarks: what moved, with its rounds and the code that changed. */
/* exported benchView, trialList */

const BENCH_DETAILS_MAX = 50;

/** @param {number | null} ns */
function formatNanoseconds(ns) {
    const units = ["ns", "µs", "ms", "s"];
    const unit = Math.min(Math.max(Math.floor(Math.log10(ns) / 3), 0), units.length - 1);
    return ns !== null && `${(ns / 1000 ** unit).toPrecision(3)} ${units[unit]}`;
}

/** @param {number} ratio */
function formatRatio(ratio) {
    return ratio >= 1000 ? "over 999" : ratio.toFixed(3);
}

/** @param {Benchmark} one */
function hasMoved(one) {
    return one.status === "faster" || one.status === "slower" || Boolean(one.allocation_change);
}

/** @param {Benchmark} one */
function allocationOf({base_allocated: base, diff_allocated: diff, allocation_change: change}) {
    if (base === null || diff === null)
        return null;
    return base === diff ? `${formatNumber(base)} B`
        : moved(change, `${formatNumber(base)} → ${formatNumber(diff)} B`);
}

/** @param {Benchmark[]} benchmarks */
function benchTable(benchmarks) {
    return sortedTable("benchmarks", [
        {title: "Benchmark", style: "wide", cell: (one) =>
            el("span", {class: "clipped named", title: one.benchmark}, one.benchmark)},
        {title: "Status", cell: (one) => badge(one.status)},
        {title: "Ratio", style: "number", hint: "The diff's time over the base's",
            value: (one) => one.ratio, cell: (one) => one.ratio !== null && formatRatio(one.ratio)},
        {title: "Interval", style: "number", cell: (one) => one.ratio !== null &&
            `${formatRatio(one.ratio_low)} to ${formatRatio(one.ratio_high)}`},
        {title: "Base", style: "number group", value: (one) => one.base_ns,
            cell: (one) => formatNanoseconds(one.base_ns)},
        {title: "Diff", style: "number", value: (one) => one.diff_ns,
            cell: (one) => formatNanoseconds(one.diff_ns)},
        {title: "Allocated", style: "number group", cell: allocationOf},
    ], benchmarks);
}

/** @param {Benchmark} one */
function roundsPlot({benchmark, samples}) {
    /** @param {string} label @param {"base_ns" | "diff_ns"} key @param {string} tone
     * @param {string} pointStyle */
    const side = (label, key, tone, pointStyle) => ({
        label, pointStyle, pointRadius: 4, backgroundColor: colour(tone), borderColor: colour(tone),
        data: samples.map((round, i) => ({x: i + 1, y: round[key], href: "",
            tip: `${label}, round ${i + 1}: ${formatNanoseconds(round[key])}`})),
    });
    return chart(`The time of each round of ${benchmark}`, 200, {
        type: "scatter",
        data: {datasets: [side("base", "base_ns", "muted", "circle"),
            side("diff", "diff_ns", "accent", "triangle")]},
        options: {scales: {x: axis("Round", {ticks: {precision: 0}}), y: axis("ns")}},
    });
}

/** @param {Benchmark} one @returns {ShortList} */
function trialList({benchmark, target, methods}) {
    return {id: `trial-${benchmark}`, target, rows: methods, title: "Changed methods", figures: [
        {title: "Size", style: "number", cell: (row) => changeOf(row, "bytes", "amount")},
    ]};
}

/** @param {RunPage} page @param {Benchmark} one */
function benchDetails(page, one) {
    const [first] = one.methods;
    const {target, benchmark: collection} = one;
    const count = countLink(page, {target, collection}, one.changed_methods,
        countOf(one.changed_methods, "context"));
    return [
        note(`${countOf(one.rounds, "round")} on ${one.processor}. It was timed since `,
            `${one.reason}. `, first && ["Its trial compiled ", count, " differently."]),
        roundsPlot(one),
        first && shortListTable(page, trialList(one)),
        first && first.hunks && [el("p", {class: "method-title"}, methodName(first)),
            diffTable(first.hunks, {isUnified: true})],
    ];
}

/** @param {RunPage} page @returns {Promise<Content>} */
async function benchView(page) {
    const report = await page.visit.source.report(page.id, "page");
    const {benchmarks, threshold_percent: threshold} = report.bench;
    const timed = benchmarks.filter((one) => one.rounds > 0 && one.status !== "failed");
    const shown = timed.sort((one, other) => Number(hasMoved(other)) - Number(hasMoved(one)))
        .slice(0, BENCH_DETAILS_MAX);
    const untimed = benchmarks.filter((one) => one.status === "same-code");
    return [
        failuresPanel(page, report),
        noticesPanel(report),
        timed.length > 0 && el("section", {id: "benchmarks"}, benchTable(timed),
            note(`A benchmark is no-change if its interval lies within ${threshold}%.`)),
        shown.map((one, i) => hasMoved(one)
            ? el("section", {class: "benchmark"},
                el("h2", {}, one.benchmark, " ", badge(one.status)),
                benchDetails(page, one))
            : disclosure(`rounds-${i}`, `Rounds of ${one.benchmark}`, benchDetails(page, one))),
        timed.length > shown.length &&
            note(`bench.json has the rounds of ${formatNumber(timed.length - shown.length)} more.`),
        untimed.length > 0 && section(`Same code, so not timed: ${formatNumber(untimed.length)}`,
            textList("same-code", untimed.map((one) => one.benchmark))),
    ];
}
