/* The methods and assemblies that only one build of a library has. */
/* exported buildsSection */

/** @param {RunPage} page @param {string} target @param {LoneCode} code @param {string} word
 * @param {"base" | "diff"} side */
function loneCode(page, target, code, word, side) {
    if (code.methods === 0)
        return el("p", {class: "empty"}, `No ${word} methods.`);
    const all = runAddress(page.id, ["contexts"], {target, status: `${side}-only`});
    return el("div", {id: `${word}-code`},
        code.assemblies.length > 0 && table([
            {title: "Bytes", style: "number", cell: (file) => formatAmount(file.bytes, "bytes")},
            {title: `Assemblies, ${word}`, style: "wide", cell: (file) => file.file},
        ], code.assemblies),
        rememberList(table([
            {title: "Bytes", style: "number",
                cell: (row) => formatAmount(row[side].figures.bytes, "bytes")},
            {title: link(all, countOf(code.methods, `${word} method`)), style: "wide",
                cell: (row) => methodLink(page, target, row)},
        ], code.largest.slice(0, TOP_CHANGES_SHOWN))));
}

/** @param {RunPage} page @param {Target} target */
function buildsSection(page, {name, builds}) {
    return builds && el("section", {id: "builds"}, el("h2", {}, "New and removed code"),
        el("p", {}, `On ${name}, ${builds.text}.`),
        el("div", {class: "columns halves"},
            loneCode(page, name, builds.new, "new", "diff"),
            loneCode(page, name, builds.removed, "removed", "base")));
}
