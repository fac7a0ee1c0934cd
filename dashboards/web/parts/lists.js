/* A context's address names the list that it was opened from, and its row there. Next and Previous
 * therefore hold after a reload, in another tab and on another target. */
/* exported listPlace, neighboursOf, shortListTable */

/** @param {string} name of the list's view @param {Query} query @param {number} index */
function listPlace(name, query, index) {
    return {list: pathOf([name], {...query, offset: "", of: ""}).slice(1), row: index + 1};
}

/** The rows that can be opened, in the order that the reader chose.
 * @param {RunPage} page @param {ShortList} list @param {string} order */
function openableRows(page, {target, figures, rows}, order) {
    return sortItems(figures, rows, order).filter((row) => isHeld(page, target, row));
}

/** One of the Summary's rankings.
 * @param {RunPage} page @param {ShortList} list */
function shortListTable(page, list) {
    const {id, target, figures, rows, title} = list;
    /** @param {Row} row */
    const cell = (row) => {
        const {top, by, [`order-${id}`]: order} = currentAddress().query;
        const index = openableRows(page, list, order).indexOf(row);
        return methodLink(page, target, row,
            listPlace("summary", {id, target, top, by, order}, index));
    };
    return sortedTable(id, [...figures, {title, style: "wide", cell}], rows);
}

/** @type {ListReader} */
async function summaryEntry(page, query, index) {
    const report = await page.visit.source.report(page.id, "page");
    const target = report.targets.find(({name}) => name === query.target);
    const lists = report.bench ? report.bench.benchmarks.map(trialList) : !target ? [] : [
        ...topLists(page, target, query), ...unexplainedLists(target), ...loneLists(page, target),
        timingList(target),
    ];
    const list = lists.find(({id}) => id === query.id);
    const row = list && openableRows(page, list, query.order)[index];
    return row && {target: list.target, row};
}

/** The addresses of the rows around the context on screen, and of the list itself.
 * @param {RunPage} page @returns {Promise<Neighbours>} */
async function neighboursOf(page) {
    const {list = "", row} = page.visit.query;
    const {path: [name], query} = parseAddress(list);
    const read = new Map([["contexts", contextsEntry], ["cross", crossEntry],
        ["summary", summaryEntry]]).get(name);
    const index = Number(row) - 1;
    if (!read || !Number.isInteger(index) || index < 0)
        return {};
    const [previous, next] = await Promise.all([index - 1, index + 1].map(async (other) => {
        const entry = other >= 0 && await read(page, query, other);
        return entry &&
            contextAddress(page.id, entry.target, entry.row, {...page.visit.query, row: other + 1});
    }));
    const {id, order, ...switches} = query;
    return {previous, next, list: name === "summary" ?
        runAddress(page.id, [], {...switches, [`order-${id}`]: order}) :
        runAddress(page.id, [name], {...query, offset: index - index % PAGE_ROWS})};
}
