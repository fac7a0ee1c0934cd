/* The workers of a farm, and what they have been doing. */
/* exported farmView */

const ATTEMPTS_ASKED = 2000;
const WINDOW_MINUTES = ["5", "30", "240"];

/** @param {{cache_hits: number, cache_misses: number}} counts */
function hitRate({cache_hits: hits, cache_misses: misses}) {
    return hits + misses ? `${Math.round(100 * hits / (hits + misses))}%` : "n/a";
}

/** @param {Farm} farm */
function farmFigures(farm) {
    const busy = farm.workers.filter(({state}) => state === "busy").length;
    const present = farm.workers.filter(({state}) => state !== "gone").length;
    return el("dl", {class: "figures"}, [
        ["Workers busy", `${busy} of ${present}`],
        ["Tasks queued", formatNumber(farm.queued)],
        ["Done", formatNumber(farm.done)],
        ["Failed", formatNumber(farm.failed)],
        ["Lost", formatNumber(farm.lost)],
        ["Reissued", formatNumber(farm.reissued)],
        ["Cache hits", hitRate(farm)],
        ["Fetched", formatBytes(farm.fetched_bytes)],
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
    return table([
        {title: "Worker", cell: (worker) => worker.name},
        {title: "Platform", style: "muted", cell: (worker) => worker.host},
        {title: "State", cell: (worker) => badge(worker.state)},
        {title: "Task", style: "wide", cell: ({task}) =>
            task && el("a", {href: runAddress(task.run), class: "clipped"}, task.label)},
        {title: "Done", style: "number", cell: (worker) => formatNumber(worker.done)},
        {title: "Tasks a minute", style: "number",
            cell: (worker) => (60000 * worker.done / ageMs(worker)).toFixed(1)},
        {title: "Busy", style: "number",
            cell: (worker) =>
                `${Math.min(Math.round(100 * busyMs(worker) / ageMs(worker)), 100)}%`},
        {title: "Failed", style: "number", cell: ({failed}) => moved(failed, formatNumber(failed))},
        {title: "Cache hits", style: "number", cell: hitRate},
        {title: "Fetched", style: "number", cell: (worker) => formatBytes(worker.fetched_bytes)},
    ], workers);
}

/** @param {Farm} farm @param {string} minutes */
function farmState(farm, minutes) {
    const now = Date.now();
    const running = farm.workers.filter(({task}) => task).map(({name, task}) => ({
        ...task, worker: name, outcome: "running",
        elapsed_ms: Math.max(now - task.start_unix_ms, 0),
    }));
    const spans = [...farm.attempts, ...running]
        .filter((span) => now - span.start_unix_ms - span.elapsed_ms < 60000 * Number(minutes));
    const failures = farm.attempts.filter(({outcome}) => outcome !== "done");
    return [
        farmFigures(farm),
        el("section", {id: "workers"}, workersTable(farm.workers, now)),
        failures.length > 0 && section("Recent failures",
            firstAndRest("more-failures", failures, (some) => table([
                {title: "When", style: "muted", cell: (span) => timeAgo(span.start_unix_ms)},
                {title: "Worker", cell: (span) => span.worker},
                {title: "Task", cell: (span) => link(runAddress(span.run), span.label)},
                {title: "Why", style: "wide wraps", cell: (span) => span.reason || span.outcome},
            ], some))),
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
    const load = () => request(["farm"], {attempts: ATTEMPTS_ASKED});
    const minutes = visit.query.minutes || WINDOW_MINUTES[1];
    return [heading, visit.follow(await load(), load, (farm) => farmState(farm, minutes))];
}
