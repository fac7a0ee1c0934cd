/* The trends of a nightly series. */
/* exported historyView */

const NIGHTS_SHOWN = 120;
const LINE_STYLES = [
    {tone: "accent", borderDash: [], pointStyle: "circle"},
    {tone: "warn", borderDash: [6, 3], pointStyle: "rect"},
    {tone: "fall", borderDash: [2, 2], pointStyle: "rectRot"},
    {tone: "rise", borderDash: [10, 3, 2, 3], pointStyle: "rectRounded"},
];

/** @param {Trend} trend */
function trendTitle({target, estimated}) {
    return estimated ? `${target} (est.)` : target;
}

/** @param {Night[]} nights @param {Trend[]} trends those of one metric */
function trendChart(nights, trends) {
    const title = metricTitle(trends[0].metric);
    const datasets = trends.map((trend, i) => {
        const {tone, borderDash, pointStyle} = LINE_STYLES[i % LINE_STYLES.length];
        return {
            label: trendTitle(trend), borderDash, pointStyle, borderWidth: 1.5, hitRadius: 6,
            borderColor: colour(tone), backgroundColor: colour(tone), clip: false,
            pointRadius: trend.points.map((point) => point.flagged ? 7 : 3),
            data: trend.points.map((point) => {
                const night = nights.find(({run}) => run === point.run);
                return {
                    x: String(point.run), y: point.level,
                    href: night.run_is_kept && runAddress(point.run),
                    tip: [`Run ${point.run}, ${formatTime(night.time_ms)}`,
                        `${trendTitle(trend)}: ${formatPercent(point.percent)} that night`],
                };
            }),
        };
    });
    const labels = nights.map(({run}) => String(run));
    return el("figure", {}, el("figcaption", {}, el("strong", {}, title)),
        chart(`${title} by night; the table below has the figures`, 240, {
            type: "line",
            data: {labels, datasets},
            options: {scales: {
                x: {title: {display: true, text: "Run"}, grid: {display: false}, offset: true},
                y: axis("Level, from 100", {grace: "10%"}),
            }},
        }));
}

/** @param {Night[]} nights @param {Trend[]} trends */
function nightsTable(nights, trends) {
    /** @type {Column<Night>[]} */
    const steps = trends.map((trend) => ({
        title: [metricTitle(trend.metric), el("div", {}, trendTitle(trend))], style: "number",
        cell: ({run}) => trend.points.filter((point) => point.run === run).map((point) => [
            point.flagged && el("abbr", {title: "This step stands out"}, "⚑ "),
            moved(point.percent, formatPercent(point.percent)),
        ]),
    }));
    return table([
        {title: "Night", cell: (night) => night.run_is_kept ?
            link(runAddress(night.run), `Run ${night.run}`) : `Run ${night.run} (removed)`},
        {title: "Time", style: "muted", cell: (night) => formatTime(night.time_ms)},
        {title: "JIT", style: "wide",
            cell: (night) => el("code", {class: "clipped", title: night.jit_version}, night.jit)},
        ...steps,
    ], [...nights].reverse());
}

/** @param {Trend[]} trends @param {(trend: Trend) => string} keyOf */
function groupTrends(trends, keyOf) {
    return [...new Set(trends.map(keyOf))]
        .map((key) => trends.filter((trend) => keyOf(trend) === key));
}

/** @param {Night[]} nights @param {Trend[]} trends the totals, or those of one context */
function trendsSection(nights, trends) {
    const [first] = trends;
    const byMetric = groupTrends(trends, (trend) => trend.metric);
    const listed = nights.filter(({run}) =>
        trends.some((trend) => trend.points.some((point) => point.run === run)));
    return el("section", {class: "trends"},
        first.context && el("h2", {class: "method-title"}, methodName(first), " ",
            el("span", {class: "muted"}, first.tier, " · ", first.collection)),
        el("div", {class: "columns"}, byMetric.map((some) => trendChart(nights, some))),
        nightsTable(listed, byMetric.flat()));
}

/** @param {SeriesHistory} history @param {Query} query */
function historyResult({nights, trends, nearest}, {collection, method}) {
    const shown = trends.filter((trend) => method || trend.collection === (collection || null));
    if (shown.length === 0)
        return [el("p", {class: "empty"}, "No night has figures for that."), nearestNames(nearest)];
    return [
        note("A point opens its run. A large point, or ⚑, is a step that stands out.",
            method && " A method has points for the nights that changed it."),
        groupTrends(shown, (trend) => `${trend.collection} ${trend.context}`)
            .map((some) => trendsSection(nights, some)),
    ];
}

/** @param {Visit} visit */
async function historyView(visit) {
    visit.title = "History";
    const heading = el("h1", {}, "History");
    /** @type {string[]} */
    const names = (await request(["series"])).map((/** @type {{name: string}} */ one) => one.name);
    if (names.length === 0)
        return [heading, el("p", {class: "empty"}, "There is no series yet. Start one with ",
            el("code", {}, "jitfarm nightly"), ".")];

    const series = visit.path[1] || names[0];
    const {metric, collection, method} = visit.query;
    const path = ["series", series];
    /** @type {SeriesHistory} */
    const totals = await request(path, {metric, nights: NIGHTS_SHOWN});
    const collections = new Set(totals.trends.map((trend) => trend.collection).filter(Boolean));
    /** @type {HTMLInputElement} */
    const search = el("input", {
        id: "search", type: "search", value: method, "aria-label": "One method",
        placeholder: "One method: part of its name, then Enter",
        change: () => location.assign(amendedAddress({method: search.value})),
    });
    visit.keys.set("/", () => search.focus());
    return [
        heading,
        el("div", {class: "toolbar"},
            menu("series", series, names.map((name) => [name, name]),
                (changes) => location.assign(addressOf(["history", String(changes.series)]))),
            menu("collection", collection,
                [["", "All collections"], ...[...collections].map((name) => [name, name])]),
            menu("metric", metric, [["", "Size, PerfScore and spills"],
                ...totals.metrics.map((name) => [name, metricTitle(name)])]),
            search),
        !method ? historyResult(totals, visit.query) :
            visit.later(request(path, {metric, collection, method, nights: NIGHTS_SHOWN})
                .then((history) => historyResult(history, visit.query))),
    ];
}
