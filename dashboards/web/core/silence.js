/* Warns when the server has stopped answering. A frozen one fails no request, and a slow answer is
 * still wanted, so none is given up. */
/* exported watchAnswer, showSilence */

const SILENCE_MS = 5000;

let openRequests = 0;
let silentSinceMs = 0;

/** @param {Promise<Response>} response */
function watchAnswer(response) {
    if (openRequests++ === 0)
        silentSinceMs = Date.now();
    return response.finally(() => {
        openRequests--;
        silentSinceMs = Date.now();
        showSilence();
    });
}

function showSilence() {
    const warning = document.getElementById("silence");
    const silentMs = openRequests > 0 ? Date.now() - silentSinceMs : 0;
    warning.hidden = silentMs < SILENCE_MS;
    warning.textContent = warning.hidden ? "" : "jitfarm has not answered for " +
        `${formatDuration(silentMs)}. It is busy or stopped, and this page may be out of date.`;
}
