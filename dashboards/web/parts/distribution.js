/* Histograms of how far the contexts with diffs moved. */
/* exported distributionCharts, distributionOf, bucketTitles, figuresOf */

/** Any of the metric's, for its buckets.
 * @param {Report} report @param {string} metric */
function distributionOf(report, metric) {
    return report.targets.flatMap((target) => target.distributions)
        .find((distribution) => distribution.metric === metric);
}

/** The filter for the contexts that a measure counts.
 * @param {{estimated: boolean}} measure */
function figuresOf({estimated}) {
    return estimated ? "estimated" : "printed";
}

/** @param {Distribution} distribution @param {number} bucket @param {string} sign */
function bucketTitles({edges, unit}, bucket, sign) {
    const [least, next] = edges.slice(bucket);
    const mark = unit === "percent" ? "%" : "";
    const most = unit === "percent" ? next : next - 1;
    const range = !next ? `${least}${mark} or more` : least === most ? `${least}` :
        `${least} to ${most}${mark}`;
    return {short: least ? `${sign}${least}` : `${sign}0`, range};
}

/** @param {RunPage} page @param {Target} target @param {Distribution} distribution */
function distributionChart(page, {name: target, metrics}, distribution) {
    const {metric, estimated, down, up, unchanged} = distribution;
    const {unsure} = metrics.find((one) => one.metric === metric && one.estimated === estimated);
    /** @param {number[]} counts @param {string} sign @param {string} direction */
    const bars = (counts, sign, direction) => counts.map((count, bucket) => {
        const {short, range} = bucketTitles(distribution, bucket, sign);
        return {
            x: short, y: count, tip: `${countOf(count, "context")} ${direction} by ${range}`,
            href: count > 0 && countedAddress(page, {
                target, metric, direction, figures: figuresOf(distribution), bucket: String(bucket),
                sort: distribution.unit === "percent" && "percent",
            }, count),
        };
    });
    const data = [...bars(down, "-", "better").reverse(), ...bars(up, "+", "worse")];
    const [better, worse] = [down, up].map((counts) => counts.reduce((sum, n) => sum + n, 0));
    const label = data.filter((bar) => bar.y).map((bar) => bar.tip).join("; ");
    const none = unsure ? "No sure change." : "None moved.";
    return el("figure", {},
        el("figcaption", {}, el("strong", {}, metricTitle(metric)), estimateMark(estimated), " ",
            el("span", {class: "muted"}, `${formatNumber(better)} better, ` +
                `${formatNumber(worse)} worse, ${formatNumber(unchanged)} unchanged`,
            unsure > 0 && `, ${formatNumber(unsure)} unsure`)),
        better + worse === 0 ? el("p", {class: "empty"}, none) : chart(label, 150, {
            type: "bar",
            data: {datasets: [{
                data, categoryPercentage: 0.95,
                backgroundColor: data.map((_, i) => colour(i < down.length ? "fall" : "rise")),
            }]},
            options: {
                interaction: {mode: "index", intersect: false},
                scales: {
                    x: axis(`Moved by at least${distribution.unit === "percent" ? ", %" : ""}`, {
                        grid: {display: false},
                        ticks: {autoSkip: false, maxRotation: 0, font: {size: 10}},
                    }),
                    y: axis("", {ticks: {precision: 0, maxTicksLimit: 4}}),
                },
            },
        }));
}

/** @param {RunPage} page @param {Target} target */
function distributionCharts(page, target) {
    return section("Distribution of changes", el("div", {class: "columns"},
        target.distributions.map((one) => distributionChart(page, target, one))));
}
