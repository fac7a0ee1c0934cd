/* The workers of a farm, and what they have been doing. */
/* exported farmView */

const ATTEMPTS_ASKED = 2000;
const WINDOW_MINUTES = ["5", "30", "240"];

/** @param {{cache_hits?: number, cache_misses?: number}} counts */
function hitRate({cache_hits: hits = 0, cache_misses: misses = 0}) {
    return hits + misses ? `${Math.round(100 * hits / (hits + misses))}%` : "n/a";
}

/** @param {Farm} farm */
function farmFigures(farm) {
    const states = farm.workers.map(({state, trouble}) => trouble || state);
    /** @param {string[]} some */
    const count = (...some) => states.filter((state) => some.includes(state)).length;
    const {done = 0, failed = 0, lost = 0, reissued = 0, fetched_bytes: fetched = 0} = farm.record;
    return el("dl", {class: "figures"}, [
        ["Workers busy", `${count("busy")} of ${count("busy", "idle", "set-aside")}`],
        ["Tasks queued", formatNumber(farm.queued)],
        ["Done", formatNumber(done)],
        ["Failed", formatNumber(failed)],
        ["Lost", formatNumber(lost)],
        ["Reissued", formatNumber(reissued)],
        ["Cache hits", hitRate(farm.record)],
        ["Fetched", formatBytes(fetched)],
        ["Counted since", formatTime(farm.record.since_unix_ms)],
    ].map(([title, text]) => el("div", {}, el("dt", {}, title), el("dd", {}, text))));
}

/** @param {FarmWorker[]} workers @param {number} now */
function workersTable(workers, now) {
    if (workers.length === 0)
        return el("p", {class: "empty"}, "No worker has joined. Start one with ",
            el("code", {}, "jitfarm worker"), ".");
    /** @param {FarmWorker} worker */
    const ageMs = (worker) => Math.max(now - worker.joined_unix_ms, worker.busy_ms, 1);
    /** @param {FarmWorker} worker */
    const busyMs = ({busy_ms: ended, task}) => ended + (task ? now - task.start_unix_ms : 0);
    return sortedTable("workers", [
        {title: "Worker", style: "name", cell: (worker) => worker.name},
        {title: "Platform", style: "muted", cell: (worker) => worker.host},
        {title: "State", cell: (worker) => badge(worker.trouble || worker.state)},
        {title: "Task", style: "wide wraps", cell: ({task, trouble, reason, heard_unix_ms}) => [
            task && el("a", {href: runAddress(task.run), class: "clipped"}, task.label),
            trouble ? `Last heard ${formatDuration(now - heard_unix_ms)} ago` : reason,
        ]},
        {title: "Done", style: "number", cell: (worker) => formatNumber(worker.done)},
        {title: "Tasks a minute", style: "number",
            cell: (worker) => (60000 * worker.done / ageMs(worker)).toFixed(1)},
        {title: "Busy", style: "number",
            cell: (worker) =>
                `${Math.min(Math.round(100 * busyMs(worker) / ageMs(worker)), 100)}%`},
        {title: "Failed", style: "number", cell: ({failed}) => moved(failed, formatNumber(failed))},
        {title: "Cache hits", style: "number", cell: hitRate},
        {title: "Fetched", style: "number", value: (worker) => worker.fetched_bytes,
            cell: (worker) => formatBytes(worker.fetched_bytes)},
    ], workers);
}

/** @param {Farm} farm @param {string} minutes */
function farmState(farm, minutes) {
    const now = Date.now();
    const all = withOutages(farm.attempts, farm.outages);
    const from = now - 60000 * Number(minutes);
    /* An outage of a week would squeeze the tasks out of sight. */
    const spans = all.filter((span) => span.start_unix_ms + span.elapsed_ms > from).map((span) => {
        const {outcome, start_unix_ms: start, elapsed_ms: elapsed} = span;
        const cut = outcome === "outage" ? Math.max(from - start, 0) : 0;
        return {...span, start_unix_ms: start + cut, elapsed_ms: elapsed - cut};
    });
    const isCut = farm.attempts.length === ATTEMPTS_ASKED;
    return [
        farmFigures(farm),
        el("section", {id: "workers"}, el("h2", {}, "Workers, each since it last joined"),
            workersTable(farm.workers, now)),
        setbacksSection(all),
        isCut && note(`This page has the latest ${formatNumber(ATTEMPTS_ASKED)} attempts. `,
            "A run's Timeline has all of its own."),
        el("div", {class: "toolbar"}, el("h2", {}, "Timeline"),
            choice("minutes", minutes, WINDOW_MINUTES, (value) => `${value} min`)),
        spans.length > 0 ? timeline(spans) : el("p", {class: "empty"}, "No task ran in that time."),
    ];
}

/** @param {Visit} visit */
async function farmView(visit) {
    visit.title = "Farm";
    const heading = el("h1", {}, "Farm");
    if (!(await request(["session"])).is_farm)
        return [heading, el("p", {class: "empty"}, el("code", {}, "jitfarm serve"),
            " has no workers of its own. Each run's Timeline tab shows what its workers did.")];
    const load = () => request(["farm"], {attempts: ATTEMPTS_ASKED, every: 1});
    const minutes = visit.query.minutes || WINDOW_MINUTES[1];
    return [heading, visit.follow(await load(), load, (farm) => farmState(farm, minutes))];
}
