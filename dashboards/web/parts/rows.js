/* How a context appears in a list. */
/* exported pairOf, methodName, isHeld, methodLink, changeOf, percentOf, countLink, commandLine,
   nearestNames */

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

/** Whether its diff can be opened, which report.html's limit may prevent.
 * @param {RunPage} page @param {string} target @param {Named} row */
function isHeld({visit: {source: {embedded}}}, target, row) {
    return !embedded || embedded.contexts.some((held) => held.row.target === target &&
        held.row.context === row.context && held.row.collection === row.collection);
}

/** @param {RunPage} page @param {string} target @param {Named} row
 * @param {Query} [place] from listPlace(), if the row is one of a list */
function methodLink(page, target, row, place) {
    const isAbsent = !isHeld(page, target, row);
    const tier = row.tier && row.tier !== "FullOpts" && el("span", {class: "tag"}, row.tier);
    return el(isAbsent ? "span" : "a", {
        href: !isAbsent && contextAddress(page.id, target, row, place),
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

/** @param {Row} row @param {string} metric */
function percentOf(row, metric) {
    const pair = pairOf(row, metric);
    return pair && formatChange(pair.base, pair.diff);
}

/** A count that opens what it counts. report.html may hold fewer, and then says so.
 * @param {RunPage} page @param {Query} filter @param {number} count @param {string} [text] */
function countLink(page, filter, count, text = formatNumber(count)) {
    return count === 0 ? text : link(countedAddress(page, filter, count), text);
}

/** @param {RunPage} page @param {Query} filter @param {number} count */
function countedAddress({id, visit}, filter, count) {
    return runAddress(id, ["contexts"], {...filter, of: Boolean(visit.source.embedded) && count});
}

/** A jitfarm command, quoted for a shell.
 * @param {string[]} words */
function commandLine(words) {
    return ["jitfarm", ...words].map((word) =>
        /^[\w@.:/=-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`).join(" ");
}

/** Links that search again for each suggestion.
 * @param {string[]} [names] */
function nearestNames(names = []) {
    return names.length > 0 && el("p", {id: "nearest"}, "The nearest names are: ",
        names.map((method) => el("div", {}, link(amendedAddress({method, offset: ""}), method))));
}
