/* Finds methods by name in report.html, which has no server to ask. It follows
 * jit/model/name_matcher.c and name_parts.c, and tests/e2e/test_names.py holds them together. */
/* exported rowsNamed, namesNearest */

const NAME_MATCH = {none: 0, words: 1, otherSignature: 2, part: 3};
const NEAREST_NAMES_MAX = 5;
const NEAREST_MAX_LETTERS = 64;
/** What people type for a type, and what the JIT may print for it. */
const TYPE_ALIASES = ("boolean:bool byte:ubyte sbyte:byte char:ushort int16:short uint16:ushort " +
    "int32:int uint32:uint int64:long uint64:ulong single:float intptr:nint uintptr:nuint " +
    "bool:ubyte boolean:ubyte").split(" ").map((pair) => pair.split(":"));

/** @param {string} name @returns {string} */
function withoutGenericArguments(name) {
    const shorter = name.replace(/\[[^[\]]*\]|(?<=[a-z\d])<[^<>]*>/gi, "");
    return shorter === name ? name : withoutGenericArguments(shorter);
}

/** The namespace, types and method in lower case, each after a dot, without generic arguments.
 * @param {string} name */
function dottedName(name) {
    return `.${withoutGenericArguments(name).replace(/[([][^]*|`\d*/g, "")}`
        .replace(/[.:+/\s]+/g, ".").replace(/\.$/, "").toLowerCase();
}

/** The types of a name's parameters; null if it has no list of types.
 * @param {string} name */
function parameterTypes(name) {
    const [, list] = /\(([^)]*)\)/.exec(withoutGenericArguments(name)) || [];
    if (list === undefined || /:|^\*|\.\.\./.test(list))
        return null;
    return list.split(",").map((parameter) =>
        /^(?:this |params |ref |out |in )*([^ &*?]*)/.exec(parameter.trim())[1]).filter(Boolean);
}

/** @param {string} typed @param {string} printed */
function typesFit(typed, printed) {
    const [wanted, actual] = [typed, printed].map(dottedName);
    return /^T([A-Z]|$)/.test(typed) || ["System.__Canon", "byref", "ptr"].includes(printed) ||
        actual.endsWith(wanted) ||
        TYPE_ALIASES.some(([one, other]) => wanted.endsWith(`.${one}`) && actual === `.${other}`);
}

/** @param {string} typed @param {string} method */
function parametersFit(typed, method) {
    const [wanted, actual] = [parameterTypes(typed), parameterTypes(method) || []];
    return !wanted ||
        (wanted.length === actual.length && wanted.every((type, i) => typesFit(type, actual[i])));
}

/** @param {string} text */
function withoutPrefixes(text) {
    return text.replace(/^(at )?(; )?(Assembly listing for method )?([^![(]*!)?/, "");
}

/** Whether the words come in that order.
 * @param {string} path @param {string[]} words */
function hasWords(path, words) {
    return words.reduce((at, word) =>
        at < 0 || (at = path.indexOf(word, at)) < 0 ? -1 : at + word.length, 0) >= 0;
}

/** @param {string} text @returns {(row: Row) => number} how well a row matches, as a NAME_MATCH */
function nameRater(text) {
    const name = withoutPrefixes(text);
    const path = dottedName(name);
    const source = path.replace(/^\.\*/, "").replace(/[\\^$.|()[\]{}+]/g, "\\$&")
        .replace(/\*+/g, ".*").replace(/\?/g, ".").replace(/\.(?=\w+$)/, ".([gs]et_)?");
    const ending = new RegExp(`${source}$`);
    return (row) => {
        const method = row.method || "";
        if (row.context === text || method.toLowerCase().includes(text.toLowerCase()) ||
            (method && `${name} (`.startsWith(`${method} (`)))
            return NAME_MATCH.part;
        const other = dottedName(method);
        if (!path || !hasWords(other, path.split(/[.*?]/)))
            return NAME_MATCH.none;
        if (!ending.test(other))
            return NAME_MATCH.words;
        return text.includes("):") || !parametersFit(name, method) ? NAME_MATCH.otherSignature :
            NAME_MATCH.part;
    };
}

/** @param {Row[]} rows @param {string} typed */
function rowsNamed(rows, typed) {
    const matches = rows.map(nameRater(typed.trim()));
    const best = Math.max(NAME_MATCH.words, ...matches);
    return rows.filter((_, i) => matches[i] === best);
}

/** The fewest edits that make `wanted` a part of `path` that ends with it.
 * @param {string} wanted @param {string} path */
function distanceToEnd(wanted, path) {
    let costs = Array.from({length: wanted.length + 1}, (_, i) => i);
    for (const letter of path.slice(-Math.floor(1.5 * wanted.length))) {
        const next = [0];
        for (let i = 1; i <= wanted.length; i++)
            next[i] = Math.min(costs[i - 1] + Number(wanted[i - 1] !== letter), costs[i] + 1,
                next[i - 1] + 1);
        costs = next;
    }
    return costs[wanted.length];
}

/** @param {Row[]} rows @param {string} typed */
function namesNearest(rows, typed) {
    const wanted = dottedName(withoutPrefixes(typed.trim())).slice(-NEAREST_MAX_LETTERS);
    const names = rows.map(({method}) => withoutGenericArguments(method || "").split("(")[0]);
    return [...new Set(names)].sort()
        .map((name) => ({name, distance: distanceToEnd(wanted, dottedName(name))}))
        .filter(({distance}) => 2 * distance < wanted.length)
        .sort((one, other) => one.distance - other.distance)
        .slice(0, NEAREST_NAMES_MAX).map(({name}) => name);
}
