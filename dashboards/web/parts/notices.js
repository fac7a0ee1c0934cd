/* What went wrong in a run, and what its reader should know before trusting the totals. */
/* exported failuresPanel, noticesPanel, problemsTable, jitsTable, sideLabel, textList */

const FAILURE_OUTCOMES = ["assert", "crash", "hang", "error", "unreached"];

/** @param {string} id @param {string[]} texts */
function textList(id, texts) {
    /** @param {string[]} some */
    const list = (some) => el("ul", {}, some.map((text) => el("li", {}, text)));
    const rest = texts.slice(ITEMS_IN_SIGHT);
    return texts.length > 0 && [list(texts.slice(0, ITEMS_IN_SIGHT)),
        rest.length > 0 && disclosure(id, `${formatNumber(rest.length)} more`, list(rest))];
}

/** @param {RunPage} page @param {string} id @param {(Problem & {target: string})[]} problems */
function problemsTable(page, id, problems) {
    return problems.length > 0 && sortedTable(id, [
        {title: "Contexts", style: "number", cell: (problem) => formatNumber(problem.contexts)},
        {title: "Target", cell: (problem) => problem.target},
        {title: "Side", cell: (problem) => problem.side},
        {title: "Outcome", cell: (problem) => problem.outcome},
        {title: "Message, and the first context", style: "wide", cell: (problem) => [
            el("div", {class: "message"}, problem.note || "(no message)"),
            methodLink(page, problem.target, problem.example),
        ]},
    ], problems, {isFolded: true});
}

/** @param {RunPage} page @param {Report} report */
function failuresPanel(page, report) {
    const problems = report.targets.flatMap(({name, problems}) => problems
        .filter((problem) => FAILURE_OUTCOMES.includes(problem.outcome))
        .map((problem) => ({...problem, target: name})));
    const count = report.targets.reduce((sum, target) => sum + target.statuses.failed, 0);
    return report.failed && el("section", {id: "failures", class: "callout bad"},
        el("h2", {}, "Failures"),
        textList("more-failures", report.notices.failures),
        count > 0 && el("p", {}, countLink(page, {status: "failed"}, count,
            `${countOf(count, "context")} failed`)),
        problemsTable(page, "problems", problems));
}

/** @param {Report} report */
function noticesPanel({notices}) {
    /** @param {string} key @param {string} title @param {string} tone */
    const callout = (key, title, tone) => notices[key].length > 0 &&
        el("section", {class: `callout ${tone}`}, el("h2", {}, title), textList(key, notices[key]));
    return [
        callout("gates_crossed", "Gates crossed", "bad"),
        callout("warnings", "Warnings", "warn"),
    ];
}

/** "dotnet:10 JitEnableCSE=0"
 * @param {Report} report @param {string} side */
function sideLabel(report, side) {
    const jit = report.jits.find((one) => one.side === side);
    return jit && el("code", {}, [jit.label, ...jit.options].join(" "));
}

/** @param {Jit[]} jits */
function jitsTable(jits) {
    return table([
        {title: "Side", cell: (jit) => jit.side},
        {title: "Library", cell: (jit) => jit.file},
        {title: "Version", style: "wraps", cell: (jit) => jit.version || "n/a"},
        {title: "Digest", cell: (jit) => el("code", {title: jit.digest}, jit.digest.slice(0, 12))},
        {title: "Engine", style: "wraps", cell: (jit) => [jit.engine, ...jit.arguments].join(" ")},
        {title: "Options", style: "wraps", cell: (jit) => [jit.options.join(" "), " ",
            el("span", {class: "muted", title: "Added by jitfarm"}, jit.forced_options.join(" "))]},
    ], jits);
}
