/* Every view's address is the fragment of one page: #/runs/3/contexts?target=linux-x64. */
/* exported parseAddress, currentAddress, addressOf, runAddress, contextAddress, amendedAddress,
   amend, choice, menu */

/** @param {string} text from pathOf() @returns {Address} */
function parseAddress(text) {
    const [path, ...query] = text.split("?");
    return {
        path: path.split("/").filter(Boolean).map(decodeURIComponent),
        query: Object.fromEntries(new URLSearchParams(query.join("?"))),
    };
}

function currentAddress() {
    return parseAddress(location.hash.slice(1));
}

/** Builds a path with its query, for a view's address or an API request.
 * @param {(string | number)[]} path @param {Query} query */
function pathOf(path, query) {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query))
        if (value)
            search.set(name, String(value));
    return `/${path.map(encodeURIComponent).join("/")}${String(search) ? `?${search}` : ""}`;
}

/** @param {(string | number)[]} path @param {Query} [query] */
function addressOf(path, query = {}) {
    return `#${pathOf(path, query)}`;
}

/** A report on disk is one run, which has no number: its `run` is "".
 * @param {string | number} run @param {string[]} [path] @param {Query} [query] */
function runAddress(run, path = [], query = {}) {
    return addressOf(run ? ["runs", run, ...path] : path, query);
}

/** @param {string | number} run @param {string} target @param {Named} row @param {Query} [query] */
function contextAddress(run, target, row, query) {
    return runAddress(run, ["contexts", target, row.collection, row.context], query);
}

/** @param {Query} changes */
function amendedAddress(changes) {
    const {path, query} = currentAddress();
    return addressOf(path, {...query, ...changes});
}

/** Changes the address, and leaves it to the caller to change the view.
 * @param {Query} changes */
function amend(changes) {
    history.replaceState(history.state, "", amendedAddress(changes));
}

/**
 * A row of links, each of which sets one parameter of the address.
 * @param {string} name @param {string} current @param {string[]} values
 * @param {(value: string) => string} [titleOf]
 */
function choice(name, current, values, titleOf = String) {
    return el("span", {class: "choice", role: "group", "aria-label": name}, values.map((value) => {
        const address = () => amendedAddress({[name]: value, offset: ""});
        /** The address may have been amended since the link was made.
         * @type {HTMLAnchorElement} */
        const anchor = el("a", {
            id: `${name}-${value}`, href: address(), "aria-current": value === current && "true",
            click: () => (anchor.href = address()),
        }, titleOf(value));
        return anchor;
    }));
}

/**
 * The same as a menu, for many values.
 * @param {string} name @param {string} current @param {string[][]} options values and titles
 * @param {(changes: Query) => void} [onChange]
 */
function menu(name, current, options, onChange) {
    const select = el("select", {id: name, "aria-label": name, change},
        options.map(([value, title]) => el("option", {value, selected: value === current}, title)));
    function change() {
        if (onChange)
            onChange({[name]: select.value});
        else
            location.hash = amendedAddress({[name]: select.value, offset: ""});
    }
    return select;
}
