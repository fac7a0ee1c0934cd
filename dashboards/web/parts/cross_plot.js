/* The plot of each method's change on one target against its change on another. */
/* exported crossPlot, CROSS_PERCENT_MAX */

/** Percentages past this are drawn at the edge. */
const CROSS_PERCENT_MAX = 100;
const TIP_NAME_LETTERS = 48;

/** @param {RunPage} page @param {Join} join @returns {(Datum & Point & {kind: string})[]} */
function crossPoints(page, join) {
    /** @param {JoinHalf} half */
    const position = ({base, diff}) => join.metric === "spills" || base === diff ? diff - base :
        Math.min(100 * (diff - base) / base, CROSS_PERCENT_MAX);
    const {metric, targets: [first, second]} = join;
    const points = joinKinds(join).flatMap(({kind}) => join.methods
        .filter((one) => one.kind === kind).map((one, index) => {
            const {target, row} = worseHalf(join, one);
            const place = listPlace("cross", {first, second, metric, kind}, index);
            return one.targets.every((half) => half.base !== null && !half.unsure) && {
                kind, x: position(one.targets[0]), y: position(one.targets[1]),
                href: contextAddress(page.id, target, row, place),
                tip: [(one.method || "").replace(/\(.*/, "").slice(-TIP_NAME_LETTERS),
                    ...one.targets.map((half, i) =>
                        `${join.targets[i]}: ${halfChange(half, metric)}`)],
            };
        })).filter(Boolean);
    const counts = new Map();
    for (const {x, y} of points)
        counts.set(`${x} ${y}`, (counts.get(`${x} ${y}`) || 0) + 1);
    for (const {x, y, tip} of points)
        if (counts.get(`${x} ${y}`) > 1)
            tip.push(`and ${formatNumber(counts.get(`${x} ${y}`) - 1)} more at this point`);
    return points;
}

/** @param {RunPage} page @param {Join} join */
function crossPlot(page, join) {
    const points = crossPoints(page, join);
    const unit = join.metric === "spills" ? "" : ", %";
    return zoomable(`zoom-${join.metric}`, (area) => {
        const datasets = joinKinds(join).map(({kind, title, pointStyle, tone, radius}) => ({
            label: title, pointStyle, radius, borderWidth: 0, clip: false,
            backgroundColor: `${colour(tone)}b0`,
            data: points.filter((point) => point.kind === kind && isWithin(area, point)),
        }));
        const [x, y] = join.targets.map((target, i) => axis(
            `${target}: change in ${metricTitle(join.metric)}${unit}`,
            area ? {min: area[2 * i], max: area[2 * i + 1], ticks: {includeBounds: false}} : {}));
        return chart(`Each method's change on ${join.targets.join(" against ")}`, 520, {
            type: "scatter", data: {datasets},
            options: {scales: {x, y}, interaction: {mode: "nearest", axis: "xy", intersect: false}},
        });
    });
}
