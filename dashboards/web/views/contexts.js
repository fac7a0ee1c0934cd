/* The table of a run's contexts. The server searches, filters and sorts it. */
/* exported contextsView, contextsEntry */

/** What an address asks for, as the API takes it.
 * @param {Record<string, string>} query @returns {Record<string, string>} */
function contextsQuery(query) {
    const {metric = "bytes", status = WITH_DIFFS} = query;
    return {metric, sort: "delta", sort_metric: metric, offset: "0", ...query,
        status: status === ANY_STATUS ? "" : status};
}

/** @type {ListReader} */
async function contextsEntry(page, query, index) {
    const asked = {...contextsQuery(query), offset: index, limit: 1};
    const {rows: [row]} = await page.visit.source.contexts(page.id, asked);
    return row && {target: row.target, row};
}

/** @param {RunPage} page @param {Row[]} rows @param {(changes: Query) => void} onChange */
function contextsTable(page, rows, onChange) {
    const asked = currentAddress().query;
    const query = contextsQuery(asked);
    /** @param {string} sort @param {string} metric */
    const sorter = (sort, metric) => rankingSorter(query, {sort_metric: metric, sort}, onChange);
    /** @param {string} metric @returns {Column<Row>[]} */
    const metricColumns = (metric) => [
        {title: metricTitle(metric), sorter: sorter("delta", metric), style: "number group",
            cell: (row) => changeOf(row, metric, "amount")},
        metric !== "spills" && {title: subtitle(metric, "%"), sorter: sorter("percent", metric),
            style: "number muted", cell: (row) => percentOf(row, metric)},
    ];
    const {targets} = page.totals;
    return table([
        {title: "Method", sorter: sorter("method", query.sort_metric), style: "wide",
            cell: (row, i) => [
                methodLink(page, row.target, row,
                    listPlace("contexts", asked, Number(query.offset) + i)),
                (row.diff.note || row.base.note) &&
                    el("div", {class: "clipped muted"}, row.diff.note || row.base.note),
            ]},
        targets.length > 1 && {title: "Target", cell: (row) => row.target},
        targets.some(({collections}) => collections.length > 1) &&
            {title: "Collection", style: "muted", cell: (row) => row.collection},
        rows.some((row) => row.status !== "changed") &&
            {title: "Status", cell: (row) => row.status},
        {title: "Base size", sorter: sorter("base", "bytes"), style: "number muted",
            cell: (row) => formatAmount(row.base.figures.bytes, "bytes")},
        ...METRICS.flatMap(metricColumns),
    ], rows);
}

/** How many contexts that are not `same` report.html leaves out.
 * @param {RunPage} page */
function countLeftOut({totals, visit: {source: {embedded}}}) {
    return !embedded ? 0 : totals.targets.reduce((sum, {contexts, statuses}) =>
        sum + contexts.total - statuses.same, -embedded.contexts.length);
}

/** Where else a method may be, when no list has it.
 * @param {RunPage} page @param {string} method */
function whereElse(page, method) {
    const leftOut = countLeftOut(page);
    const run = runNameOf(page);
    return el("p", {id: "where"},
        leftOut > 0 ? `It may be among the ${countOf(leftOut, "context")} that this file leaves ` +
            "out and contexts.csv has, or be the same on both sides." :
            "Contexts that are the same on both sides are not listed.",
        run && [" This searches them all: ",
            el("code", {}, commandLine(["show", "--run", run, "--", method]))]);
}

/** @param {RunPage} page @param {(changes: Query) => void} onChange @returns {Promise<Content>} */
async function contextsResult(page, onChange) {
    const query = contextsQuery(currentAddress().query);
    const {method, offset} = query;
    const {source} = page.visit;
    const [{total, rows}, named] = await Promise.all([
        source.contexts(page.id, {...query, limit: PAGE_ROWS}),
        method && source.contexts(page.id, {method, limit: 1}),
    ]);
    const hidden = named ? named.total - total : 0;
    const [first] = hidden > 0 ? named.rows : [];
    return [
        total < Number(query.of) && el("p", {id: "held", class: "callout warn"},
            `This file holds ${formatNumber(total)} of these ${formatNumber(Number(query.of))}. `,
            "The rest are in contexts.csv."),
        hidden > 0 && el("p", {id: "hidden", class: "callout"},
            `The filters hide ${countOf(hidden, "context")} of that name`,
            total === 0 && `, such as one that is ${first.status} on ${first.target}`, ". ",
            link(amendedAddress(NO_FILTERS), "Drop the filters")),
        rows.length > 0 && pager(Number(offset), total, "context", onChange),
        rows.length > 0 && contextsTable(page, rows, onChange),
        rows.length === 0 && total > 0 && el("p", {class: "empty"}, "The list ends before this. ",
            link(amendedAddress({offset: ""}), "Go to its start")),
        total === 0 && hidden <= 0 && !query.of && el("p", {class: "empty"},
            source.embedded ? "No context in this file matches." : "No context matches."),
        named && named.total === 0 && [whereElse(page, method), nearestNames(named.nearest)],
    ];
}

/** @param {RunPage} page @returns {Promise<Content>} */
async function contextsView(page) {
    const {visit} = page;
    if (page.totals.targets.length === 0)
        return el("p", {class: "empty"}, "There are no contexts.");
    const filters = el("span", {class: "toolbar"});
    const results = el("div", {id: "contexts"});
    let latest = 0;

    async function refresh() {
        const mine = ++latest;
        results.setAttribute("aria-busy", "true");
        const content = await contextsResult(page, onChange).catch(errorPanel);
        if (mine !== latest)
            return;
        const query = contextsQuery(currentAddress().query);
        replaceContent(filters, contextFilters(page.totals, query, onChange));
        replaceContent(results, content);
        results.removeAttribute("aria-busy");
    }

    /** @param {Query} changes */
    async function onChange(changes) {
        if (visit.isOver)
            return;
        /* The count that a link came with holds until a filter changes. */
        const keepsRows = "sort" in changes || "offset" in changes;
        amend({offset: "", ...(keepsRows ? {} : {of: ""}), ...changes});
        await refresh();
    }

    const search = searchBox(visit, {name: "method", label: "A method's name", results}, onChange);
    visit.keys.set("j", () => stepThrough("#contexts a.clipped", 1))
        .set("k", () => stepThrough("#contexts a.clipped", -1));
    await refresh();
    const leftOut = countLeftOut(page);
    const held = leftOut > 0 && visit.source.embedded.contexts.length;
    return [
        el("div", {class: "toolbar", role: "search"}, search, filters),
        leftOut > 0 && note(`This file holds ${formatNumber(held)} of `,
            `${countOf(held + leftOut, "context")} that are not the same, chiefly those that `,
            "moved most. All are in contexts.csv, and in ", el("code", {}, "jitfarm serve"), "."),
        results,
    ];
}
