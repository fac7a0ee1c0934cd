/* Chart.js in the page's colours. Beside every chart, a table or text gives the same
 * information. */
/* exported chart, drawPendingCharts, colour, axis */

/** @type {Map<HTMLCanvasElement, ChartConfig>} */
const pendingCharts = new Map();

/** @param {string} name a colour of style/base.css */
function colour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {string} title @param {object} [more] */
function axis(title, more = {}) {
    return {
        title: {display: Boolean(title), text: title},
        grid: {
            drawBorder: false,
            /** @param {{tick?: {value: number}}} line */
            color: (line) => colour(line.tick && line.tick.value === 0 ? "faint" : "line"),
        },
        ...more,
    };
}

/**
 * A datum with a `tip` shows it under the pointer, and one with an `href` is a link.
 * @param {string} label what it shows, for those who cannot see it
 * @param {number} heightPx
 * @param {ChartConfig} config
 */
function chart(label, heightPx, config) {
    const canvas = el("canvas", {role: "img", "aria-label": label});
    const frame = el("div", {class: "chart"}, canvas);
    frame.style.height = `${heightPx}px`;
    /** @param {{datasetIndex: number, index: number}[]} hits */
    const hrefOf = ([hit]) => hit && config.data.datasets[hit.datasetIndex].data[hit.index].href;
    config.options = {
        animation: false,
        maintainAspectRatio: false,
        locale: "en-US",
        interaction: {mode: "nearest", intersect: true},
        /** @param {Event} event @param {[]} hits */
        onHover: (event, hits) => canvas.classList.toggle("pointing", Boolean(hrefOf(hits))),
        /** @param {Event} event @param {[]} hits */
        onClick: (event, hits) => hrefOf(hits) && location.assign(String(hrefOf(hits))),
        plugins: {
            legend: {
                display: config.data.datasets.some((dataset) => dataset.label),
                position: "bottom",
                labels: {usePointStyle: true, boxHeight: 7},
            },
            tooltip: {
                displayColors: false,
                /** Many points can lie on one spot, and a click opens the first.
                 * @param {unknown} item @param {number} index */
                filter: (item, index) => index === 0,
                /** @type {{title: () => string, label: (item: {raw: Datum}) => Datum["tip"]}} */
                callbacks: {title: () => "", label: (item) => item.raw.tip},
            },
        },
        ...config.options,
    };
    pendingCharts.set(canvas, config);
    return frame;
}

/** Draws the charts that have come onto the page, and frees those that have left it. */
function drawPendingCharts() {
    for (const drawn of Object.values(Chart.instances))
        if (!drawn.canvas.isConnected)
            drawn.destroy();
    Chart.defaults.color = colour("muted");
    Chart.defaults.font = {...Chart.defaults.font, family: colour("sans"), size: 11};
    for (const [canvas, config] of pendingCharts) {
        if (canvas.isConnected) {
            pendingCharts.delete(canvas);
            new Chart(canvas, config);
        }
    }
}
