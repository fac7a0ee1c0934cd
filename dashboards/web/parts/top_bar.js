/* The bar above every view. */
/* exported topBar, applyTheme */

function applyTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    document.documentElement.dataset.theme = preference("theme") || system;
}

function themeButton() {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    const click = () => {
        setPreference("theme", other);
        applyTheme();
        showCurrentView();
    };
    return el("button", {id: "theme", type: "button", class: "quiet", click}, `Use ${other} theme`);
}

function signOutButton() {
    const click = () => {
        setPreference("token", "");
        showCurrentView();
    };
    return el("button", {id: "sign-out", type: "button", class: "quiet", click}, "Sign out");
}

/** @param {Visit} visit */
function topBar(visit) {
    const isSignedIn = !visit.source.embedded && Boolean(preference("token"));
    const areas = [["runs", "Runs"], ["history", "History"], ["farm", "Farm"]];
    return [
        el("a", {href: "#/", class: "brand"}, "jitfarm"),
        el("nav", {"aria-label": "Main"}, isSignedIn && areas.map(([area, title]) => el("a", {
            href: addressOf([area]), "aria-current": area === (visit.path[0] || "runs") && "page",
        }, title))),
        themeButton(),
        isSignedIn && signOutButton(),
    ];
}
