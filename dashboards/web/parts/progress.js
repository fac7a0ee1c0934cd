/* How far a run has come, and how to stop it. */
/* exported stateOf, durationOf, progressOf, cancelButton */

/** The state as a reader would put it.
 * @param {Status} status */
function stateOf({state, interrupted, progress}) {
    if (interrupted)
        return "interrupted";
    return state === "running" && progress && progress.waiting ? "waiting" : state;
}

/** Nothing for a run that has not ended, or was killed at a time that nobody knows.
 * @param {Status} status */
function durationOf({created_unix_ms: created, ended_unix_ms: ended, interrupted}) {
    return ended && !interrupted && formatDuration(ended - created);
}

/** Estimates from the shard count if another process is running the run.
 * @param {Status} status */
function timeLeftMs(status) {
    const {progress, shards_done: done, shards_total: total, started_unix_ms: started} = status;
    if (progress)
        return progress.left_ms;
    return !status.interrupted && started && done && (Date.now() - started) * (total - done) / done;
}

/** @param {Status} status */
function progressOf(status) {
    const {progress, shards_done: done, shards_total: total} = status;
    const leftMs = timeLeftMs(status);
    const why = (progress || status).waiting || status.message;
    return [
        badge(stateOf(status)), " ",
        progress && progress.work_total_ms > 0 ?
            meter(progress.work_done_ms, progress.work_total_ms, "Progress") :
            meter(done, total, "Progress"),
        ` ${formatNumber(done)} of ${countOf(total, "shard")}`,
        leftMs > 0 && `, about ${formatDuration(Math.ceil(leftMs / 1000) * 1000)} left`,
        why && `; ${why}`,
    ];
}

/** Asks for confirmation, and for another token if the signed-in one may only read.
 * @param {Status} status */
async function askToCancel({id, submitter}) {
    if (document.querySelector("dialog"))
        return;
    const trouble = el("p", {class: "bad", role: "alert"});
    function close() {
        dialog.remove();
    }
    const dialog = el("dialog", {close, "aria-label": "Cancel the run"},
        el("h2", {}, `Cancel run ${id}?`),
        submitter && el("p", {}, `It is for ${submitter}. Its finished shards stay cached.`));
    /* The second click of a double click must not land on one of its buttons. */
    dialog.addEventListener("click", (event) => {
        if (event.detail > 1) {
            event.preventDefault();
            event.stopPropagation();
        }
    }, {capture: true});
    document.body.append(dialog);
    /** @param {string} [token] */
    const cancel = (token) => request(["runs", id, "cancel"], {}, {method: "POST", token}).then(
        () => {
            close();
            showCurrentView();
        }, (error) => replaceContent(trouble, error.message));
    const session = await request(["session"]).catch(() => ({}));
    const yes = "Cancel the run";
    dialog.append(trouble, el("div", {class: "toolbar"},
        session.may_submit ? el("button", {type: "button", click: () => cancel()}, yes) :
            tokenForm("Submit token", yes, cancel),
        el("button", {type: "button", click: close, autofocus: true}, "Let it run")));
    dialog.showModal();
}

/** Shown only if the status has `progress`, which means that this server can cancel the run.
 * @param {Status} status */
function cancelButton(status) {
    return status.progress && el("button", {
        id: `cancel-${status.id}`, type: "button", click: () => askToCancel(status),
    }, "Cancel");
}
