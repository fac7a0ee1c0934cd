/* Reads a unified diff, and works out which of its lines and operands correspond. */
/* exported readHunks, changedTokens */

/** If removed lines times added lines exceeds this, they are simply paired in order. */
const ALIGN_CELLS_MAX = 40000;
const TOKEN = /\s+|[\w.$@`]+|[^]/gu;

/** @param {string} text */
function tokensOf(text) {
    return text.match(TOKEN) || [];
}

/**
 * Aligns two lists: the index pairs, in order, with the highest total score. 0 makes no pair.
 * @template Item
 * @param {Item[]} left @param {Item[]} right @param {(one: Item, other: Item) => number} score
 */
function alignment(left, right, score) {
    if (left.length * right.length > ALIGN_CELLS_MAX)
        return left.map((_, i) => [i, i]).filter(([i]) => right[i] && score(left[i], right[i]));
    const best = [...left, null].map(() => new Float64Array(right.length + 1));
    for (let i = left.length - 1; i >= 0; i--)
        for (let j = right.length - 1; j >= 0; j--)
            best[i][j] = Math.max(best[i + 1][j], best[i][j + 1],
                best[i + 1][j + 1] + score(left[i], right[j]));
    const pairs = [];
    for (let i = 0, j = 0; i < left.length && j < right.length;) {
        if (best[i][j] === best[i + 1][j])
            i++;
        else if (best[i][j] === best[i][j + 1])
            j++;
        else
            pairs.push([i++, j++]);
    }
    return pairs;
}

/** Two lines are alike if they share their mnemonic, or else all of their operands.
 * @param {string[]} one @param {string[]} other words */
function likeness(one, other) {
    const shared = one.filter((word, i) => word === other[i]).length;
    const isAlike = one[0] === other[0] ||
        (one.length > 1 && one.length === other.length && shared === one.length - 1);
    return isAlike ? 1 + shared / Math.max(one.length, other.length) : 0;
}

/** @param {DiffLine[]} removed @param {DiffLine[]} added @returns {LinePair[]} */
function pairLines(removed, added) {
    const words = [removed, added].map((lines) =>
        lines.map((line) => line.text.trim().split(/[\s,]+/)));
    const pairs = [];
    let [i, j] = [0, 0];
    const end = [removed.length, added.length];
    for (const [nextI, nextJ] of [...alignment(words[0], words[1], likeness), end]) {
        while (i < nextI || j < nextJ) {
            const base = i < nextI ? removed[i++] : null;
            pairs.push({base, diff: j < nextJ ? added[j++] : null});
        }
        if (i < removed.length)
            pairs.push({base: removed[i++], diff: added[j++], areAlike: true});
    }
    return pairs;
}

/** Each line's tokens, with those marked that the other line lacks.
 * @param {string} base @param {string} diff */
function changedTokens(base, diff) {
    const sides = [base, diff].map((text) =>
        tokensOf(text).map((token) => ({token, isChanged: token.trim() !== ""})));
    const [left, right] = sides.map((tokens) => tokens.filter((token) => token.isChanged));
    const pairs = left.length === right.length ?
        left.map((_, i) => [i, i]).filter(([i]) => left[i].token === right[i].token) :
        alignment(left, right, (one, other) => Number(one.token === other.token));
    for (const [i, j] of pairs)
        left[i].isChanged = right[j].isChanged = false;
    return sides;
}

/** @param {string} hunks @returns {DiffBlock[]} runs of unchanged lines, changes and gaps */
function readHunks(hunks) {
    /** @type {{kind: DiffBlock["kind"], base: DiffLine[], diff: DiffLine[]}[]} */
    const runs = [];
    let [base, diff] = [1, 1];
    for (const line of hunks.split("\n").filter(Boolean)) {
        const header = /^@@ -(\d+),\d+ \+(\d+),\d+ @@/.exec(line);
        if (header)
            [base, diff] = header.slice(1).map(Number);
        if (header && base <= 1)
            continue;
        const kind = line[0] === " " ? "same" : "+-".includes(line[0]) ? "change" : "gap";
        if (!runs.length || runs[runs.length - 1].kind !== kind)
            runs.push({kind, base: [], diff: []});
        const run = runs[runs.length - 1];
        if (" -".includes(line[0]))
            run.base.push({number: base++, text: line.slice(1)});
        if (" +".includes(line[0]))
            run.diff.push({number: diff++, text: line.slice(1)});
    }
    return runs.map((run) => ({
        kind: run.kind,
        pairs: run.kind === "change" ? pairLines(run.base, run.diff) :
            run.base.map((line, i) => ({base: line, diff: run.diff[i]})),
    }));
}
