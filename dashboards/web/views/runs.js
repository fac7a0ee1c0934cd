/* The list of runs. */
/* exported runsView */

const RUNS_PER_PAGE = 30;

/** @param {Report} brief @param {string} metric @param {(measure: Measure) => Content} render */
function perTarget(brief, metric, render) {
    return brief && !brief.throughput && brief.targets.map((target) =>
        el("div", {}, measureLines(target, metric, render)));
}

/** @param {ListedRun} run */
function runStanding({status, brief}) {
    if (status.state === "running")
        return el("div", {class: "toolbar"}, badge("running"), el("span", {}, progressOf(status)),
            cancelButton(status));
    if (status.state !== "complete")
        return el("span", {title: status.message}, badge(status.state));
    return brief ? badge(brief.failed ? "failed" : brief.verdict, brief.title) : "complete";
}

/** @param {ListedRun} run */
function runName({status, brief}) {
    const sides = brief && brief.jits.length > 0 &&
        [sideLabel(brief, "base"), " → ", sideLabel(brief, "diff")];
    return [
        el("a", {href: runAddress(status.id), class: "clipped run"},
            status.title || sides || `Run ${status.id}`),
        status.title && el("div", {class: "clipped muted"}, sides),
    ];
}

/** @param {ListedRun[]} runs */
function runsTable(runs) {
    if (runs.length === 0)
        return el("p", {class: "empty"}, "There are no runs yet. Start one with ",
            el("code", {}, "jitfarm diff"), ".");
    const last = runs[runs.length - 1].status;
    return [
        table([
            {title: "Run", style: "number muted", cell: ({status}) => String(status.id)},
            {title: "Name", style: "wide", cell: runName},
            {title: "State", cell: runStanding},
            {title: "Target", style: "muted", cell: ({brief}) =>
                brief && brief.targets.map(({name}) =>
                    el("div", {}, name, brief.partial && ", so far"))},
            {title: "Size in bytes", style: "number",
                cell: ({brief}) => perTarget(brief, "bytes", netOf)},
            {title: "PerfScore", style: "number",
                cell: ({brief}) => perTarget(brief, "perfscore", geomeanOf)},
            {title: "For", style: "group", cell: ({status}) => status.series ?
                link(addressOf(["history", status.series]), status.series) : status.submitter},
            {title: "Started", style: "muted", cell: ({status}) => [
                timeAgo(status.created_unix_ms),
                status.ended_unix_ms && el("div", {},
                    `took ${formatDuration(status.ended_unix_ms - status.created_unix_ms)}`),
            ]},
        ], runs),
        runs.length === RUNS_PER_PAGE &&
            el("p", {}, link(addressOf(["runs"], {before: last.id}), "Older runs")),
    ];
}

/** @param {Visit} visit */
async function runsView(visit) {
    /** Brief reports, cached by run and by its number of finished shards.
     * @type {Map<string, Report>} */
    const briefs = new Map();

    /** @param {boolean} mayWait for totals; a run whose files are gone is listed without them */
    async function load(mayWait) {
        /** @type {{runs: Status[]}} */
        const {runs} = await request(["runs"], {before: visit.query.before, limit: RUNS_PER_PAGE});
        const loaded = runs.map(async (status) => {
            const key = `${status.id} ${status.shards_done}`;
            if (!briefs.has(key))
                briefs.set(key, await visit.source.report(status.id, "glance").catch(() => null));
        });
        const patience = new Promise((resolve) => mayWait || setTimeout(resolve, LOADING_AFTER_MS));
        await Promise.race([Promise.all(loaded), patience]);
        return runs.map((status) =>
            ({status, brief: briefs.get(`${status.id} ${status.shards_done}`)}));
    }

    visit.title = "Runs";
    visit.keys.set("j", () => stepThrough("a.run", 1)).set("k", () => stepThrough("a.run", -1));
    return [el("h1", {}, "Runs"),
        el("div", {id: "runs"}, visit.follow(await load(false), () => load(true), runsTable))];
}
