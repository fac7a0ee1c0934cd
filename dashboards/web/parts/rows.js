/* How a context appears in a list. */
/* exported pairOf, methodName, methodLink, changeOf, rememberList, neighboursOf, showCommand */

/** The list that the reader last came from.
 * @type {string[]} */
let recentList = [];

/** Null unless both sides have the figure, both printed or both estimated.
 * @param {Row} row @param {string} metric */
function pairOf(row, metric) {
    const [base, diff] = [row.base.figures[metric], row.diff.figures[metric]];
    const estimated = row.base.estimated.includes(metric);
    const isKnown = base !== undefined && diff !== undefined &&
        estimated === row.diff.estimated.includes(metric);
    const unsure = (row.unsure || []).includes(metric);
    return isKnown ? {base, diff, delta: diff - base, estimated, unsure} : null;
}

/** The whole name, with the namespace and the signature dimmed.
 * @param {Named} row */
function methodName(row) {
    const name = row.method || "(unnamed)";
    const parts = /^((?:\w+\.)*)([^(]*)([^]*)$/.exec(name);
    return el("span", {class: "method"}, el("span", {class: "muted namespace"}, parts[1]),
        el("span", {}, parts[2]), el("span", {class: "muted signature"}, parts[3]));
}

/** @param {RunPage} page @param {string} target @param {Named} row */
function methodLink(page, target, row) {
    const {embedded} = page.visit.source;
    const isAbsent = embedded && !embedded.contexts.some((held) => held.row.target === target &&
        held.row.context === row.context && held.row.collection === row.collection);
    const tier = row.tier && row.tier !== "FullOpts" && el("span", {class: "tag"}, row.tier);
    return el(isAbsent ? "span" : "a", {
        href: !isAbsent && contextAddress(page.id, target, row),
        class: "clipped named", title: row.method,
    }, tier, methodName(row));
}

/** @param {Row} row @param {string} metric @param {"amount" | "percent"} form */
function changeOf(row, metric, form) {
    const pair = pairOf(row, metric);
    if (!pair)
        return el("span", {class: "faint"}, "n/a");
    const text = form === "amount" ? formatDelta(pair.delta, metric) :
        formatChange(pair.base, pair.diff);
    return [moved(pair.unsure ? 0 : pair.delta, text), estimateMark(pair.estimated, pair.unsure)];
}

/** @param {Row} row @param {string} target */
function showCommand(row, target) {
    const quoted = (/** @type {string} */ word) => `'${word.replace(/'/g, "'\\''")}'`;
    return `jitfarm show --full --target ${quoted(target)} ${quoted(row.context)}`;
}

/** Following a link in `list` makes it the one that "next" and "previous" go through.
 * @param {HTMLElement} list */
function rememberList(list) {
    list.addEventListener("click", () => {
        recentList = [...list.querySelectorAll("a.clipped")].map((a) => a.getAttribute("href"));
    });
    return list;
}

/** @param {string} address a context's */
function neighboursOf(address) {
    const index = recentList.indexOf(address);
    return index < 0 ? {} : {previous: recentList[index - 1], next: recentList[index + 1]};
}
