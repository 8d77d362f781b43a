// Holds the state, and has the parts of the page show it.
import { Address } from "../shared/address.js";
import { Analysis } from "./analysis.js";
import { renderChips } from "./chips.js";
import { button, byId, element, fill, refill } from "./dom.js";
import { Finder } from "./finder.js";
import { Flame } from "./flame.js";
import { FunctionTable } from "./function-table.js";
import { groupKeysOf } from "./group.js";
import { whyEmpty } from "./notes.js";
import { hideTip, showDialog } from "./overlays.js";
import { carryPaths, Place } from "./place.js";
import { SourcePane } from "./source.js";
import { firstState, fromFragment, toFragment, VIEWS } from "./state.js";
import { Strip } from "./strip.js";
import { Sunburst } from "./sunburst.js";
import { applyTheme } from "./theme.js";
import { Timeline } from "./timeline.js";
import { renderLegend, renderToolbar } from "./toolbar.js";
import { TreeTable } from "./tree-table.js";

/**
 * @typedef {object} Stepper Goes through the matches of the search.
 * @property {() => {found: unknown[], more: boolean} | null} matches `more` if light ones were left out
 * @property {(index: number) => void} showMatch
 *
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} render
 * @property {() => void} focus
 * @property {() => import("./dom.js").Child} [controls]
 * @property {() => unknown} [save] its place, as JSON can hold it
 * @property {(saved: any) => void} [restore]
 * @property {Stepper["matches"]} [matches]
 * @property {Stepper["showMatch"]} [showMatch]
 * @property {import("./grid.js").Grid} [grid]
 * @property {Stepper} [walker] has those two for a picture
 * @property {() => {width: number, height: number, paint(pen: CanvasRenderingContext2D, height: number): void}} picture
 */

/** Zooming and panning must be quick, and leave the surroundings as they are. */
const OF_THE_VIEW_ALONE = { zoom: "", source: "", span: null, thread: "" };

export class App {
	/** The path of the frame that is selected in the pictures. */
	cursor = "";
	/** @type {import("./details.js").Subject | null} What the status line is about. */
	subject = null;
	address = new Address();
	place = new Place(this);
	#prefersDark = matchMedia("(prefers-color-scheme: dark)");
	/** What the page shows now: the view, what its surroundings were made from, and the zoom of the legend. */
	#shown = { view: "", surroundings: "", zoom: "" };
	/** @type {Set<string>} The views that have been laid out. */
	#visited = new Set();

	/** @param {import("./profile.js").Profile} profile */
	constructor(profile) {
		this.profile = profile;
		this.groupKeys = groupKeysOf(profile);
		this.analysis = new Analysis(profile, firstState(profile));
		this.theme = applyTheme(profile.display, this.dark);
		this.#prefersDark.addEventListener("change", () => this.#repaint());
		this.finder = new Finder(this);
		this.source = new SourcePane(this);
		this.strip = profile.extent && new Strip(this, profile.extent);
		/** @type {Record<string, View>} */
		this.views = {
			flame: new Flame(this),
			timeline: new Timeline(this),
			sunburst: new Sunburst(this),
			tree: new TreeTable(this),
			functions: new FunctionTable(this),
		};
	}

	get state() {
		return this.analysis.state;
	}

	get view() {
		return this.views[this.state.view];
	}

	get dark() {
		const { theme } = this.profile.display.first;
		return this.place.dark ?? (theme === "auto" ? this.#prefersDark.matches : theme === "dark");
	}

	/** Shows what the URL says, and at first the place that a reload left. */
	follow() {
		const { state, refused } = fromFragment(this.profile, location.hash, this.groupKeys);
		this.address.forget();
		this.cursor = "";
		this.analysis.state = state;
		if (!this.#shown.view) this.place.recall();
		this.#repaint();
		if (refused.length)
			showDialog("Part of the link was left out", [`This profile has no use for ${refused.join(", ")}.`]);
	}

	/**
	 * @param {Partial<import("./state.js").State>} change
	 * @param {string} gesture names a series of changes that Back undoes as one
	 */
	update(change, gesture = "") {
		const old = toFragment(this.profile, this.state);
		const next = { ...this.state, ...change };
		if (change.filters && next.zoom)
			[next.zoom, this.cursor] = carryPaths(this.analysis, next, [next.zoom, this.cursor]);
		if (next.lines !== this.state.lines && (next.zoom || this.cursor))
			[next.zoom, this.cursor] = this.place.acrossLines(next);
		this.analysis.state = next;
		const fragment = toFragment(this.profile, next);
		if (fragment !== old) this.address.go(`#${fragment}`, gesture);
		this.render();
	}

	switchLines() {
		if (this.analysis.canPartLines) this.update({ lines: this.state.lines === "merged" ? "parted" : "merged" });
	}

	switchTheme() {
		this.place.dark = !this.dark;
		this.#repaint();
	}

	#repaint() {
		this.theme = applyTheme(this.profile.display, this.dark);
		this.render();
	}

	render() {
		const { state, view, place } = this;
		const hadFocus = document.activeElement !== document.body;
		const old = this.#shown;
		const surroundings = JSON.stringify({ ...state, ...OF_THE_VIEW_ALONE, dark: this.dark });
		this.#shown = { view: state.view, surroundings, zoom: state.zoom };
		hideTip();
		if (old.view && old.view !== state.view) place.keepScroll(old.view);
		if (surroundings !== old.surroundings) this.#renderSurroundings();
		if (surroundings !== old.surroundings || state.zoom !== old.zoom) renderLegend(this);
		// A view may scroll to what changed while it was away, but has no height to scroll until it is laid out.
		if (old.view !== state.view) place.restoreScroll(state.view);
		this.source.render();
		view.render();
		if (!this.#visited.has(state.view)) place.restoreScroll(state.view);
		this.#visited.add(state.view);
		if (hadFocus && document.activeElement === document.body) view.focus();
	}

	#renderSurroundings() {
		const { state, view } = this;
		const panel = byId("panel");
		this.#renderTabs();
		this.finder.render();
		renderToolbar(this, view.controls?.());
		renderChips(this);
		byId("strip").hidden = !this.strip || state.view === "timeline";
		byId("trail").hidden = state.view !== "flame" && state.view !== "sunburst";
		panel.parentElement?.setAttribute("data-view", state.view);
		if (panel.firstChild !== view.element) fill(panel, [view.element]);
		const { text, remedy } = whyEmpty(this);
		byId("empty").hidden = !text;
		fill(byId("empty"), [element("p", {}, text), remedy && button(remedy.text, () => this.update(remedy.change))]);
		this.strip?.render();
	}

	#renderTabs() {
		const titles = ["Flame graph", this.profile.extent ? "Timeline" : "Threads", "Sunburst", "Tree", "Functions"];
		const tabs = VIEWS.map((name, i) => {
			const selected = name === this.state.view;
			return button(titles[i], () => this.open(name), {
				role: "tab",
				"aria-selected": selected,
				tabindex: selected ? 0 : -1,
			});
		});
		refill(byId("tabs"), tabs);
	}

	/** @param {string} view */
	open(view) {
		this.update({ view, ...(this.source.coversView && { source: "" }) });
		this.view.focus();
	}
}
