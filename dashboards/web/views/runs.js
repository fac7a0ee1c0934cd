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
        return el("div", {class: "toolbar"}, el("span", {class: "progress"}, progressOf(status)),
            cancelButton(status));
    if (status.state !== "complete")
        return el("span", {title: status.message}, badge(stateOf(status)));
    return brief ? badge(brief.failed ? "failed" : brief.verdict, brief.title) : "complete";
}

/** @param {ListedRun} run */
function runName({status, brief}) {
    const sides = brief && brief.jits.length > 0 &&
        [sideLabel(brief, "base"), " → ", sideLabel(brief, "diff")];
    return [
        el("a", {href: runAddress(status.id), class: "run"},
            status.title || sides || `Run ${status.id}`),
        status.title && el("div", {class: "muted"}, sides),
    ];
}

/** A day among the words, such as 2026-03-01, is one in the reader's time zone.
 * @param {Record<string, string>} query @returns {Query} */
function runsQuery({before, search = ""}) {
    const [day = "", ...parts] = /(?<!\S)(\d{4})-(\d\d)-(\d\d)(?!\S)/.exec(search) || [];
    const [year, month, date] = parts.map(Number);
    /** @param {number} days */
    const midnight = (days) => day && Math.max(new Date(year, month - 1, date + days).getTime(), 1);
    /* One run more tells whether there is an older page. */
    return {before, limit: RUNS_PER_PAGE + 1, search: search.replace(day, ""),
        from_unix_ms: midnight(0), until_unix_ms: midnight(1)};
}

/** @param {Record<string, string>} query */
function noRuns({before, search}) {
    if (!before && !search)
        return ["There are no runs yet. Start one with ", el("code", {}, "jitfarm diff"), "."];
    return [search ? "No run matches" : "There are no runs", before && ` before run ${before}`,
        ". ", link(addressOf(["runs"]), "See the newest runs")];
}

/** @param {ListedRun[]} found @param {Record<string, string>} query */
function runsTable(found, query) {
    const runs = found.slice(0, RUNS_PER_PAGE);
    if (runs.length === 0)
        return el("p", {class: "empty"}, noRuns(query));
    const {search, before} = query;
    const oldest = runs[runs.length - 1].status.id;
    const hint = "A click sorts this page";
    return [
        sortedTable("runs", [
            {title: "Run", hint, style: "number muted", cell: ({status}) => String(status.id)},
            {title: "Name", style: "wide wraps", cell: runName},
            {title: "State", cell: runStanding},
            {title: "Target", style: "muted", cell: ({brief}) =>
                brief && brief.targets.map(({name}) =>
                    el("div", {}, name, brief.partial && ", so far"))},
            {title: "Size in bytes", hint, style: "number",
                cell: ({brief}) => perTarget(brief, "bytes", netOf)},
            {title: "PerfScore", hint, style: "number",
                cell: ({brief}) => perTarget(brief, "perfscore", geomeanOf)},
            {title: "For", style: "group", cell: ({status}) => status.series ?
                link(addressOf(["history", status.series]), status.series) : status.submitter},
            {title: "Started", style: "muted", cell: ({status}) => [
                timeAgo(status.created_unix_ms),
                durationOf(status) && el("div", {}, `took ${durationOf(status)}`),
            ]},
        ], runs),
        el("p", {class: "toolbar"}, before && link(addressOf(["runs"], {search}), "Newest runs"),
            found.length > runs.length &&
                link(addressOf(["runs"], {search, before: oldest}), "Older runs")),
    ];
}

/** @param {Visit} visit */
async function runsView(visit) {
    /** Brief reports, cached by run and by its number of finished shards.
     * @type {Map<string, Report>} */
    const briefs = new Map();
    const results = el("div", {id: "runs"});
    let latest = 0;

    /** @param {Record<string, string>} query
     * @param {boolean} mayWait for totals; a run whose files are gone is listed without them */
    async function load(query, mayWait) {
        /** @type {{runs: Status[]}} */
        const {runs} = await request(["runs"], runsQuery(query));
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

    async function refresh() {
        const mine = ++latest;
        const {query} = currentAddress();
        const first = await load(query, false).finally(() =>
            mine === latest && results.removeAttribute("aria-busy"));
        if (mine === latest)
            replaceContent(results, visit.follow(first, () => load(query, true),
                (runs) => runsTable(runs, query), () => mine === latest));
    }

    const label = "Title, side, submitter or YYYY-MM-DD";
    const search = searchBox(visit, {name: "search", label, results}, (changes) => {
        amend({before: "", ...changes});
        visit.query = currentAddress().query;
        return refresh().catch((error) => replaceContent(results, errorPanel(error)));
    });
    visit.title = "Runs";
    visit.keys.set("j", () => stepThrough("a.run", 1)).set("k", () => stepThrough("a.run", -1));
    await refresh();
    return [el("h1", {}, "Runs"), el("div", {class: "toolbar", role: "search"}, search), results];
}
