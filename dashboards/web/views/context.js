/* One context: its figures, its diff, and how to compile it again. */
/* exported contextView */

/** @param {Row} row */
function contextFigures(row) {
    return el("dl", {class: "figures"}, [...METRIC_TITLES.keys()].map((metric) => {
        const pair = pairOf(row, metric);
        const sides = [row.base, row.diff];
        const [base, diff] = sides.map((side) => [formatAmount(side.figures[metric], metric),
            estimateMark(!pair && side.estimated.includes(metric))]);
        return sides.some((side) => metric in side.figures) && el("div", {},
            el("dt", {}, metricTitle(metric), pair && estimateMark(pair.estimated, pair.unsure)),
            el("dd", {}, base, " → ", diff, pair && pair.delta !== 0 && [" ", moved(
                pair.unsure ? 0 : pair.delta,
                `${formatDelta(pair.delta, metric)} (${formatChange(pair.base, pair.diff)})`)]));
    }));
}

/** @param {RunPage} page @param {ContextDetail} detail */
function otherTargets(page, {row, elsewhere}) {
    const {query, source} = page.visit;
    if (elsewhere[0])
        page.visit.keys.set("t", () =>
            location.assign(contextAddress(page.id, elsewhere[0].target, elsewhere[0], query)));
    const others = page.totals.targets.filter(({name}) => name !== row.target);
    /** @param {string} name @returns {Content} */
    function standingOn(name) {
        const found = elsewhere.find((other) => other.target === name);
        if (!found)
            return el("span", {class: "muted"},
                source.embedded ? `Not in this file for ${name}` : `No diff found for ${name}`);
        return ["On ", link(contextAddress(page.id, name, found, query), name), ": ", found.status,
            found.status === "changed" && METRICS.map((metric) => [", ", metricTitle(metric), " ",
                changeOf(found, metric, metric === "perfscore" ? "percent" : "amount")])];
    }
    return el("div", {id: "elsewhere"}, others.map(({name}) => el("p", {}, standingOn(name))));
}

/** @param {Visit} visit @param {string} name @param {string} title @param {string} key */
function viewSwitch(visit, name, title, key) {
    const isOn = Boolean(visit.query[name]);
    const click = () => location.replace(amendedAddress({[name]: isOn ? "" : "1"}));
    visit.keys.set(key, click);
    return el("button", {
        id: name, type: "button", class: "switch", "aria-pressed": String(isOn), click,
        title: `Key: ${key}`,
    }, title);
}

/** @param {RunPage} page @param {Row} row */
function contextToolbar({visit, id}, row) {
    const around = neighboursOf(contextAddress(id, row.target, row));
    /** @param {string} address @param {string} title @param {string} key */
    const neighbour = (address, title, key) => {
        const href = address + addressOf([], visit.query).slice("#/".length);
        visit.keys.set(key, () => address && location.replace(href));
        return address && el("a", {href, title: `Key: ${key}`}, title);
    };
    visit.keys.set("j", () => stepThrough(".diff .change", 1))
        .set("k", () => stepThrough(".diff .change", -1));
    return el("div", {class: "toolbar sticky"},
        viewSwitch(visit, "unified", "Unified", "u"),
        !visit.source.embedded && [
            viewSwitch(visit, "whole", "Whole method", "w"),
            viewSwitch(visit, "comments", "Comments", "c"),
            viewSwitch(visit, "gc", "GC lines", "g"),
            viewSwitch(visit, "addresses", "Addresses", "a"),
        ],
        el("span", {class: "muted spacer"}, el("kbd", {}, "j"), " ", el("kbd", {}, "k"),
            " next and previous change"),
        neighbour(around.previous, "← Previous context", "p"),
        neighbour(around.next, "Next context →", "n"));
}

/** @param {string} title @param {string} command */
function commandBlock(title, command) {
    const code = el("code", {}, command);
    return el("div", {class: "command"},
        el("div", {class: "toolbar"}, el("strong", {}, title), copyButton(code)),
        el("pre", {}, code));
}

/** @param {RunPage} page @param {ContextDetail} detail */
function contextListing({visit}, {hunks, is_cut: isCut}) {
    if (!hunks)
        return el("p", {class: "empty"}, "There is no listing to show.");
    const listing = diffTable(hunks, {
        isUnified: Boolean(visit.query.unified), isWhole: Boolean(visit.query.whole),
    });
    return [
        !listing.querySelector(".change") && note("The listings do not differ in this view."),
        listing,
        isCut && el("p", {class: "callout warn"}, "The diff is too long, and is cut here."),
    ];
}

/** @param {RunPage} page @param {string[]} place its target, collection and context */
async function contextView(page, place) {
    const {comments, gc, addresses} = page.visit.query;
    const detail = await page.visit.source.context(page.id, place, {comments, gc, addresses});
    const {row, commands} = detail;
    page.visit.title = row.method || row.context;
    return [
        el("h1", {class: "method-title"}, methodName(row)),
        el("p", {class: "muted"}, badge(row.status), " ",
            [row.target, row.tier, row.collection, row.context].filter(Boolean).join(" · ")),
        [{name: "base", ...row.base}, {name: "diff", ...row.diff}].map(({name, outcome, note}) =>
            outcome !== "compiled" && el("p", {class: "callout warn message"},
                `In the ${name}: ${outcome}`, note && `: ${note}`)),
        contextFigures(row),
        otherTargets(page, detail),
        row.pattern && el("p", {}, "Pattern: ", link(runAddress(page.id, ["contexts"], {
            target: row.target, pattern: row.pattern,
        }), patternSteps(row.pattern))),
        contextToolbar(page, row),
        contextListing(page, detail),
        commands && section("Reproduce", commandBlock("Base", commands.base),
            commandBlock("Diff", commands.diff)),
        !commands && page.totals.jits.length > 0 && section("Reproduce",
            commandBlock("This prints both commands", showCommand(row, row.target))),
    ];
}
