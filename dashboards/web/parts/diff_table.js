/* A diff of two listings, side by side or unified, with the unchanged stretches folded. */
/* exported diffTable */

const LINES_AROUND_CHANGE = 5;
const FOLDED_LINES_MIN = 6;

/** @param {LinePair} pair @returns {Content[]} the base's text and the diff's */
function highlightedPair({base, diff, areAlike}) {
    if (!areAlike)
        return [base && base.text, diff && diff.text];
    return changedTokens(base.text, diff.text).map((tokens) =>
        tokens.map(({token, isChanged}) => isChanged ? el("mark", {}, token) : token));
}

/** @param {DiffLine} line */
function numberCell(line) {
    return el("td", {class: "line-number", "data-number": line && line.number});
}

/** The sign is drawn by the style sheet, so that copied code comes without it.
 * @param {DiffLine} line @param {Content} content @param {string} kind */
function codeCell(line, content, kind) {
    if (!line)
        return el("td", {class: "code absent"});
    const role = /^\s*;/.test(line.text) ? "comment" : /^\S+:$/.test(line.text) ? "label" : "";
    return el("td", {class: `code ${kind} ${role}`}, content);
}

/** @param {LinePair[]} pairs @param {boolean} isChange */
function splitRows(pairs, isChange) {
    return pairs.map((pair) => {
        const [base, diff] = highlightedPair(pair);
        return el("tr", {},
            numberCell(pair.base), codeCell(pair.base, base, isChange ? "removed" : ""),
            numberCell(pair.diff), codeCell(pair.diff, diff, isChange ? "added" : ""));
    });
}

/** @param {LinePair[]} pairs @param {boolean} isChange */
function unifiedRows(pairs, isChange) {
    if (!isChange)
        return pairs.map(({base, diff}) =>
            el("tr", {}, numberCell(base), numberCell(diff), codeCell(diff, diff.text, "")));
    const texts = pairs.map(highlightedPair);
    return [
        ...pairs.map(({base}, i) => base && el("tr", {},
            numberCell(base), numberCell(null), codeCell(base, texts[i][0], "removed"))),
        ...pairs.map(({diff}, i) => diff && el("tr", {},
            numberCell(null), numberCell(diff), codeCell(diff, texts[i][1], "added"))),
    ];
}

/** @param {string} hunks @param {{isUnified?: boolean, isWhole?: boolean}} options */
function diffTable(hunks, {isUnified, isWhole}) {
    const rowsOf = isUnified ? unifiedRows : splitRows;
    const blocks = readHunks(hunks);
    /** @param {Content} content */
    const band = (content) =>
        el("tr", {class: "band"}, el("td", {colspan: isUnified ? 3 : 4}, content));

    /** @param {LinePair[]} pairs @param {number} head @param {number} tail lines left in sight */
    function unchanged(pairs, head, tail) {
        const end = pairs.length - tail;
        if (isWhole || blocks.length === 1 || end - head < FOLDED_LINES_MIN)
            return el("tbody", {}, rowsOf(pairs, false));
        const click = () => {
            replaceContent(body, rowsOf(pairs, false));
            body.focus({preventScroll: true});
        };
        const body = el("tbody", {tabindex: -1},
            rowsOf(pairs.slice(0, head), false),
            band(el("button", {type: "button", class: "quiet", click},
                `Show ${countOf(end - head, "unchanged line")}`)),
            rowsOf(pairs.slice(end), false));
        return body;
    }

    const bodies = blocks.map(({kind, pairs}, i) => {
        if (kind === "gap")
            return el("tbody", {}, band("⋯"));
        if (kind === "change")
            return el("tbody", {class: "change", tabindex: -1}, rowsOf(pairs, true));
        return unchanged(pairs, i > 0 ? LINES_AROUND_CHANGE : 0,
            i + 1 < blocks.length ? LINES_AROUND_CHANGE : 0);
    });
    const columns = isUnified ? ["gutter", "gutter", null] : ["gutter", null, "gutter", null];
    return el("table", {class: "diff"},
        el("colgroup", {}, columns.map((name) => el("col", {class: name}))),
        !isUnified && el("thead", {}, el("tr", {},
            ["Base", "Diff"].map((side) => el("th", {colspan: 2, scope: "col"}, side)))),
        bodies);
}
