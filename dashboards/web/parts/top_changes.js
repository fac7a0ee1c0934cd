/* The methods that moved most, each way. */
/* exported topChangesSection, topLists, TOP_CHANGES_SHOWN */

const TOP_CHANGES_SHOWN = 10;
/** @type {["regressions" | "improvements", string, string][]} */
const TOP_WAYS =
    [["regressions", "Regressions", "worse"], ["improvements", "Improvements", "better"]];

/** @param {RunPage} page @param {Target} target @param {Record<string, string>} query
 * @returns {ShortList[]} */
function topLists(page, target, {top: metric = "bytes", by}) {
    const tops = target.top.filter((top) => top.metric === metric);
    return TOP_WAYS.map(([id, title, direction]) => ({
        id, target: target.name,
        rows: tops.flatMap((top) =>
            top[id][by === "percent" ? "by_percent" : "by_amount"].slice(0, TOP_CHANGES_SHOWN)),
        title: [title, " · ", link(runAddress(page.id, ["contexts"], {
            target: target.name, metric, direction, sort: by === "percent" && by,
        }), "all")],
        figures: [
            {title: "Change", style: "number", cell: (row) => changeOf(row, metric, "amount")},
            {title: "%", style: "number muted", cell: (row) => percentOf(row, metric)},
        ],
    }));
}

/** @param {RunPage} page @param {Target} target */
function topChangesSection(page, target) {
    const {top: metric = "bytes", by = "amount"} = page.visit.query;
    return el("section", {id: "top"},
        el("div", {class: "toolbar"}, el("h2", {}, "Top methods"),
            choice("top", metric, METRICS, metricTitle),
            choice("by", by, ["amount", "percent"], (form) => `By ${form}`)),
        el("div", {class: "columns halves"}, topLists(page, target, page.visit.query).map((list) =>
            list.rows.length > 0 ? shortListTable(page, list) :
                el("p", {class: "empty"}, `No ${list.id}.`))));
}
