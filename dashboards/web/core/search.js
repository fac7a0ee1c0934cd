/* A search box that searches as it is typed in. */
/* exported searchBox */

const TYPING_PAUSE_MS = 150;

/**
 * @param {Visit} visit
 * @param {{name: string, label: string, results: HTMLElement}} box `name` is its parameter
 * @param {(changes: Query) => Promise<void>} onSearch resolves once the results are shown
 */
function searchBox(visit, {name, label, results}, onSearch) {
    let pause = 0;
    const search = () => {
        clearTimeout(pause);
        return visit.isOver ? null : onSearch({[name]: input.value.trim()});
    };
    /** @type {HTMLInputElement} */
    const input = el("input", {
        id: "search", type: "search", placeholder: `${label} ( / )`, "aria-label": label,
        value: visit.query[name], spellcheck: "false",
        input: () => {
            results.setAttribute("aria-busy", "true");
            clearTimeout(pause);
            pause = setTimeout(search, TYPING_PAUSE_MS);
        },
        keydown: async (/** @type {KeyboardEvent} */ event) => {
            if (event.key !== "Enter")
                return;
            await search();
            const first = results.querySelector("tbody a");
            if (first instanceof HTMLElement && !visit.isOver && !results.hasAttribute("aria-busy"))
                first.click();
        },
    });
    visit.keys.set("/", () => input.focus());
    return input;
}
