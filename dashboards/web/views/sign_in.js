/* Asks for a token, and then shows the view that was wanted. */
/* exported signInView, tokenForm */

/** @param {string} label @param {string} action @param {(token: string) => void} onToken */
function tokenForm(label, action, onToken) {
    const input = el("input", {
        id: "token", type: "password", required: true, autocomplete: "off", size: 40,
    });
    /** @param {Event} event */
    const submit = (event) => {
        event.preventDefault();
        /* Accept a pasted link as well as a bare token. */
        onToken(input.value.trim().replace(/^.*token=/, ""));
    };
    setTimeout(() => input.focus());
    return el("form", {class: "toolbar", submit}, el("label", {for: "token"}, label), input,
        el("button", {}, action));
}

/** @param {Visit} visit */
function signInView(visit) {
    const wasRefused = Boolean(preference("token"));
    setPreference("token", "");
    visit.title = "Sign in";
    return el("div", {class: "narrow"},
        el("h1", {}, "Sign in"),
        wasRefused && el("p", {class: "callout warn", role: "alert"}, WRONG_TOKEN),
        el("p", {}, "Open the link that ", el("code", {}, "jitfarm serve"), " printed. On a farm, ",
            "ask for the token in the coordinator's ", el("code", {}, "read.token"), "."),
        tokenForm("Token", "Sign in", (token) => {
            setPreference("token", token);
            showCurrentView();
        }));
}
