/* One context: its figures, its diff, and how to compile it again. */
/* exported contextView */

/** style/phone.css has the same width. */
const PHONE = "(max-width: 700px)";
const CHANGES = ".diff .change";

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

/** A phone has no room for two sides, so there a diff is unified unless the address says not.
 * @param {Visit} visit @param {string} name */
function isSwitchedOn({query}, name) {
    return query[name] ? query[name] !== "0" : name === "unified" && matchMedia(PHONE).matches;
}

/** @param {Visit} visit @param {string} name @param {string} title @param {string} key */
function viewSwitch(visit, name, title, key) {
    const isOn = isSwitchedOn(visit, name);
    const off = name === "unified" && matchMedia(PHONE).matches ? "0" : "";
    const click = () => {
        keepPlaceAmong(CHANGES);
        location.replace(amendedAddress({[name]: isOn ? off : "1"}));
    };
    visit.keys.set(key, click);
    return el("button", {
        id: name, type: "button", class: "switch", "aria-pressed": String(isOn), click,
        title: `Key: ${key}`,
    }, title);
}

/** @param {Visit} visit @param {Neighbours} around */
function contextToolbar(visit, around) {
    /** @param {string} href @param {string} title @param {string} key */
    const neighbour = (href, title, key) => {
        visit.keys.set(key, () => href && location.replace(href));
        return href && el("a", {href, title: `Key: ${key}`}, title);
    };
    visit.keys.set("j", () => stepThrough(CHANGES, 1)).set("k", () => stepThrough(CHANGES, -1));
    return el("div", {class: "toolbar sticky"},
        viewSwitch(visit, "unified", "Unified", "u"),
        !visit.source.embedded && [
            viewSwitch(visit, "whole", "Whole method", "w"),
            viewSwitch(visit, "comments", "Comments", "c"),
            viewSwitch(visit, "gc", "GC lines", "g"),
            viewSwitch(visit, "addresses", "Addresses", "a"),
        ],
        el("span", {class: "muted spacer keys"}, el("kbd", {}, "j"), " ", el("kbd", {}, "k"),
            " next and previous change"),
        around.trouble && el("span", {class: "warn"}, `The list is lost: ${around.trouble}`),
        neighbour(around.previous, "← Previous context", "p"),
        around.list && el("a", {id: "list", href: around.list}, `Row ${visit.query.row}`),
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
        isUnified: isSwitchedOn(visit, "unified"), isWhole: isSwitchedOn(visit, "whole"),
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
    const [detail, around] = await Promise.all([
        page.visit.source.context(page.id, place, {comments, gc, addresses}),
        neighboursOf(page).catch((error) => ({trouble: String(error.message)})),
    ]);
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
        contextToolbar(page.visit, around),
        contextListing(page, detail),
        commands && section("Reproduce", commandBlock("Base", commands.base),
            commandBlock("Diff", commands.diff)),
        !commands && runNameOf(page) && section("Reproduce",
            commandBlock("This prints both commands", commandLine([
                "show", "--run", runNameOf(page), "--full", "--target", row.target,
                "--collection", row.collection, row.context,
            ])),
            note("Add the --state or --farm that the run had, if any.")),
    ];
}
