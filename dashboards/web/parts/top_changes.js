/* The methods that moved most, each way. */
/* exported topChangesSection, TOP_CHANGES_SHOWN */

const TOP_CHANGES_SHOWN = 10;

/** @param {RunPage} page @param {Target} target */
function topChangesSection(page, target) {
    const {top: metric = "bytes", by = "amount"} = page.visit.query;
    const tops = target.top.filter((top) => top.metric === metric);

    /** @param {string} title @param {"regressions" | "improvements"} key
     * @param {string} direction */
    function list(title, key, direction) {
        const rows = tops.flatMap((top) =>
            top[key][by === "percent" ? "by_percent" : "by_amount"].slice(0, TOP_CHANGES_SHOWN));
        const all = runAddress(page.id, ["contexts"], {
            target: target.name, metric, direction, sort: by === "percent" && by,
        });
        return el("div", {}, rows.length === 0 ? el("p", {class: "empty"}, `No ${key}.`) :
            rememberList(table([
                {title: "Change", style: "number", cell: (row) => changeOf(row, metric, "amount")},
                {title: "%", style: "number muted", cell: (row) =>
                    formatChange(row.base.figures[metric], row.diff.figures[metric])},
                {title: [title, " · ", link(all, "all")], style: "wide",
                    cell: (row) => methodLink(page, target.name, row)},
            ], rows)));
    }

    return el("section", {},
        el("div", {class: "toolbar"}, el("h2", {}, "Top methods"),
            choice("top", metric, METRICS, metricTitle),
            choice("by", by, ["amount", "percent"], (form) => `By ${form}`)),
        el("div", {class: "columns halves"},
            list("Regressions", "regressions", "worse"),
            list("Improvements", "improvements", "better")));
}
