/* What each worker did and when, with the stragglers picked out. */
/* exported timeline, runTimelineView */

const LANE_HEIGHT_PX = 24;
const TIMELINE_MAX_HEIGHT_PX = 900;
const STRAGGLER_MIN_MS = 1000;

/**
 * A straggler held its run up: it was still going when half the run's workers had nothing left to
 * do, for a tenth of the run or more.
 * @param {Span[]} spans those of one run
 */
function stragglersOf(spans) {
    /** @type {Map<string, number>} */
    const lastEnds = new Map();
    for (const {worker, start_unix_ms: start, elapsed_ms: elapsed} of spans)
        lastEnds.set(worker, Math.max(lastEnds.get(worker) || 0, start + elapsed));
    const ends = [...lastEnds.values()].sort((one, other) => one - other);
    const halfIdle = ends[Math.floor((ends.length - 1) / 2)];
    const first = spans.reduce((least, span) => Math.min(least, span.start_unix_ms), Infinity);
    const least = Math.max(STRAGGLER_MIN_MS, (ends[ends.length - 1] - first) / 10);
    return spans.filter(({start_unix_ms: start, elapsed_ms: elapsed}) =>
        start + elapsed - Math.max(start, halfIdle) >= least);
}

/** @param {Span[]} spans @param {(span: Span) => string} kindOf */
function timelineChart(spans, kindOf) {
    const first = spans.reduce((least, span) => Math.min(least, span.start_unix_ms), Infinity);
    const labels = [...new Set(spans.map((span) => span.worker))].sort();
    /* Thickness tells the kinds apart where colour cannot. */
    const kinds = [
        {label: "done", tone: "neutral", barPercentage: 0.6},
        {label: "running", tone: "accent", barPercentage: 0.6},
        {label: "straggler", tone: "warn", barPercentage: 1},
        {label: "failed or lost", tone: "rise", barPercentage: 0.25},
    ];
    const datasets = kinds.map(({label, tone, barPercentage}) => ({
        label, barPercentage, grouped: false, minBarLength: 2, backgroundColor: colour(tone),
        borderColor: colour("page"), borderWidth: {right: 1}, borderSkipped: false,
        data: spans.filter((span) => kindOf(span) === label).map((span) => ({
            y: span.worker,
            x: [0, span.elapsed_ms].map((ms) => (span.start_unix_ms + ms - first) / 1000),
            tip: [span.label, `${label}, ${formatDuration(span.elapsed_ms)}`],
            href: runAddress(span.run),
        })),
    })).filter((dataset) => dataset.data.length > 0);
    const heightPx = Math.min(90 + LANE_HEIGHT_PX * labels.length, TIMELINE_MAX_HEIGHT_PX);
    return chart("Each worker's tasks over time; the table below has the longest", heightPx, {
        type: "bar",
        data: {labels, datasets},
        options: {indexAxis: "y", scales: {
            x: axis(`Seconds since the first task began, at ${formatTime(first)}`, {min: 0}),
            y: {grid: {display: false}},
        }},
    });
}

/** @param {Span[]} spans */
function timeline(spans) {
    const stragglers = new Set([...new Set(spans.map((span) => span.run))]
        .flatMap((run) => stragglersOf(spans.filter((span) => span.run === run))));
    /** @param {Span} span */
    const kindOf = (span) => ["failed", "lost"].includes(span.outcome) ? "failed or lost" :
        stragglers.has(span) ? "straggler" : span.outcome;
    const longest = [...spans].sort((one, other) =>
        Number(stragglers.has(other)) - Number(stragglers.has(one)) ||
        other.elapsed_ms - one.elapsed_ms);
    return [
        timelineChart(spans, kindOf),
        el("section", {id: "longest"}, el("h2", {}, "Stragglers, and the longest tasks"), table([
            {title: "Took", style: "number", cell: (span) => formatDuration(span.elapsed_ms)},
            {title: "Task", style: "wide wraps", cell: (span) => span.label},
            {title: "Worker", cell: (span) => span.worker},
            {title: "State", cell: (span) => badge(kindOf(span))},
        ], longest.slice(0, 10))),
    ];
}

/** @param {RunPage} page @returns {Promise<Content>} */
async function runTimelineView({visit, id, status}) {
    /** @returns {Promise<{total: number, steps: Step[]}>} */
    const load = () => request(["runs", id, "timeline"]);
    return visit.follow(await load(), load, ({total, steps}) => {
        if (total === 0)
            return el("p", {class: "empty"}, status.state === "complete" ?
                "Every step was cached, so no worker had anything to do." : "No step has ended.");
        return [
            steps.length < total && note(`The longest ${formatNumber(steps.length)} of `,
                `${countOf(total, "step")}.`),
            timeline(steps.map((step) => ({
                ...step, run: status.id, outcome: "done", worker: step.worker || "(unknown)",
                label: `${step.file || step.collection}, ${step.target}: ${step.step} ` +
                    `(shard ${step.shard})`,
            }))),
        ];
    }, () => status.state === "running");
}
