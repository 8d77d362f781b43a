// Zoom, search and details for an SVG flame graph, which is complete without them. This module holds the state, and
// turns the reader's input into changes of it.
import { nameOf, readGraph } from "./graph.js";
import { layOut, neighbour, nextMatch } from "./layout.js";
import { Picture } from "./picture.js";
import { Search } from "./search.js";
import { Shell } from "./shell.js";
import { fragmentOf, stateOf } from "./state.js";
import { describeBox, describeSearch, SEPARATOR } from "./wording.js";
import { Address } from "../shared/address.js";
import { faultOf, patternOf, queryOf } from "../shared/pattern.js";

/** @typedef {import("./state.js").State} State */

/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {State} state */
const patternIn = (state) =>
	patternOf({ ...state, ignoreCase: state.ignoreCase && (state.isLiteral || !queryOf(state.text).ignoreCase) });

class Viewer {
	address = new Address();
	/** @type {Search | undefined} */
	search;
	/** The box that the keys are on, or -1. */
	cursor = -1;
	/** @type {(() => void) | undefined} */
	restoreTitle;

	/** @param {SVGSVGElement} svg */
	constructor(svg) {
		this.graph = readGraph(svg);
		this.picture = new Picture(svg, this.graph);
		this.shell = new Shell(svg, this.graph, this.picture);
		this.root = this.graph.element.findIndex(Boolean);
		this.state = stateOf(this.graph, "");
		this.width = 0;
		this.layout = layOut(this.graph, -1, 0);
		// A graph that is pasted into a page leaves that page's URL alone.
		this.show(this.shell.isDocument ? stateOf(this.graph, location.hash) : this.state);
	}

	/** @param {State} state */
	show(state) {
		const { graph, shell, picture, state: old } = this;
		this.state = state;
		const pattern = patternIn(state);
		const fault = faultOf(pattern);
		if (pattern !== patternIn(old)) {
			this.search = pattern && !fault ? new Search(graph, pattern) : undefined;
			picture.highlight(this.search?.matches);
		}
		if (state.totalChange !== old.totalChange) picture.colorBy(state.totalChange);
		if (state.zoom !== old.zoom && this.width) this.draw();

		const problem = fault && `Not a pattern: ${fault}. Press ${shell.literal.textContent} to search for it as text`;
		shell.matched.textContent = this.search ? describeSearch(this.search, state.zoom) : problem;
		shell.field.setAttribute("aria-invalid", String(Boolean(fault)));
		if (shell.field.value !== state.text) shell.field.value = state.text;
		shell.reset.hidden = state.zoom < 0;
		shell.ignoreCase.setAttribute("aria-pressed", String(state.ignoreCase));
		shell.literal.setAttribute("aria-pressed", String(state.isLiteral));
		shell.selfChange.setAttribute("aria-pressed", String(!state.totalChange));
		shell.totalChange.setAttribute("aria-pressed", String(state.totalChange));
	}

	draw() {
		this.layout = layOut(this.graph, this.state.zoom, this.width);
		this.picture.draw(this.layout, this.width);
		this.select(this.layout.width[this.cursor] ? this.cursor : -1);
	}

	/** The first call opens the graph, whose top is nearly empty if it is tall. */
	resize() {
		const { shell, width: old } = this;
		if (shell.pictureWidth === old || !shell.scroller.clientWidth) return;
		this.width = shell.pictureWidth;
		shell.details.style.minHeight = "";
		this.draw();
		// An <object> whose width follows from its height would never settle.
		if (!old || !shell.isDocument) shell.fitHeight();
	}

	/** Scrolls to the zoom or the root, leaving most of the view to what lies beyond it. */
	revealZoom() {
		const { graph, root } = this;
		const box = this.state.zoom < 0 ? root : this.state.zoom;
		const outward = Math.sign(graph.top[box] - graph.top[root]);
		const flameward = graph.top[root] - this.picture.top > this.picture.height / 2 ? -1 : 1;
		this.shell.reveal(box, (1 - (graph.butterfly ? outward : flameward)) / 2);
	}

	/** @param {Partial<State>} change @param {string} [gesture] names a series of changes that Back undoes as one */
	go(change, gesture) {
		const before = fragmentOf(this.graph, this.state);
		this.show({ ...this.state, ...change });
		const after = fragmentOf(this.graph, this.state);
		if (this.shell.isDocument && after !== before)
			this.address.go(location.href.replace(/#.*|$/s, `#${after}`), gesture);
	}

	/** @param {number} box */
	zoomTo(box) {
		this.select(box);
		this.go({ zoom: this.graph.frame[box] < 0 && nameOf(this.graph, box) === "all" ? -1 : box });
	}

	/** @param {number} box or -1 */
	select(box) {
		this.cursor = box;
		this.picture.moveCursor(box);
		this.showDetails(box);
	}

	/** @param {number} box or -1, which changes nothing */
	moveTo(box) {
		if (box < 0) return;
		this.select(box);
		this.shell.reveal(box);
	}

	/** @param {number} box or -1 for the caption */
	showDetails(box) {
		const { graph, shell } = this;
		const title = graph.element[box]?.firstElementChild;
		if (!title) shell.showDetails("", shell.caption);
		else if (title.hasAttribute("data-name")) shell.showDetails(`${graph.nameType} ${title.textContent}`, "");
		else
			shell.showDetails(
				`${graph.nameType} ${nameOf(graph, box)}`,
				["", ...describeBox(graph, box, this.state.zoom)].join(SEPARATOR),
			);
	}

	/**
	 * The file's titles are worded for scripts, so the one that is about to be a tooltip is worded for people.
	 * @param {number} box or -1
	 */
	point(box) {
		this.restoreTitle?.();
		this.restoreTitle = undefined;
		this.showDetails(box);
		const title = this.graph.element[box]?.firstElementChild;
		if (!title || title.hasAttribute("data-name")) return;
		const written = title.textContent;
		this.restoreTitle = () => (title.textContent = written);
		title.textContent = [nameOf(this.graph, box), ...describeBox(this.graph, box, this.state.zoom)].join("\n");
	}

	/** @param {MouseEvent} event */
	click(event) {
		const box = this.picture.boxAt(event.target);
		if (box < 0 || (this.graph.element[box]?.localName === "a" && !event.altKey)) return;
		event.preventDefault();
		this.zoomTo(box);
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const { field, stage } = this.shell;
		const { key, target } = event;
		const command = event.ctrlKey || event.metaKey;
		const isOnFrames = target === stage && !command && !event.altKey;
		if (key === "F3" || (command ? key === "f" : key === "/" && target !== field)) {
			field.focus({ preventScroll: true });
			field.select();
		} else if (command && key === "i") {
			this.go({ ignoreCase: !this.state.ignoreCase });
		} else if (key === "Escape") {
			this.go(this.state.text ? { text: "" } : { zoom: -1 });
			if (target === field) this.shell.scroller.focus({ preventScroll: true });
		} else if (key === "Enter" && target === field) {
			this.address.endGesture();
			if (this.search) this.moveTo(nextMatch(this.graph, this.layout, this.search.matches, this.cursor));
		} else if (isOnFrames && key in ARROWS) {
			this.moveTo(
				this.cursor < 0 ? this.#firstBox() : neighbour(this.graph, this.layout, this.cursor, ARROWS[key]),
			);
		} else if (isOnFrames && key === "Enter" && this.cursor >= 0) {
			this.zoomTo(this.cursor);
		} else {
			return;
		}
		event.preventDefault();
	}

	#firstBox() {
		return this.state.zoom < 0 ? this.root : this.state.zoom;
	}

	#listenToControls() {
		const { shell } = this;
		shell.field.addEventListener("input", () => this.go({ text: shell.field.value }, "search"));
		shell.field.addEventListener("blur", () => this.address.endGesture());
		shell.reset.addEventListener("click", () => {
			this.go({ zoom: -1 });
			shell.scroller.focus({ preventScroll: true });
		});
		shell.ignoreCase.addEventListener("click", () => this.go({ ignoreCase: !this.state.ignoreCase }));
		shell.literal.addEventListener("click", () => this.go({ isLiteral: !this.state.isLiteral }));
		shell.selfChange.addEventListener("click", () => this.go({ totalChange: false }));
		shell.totalChange.addEventListener("click", () => this.go({ totalChange: true }));
	}

	start() {
		const { shell, picture } = this;
		const { stage, scroller } = shell;
		this.#listenToControls();
		stage.addEventListener("click", (event) => this.click(event));
		stage.addEventListener("mouseover", (event) => this.point(picture.boxAt(event.target)));
		stage.addEventListener("mouseleave", () => this.point(-1));
		stage.addEventListener("focus", () => {
			if (stage.matches(":focus-visible")) this.moveTo(this.cursor < 0 ? this.#firstBox() : this.cursor);
		});
		// A graph that is pasted into a page hears only the keys that are pressed in it.
		(shell.isDocument ? window : shell.svg).addEventListener("keydown", (event) =>
			this.press(/** @type {KeyboardEvent} */ (event)),
		);
		addEventListener("popstate", () => {
			if (!shell.isDocument) return;
			const { zoom } = this.state;
			this.address.forget();
			this.show(stateOf(this.graph, location.hash));
			if (this.state.zoom !== zoom) shell.reveal(this.#firstBox());
		});

		// Until the reader acts, the view is at the root or the zoom, whatever size the window settles on.
		let hasActed = false;
		for (const type of ["wheel", "pointerdown", "keydown"])
			shell.svg.addEventListener(type, () => (hasActed = true), { passive: true });
		const settle = () => {
			this.resize();
			if (!hasActed) this.revealZoom();
		};
		settle();
		new ResizeObserver(() => requestAnimationFrame(settle)).observe(scroller);
		if (shell.isAlone) scroller.focus({ preventScroll: true });
	}
}

new Viewer(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg"))).start();
