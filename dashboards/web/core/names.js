/* Finds methods by name in report.html, which has no server to ask. It follows
 * jit/model/name_matcher.h, but ignores parameters and offers no nearest names. */
/* exported rowsNamed, nearestNames */

/** The namespace, types and method in lower case, each after a dot, without generic arguments.
 * @param {string} name */
function pathOf(name) {
    let path = name;
    for (let longer = ""; path !== longer;) {
        longer = path;
        path = path.replace(/\[[^[\]]*\]|(?<=[a-z\d])<[^<>]*>/gi, "");
    }
    return `.${path.replace(/[([][^]*|`\d*/g, "")}`.replace(/[.:+/\s]+/g, ".")
        .replace(/\.$/, "").toLowerCase();
}

/** @param {Row[]} rows @param {string} typed */
function rowsNamed(rows, typed) {
    const text = typed.trim();
    const path = pathOf(text.replace(/^(at |; )?(Assembly listing for method )?([^![(]*!)?/, ""));
    const source = path.replace(/^\.\*/, "").replace(/[\\^$.|()[\]{}+]/g, "\\$&")
        .replace(/\*+/g, ".*").replace(/\?/g, ".").replace(/\.(?=\w+$)/, ".([gs]et_)?");
    const ending = new RegExp(`${source}$`);
    const words = path.split(/[.*?]/);
    const hasWords = (/** @type {string} */ other) => words.reduce((at, word) =>
        at < 0 || (at = other.indexOf(word, at)) < 0 ? -1 : at + word.length, 0) >= 0;
    const parts = rows.filter(({context, method}) => context === text ||
        (method || "").toLowerCase().includes(text.toLowerCase()) ||
        (path && !text.includes("):") && hasWords(pathOf(method || "")) &&
            ending.test(pathOf(method || ""))));
    if (parts.length > 0 || !path)
        return parts;
    return rows.filter(({method}) => hasWords(pathOf(method || "")));
}

/** Links that search again for each of the server's suggestions.
 * @param {string[]} [names] */
function nearestNames(names = []) {
    return names.length > 0 && el("p", {id: "nearest"}, "The nearest names are: ",
        names.map((method) => el("div", {}, link(amendedAddress({method, offset: ""}), method))));
}
