/* The methods and assemblies that only one build of a library has. */
/* exported buildsSection, loneLists */

/** @type {["new" | "removed", "diff" | "base"][]} */
const LONE_SIDES = [["new", "diff"], ["removed", "base"]];

/** @param {RunPage} page @param {Target} target @returns {ShortList[]} */
function loneLists(page, {name, builds}) {
    return !builds ? [] : LONE_SIDES.map(([word, side]) => ({
        id: word, target: name, rows: builds[word].largest.slice(0, TOP_CHANGES_SHOWN),
        title: countLink(page, {target: name, status: `${side}-only`, sort: "method"},
            builds[word].methods, countOf(builds[word].methods, `${word} method`)),
        figures: [{title: "Bytes", style: "number",
            cell: (row) => formatAmount(row[side].figures.bytes, "bytes")}],
    }));
}

/** @param {RunPage} page @param {LoneCode} code @param {ShortList} list */
function loneCode(page, code, list) {
    if (code.methods === 0)
        return el("p", {class: "empty"}, `No ${list.id} methods.`);
    return el("div", {id: `${list.id}-code`},
        code.assemblies.length > 0 && sortedTable(`${list.id}-files`, [
            {title: "Bytes", style: "number", cell: (file) => formatAmount(file.bytes, "bytes")},
            {title: `Assemblies, ${list.id}`, style: "wide", cell: (file) => file.file},
        ], code.assemblies),
        shortListTable(page, list));
}

/** @param {RunPage} page @param {Target} target */
function buildsSection(page, target) {
    const {name, builds} = target;
    return builds && el("section", {id: "builds"}, el("h2", {}, "New and removed code"),
        el("p", {}, `On ${name}, ${builds.text}.`),
        el("div", {class: "columns halves"}, loneLists(page, target).map((list, i) =>
            loneCode(page, builds[LONE_SIDES[i][0]], list))));
}
