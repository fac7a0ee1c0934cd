/* The coordinator's JSON API, which docs/api.md describes. */
/* exported ApiError, request, serverSource, takeTokenFromAddress, preference, setPreference */

const WRONG_TOKEN = "That token is not this server's.";

class ApiError extends Error {
    /** @param {number} status 0 if there was no answer @param {string} message */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** A browser may deny storage to a file or a frame; the choices then last until a reload. */
const preferences = new Map();

/** @param {string} name @returns {string} */
function preference(name) {
    try {
        return localStorage.getItem(`jitfarm.${name}`) || "";
    } catch (error) {
        return preferences.get(name) || "";
    }
}

/** @param {string} name @param {string} value */
function setPreference(name, value) {
    try {
        localStorage.setItem(`jitfarm.${name}`, value);
    } catch (error) {
        preferences.set(name, value);
    }
}

/** Moves a token from the URL's fragment, which no server or log sees, into localStorage. A cookie
 * would be unsafe: the browser would also send it to other users' ports on this host.
 * @returns {Promise<Content>} a warning, if the reader stays signed in with another token */
async function takeTokenFromAddress() {
    const {token} = currentAddress().query;
    if (!token)
        return null;
    const isRefused = preference("token") && await request(["session"], {}, {token}).then(
        () => false, (error) => error.status === 401 || Promise.reject(error));
    if (!isRefused)
        setPreference("token", token);
    amend({token: ""});
    return isRefused && el("p", {class: "callout warn", role: "alert"},
        "The link's token is not this server's, so you stay signed in with your own.");
}

/**
 * @param {(string | number)[]} path below /api/v1
 * @param {Query} [query]
 * @param {{method?: string, token?: string}} [options]
 */
async function request(path, query = {}, options = {}) {
    const {method = "GET", token = preference("token")} = options;
    if (!/^\w+$/.test(token))
        throw new ApiError(401, WRONG_TOKEN);
    /* Relative, so that it works below any path of a proxy. */
    const response = await watchAnswer(fetch(`api/v1${pathOf(path, query)}`, {
        method, headers: {Authorization: `Bearer ${token}`}, cache: "no-store",
    })).catch(() => {
        throw new ApiError(0, "jitfarm does not answer. Is it still running?");
    });
    if (response.status === 401)
        throw new ApiError(401, WRONG_TOKEN);
    const body = await response.json().catch(() => null);
    if (!response.ok || !body)
        throw new ApiError(response.status, body ? body.error : `HTTP status ${response.status}`);
    return body;
}

/** @returns {Source} */
function serverSource() {
    return {
        run: (run) => request(["runs", run]),
        report: (run, detail) => request(["runs", run, "report"], {detail}),
        contexts: (run, query) => request(["runs", run, "contexts"], query),
        context: (run, place, query) => request(["runs", run, "contexts", ...place], query),
    };
}
