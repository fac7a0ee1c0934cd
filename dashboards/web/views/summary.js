/* The first tab of a run: failures, totals, and then one target in depth. */
/* exported summaryView, timingList */

/** @param {Target} target @returns {ShortList} */
function timingList({name, worth_timing: rows}) {
    return {id: "timing", target: name, rows, title: "Method", figures: [
        {title: "PerfScore", style: "number", cell: (row) => changeOf(row, "perfscore", "percent")},
    ]};
}

/** @param {RunPage} page @param {Report} report @param {Target} target */
function targetDetails(page, report, target) {
    const reasons = target.problems.filter(({outcome}) => !FAILURE_OUTCOMES.includes(outcome))
        .map((problem) => ({...problem, target: target.name}));
    const counters = movedCounters(target);
    const jits = report.jits.filter((jit) => jit.target === target.name);
    const notes = [...report.notices.gates_held, ...report.notices.skips, ...report.notices.notes];
    return [
        counters.length > 0 &&
            disclosure("counters", "Other counters that moved",
                countersTable("counters", counters)),
        target.worth_timing.length > 0 && disclosure("timing", "Benchmark methods worth timing",
            shortListTable(page, timingList(target))),
        reasons.length > 0 && disclosure("misses", "Why contexts were not compared",
            problemsTable(page, "misses", reasons)),
        notes.length > 0 && disclosure("notes", countOf(notes.length, "note"),
            textList("more-notes", notes)),
        jits.length > 0 && disclosure("jits", "The JITs that ran", jitsTable(jits)),
    ];
}

/** @param {RunPage} page @param {Report} report */
function targetInDepth(page, report) {
    const target = report.targets.find(({name}) => name === page.visit.query.target) ||
        report.targets.find(({contexts}) => contexts.with_diffs) || report.targets[0];
    if (!target)
        return null;
    const hasDiffs = target.contexts.with_diffs > 0;
    const names = report.targets.map(({name}) => name);
    return [
        names.length > 1 && el("div", {class: "toolbar divider"}, "In depth for",
            choice("target", target.name, names)),
        !hasDiffs && el("p", {class: "empty"}, `No context has a diff for ${target.name}.`),
        buildsSection(page, target),
        hasDiffs && [
            tiersSection(page, target),
            distributionCharts(page, target),
            patternsSection(page, target),
            topChangesSection(page, target),
        ],
        target.contexts.compared > 0 && section("Statistics", statisticsTable(target),
            el("div", {class: "muted"}, textList("more-remarks", target.remarks))),
        memorySection(target),
        el("section", {}, targetDetails(page, report, target)),
    ];
}

/** @param {RunPage} page @param {Report} report */
function overview(page, report) {
    return [
        failuresPanel(page, report),
        noticesPanel(report),
        el("section", {id: "totals"}, totalsTable(page, report)),
    ];
}

/** @param {RunPage} page @returns {Content} */
function summaryView(page) {
    const {visit, status} = page;
    if (status && status.state === "running")
        return [
            visit.follow(page.totals, () => visit.source.report(page.id, "totals"), (totals) =>
                [el("h2", {}, "Verdict: ", totals.title), overview(page, totals)]),
            note("Patterns and top methods follow when the run ends. Contexts can be read now."),
        ];

    /* Show the totals now. The rest can be slow, as the server may have to read every changed
     * row. */
    const top = el("div", {}, overview(page, page.totals));
    return [top, visit.later(visit.source.report(page.id, "page").then((report) => {
        replaceContent(top, overview(page, report));
        return targetInDepth(page, report);
    }))];
}
