/* The reader's place in a view, which Back and a reload return to, and keys that move it. */
/* exported watchPlace, placeFor, returnTo, stepThrough, focusOn, keepPlaceAmong */

const SCROLL_PAUSE_MS = 100;
/** Parameters that choose other rows, which are read from the top. */
const PAGING_PARAMETERS = ["before"];

/** Set just before a view is drawn again with another layout.
 * @type {Place["anchor"]} */
let nextAnchor;

/** @returns {Place} */
function currentPlace() {
    const open = [...document.querySelectorAll("details[open] > summary[id]")].map(({id}) => id);
    return {top: scrollY, open};
}

function watchPlace() {
    /* Views are drawn after the browser would have restored the position. */
    history.scrollRestoration = "manual";
    let pause = 0;
    const save = () => {
        clearTimeout(pause);
        if (!document.querySelector("main[aria-busy]"))
            history.replaceState(currentPlace(), "");
    };
    addEventListener("scroll", () => {
        clearTimeout(pause);
        pause = setTimeout(save, SCROLL_PAUSE_MS);
    });
    for (const type of ["click", "change", "toggle", "beforeunload"])
        addEventListener(type, save, {capture: true});
}

/** @param {Address} visit @param {Address} [previous] @returns {Place} */
function placeFor(visit, previous) {
    const anchor = nextAnchor;
    nextAnchor = null;
    const isSwitch = previous && String(previous.path) === String(visit.path) &&
        PAGING_PARAMETERS.every((name) => previous.query[name] === visit.query[name]);
    return isSwitch && !history.state ? {...currentPlace(), anchor} :
        {top: 0, open: [], ...history.state};
}

/** @param {Place} place */
function returnTo({top, open, anchor}) {
    for (const summary of document.querySelectorAll("summary"))
        summary.closest("details").open = open.includes(summary.id);
    scrollTo(0, top);
    if (anchor) {
        const all = document.querySelectorAll(anchor.selector);
        focusOn(all[Math.floor(anchor.share * all.length)]);
    }
    history.replaceState(currentPlace(), "");
}

/** @param {Element} [element] */
function focusOn(element) {
    if (element instanceof HTMLElement) {
        element.focus({preventScroll: true});
        element.scrollIntoView({block: "center"});
    }
}

/** The index of the one that has the focus, if that is in sight; otherwise -1.
 * @param {Element[]} all */
function focusedAmong(all) {
    return all.findIndex((element) => {
        const {top, bottom} = element.contains(document.activeElement) ?
            element.getBoundingClientRect() : {top: 0, bottom: 0};
        return bottom > 0 && top < innerHeight;
    });
}

/** How many of them begin above the line that is being read.
 * @param {Element[]} all */
function countPassed(all) {
    const line = Math.min(scrollY, innerHeight / 2);
    return all.filter((element) => element.getBoundingClientRect().top <= line).length;
}

/** Gives the focus to the next or the previous of some elements, from where the reader is.
 * @param {string} selector @param {1 | -1} step */
function stepThrough(selector, step) {
    const all = [...document.querySelectorAll(selector)];
    const index = focusedAmong(all);
    focusOn(all[index >= 0 ? index + step : countPassed(all) - Number(step < 0)]);
}

/** Has the next view return to the one of these elements that the reader is at, even if it has
 * moved or their number has changed.
 * @param {string} selector */
function keepPlaceAmong(selector) {
    const all = [...document.querySelectorAll(selector)];
    const index = focusedAmong(all) >= 0 ? focusedAmong(all) : countPassed(all) - 1;
    nextAnchor = index >= 0 && {selector, share: (index + 0.5) / all.length};
}
