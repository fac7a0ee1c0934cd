/* What the views of one run share: its heading, its progress and its tabs. */
/* exported runView, runNameOf */

/** What commands call the run; null for a report of `analyze`.
 * @param {RunPage} page */
function runNameOf({id, visit: {source: {embedded}}}) {
    return embedded ? embedded.fingerprint : id;
}

/** @param {RunPage} page @param {boolean} isCompact */
function runHeading({id, status, totals}, isCompact) {
    const name = status && (status.title || `Run ${id}`);
    const isOver = !status || status.state !== "running";
    return el("div", {class: "heading"},
        el(isCompact ? "strong" : "h1", {}, name || "Report"),
        isOver && el("span", {id: "verdict"}, badge(totals.failed ? "failed" : totals.verdict,
            totals.title)),
        totals.jits.length > 0 &&
            el("span", {}, sideLabel(totals, "base"), " → ", sideLabel(totals, "diff")),
        status && el("span", {class: "muted"}, status.title ? `Run ${id}` : "Started",
            status.submitter && ` by ${status.submitter}`, ", ", timeAgo(status.created_unix_ms),
            durationOf(status) && `, took ${durationOf(status)}`));
}

/** @param {RunPage} page @returns {Content} */
function runState({visit, id, status}) {
    if (!status || status.state === "complete")
        return null;
    if (status.state !== "running")
        return el("p", {class: "callout warn"},
            `This run is ${stateOf(status)}: ${status.message}`);
    const load = async () => {
        const latest = await visit.source.run(id);
        if (latest.state !== "running" && !visit.isOver)
            showCurrentView();
        return latest;
    };
    return el("div", {id: "progress", class: "callout toolbar"},
        visit.follow(status, load, progressOf), cancelButton(status));
}

/** @param {RunPage} page @param {string} current */
function runTabs({id, status, totals, visit}, current) {
    const tabs = [
        ["", "Summary"],
        !totals.throughput && ["contexts", "Contexts"],
        status && !totals.throughput && totals.targets.length > 1 &&
            ["cross", "Cross-architecture"],
        status && ["timeline", "Timeline"],
    ].filter(Boolean);
    const addresses = tabs.map(([tab]) => runAddress(id, tab ? [tab] : []));
    addresses.forEach((address, i) => visit.keys.set(`${i + 1}`, () => location.assign(address)));
    return el("nav", {class: "tabs", "aria-label": "Run"}, tabs.map(([tab, title], i) =>
        el("a", {href: addresses[i], "aria-current": tab === current && "page"}, title)));
}

/** @param {Visit} visit @param {string} id @param {string[]} path what follows the run */
async function runView(visit, id, [tab = "", ...place]) {
    /* Fetch the status before the totals, so that an ended run never has partial totals. */
    const status = await visit.source.run(id);
    const number = status ? String(status.id) : "";
    const page = {visit, status, id: number, totals: await visit.source.report(number, "totals")};
    visit.title = status ? status.title || `Run ${page.id}` : page.totals.title;

    /** @type {Map<string, (page: RunPage, place: string[]) => Content | Promise<Content>>} */
    const views = new Map();
    const ownView = page.totals.bench ? benchView : summaryView;
    views.set("", page.totals.throughput ? timingView : ownView)
        .set("contexts", place.length ? contextView : contextsView);
    if (status)
        views.set("cross", crossView).set("timeline", runTimelineView);
    if (!views.has(tab))
        throw new ApiError(404, "there is no such page");
    const {embedded} = visit.source;
    return [
        runHeading(page, place.length > 0),
        runState(page),
        embedded && embedded.lists_cut_at && el("p", {class: "callout warn"},
            `Lists are cut at ${embedded.lists_cut_at} items to limit the file. See report.json.`),
        runTabs(page, tab),
        await Promise.resolve(views.get(tab)(page, place)).catch(errorPanel),
    ];
}
