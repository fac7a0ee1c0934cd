/* A Visit is the state of the view on screen. It ends, and stops polling, when the address
 * changes. */
/* exported Visit, errorPanel */

const POLL_MS = 1500;

class Visit {
    /** @param {Source} source @param {Address} address */
    constructor(source, {path, query}) {
        this.source = source;
        this.path = path;
        this.query = query;
        this.isOver = false;
        this.title = "";
        /** What a key does in this view.
         * @type {Map<string, () => void>} */
        this.keys = new Map();
        /** @type {Promise<void>[]} */
        this.lateParts = [];
    }

    /**
     * A live part of the view: renders `first`, then polls `load` and renders each change while
     * `isLive` holds. Polling survives errors, such as a restart of the coordinator.
     * @template Data
     * @param {Data} first
     * @param {() => Promise<Data>} load
     * @param {(data: Data) => Content} render
     * @param {(data: Data) => boolean} [isLive]
     */
    follow(first, load, render, isLive = () => true) {
        const trouble = el("div", {});
        const region = el("div", {}, render(first));
        const poll = async () => {
            for (let data = first; isLive(data);) {
                await new Promise((resolve) => setTimeout(resolve, POLL_MS));
                if (this.isOver)
                    return;
                try {
                    const next = document.hidden ? data : await load();
                    if (!this.isOver && JSON.stringify(next) !== JSON.stringify(data))
                        replaceContent(region, render(next));
                    data = next;
                    replaceContent(trouble, null);
                } catch (error) {
                    replaceContent(trouble, el("p", {class: "callout warn", role: "status"},
                        `This may be out of date: ${error.message}`));
                }
            }
        };
        poll();
        return [trouble, region];
    }

    /** A part of the view that may take longer than the rest.
     * @param {Promise<Content>} content */
    later(content) {
        const region = el("div", {"aria-busy": "true"}, el("p", {class: "loading"}, "Loading…"));
        this.lateParts.push(content.catch(errorPanel).then((loaded) => {
            region.removeAttribute("aria-busy");
            if (!this.isOver)
                replaceContent(region, loaded);
        }));
        return region;
    }
}

/** @param {Error} error @returns {Content} */
function errorPanel(error) {
    if (!(error instanceof ApiError || error instanceof URIError))
        console.error(error);
    const mayPass = error instanceof ApiError && (error.status === 0 || error.status >= 500);
    return el("div", {class: "callout bad", role: "alert"},
        el("h2", {}, "This could not be shown"),
        el("p", {}, error.message[0].toUpperCase(), error.message.slice(1)),
        mayPass ? el("button", {type: "button", click: showCurrentView}, "Try again") :
            link(addressOf([]), pageSource.embedded ? "Back to the summary" : "Back to the runs"));
}
