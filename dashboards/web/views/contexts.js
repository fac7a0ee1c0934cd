/* The table of a run's contexts. The server searches, filters and sorts it. */
/* exported contextsView, pager, stepThrough */

const PAGE_ROWS = 100;
const TYPING_PAUSE_MS = 150;
const WITH_DIFFS = "changed,gc-only";

/** What the address asks for, with the defaults filled in.
 * @returns {Record<string, string>} */
function contextsQuery() {
    return {metric: "bytes", sort: "delta", status: WITH_DIFFS, offset: "0",
        ...currentAddress().query};
}

/** Gives the focus to the next or the previous of some elements.
 * @param {string} selector @param {number} step */
function stepThrough(selector, step) {
    const all = [...document.querySelectorAll(selector)];
    const index = all.findIndex((element) => element.contains(document.activeElement));
    const next = all[index < 0 ? 0 : index + step];
    if (next instanceof HTMLElement) {
        next.focus({preventScroll: true});
        next.scrollIntoView({block: "center"});
    }
}

/** @param {number} offset @param {number} total @param {(changes: Query) => void} onChange */
function pager(offset, total, onChange) {
    /** @param {string} title @param {number} to @param {boolean} disabled */
    const button = (title, to, disabled) => el("button", {
        id: title.toLowerCase(), type: "button", disabled, click: () => onChange({offset: to}),
    }, title);
    const end = Math.min(offset + PAGE_ROWS, total);
    const range = total > PAGE_ROWS && `${formatNumber(offset + 1)} to ${formatNumber(end)} of `;
    return el("div", {class: "toolbar"},
        el("span", {id: "count", role: "status"}, range, countOf(total, "context")),
        total > PAGE_ROWS && [button("Previous", Math.max(offset - PAGE_ROWS, 0), offset === 0),
            button("Next", end, end === total)]);
}

/** @param {RunPage} page @param {Row[]} rows @param {(changes: Query) => void} onChange */
function contextsTable(page, rows, onChange) {
    const query = contextsQuery();
    /** @param {string} title @param {string} sort @param {string} metric */
    const sortable = (title, sort, metric) => {
        const isCurrent = query.sort === sort && query.metric === metric;
        return {
            sorted: isCurrent && (sort === "method" ? "ascending" : "descending"),
            title: el("button", {
                id: `sort-${metric}-${sort}`, type: "button", class: "sorter",
                click: () => onChange({sort, metric}),
            }, title),
        };
    };
    /** @param {string} metric @returns {Column<Row>[]} */
    const metricColumns = (metric) => [
        {...sortable(metricTitle(metric), "delta", metric), style: "number group",
            cell: (row) => changeOf(row, metric, "amount")},
        metric !== "spills" && {...sortable("%", "percent", metric), style: "number muted",
            cell: (row) => pairOf(row, metric) &&
                formatChange(row.base.figures[metric], row.diff.figures[metric])},
    ];
    const {targets} = page.totals;
    return rememberList(table([
        {...sortable("Method", "method", query.metric), style: "wide", cell: (row) => [
            methodLink(page, row.target, row),
            (row.diff.note || row.base.note) &&
                el("div", {class: "clipped muted"}, row.diff.note || row.base.note),
        ]},
        targets.length > 1 && {title: "Target", cell: (row) => row.target},
        targets.some(({collections}) => collections.length > 1) &&
            {title: "Collection", style: "muted", cell: (row) => row.collection},
        rows.some((row) => row.status !== "changed") &&
            {title: "Status", cell: (row) => row.status},
        {title: "Base size", style: "number muted",
            cell: (row) => formatAmount(row.base.figures.bytes, "bytes")},
        ...METRICS.flatMap(metricColumns),
    ], rows));
}

/** @param {RunPage} page @param {(changes: Query) => void} onChange */
function contextFilters({totals: {targets}}, onChange) {
    const query = contextsQuery();
    /** @param {string} name @param {string} all @param {string[]} values */
    const namesMenu = (name, all, values) => new Set(values).size > 1 && menu(name, query[name],
        [["", all], ...[...new Set(values)].map((value) => [value, value])], onChange);
    const statuses = Object.keys(targets[0].statuses).filter((status) => status !== "same" &&
        (status === query.status || targets.some((target) => target.statuses[status])));
    const title = metricTitle(query.metric);
    return [
        namesMenu("target", "All targets", targets.map(({name}) => name)),
        namesMenu("collection", "All collections",
            targets.flatMap(({collections}) => collections.map(({name}) => name))),
        menu("status", query.status, [[WITH_DIFFS, "With diffs"],
            ...statuses.map((status) => [status, status])], onChange),
        menu("direction", query.direction, [["", "Either way"], ["worse", `${title} worse`],
            ["better", `${title} better`]], onChange),
        query.tier && el("button", {
            id: "tier", type: "button", title: "Drop this filter",
            click: () => onChange({tier: ""}),
        }, `${query.tier} ✕`),
        query.pattern && el("button", {
            id: "pattern", type: "button", title: "Drop this filter",
            click: () => onChange({pattern: ""}),
        }, patternSteps(query.pattern), "✕"),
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
        const query = contextsQuery();
        results.setAttribute("aria-busy", "true");
        const content = await visit.source.contexts(page.id, {...query, limit: PAGE_ROWS}).then(
            ({total, rows, nearest}) => !rows.length ?
                [el("p", {class: "empty"}, "No context matches."), nearestNames(nearest)] :
                [pager(Number(query.offset), total, onChange), contextsTable(page, rows, onChange)],
            errorPanel);
        if (mine !== latest)
            return;
        replaceContent(filters, contextFilters(page, onChange));
        replaceContent(results, content);
        results.removeAttribute("aria-busy");
    }

    /** @param {Query} changes */
    function onChange(changes) {
        if (visit.isOver)
            return;
        amend({offset: "", ...changes});
        refresh();
    }

    let pause = 0;
    const search = el("input", {
        id: "search", type: "search", placeholder: "Part of a method's name ( / )",
        "aria-label": "Search methods", value: visit.query.method, spellcheck: "false",
        input: () => {
            results.setAttribute("aria-busy", "true");
            clearTimeout(pause);
            pause = setTimeout(() => onChange({method: search.value}), TYPING_PAUSE_MS);
        },
        keydown: (/** @type {KeyboardEvent} */ event) =>
            event.key === "Enter" && stepThrough("#contexts a.clipped", 1),
    });
    visit.keys.set("/", () => search.focus())
        .set("j", () => stepThrough("#contexts a.clipped", 1))
        .set("k", () => stepThrough("#contexts a.clipped", -1));
    await refresh();
    const {embedded} = visit.source;
    const notSame = page.totals.targets.reduce((sum, {contexts, statuses}) =>
        sum + contexts.total - statuses.same, 0);
    return [
        el("div", {class: "toolbar", role: "search"}, search, filters),
        embedded && embedded.contexts.length < notSame && note(
            `This file holds ${formatNumber(embedded.contexts.length)} of `,
            `${countOf(notSame, "context")} that are not the same, chiefly those that moved most. `,
            "All are in contexts.csv, and in ", el("code", {}, "jitfarm serve"), "."),
        results,
    ];
}
