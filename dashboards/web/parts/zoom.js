/* Zooming a scatter plot, by dragging a box or with buttons. An area is the least and the most of
 * x, and then of y. */
/* exported zoomable, isWithin */

const DRAG_MIN_PX = 8;

/** @param {number[] | null} area @param {Point} point */
function isWithin(area, {x, y}) {
    return !area || (x >= area[0] && x <= area[1] && y >= area[2] && y <= area[3]);
}

/** @param {string} [text] */
function parseArea(text = "") {
    const area = text.split(",").map(Number);
    return area.length === 4 && area[0] < area[1] && area[2] < area[3] ? area : null;
}

/** @param {HTMLElement} frame from chart() @param {(area: number[]) => void} onArea */
function watchDrags(frame, onArea) {
    const canvas = frame.querySelector("canvas");
    const box = el("div", {class: "drag"});
    /** @type {PointerEvent} */
    let start;
    /** In pixels; null for a click.
     * @param {PointerEvent} end */
    function dragged(end) {
        const {left, top} = canvas.getBoundingClientRect();
        const [xs, ys] = [[start.clientX - left, end.clientX - left],
            [start.clientY - top, end.clientY - top]].map((two) => two.sort((a, b) => a - b));
        return Math.min(xs[1] - xs[0], ys[1] - ys[0]) >= DRAG_MIN_PX ? {xs, ys} : null;
    }
    /* A finger that drags is scrolling the page. */
    canvas.addEventListener("pointerdown", (event) => {
        start = event.pointerType !== "touch" && event.button === 0 ? event : null;
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
        const drag = start && dragged(event);
        if (!drag)
            return;
        const {xs, ys} = drag;
        Object.assign(box.style, {left: `${xs[0]}px`, top: `${ys[0]}px`,
            width: `${xs[1] - xs[0]}px`, height: `${ys[1] - ys[0]}px`});
        frame.append(box);
    });
    canvas.addEventListener("pointerup", (event) => {
        const drag = start && dragged(event);
        const {x, y} = Chart.getChart(canvas).scales;
        start = null;
        box.remove();
        if (drag)
            onArea([...drag.xs.map((pixel) => x.getValueForPixel(pixel)),
                ...drag.ys.map((pixel) => y.getValueForPixel(pixel)).reverse()]);
    });
}

/** @param {string} name the parameter of the address that holds the area
 * @param {(area: number[] | null) => HTMLElement} plot draws the chart, whole for null */
function zoomable(name, plot) {
    const region = el("div", {});
    /** @param {number[]} area */
    const show = (area) => {
        amend({[name]: area.map((edge) => Number(edge.toPrecision(6))).join(",")});
        replaceContent(region, draw());
    };
    /** About the origin if that is in sight, since most points lie there.
     * @param {number} factor */
    const scale = (factor) => {
        const {x, y} = Chart.getChart(region.querySelector("canvas")).scales;
        show([x, y].flatMap(({min, max}) => {
            const centre = min <= 0 && max >= 0 ? 0 : (min + max) / 2;
            return [min, max].map((edge) => centre + (edge - centre) * factor);
        }));
    };

    /** @returns {Content} */
    function draw() {
        const area = parseArea(currentAddress().query[name]);
        const frame = plot(area);
        watchDrags(frame, show);
        return [el("div", {class: "toolbar"},
            el("button", {id: "zoom-in", type: "button", click: () => scale(0.5)}, "Zoom in"),
            el("button", {id: "zoom-out", type: "button", click: () => scale(2)}, "Zoom out"),
            el("button", {id: "zoom-all", type: "button", disabled: !area, click: () => show([])},
                "Show all"),
            el("span", {class: "muted keys"}, "or drag a box")), frame];
    }

    appendContent(region, draw());
    return region;
}
