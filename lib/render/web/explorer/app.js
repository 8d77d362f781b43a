// Holds the state, and has the parts of the page show it.
import { Address } from "../shared/address.js";
import { Analysis } from "./analysis.js";
import { renderChips } from "./chips.js";
import { button, byId, fill, refill } from "./dom.js";
import { Finder } from "./finder.js";
import { Flame } from "./flame.js";
import { FunctionTable } from "./function-table.js";
import { groupKeysOf } from "./group.js";
import { hideTip, showDialog } from "./overlays.js";
import { firstState, fromFragment, toFragment, VIEWS } from "./state.js";
import { Strip } from "./strip.js";
import { Sunburst } from "./sunburst.js";
import { applyTheme } from "./theme.js";
import { Timeline } from "./timeline.js";
import { renderToolbar } from "./toolbar.js";
import { TreeTable } from "./tree-table.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} render
 * @property {() => void} focus
 * @property {() => import("./dom.js").Child} [controls]
 * @property {() => {width: number, height: number, paint(pen: CanvasRenderingContext2D, height: number): void}} picture
 */

export class App {
	/** The path of the frame that is selected in the pictures. */
	cursor = "";
	/** @type {import("./details.js").Subject | null} What the status line is about. */
	subject = null;
	address = new Address();
	#surroundings = "";

	/** @param {import("./profile.js").Profile} profile @param {boolean} dark */
	constructor(profile, dark) {
		this.profile = profile;
		this.groupKeys = groupKeysOf(profile);
		this.analysis = new Analysis(profile, firstState(profile));
		this.dark = dark;
		this.theme = applyTheme(profile.display, dark);
		this.finder = new Finder(this);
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

	/** Shows what the URL says. */
	follow() {
		const { state, refused } = fromFragment(this.profile, location.hash, this.groupKeys);
		this.address.forget();
		this.cursor = "";
		this.analysis.state = state;
		this.render();
		if (refused.length)
			showDialog("Part of the link was left out", [`This profile has no use for ${refused.join(", ")}.`]);
	}

	/**
	 * @param {Partial<import("./state.js").State>} change
	 * @param {string} gesture names a series of changes that Back undoes as one
	 */
	update(change, gesture = "") {
		const old = toFragment(this.profile, this.state);
		this.analysis.state = { ...this.state, ...change };
		const fragment = toFragment(this.profile, this.state);
		if (fragment !== old) this.address.go(`#${fragment}`, gesture);
		this.render();
	}

	/** @param {boolean} dark */
	setDark(dark) {
		this.dark = dark;
		this.theme = applyTheme(this.profile.display, dark);
		this.render();
	}

	render() {
		const { state, view } = this;
		const hadFocus = document.activeElement !== document.body;
		// Zooming and panning must be quick, and change only the view.
		const surroundings = JSON.stringify({ ...state, zoom: "", span: null, thread: "", dark: this.dark });
		hideTip();
		if (surroundings !== this.#surroundings) this.#renderSurroundings();
		this.#surroundings = surroundings;
		view.render();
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
		const excuse = this.#whyEmpty();
		Object.assign(byId("empty"), { hidden: !excuse, textContent: excuse });
		this.strip?.render();
	}

	/** "" if the view has something to show. */
	#whyEmpty() {
		const { state, analysis } = this;
		const noneLeft = "No stacks are left. Remove a chip above, or go back.";
		if (state.view === "timeline") return analysis.passing().length ? "" : noneLeft;
		const side = analysis.side();
		if (!side.lines.length) return noneLeft;
		if (!side.total && !side.totalBefore) return "The selected stacks weigh nothing.";
		if (analysis.sizeOf(side) || state.view === "tree" || state.view === "functions") return "";
		return analysis.before
			? "The selected stacks are all new. Choose After, or a table, to see them."
			: "The selected stacks have all vanished. Choose Before, or a table, to see them.";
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
		this.update({ view });
		this.view.focus();
	}
}
