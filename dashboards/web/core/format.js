/* Numbers and times, written as the other reports write them: 1,234, +12, -0.50%, n/a. */
/* exported METRICS, metricTitle, formatNumber, formatAmount, formatDelta, formatPercent,
   formatChange, formatBytes, formatDuration, formatTime, countOf, moved, estimateMark, badge,
   timeAgo, ageTimes */

/** The metrics that every table has. */
const METRICS = ["bytes", "perfscore", "spills"];

const METRIC_TITLES = new Map([
    ["bytes", "Size"],
    ["perfscore", "PerfScore"],
    ["spills", "Spills"],
    ["spill_weight", "Spill weight"],
    ["instructions", "Instructions"],
]);

/** A sign for each verdict and state, so that colour is never the only cue. */
const BADGES = new Map([
    ["improved", ["good", "▼"]],
    ["regressed", ["bad", "▲"]],
    ["faster", ["good", "▼"]],
    ["slower", ["bad", "▲"]],
    ["inconclusive", ["warn", "?"]],
    ["mixed", ["warn", "◆"]],
    ["no diffs", ["plain", "="]],
    ["no data", ["warn", "?"]],
    ["running", ["busy", "●"]],
    ["busy", ["busy", "●"]],
    ["failed", ["bad", "✕"]],
    ["incomplete", ["bad", "✕"]],
    ["refused", ["bad", "✕"]],
    ["set-aside", ["bad", "✕"]],
    ["lost", ["bad", "✕"]],
    ["interrupted", ["bad", "✕"]],
    ["outage", ["bad", "✕"]],
    ["silent", ["warn", "?"]],
    ["waiting", ["warn", "○"]],
    ["straggler", ["warn", "◆"]],
    ["damaged", ["bad", "✕"]],
]);

const WHOLE = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});
const HUNDREDTHS = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: 2, maximumFractionDigits: 2,
});

/** @param {string} metric */
function metricTitle(metric) {
    return METRIC_TITLES.get(metric) || metric;
}

/** @param {number} value */
function formatNumber(value) {
    return WHOLE.format(value);
}

/** @param {number | undefined} value @param {string} metric */
function formatAmount(value, metric) {
    if (typeof value !== "number")
        return "n/a";
    if (Math.abs(value) >= 1e15)
        return value.toExponential(3);
    const isScore = metric === "perfscore" || metric.endsWith("_weight");
    return (isScore || !Number.isInteger(value) ? HUNDREDTHS : WHOLE).format(value);
}

/** @param {number} value */
function signOf(value) {
    return ["-", "", "+"][Math.sign(value) + 1];
}

/** @param {number} delta @param {string} metric */
function formatDelta(delta, metric) {
    return delta === 0 ? "0" : signOf(delta) + formatAmount(Math.abs(delta), metric);
}

/** @param {number | null} percent */
function formatPercent(percent) {
    if (typeof percent !== "number")
        return "n/a";
    return `${signOf(percent)}${formatAmount(Math.abs(percent), "perfscore")}%`;
}

/** @param {number} base @param {number} diff */
function formatChange(base, diff) {
    if (base === 0)
        return diff === 0 ? formatPercent(0) : "new";
    return formatPercent(100 * (diff - base) / base);
}

/** @param {number} bytes */
function formatBytes(bytes) {
    const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
    const unit = ["B", "KiB", "MiB", "GiB", "TiB"][power];
    return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${unit}`;
}

/** @param {number} ms */
function formatDuration(ms) {
    if (ms < 9950)
        return `${(Math.max(ms, 0) / 1000).toFixed(1)} s`;
    const seconds = Math.round(ms / 1000);
    const minutes = Math.floor(seconds / 60);
    if (minutes === 0)
        return `${seconds} s`;
    return minutes < 60 ? `${minutes} min ${seconds % 60} s` :
        `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** In the reader's time zone: "2026-03-01 14:05".
 * @param {number} unixMs */
function formatTime(unixMs) {
    const local = new Date(unixMs - new Date(unixMs).getTimezoneOffset() * 60000);
    return local.toISOString().slice(0, 16).replace("T", " ");
}

/** @param {number} unixMs */
function formatAge(unixMs) {
    const minutes = Math.floor((Date.now() - unixMs) / 60000);
    const recent = minutes < 1 ? "just now" : `${minutes} min ago`;
    return minutes < 60 ? recent : formatTime(unixMs);
}

/** ageTimes() keeps it true.
 * @param {number} unixMs */
function timeAgo(unixMs) {
    return el("time", {datetime: new Date(unixMs).toISOString(), title: formatTime(unixMs)},
        formatAge(unixMs));
}

function ageTimes() {
    for (const time of document.querySelectorAll("time")) {
        const age = formatAge(Date.parse(time.dateTime));
        if (time.textContent !== age)
            time.textContent = age;
    }
}

/** @param {number} count @param {string} noun */
function countOf(count, noun) {
    return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Colours `text` by the sign of `delta`: a fall is good and a rise is bad.
 * @param {number} delta @param {Content} text */
function moved(delta, text) {
    return el("span", {class: ["good", "faint", "bad"][Math.sign(delta || 0) + 1]}, text);
}

/** @param {boolean} estimated @param {boolean} [unsure] */
function estimateMark(estimated, unsure) {
    const doubt = "This estimate may point the wrong way, so it is in no total, verdict or gate";
    if (unsure)
        return [" ", el("abbr", {title: doubt}, "unsure")];
    const title = "Estimated from the machine code, because the JIT printed no such figure";
    return estimated && [" ", el("abbr", {title}, "est.")];
}

/** @param {string} word a verdict, a state or a status @param {string} [text] */
function badge(word, text = word) {
    const [tone, sign] = BADGES.get(word) || ["plain", ""];
    return el("span", {class: `badge ${tone}`},
        sign && el("span", {"aria-hidden": "true"}, `${sign} `), text);
}
