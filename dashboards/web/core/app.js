/* Starts the page, and shows the view that the address names. */
/* exported showCurrentView */

const LOADING_AFTER_MS = 200;
const CLOCK_MS = 1000;

/** @type {Visit} */
let currentVisit;
/** @type {Source} */
let pageSource;

/** @param {Visit} visit @returns {Promise<Content>} */
async function viewOf(visit) {
    const [area, ...rest] = visit.path;
    if (visit.source.embedded)
        return runView(visit, "", visit.path);
    if (area === "runs" && rest.length)
        return runView(visit, rest[0], rest.slice(1));
    const views = new Map([["runs", runsView], ["history", historyView], ["farm", farmView]]);
    if (!views.has(area || "runs"))
        throw new ApiError(404, "there is no such page");
    return views.get(area || "runs")(visit);
}

async function showCurrentView() {
    const main = document.querySelector("main");
    const previous = currentVisit;
    const visit = currentVisit = new Visit(pageSource, {path: [], query: {}});
    if (previous)
        previous.isOver = true;
    main.setAttribute("aria-busy", "true");
    const timer = setTimeout(() => main.classList.add("waiting"), LOADING_AFTER_MS);

    /** @type {Content} */
    let content;
    let place = {top: 0, open: /** @type {string[]} */ ([])};
    try {
        const warning = await takeTokenFromAddress();
        Object.assign(visit, currentAddress());
        place = placeFor(visit, previous);
        content = [warning, await viewOf(visit)];
        /* The place may be in a part that comes later. */
        if (place.top > 0 || place.open.length > 0)
            await Promise.all(visit.lateParts);
    } catch (error) {
        content = error.status === 401 ? signInView(visit) : errorPanel(error);
    }
    clearTimeout(timer);
    if (visit.isOver)
        return;

    const isSamePage = previous && String(previous.path) === String(visit.path);
    document.title = [visit.title, "jitfarm"].filter(Boolean).join(" · ");
    replaceContent(document.querySelector("header"), topBar(visit));
    replaceContent(main, content);
    main.removeAttribute("aria-busy");
    main.classList.remove("waiting");
    if (previous && !isSamePage)
        main.focus({preventScroll: true});
    returnTo(place);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    const action = currentVisit.keys.get(event.key);
    if (action && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
        event.preventDefault();
        action();
    }
}

document.addEventListener("DOMContentLoaded", () => {
    const embedded = document.getElementById("report");
    pageSource = embedded ? embeddedSource(JSON.parse(embedded.textContent)) : serverSource();
    document.body.prepend(el("header", {}),
        el("p", {id: "silence", class: "callout warn", role: "status", hidden: true}),
        el("main", {tabindex: -1}));
    applyTheme();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
        applyTheme();
        showCurrentView();
    });
    addEventListener("hashchange", showCurrentView);
    addEventListener("keydown", onKey);
    watchPlace();
    setInterval(() => {
        showSilence();
        ageTimes();
    }, CLOCK_MS);
    showCurrentView();
});
