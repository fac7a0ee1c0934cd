/* One target's change against another's, method by method. */
/* exported crossView */

/** Percentages past this are drawn at the edge. */
const CROSS_PERCENT_MAX = 100;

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

/** @param {RunPage} page @param {Join} join */
function crossPlot(page, join) {
    const isByAmount = join.metric === "spills";
    /** @param {JoinHalf} half */
    const position = ({base, diff}) => isByAmount || base === diff ? diff - base :
        Math.min(100 * (diff - base) / base, CROSS_PERCENT_MAX);
    const datasets = joinKinds(join).map(({kind, title, pointStyle, tone, radius}) => ({
        label: title, pointStyle, radius, borderWidth: 0, clip: false,
        backgroundColor: `${colour(tone)}b0`,
        data: join.methods
            .filter((one) => one.kind === kind &&
                one.targets.every((half) => half.base !== null && !half.unsure))
            .map((one) => {
                const {target, row} = worseHalf(join, one);
                return {
                    x: position(one.targets[0]), y: position(one.targets[1]),
                    href: contextAddress(page.id, target, row),
                    tip: [(one.method || "").replace(/\(.*/, "").slice(-70), ...one.targets.map(
                        (half, i) => `${join.targets[i]}: ${halfChange(half, join.metric)}`)],
                };
            }),
    }));
    const [x, y] = join.targets.map((target) =>
        axis(`${target}: change in ${metricTitle(join.metric)}${isByAmount ? "" : ", %"}`));
    return chart(`Each method's change on ${join.targets.join(" against ")}`, 520,
        {type: "scatter", data: {datasets}, options: {scales: {x, y}}});
}

/** @param {RunPage} page @param {Join} join */
function crossList(page, join) {
    const kinds = joinKinds(join);
    const {kind} = kinds.find((one) => one.kind === page.visit.query.kind) || kinds[0];
    const methods = join.methods.filter((one) => one.kind === kind).slice(0, PAGE_ROWS);
    /** @type {Column<Joined>[]} */
    const changes = join.targets.map((title, i) => ({title, style: "number", cell: (one) => {
        const half = one.targets[i];
        return [moved(half.unsure ? 0 : half.diff - half.base, halfChange(half, join.metric)),
            estimateMark(half.estimated, half.unsure)];
    }}));
    return el("div", {id: "joined"},
        choice("kind", kind, kinds.map((one) => one.kind), (name) =>
            `${kinds.find((one) => one.kind === name).title}: ${formatNumber(join.counts[name])}`),
        methods.length === 0 ? el("p", {class: "empty"}, "There are none.") : rememberList(table([
            {title: "Method, the widest gap first", style: "wide", cell: (one) => {
                const {target, row} = worseHalf(join, one);
                return methodLink(page, target, row);
            }},
            ...changes,
        ], methods)),
        join.counts[kind] > methods.length &&
            note(`The first ${methods.length}. `,
                el("code", {}, "jitfarm join --all --limit 0"), " lists all."));
}

/** @param {RunPage} page @param {Join} join */
function crossResult(page, join) {
    const unjoined = join.counts.absent + join.counts.uncompared + join.counts.ambiguous;
    const total = Object.values(join.counts).reduce((sum, count) => sum + count, 0);
    if (total === 0)
        return el("p", {class: "empty"}, "No method changed on either target.");
    const isEstimated = join.methods.some(({targets: [half]}) => half && half.estimated);
    return el("div", {class: "columns cross"},
        el("div", {}, crossPlot(page, join), note(
            "A point opens its method. Down and left is better. ",
            isEstimated && "The figures are estimates. ",
            join.methods.length < total && "Of each kind, only the widest gaps are drawn. ",
            join.metric !== "spills" && `Rises past ${CROSS_PERCENT_MAX}% are drawn at the edge. `,
            unjoined > 0 && `${countOf(unjoined, "changed method")} could not be joined.`)),
        crossList(page, join));
}

/** @param {RunPage} page @returns {Content} */
function crossView(page) {
    const names = page.totals.targets.map(({name}) => name);
    const {metric = "bytes", first = names[0]} = page.visit.query;
    const others = names.filter((name) => name !== first);
    const second = others.find((name) => name === page.visit.query.second) || others[0];
    /** @param {string[]} values */
    const options = (values) => values.map((value) => [value, value]);
    page.visit.keys.set("j", () => stepThrough("#joined a.clipped", 1))
        .set("k", () => stepThrough("#joined a.clipped", -1));
    return [
        el("div", {class: "toolbar"}, choice("metric", metric, METRICS, metricTitle),
            names.length > 2 && [menu("first", first, options(names)), "against",
                menu("second", second, options(others))]),
        page.visit.later(request(["runs", page.id, "cross"], {first, second, metric})
            .then((join) => crossResult(page, join))),
    ];
}
