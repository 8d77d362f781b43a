// Loads the profile, and connects the page's own buttons and keys.
import { App } from "./app.js";
import { actOnSubject, showFrameMenu } from "./details.js";
import { byId, onKeys } from "./dom.js";
import { copyPipeline, downloadFolded, downloadPicture } from "./export.js";
import { showHelp } from "./help.js";
import { below, setUpOverlays, showDialog, showMenu } from "./overlays.js";
import { loadProfile } from "./profile.js";
import { faultOf } from "../shared/pattern.js";
import { VIEWS } from "./state.js";

/** @param {App} app */
function connectButtons(app) {
	/** @type {[string, () => void][]} */
	const downloads = [
		["Folded text", () => downloadFolded(app)],
		["Picture (PNG)", () => downloadPicture(app)],
	];
	const actions = {
		copy: () => copyPipeline(app),
		download: () => showMenu("", downloads, below(byId("download"))),
		theme: () => app.switchTheme(),
		help: showHelp,
		annotate: () => app.source.toggle(),
		more: () => showFrameMenu(app, app.subject, below(byId("more"))),
	};
	for (const [id, act] of Object.entries(actions)) byId(id).addEventListener("click", act);
}

/** @param {App} app */
function connectKeys(app) {
	const nextTab = (/** @type {number} */ by) => () => {
		app.update({ view: VIEWS.at((VIEWS.indexOf(app.state.view) + by) % VIEWS.length) });
		/** @type {HTMLElement} */ (byId("tabs").querySelector("[tabindex='0']")).focus();
	};
	onKeys(byId("tabs"), { ArrowLeft: nextTab(-1), ArrowRight: nextTab(1) });
	// What is typed into a control is no command.
	byId("app").addEventListener(
		"keydown",
		(event) => /** @type {Element} */ (event.target).matches("input, select") && event.stopPropagation(),
	);
	onKeys(document.body, {
		...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => app.open(view)])),
		"/": () => app.finder.focus(),
		"?": showHelp,
		n: () => app.finder.step(1),
		N: () => app.finder.step(-1),
		"m ContextMenu": () => showFrameMenu(app, app.subject, below(byId("more"))),
		p: () => actOnSubject(app, "pivot"),
		x: () => actOnSubject(app, "hide-frame"),
		f: () => actOnSubject(app, "show-from"),
		i: () => app.update({ direction: app.state.direction === "up" ? "both" : "up", zoom: "" }),
		a: () => app.source.toggle(),
		"]": () => app.source.step(1),
		"[": () => app.source.step(-1),
		L: () => app.switchLines(),
		u: () => app.address.back(),
		Escape: () => app.update(app.state.search ? { search: "" } : { source: "" }),
	});
	// The browser's own search cannot see into a canvas, or past the rows in sight.
	const find = (/** @type {KeyboardEvent} */ event) => {
		if (event.key !== "f" || !(event.ctrlKey || event.metaKey)) return;
		event.preventDefault();
		app.finder.focus();
	};
	addEventListener("keydown", find, { capture: true });
}

/**
 * Whoever uses a control with the pointer still means the view by the next key. Tab's users keep their place.
 * @param {App} app
 */
function keepKeysOnView(app) {
	let pointing = false;
	addEventListener("pointerdown", () => (pointing = true), true);
	addEventListener("keydown", () => (pointing = false), true);
	/** @param {string} keepers what may keep the keys */
	const release = (keepers) => () => {
		const holder = document.activeElement;
		if (pointing && !holder?.closest(`${keepers}, input, #source, #menu:not([hidden]), dialog[open]`))
			app.view.focus();
	};
	const views = ".surface:focus, .grid:focus";
	addEventListener("click", release(`${views}, select`));
	addEventListener("change", release(views));
}

/** @param {import("./profile.js").Profile} profile */
function start(profile) {
	const { title, subtitle } = profile.display;
	const app = new App(profile);
	for (const [id, text] of Object.entries({ title, subtitle }))
		Object.assign(byId(id), { textContent: text, title: text });
	setUpOverlays();
	connectButtons(app);
	connectKeys(app);
	keepKeysOnView(app);
	addEventListener("popstate", () => app.follow());
	byId("app").hidden = false;
	app.follow();
	const { pivot } = profile.display.first;
	if (faultOf(pivot)) showDialog("The pivot was left out", [`A browser cannot run ${pivot}: ${faultOf(pivot)}.`]);
	if (!document.querySelector("dialog[open]")) app.view.focus();
}

loadProfile(byId("fg-profile").textContent ?? "", byId("fg-display").textContent ?? "").then(start, (error) => {
	byId("failure").textContent =
		`The profile in this page cannot be read. The file is damaged, or the browser is too old. (${error})`;
	byId("failure").hidden = false;
});
