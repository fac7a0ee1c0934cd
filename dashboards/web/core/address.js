/* Every view's address is the fragment of one page: #/runs/3/contexts?target=linux-x64. */
/* exported currentAddress, addressOf, runAddress, contextAddress, amendedAddress, amend, choice,
   menu */

/** @returns {Address} */
function currentAddress() {
    const [path, ...query] = location.hash.slice(1).split("?");
    return {
        path: path.split("/").filter(Boolean).map(decodeURIComponent),
        query: Object.fromEntries(new URLSearchParams(query.join("?"))),
    };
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
    return el("span", {class: "choice", role: "group", "aria-label": name}, values.map((value) =>
        el("a", {
            id: `${name}-${value}`,
            href: amendedAddress({[name]: value, offset: ""}),
            "aria-current": value === current && "true",
        }, titleOf(value))));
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
