/* Tables, and sorting them by a click on a heading. */
/* exported table, sortedTable, sortItems, subtitle, ITEMS_IN_SIGHT */

/** How much of a folded list shows. style/tables.css has the same number. */
const ITEMS_IN_SIGHT = 8;

/** The title of a column that belongs to the one before it, which on a phone may be far away.
 * @param {string} metric @param {string} title */
function subtitle(metric, title) {
    return [el("span", {class: "phone-only"}, `${metricTitle(metric)} `), title];
}

/** @template Item @param {Column<Item>} column */
function heading({title, style, hint, sorter}) {
    return el("th", {scope: "col", class: style, "aria-sort": sorter && sorter.way, title: hint},
        !sorter ? title : el("button", {
            id: sorter.id, type: "button", class: "sorter", click: sorter.click,
        }, title));
}

/**
 * @template Item
 * @param {Column<Item>[]} columns any that is falsy is left out
 * @param {Item[]} items
 * @param {(item: Item) => string} [classOf]
 */
function table(columns, items, classOf = () => null) {
    const shown = columns.filter(Boolean);
    const head = shown.map(heading);
    /* On a phone, each cell shows its own label. */
    const body = items.map((item, index) => el("tr", {class: classOf(item)},
        shown.map((column, i) => el("td", {
            class: column.style, "data-label": head[i].textContent,
        }, column.cell(item, index)))));
    return el("div", {class: "scroller"},
        el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)));
}

/** The column's `value`, or else the first figure that the cell shows; NaN if there is none.
 * @template Item @param {Column<Item>} column @param {Item} item */
function figureOf(column, item) {
    const text = column.value ? String(column.value(item)) :
        el("span", {}, column.cell(item, 0)).textContent.replace(/,/g, "");
    return text.startsWith("new") ? Number.MAX_VALUE : parseFloat(text);
}

/**
 * @template Item
 * @param {Column<Item>[]} columns @param {Item[]} items
 * @param {string} [order] a column's number, for its largest first; negative for the reverse
 */
function sortItems(columns, items, order) {
    const column = columns.filter(Boolean)[Math.abs(Number(order)) - 1];
    if (!column)
        return items;
    const keyed = items.map((item) => ({item, key: figureOf(column, item)}));
    const known = keyed.filter(({key}) => !isNaN(key))
        .sort((one, other) => Math.sign(Number(order)) * (other.key - one.key));
    return [...known, ...keyed.filter(({key}) => isNaN(key))].map(({item}) => item);
}

/**
 * A table whose columns of figures sort it. Its order is in the address, as order-ID.
 * @template Item
 * @param {string} id @param {Column<Item>[]} columns @param {Item[]} items
 * @param {TableOptions<Item>} [options]
 */
function sortedTable(id, columns, items, options = {}) {
    const {classOf, isFolded, regroup = (all) => all} = options;
    const name = `order-${id}`;
    const region = el("div", {class: isFolded && "folded"});
    const rest = items.length - ITEMS_IN_SIGHT;

    function draw() {
        const order = currentAddress().query[name];
        const headed = columns.filter(Boolean).map((column, i) => {
            const way = Math.abs(Number(order)) === i + 1 &&
                (Number(order) > 0 ? "descending" : "ascending");
            const click = () => {
                amend({[name]: way === "descending" ? -(i + 1) : i + 1});
                replaceContent(region, draw());
            };
            const isSortable = items.length > 1 && (column.style || "").includes("number");
            return isSortable ? {...column, sorter: {id: `${name}-${i + 1}`, way, click}} : column;
        });
        return [table(headed, regroup(sortItems(columns, items, order)), classOf),
            isFolded && rest > 0 && disclosure(`more-${id}`, `${formatNumber(rest)} more`)];
    }

    appendContent(region, draw());
    return region;
}
