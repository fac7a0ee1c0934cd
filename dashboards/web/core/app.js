/* Starts the page, and shows the view that the address names. */
/* exported showCurrentView */

const LOADING_AFTER_MS = 200;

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
    try {
        takeTokenFromAddress();
        Object.assign(visit, currentAddress());
        content = await viewOf(visit);
    } catch (error) {
        content = error.status === 401 ? signInView(visit) : errorPanel(error);
    }
    clearTimeout(timer);
    if (visit.isOver)
        return;

    const isSamePage = previous && String(previous.path) === String(visit.path);
    const top = isSamePage ? scrollY : (history.state || {top: 0}).top;
    document.title = [visit.title, "jitfarm"].filter(Boolean).join(" · ");
    replaceContent(document.querySelector("header"), topBar(visit));
    replaceContent(main, content);
    main.removeAttribute("aria-busy");
    main.classList.remove("waiting");
    scrollTo(0, top);
    if (previous && !isSamePage)
        main.focus({preventScroll: true});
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
    document.body.prepend(el("header", {}), el("main", {tabindex: -1}));
    applyTheme();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
        applyTheme();
        showCurrentView();
    });
    addEventListener("hashchange", showCurrentView);
    addEventListener("keydown", onKey);
    /* Views are drawn after the browser would have restored the position. */
    history.scrollRestoration = "manual";
    addEventListener("scrollend", () => history.replaceState({top: scrollY}, ""));
    showCurrentView();
});
