/* One target's change against another's, method by method. */
/* exported crossView, crossEntry */

/** How many methods of each kind one answer has. */
const JOIN_BLOCK = 2000;

/** The last answer, since turning a page seldom needs another.
 * @type {{key: string, join: Promise<Join>}} */
let lastJoin;

/** What an address asks for, with the defaults filled in.
 * @param {RunPage} page @param {Record<string, string>} query @returns {Record<string, string>} */
function crossQuery({totals}, query) {
    const names = totals.targets.map(({name}) => name);
    const {first = names[0]} = query;
    const others = names.filter((name) => name !== first);
    const second = others.find((name) => name === query.second) || others[0];
    return {metric: "bytes", kind: "opposite", sort: "gap", offset: "0", ...query, first, second};
}

/** The block of the join that has each kind's method at `index`.
 * @param {RunPage} page @param {Record<string, string>} query @param {number} index */
function loadJoin(page, {first, second, metric, sort, reversed}, index) {
    const asked = {first, second, metric, sort, reversed, offset: index - index % JOIN_BLOCK};
    const key = JSON.stringify([page.id, page.status.shards_done, asked]);
    if (!lastJoin || lastJoin.key !== key) {
        lastJoin = {key, join: request(["runs", page.id, "cross"], asked)};
        /* The caller shows the error. */
        lastJoin.join.catch(() => (lastJoin = null));
    }
    return lastJoin.join;
}

/** @type {ListReader} */
async function crossEntry(page, asked, index) {
    const query = crossQuery(page, asked);
    const join = await loadJoin(page, query, index);
    const one = join.methods.filter(({kind}) => kind === query.kind)[index % JOIN_BLOCK];
    return one && worseHalf(join, one);
}

/** @param {Join} join */
function joinKinds({targets: [first, second]}) {
    return [
        {kind: "opposite", title: "Opposite ways", pointStyle: "triangle", tone: "rise", radius: 4},
        {kind: "first-only", title: `Only ${first}`, pointStyle: "rect", tone: "accent", radius: 3},
        {kind: "second-only", title: `Only ${second}`, pointStyle: "rectRot", tone: "warn",
            radius: 3.5},
        {kind: "both", title: "Others on both", pointStyle: "circle", tone: "neutral", radius: 2},
    ];
}

/** @param {JoinHalf} half @param {string} metric */
function halfChange({status, base, diff}, metric) {
    if (status === "same" || base === null)
        return status === "same" ? status : "n/a";
    return `${formatDelta(diff - base, metric)} (${formatChange(base, diff)})`;
}

/** The target that a method links to, and its row: where it changed, or else did worse.
 * @param {Join} join @param {Joined} one */
function worseHalf(join, one) {
    const [first, second] = one.targets.map((half) => half.diff - half.base);
    const index =
        Number(one.kind === "second-only" || (one.kind !== "first-only" && second > first));
    const row = {...one.targets[index], method: one.method, tier: one.tier};
    return {target: join.targets[index], row};
}

/** @param {RunPage} page @param {(changes: Query) => void} onChange @returns {Promise<Content>} */
async function crossList(page, onChange) {
    const query = crossQuery(page, currentAddress().query);
    const {first, second, metric, kind, sort, reversed} = query;
    const offset = Number(query.offset);
    const join = await loadJoin(page, query, offset);
    const kinds = joinKinds(join);
    const methods = join.methods.filter((one) => one.kind === kind)
        .slice(offset % JOIN_BLOCK).slice(0, PAGE_ROWS);
    /** @type {Column<Joined>[]} */
    const changes = join.targets.map((title, i) => ({
        title, style: "number",
        sorter: rankingSorter(query, {sort: ["first", "second"][i]}, onChange),
        cell: ({targets: {[i]: half}}) => [
            moved(half.unsure ? 0 : half.diff - half.base, halfChange(half, metric)),
            estimateMark(half.estimated, half.unsure),
        ],
    }));
    return [
        choice("kind", kind, kinds.map((one) => one.kind), (name) =>
            `${kinds.find((one) => one.kind === name).title}: ${formatNumber(join.counts[name])}`),
        methods.length === 0 ? el("p", {class: "empty"}, "There are none.") : [
            pager(offset, join.counts[kind], "method", onChange),
            table([{
                title: "Method, by the gap between the targets", style: "wide",
                sorter: rankingSorter(query, {sort: "gap"}, onChange),
                cell: (one, i) => {
                    const {target, row} = worseHalf(join, one);
                    const list = {first, second, metric, kind, sort, reversed};
                    return methodLink(page, target, row, listPlace("cross", list, offset + i));
                },
            }, ...changes], methods),
        ],
    ];
}

/** @param {RunPage} page @param {Join} join @returns {Promise<Content>} */
async function crossResult(page, join) {
    const unjoined = join.counts.absent + join.counts.uncompared + join.counts.ambiguous;
    const total = Object.values(join.counts).reduce((sum, count) => sum + count, 0);
    if (total === 0)
        return el("p", {class: "empty"}, "No method changed on either target.");
    const list = el("div", {id: "joined"});
    let latest = 0;
    /** @param {Query} changes */
    async function onChange(changes) {
        const mine = ++latest;
        amend({offset: "", ...changes});
        list.setAttribute("aria-busy", "true");
        const content = await crossList(page, onChange).catch(errorPanel);
        if (mine !== latest)
            return;
        replaceContent(list, content);
        list.removeAttribute("aria-busy");
    }
    appendContent(list, await crossList(page, onChange));

    const isEstimated = join.methods.some(({targets: [half]}) => half && half.estimated);
    return el("div", {class: "columns cross"},
        el("div", {id: "plot"}, crossPlot(page, join), note(
            "A click opens the nearest point's method. Down and left is better. ",
            isEstimated && "The figures are estimates, and unsure ones are not drawn. ",
            join.methods.length < total &&
                `Of each kind, the ${formatNumber(JOIN_BLOCK)} widest gaps are drawn. `,
            join.metric !== "spills" && `Rises past ${CROSS_PERCENT_MAX}% are drawn at the edge. `,
            unjoined > 0 && `${countOf(unjoined, "changed method")} could not be joined.`)),
        list);
}

/** @param {RunPage} page @returns {Content} */
function crossView(page) {
    const names = page.totals.targets.map(({name}) => name);
    const {first, second, metric} = crossQuery(page, page.visit.query);
    /** @param {string[]} values */
    const options = (values) => values.map((value) => [value, value]);
    page.visit.keys.set("j", () => stepThrough("#joined a.clipped", 1))
        .set("k", () => stepThrough("#joined a.clipped", -1));
    return [
        el("div", {class: "toolbar"}, choice("metric", metric, METRICS, metricTitle),
            names.length > 2 && [menu("first", first, options(names)), "against",
                menu("second", second, options(names.filter((name) => name !== first)))]),
        page.visit.later(loadJoin(page, {first, second, metric, sort: "gap"}, 0)
            .then((join) => crossResult(page, join))),
    ];
}
