/* The trends of a nightly series. */
/* exported historyView */

const NIGHTS_SHOWN = 120;
const START_LABEL = "Start";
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

/** "dotnet:10 JitEnableCSE=0"
 * @param {Night} night */
function nightLabel({jit, options}) {
    return [jit, options].filter(Boolean).join(" ");
}

/** @param {Trend} trend @param {TrendPoint} point */
function stepFigures({metric}, {base, diff}) {
    return `${formatAmount(base, metric)} → ${formatAmount(diff, metric)}`;
}

/** A line from before the first night. It stays level until each step, and breaks where a step is
 * missing.
 * @param {Night[]} nights @param {Trend} trend @returns {(Datum & {radius: number})[]} */
function trendLine(nights, trend) {
    const labels = [START_LABEL, ...nights.map(({run}) => String(run))];
    return trend.points.flatMap((point, i) => {
        const index = nights.findIndex(({run}) => run === point.run);
        const night = nights[index];
        const earlier = trend.points[i - 1];
        const before = point.base && point.diff ? point.level / (1 + point.percent / 100) :
            earlier ? earlier.level : point.base && 100;
        /** @param {string} x @param {number | null} y */
        const bare = (x, y) => ({x, y, radius: 0, href: "", tip: `Before run ${point.run}`});
        return [
            !earlier && index > 0 && bare(START_LABEL, before),
            point.follows_gap && bare(labels[index], null),
            (!earlier || point.follows_gap || String(earlier.run) !== labels[index]) &&
                bare(labels[index], before),
            {
                x: String(point.run), y: point.level, radius: point.flagged ? 7 : 3,
                href: night.run_is_kept && runAddress(point.run),
                tip: [`Run ${point.run}, ${formatTime(night.time_ms)}`, nightLabel(night),
                    `${trendTitle(trend)}: ${stepFigures(trend, point)}`,
                    `${formatPercent(point.percent)} that night`],
            },
        ].filter(Boolean);
    });
}

/** @param {Night[]} nights @param {Trend[]} trends those of one metric */
function trendChart(nights, trends) {
    const title = metricTitle(trends[0].metric);
    const datasets = trends.map((trend, i) => {
        const {tone, borderDash, pointStyle} = LINE_STYLES[i % LINE_STYLES.length];
        const data = trendLine(nights, trend);
        return {
            label: trendTitle(trend), borderDash, pointStyle, borderWidth: 1.5, hitRadius: 6, data,
            borderColor: colour(tone), backgroundColor: colour(tone), clip: false,
            pointRadius: data.map(({radius}) => radius),
        };
    });
    const labels = [START_LABEL, ...nights.map(({run}) => String(run))];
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

/** @param {string} id @param {Night[]} nights @param {Trend[]} trends */
function nightsTable(id, nights, trends) {
    /** @type {Column<Night>[]} */
    const steps = trends.map((trend) => {
        const points = new Map(trend.points.map((point) => [point.run, point]));
        return {
            title: [metricTitle(trend.metric), " ", el("div", {}, trendTitle(trend))],
            style: "number", value: ({run}) => points.has(run) ? points.get(run).percent : NaN,
            cell: ({run}) => [points.get(run)].map((point) => point && [
                el("div", {class: "muted"}, point.follows_gap && el("abbr", {
                    title: "It had changed on a night that could not compare it",
                }, "gap "), stepFigures(trend, point), " "),
                point.flagged && el("abbr", {title: "This step stands out"}, "⚑ "),
                moved(point.percent, formatPercent(point.percent)),
            ]),
        };
    });
    return sortedTable(id, [
        {title: "Night", style: "name", cell: (night) => night.run_is_kept ?
            link(runAddress(night.run), `Run ${night.run}`) : `Run ${night.run} (removed)`},
        {title: "Time", style: "muted", cell: (night) => formatTime(night.time_ms)},
        {title: "JIT", style: "wide wraps",
            cell: (night) => el("code", {title: night.jit_version}, nightLabel(night))},
        ...steps,
    ], [...nights].reverse());
}

/** @param {Trend[]} trends @param {(trend: Trend) => string} keyOf */
function groupTrends(trends, keyOf) {
    return [...new Set(trends.map(keyOf))]
        .map((key) => trends.filter((trend) => keyOf(trend) === key));
}

/** @param {Night[]} nights @param {Trend[]} trends the totals, or those of one context
 * @param {number} index */
function trendsSection(nights, trends, index) {
    const [first] = trends;
    const byMetric = groupTrends(trends, (trend) => trend.metric);
    const listed = nights.filter(({run}) =>
        trends.some((trend) => trend.points.some((point) => point.run === run)));
    return el("section", {class: "trends"},
        first.context && el("h2", {class: "method-title"}, methodName(first), " ",
            el("span", {class: "muted"}, first.tier, " · ", first.collection)),
        el("div", {class: "columns"}, byMetric.map((some) => trendChart(nights, some))),
        nightsTable(`nights-${index}`, listed, byMetric.flat()));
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
            .map((some, i) => trendsSection(nights, some, i)),
    ];
}

/** @param {Visit} visit */
async function historyView(visit) {
    visit.title = "History";
    const heading = el("h1", {}, "History");
    /** @type {{name: string, nights: number}[]} */
    const all = await request(["series"]);
    const names = all.map(({name}) => name);
    if (names.length === 0)
        return [heading, el("p", {class: "empty"}, "There is no series yet. Start one with ",
            el("code", {}, "jitfarm nightly"), ".")];

    const series = visit.path[1] || names[0];
    const {metric, collection, method, nights: span = "latest"} = visit.query;
    const nights = span !== "all" && NIGHTS_SHOWN;
    const path = ["series", series];
    /** @type {SeriesHistory} */
    const totals = await request(path, {metric, nights});
    const {nights: count} = all.find(({name}) => name === series);
    const collections = new Set(totals.trends.map((trend) => trend.collection).filter(Boolean));
    /** @type {HTMLInputElement} */
    const search = el("input", {
        id: "search", type: "search", value: method, "aria-label": "One method",
        placeholder: "One method: part of its name, then Enter",
        change: () => location.assign(amendedAddress({method: search.value.trim()})),
    });
    visit.keys.set("/", () => search.focus());
    return [
        heading,
        el("div", {class: "toolbar"},
            menu("series", series, names.map((name) => [name, name]),
                (changes) => location.assign(addressOf(["history", String(changes.series)]))),
            menu("collection", collection,
                [["", "All collections"], ...[...collections].map((name) => [name, name])]),
            menu("metric", metric, [["", "The main metrics"],
                ...totals.metrics.map((name) => [name, metricTitle(name)])]),
            count > NIGHTS_SHOWN && choice("nights", span, ["latest", "all"], (value) =>
                value === "all" ? `All ${countOf(count, "night")}` : `The latest ${NIGHTS_SHOWN}`),
            search),
        !method ? historyResult(totals, visit.query) :
            visit.later(request(path, {metric, collection, method, nights})
                .then((history) => historyResult(history, visit.query))),
    ];
}
