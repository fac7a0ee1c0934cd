/* What each worker did and when, with the stragglers picked out. */
/* exported timeline, setbacksSection, runTimelineView */

const LANE_HEIGHT_PX = 24;
const TIMELINE_MAX_HEIGHT_PX = 900;
const STRAGGLER_MIN_MS = 1000;
const SOUND_OUTCOMES = ["done", "running"];
const OPEN_OUTCOMES = ["running", "silent"];
/** What befell an attempt, if it gave no reason. */
const SETBACKS = new Map([
    ["failed", "It gave no reason"],
    ["lost", "Its worker fell silent, and stayed so"],
    ["silent", "Its worker has missed its heartbeats"],
    ["interrupted", "Its command or coordinator stopped"],
    ["outage", "The coordinator was not running"],
]);
/** Thickness tells the kinds apart where colour cannot. */
const SPAN_KINDS = [
    {label: "done", outcomes: ["done"], tone: "neutral", barPercentage: 0.6},
    {label: "running", outcomes: ["running"], tone: "accent", barPercentage: 0.6},
    {label: "straggler", outcomes: ["straggler"], tone: "warn", barPercentage: 1},
    {label: "silent", outcomes: ["silent"], tone: "warn", barPercentage: 0.25},
    {label: "dropped", outcomes: ["dropped"], tone: "neutral", barPercentage: 0.25},
    {label: "failed or lost", outcomes: ["failed", "lost", "interrupted"], tone: "rise",
        barPercentage: 0.25},
    {label: "outage", outcomes: ["outage"], tone: "bad", barPercentage: 1},
];

/** @param {Span[]} attempts @param {Outage[]} outages @returns {Span[]} */
function withOutages(attempts, outages) {
    return [...attempts, ...outages.map((outage) =>
        ({...outage, label: "", run: 0, worker: "(coordinator)", outcome: "outage"}))];
}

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
    const datasets = SPAN_KINDS.map(({label, outcomes, tone, barPercentage}) => ({
        label, barPercentage, grouped: false, minBarLength: 2, backgroundColor: colour(tone),
        borderColor: colour("page"), borderWidth: {right: 1}, borderSkipped: false,
        data: spans.filter((span) => outcomes.includes(kindOf(span))).map((span) => ({
            y: span.worker,
            x: [0, span.elapsed_ms].map((ms) => (span.start_unix_ms + ms - first) / 1000),
            tip: [span.label,
                `${kindOf(span)}, ${formatDuration(span.elapsed_ms)}`].filter(Boolean),
            href: span.run > 0 && runAddress(span.run),
        })),
    })).filter((dataset) => dataset.data.length > 0);
    const heightPx = Math.min(90 + LANE_HEIGHT_PX * labels.length, TIMELINE_MAX_HEIGHT_PX);
    return chart("Each worker's tasks over time; the table below has the longest", heightPx, {
        type: "bar",
        data: {labels, datasets},
        options: {indexAxis: "y", scales: {
            x: axis(`Seconds since ${formatTime(first)}`, {min: 0}),
            y: {grid: {display: false}},
        }},
    });
}

/** @type {Column<Span>} */
const TOOK_COLUMN = {title: "Took", style: "number", value: (span) => span.elapsed_ms,
    cell: (span) => formatDuration(span.elapsed_ms)};

/** @param {Span[]} spans */
function timeline(spans) {
    const sound = spans.filter(({outcome}) => SOUND_OUTCOMES.includes(outcome));
    const stragglers = new Set([...new Set(sound.map((span) => span.run))]
        .flatMap((run) => stragglersOf(spans.filter((span) => span.run === run)))
        .filter(({outcome}) => SOUND_OUTCOMES.includes(outcome)));
    /** @param {Span} span */
    const kindOf = (span) => stragglers.has(span) ? "straggler" : span.outcome;
    /** @param {Span} span */
    const rankOf = (span) => 2 * Number(stragglers.has(span)) + Number(span.outcome === "running");
    const longest = sound.sort((one, other) =>
        rankOf(other) - rankOf(one) || other.elapsed_ms - one.elapsed_ms).slice(0, 10);
    return [
        timelineChart(spans, kindOf),
        longest.length > 0 && el("section", {id: "longest"},
            el("h2", {}, "Stragglers, running tasks and the longest"), sortedTable("longest", [
                TOOK_COLUMN,
                {title: "Task", style: "wide wraps", cell: (span) => span.label},
                {title: "Worker", cell: (span) => span.worker},
                {title: "State", cell: (span) => badge(kindOf(span))},
            ], longest)),
    ];
}

/** What went wrong, the latest first, and who took each task over.
 * @param {Span[]} spans */
function setbacksSection(spans) {
    /** "run 3 shard 17 base"
     * @param {Span} span */
    const taskOf = ({label}) => label.split(" ", 5).join(" ");
    const repeats = new Map(spans.filter(({outcome}) => SOUND_OUTCOMES.includes(outcome))
        .map((span) => [taskOf(span), span]));
    const setbacks = spans.filter(({outcome}) => SETBACKS.has(outcome))
        .sort((one, other) => other.start_unix_ms - one.start_unix_ms);
    return setbacks.length > 0 && el("section", {id: "setbacks"},
        el("h2", {}, "Failures, losses and outages"), sortedTable("setbacks", [
            {title: "When", style: "muted", cell: (span) => timeAgo(span.start_unix_ms)},
            TOOK_COLUMN,
            {title: "Worker", cell: (span) => span.worker},
            {title: "State", cell: (span) => badge(span.outcome)},
            {title: "Task, and why", style: "wide wraps", cell: ({run, label, reason, outcome}) =>
                [run > 0 && el("div", {}, link(runAddress(run), label)),
                    reason || SETBACKS.get(outcome)]},
            {title: "Repeat", cell: (span) => {
                const repeat = repeats.get(taskOf(span));
                return repeat && `${repeat.outcome} on ${repeat.worker}`;
            }},
        ], setbacks, {isFolded: true}));
}

/** @param {RunPage} page @returns {Promise<Content>} */
async function runTimelineView({visit, id, status}) {
    /** @returns {Promise<Timeline>} */
    const load = () => request(["runs", id, "timeline"]);
    return visit.follow(await load(), load, ({total, steps, attempts, outages}) => {
        const spans = withOutages([...attempts, ...steps.map((step) => ({
            ...step, run: status.id, outcome: "done", worker: step.worker || "(unknown)",
            label: `run ${id} shard ${step.shard} ${step.step} ${step.target} ` +
                (step.file || step.collection),
        }))], outages);
        if (spans.length === 0)
            return el("p", {class: "empty"}, status.state === "complete" ?
                "Every step was cached, so no worker had anything to do." : "No step has begun.");
        return [
            setbacksSection(spans),
            steps.length < total && note(`The longest ${formatNumber(steps.length)} of `,
                `${countOf(total, "finished step")}.`),
            timeline(spans),
        ];
    }, ({attempts}) => status.state === "running" ||
        attempts.some(({outcome}) => OPEN_OUTCOMES.includes(outcome)));
}
