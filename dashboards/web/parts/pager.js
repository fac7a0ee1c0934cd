/* Long lists, in pages. */
/* exported PAGE_ROWS, pager, rankingSorter */

const PAGE_ROWS = 100;

/** @param {number} offset @param {number} total @param {string} noun
 * @param {(changes: Query) => void} onChange */
function pager(offset, total, noun, onChange) {
    /** @param {string} title @param {number} to @param {boolean} disabled */
    const button = (title, to, disabled) => el("button", {
        id: title.toLowerCase(), type: "button", disabled, click: () => onChange({offset: to}),
    }, title);
    const end = Math.min(offset + PAGE_ROWS, total);
    const range = total > PAGE_ROWS && `${formatNumber(offset + 1)} to ${formatNumber(end)} of `;
    return el("div", {class: "toolbar"},
        el("span", {id: "count", role: "status"}, range, countOf(total, noun)),
        total > PAGE_ROWS && [button("Previous", Math.max(offset - PAGE_ROWS, 0), offset === 0),
            button("Next", end, end === total)]);
}

/**
 * For the heading of a list that the server sorts. A second click reverses the order.
 * @param {Query} query the list's, with its defaults
 * @param {Query} order the parameters that sort by this column
 * @param {(changes: Query) => void} onChange
 * @returns {Sorter}
 */
function rankingSorter(query, order, onChange) {
    const isCurrent = Object.entries(order).every(([name, value]) => query[name] === value);
    const isRising = (order.sort === "method") !== Boolean(query.reversed);
    return {
        id: `sort-${Object.values(order).join("-")}`,
        way: isCurrent && (isRising ? "ascending" : "descending"),
        click: () => onChange({...order, reversed: isCurrent && !query.reversed && "1"}),
    };
}
