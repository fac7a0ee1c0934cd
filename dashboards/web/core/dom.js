/* Builds the page. A string only ever becomes a text node or an attribute's value. */
/* exported el, link, section, note, disclosure, replaceContent, copyButton, meter */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes a function becomes the listener of the event of that name
 * @param {...Content} content
 */
function el(tag, attributes, ...content) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function")
            element.addEventListener(name, value);
        else if (value !== false && value !== null && value !== undefined)
            element.setAttribute(name, value === true ? "" : String(value));
    }
    appendContent(element, content);
    return element;
}

/** @param {Element} parent @param {Content} content */
function appendContent(parent, content) {
    if (Array.isArray(content))
        content.forEach((part) => appendContent(parent, part));
    else if (content)
        parent.append(content);
}

/**
 * Replaces an element's content, keeping the focus and the open disclosures across the update.
 * @param {Element} parent @param {Content} content
 */
function replaceContent(parent, content) {
    const focused = parent.contains(document.activeElement) && identityOf(document.activeElement);
    const open = new Set([...parent.querySelectorAll("details[open] > summary")].map(identityOf));
    parent.replaceChildren();
    appendContent(parent, content);
    for (const summary of parent.querySelectorAll("summary"))
        if (summary.id && open.has(summary.id))
            summary.closest("details").open = true;
    drawPendingCharts();
    const again = focused && [...parent.querySelectorAll("a, button, input, select, summary")]
        .find((element) => identityOf(element) === focused);
    if (again instanceof HTMLElement)
        again.focus({preventScroll: true});
}

/** @param {Element} element */
function identityOf(element) {
    return element.id || element.getAttribute("href");
}

/** @param {string} href @param {...Content} content */
function link(href, ...content) {
    return el("a", {href}, content);
}

/** @param {Content} title @param {...Content} content */
function section(title, ...content) {
    return el("section", {}, el("h2", {}, title), content);
}

/** @param {...Content} content */
function note(...content) {
    return el("p", {class: "muted"}, content);
}

/** @param {string} id @param {Content} summary @param {...Content} content */
function disclosure(id, summary, ...content) {
    return el("details", {}, el("summary", {id}, summary), content);
}

/** @param {number} value @param {number} max @param {string} label */
function meter(value, max, label) {
    return el("progress", {value, max: max || 1, "aria-label": label});
}

/** @param {HTMLElement} source what it copies */
function copyButton(source) {
    const button = el("button", {type: "button", "aria-live": "polite", click: copy}, "Copy");
    async function copy() {
        getSelection().selectAllChildren(source);
        /* Browsers offer the clipboard only over HTTPS or on loopback. */
        try {
            await navigator.clipboard.writeText(source.textContent);
            button.textContent = "Copied";
        } catch (error) {
            button.textContent = "Press Ctrl+C";
        }
        setTimeout(() => (button.textContent = "Copy"), 2000);
    }
    return button;
}
