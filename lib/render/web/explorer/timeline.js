// The timeline and its table of threads: panning, zooming, selecting a box, and the stack under the pointer.
import { frameColor } from "./colors.js";
import { showStatus } from "./details.js";
import { button, byId, clamp, element, onDrag, onKeys, pointIn, swatch } from "./dom.js";
import { hideTip, showTip } from "./overlays.js";
import { Surface } from "./surface.js";
import { counted, shown } from "../shared/text.js";
import { ThreadTable } from "./thread-table.js";
import { AXIS, paintTimeline, timeAt, xOf } from "./timeline-paint.js";
import { placeOf, runningSums } from "./tracks.js";
import { matchedOnPath, pathTo } from "./tree.js";
import { formatWeight } from "../shared/units.js";

/**
 * @typedef {import("./state.js").Range} Range
 * @typedef {import("./dom.js").Point} Point
 */

const LEAST_DRAG = 4;
const REACH = 5;
const LEAST_SPAN = 10;
const FRAMES_IN_TIP = 24;

export class Timeline {
	surface = new Surface(
		"Timeline",
		() => this.#paint(),
		() => this.#paint(),
	);
	/** @type {{time: Range | null, box: number[] | null} | null} While a box is being dragged. */
	#draft = null;
	#zoomOut = button("−", () => this.#zoom(2), { "aria-label": "Zoom out" });
	#showAll = button("Show all", () => this.app.update({ span: null }));

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		/** @type {Range} */
		this.extent = app.profile.extent ?? [0, 1];
		this.table = new ThreadTable(app);
		this.element = element(
			"div",
			{ id: "timeline" },
			app.profile.extent && this.surface.element,
			this.table.grid.element,
		);
		const { canvas } = this.surface;
		onDrag(canvas, (from, event) =>
			from.y < AXIS || event.shiftKey || event.button ? this.#pan(from) : this.#drawBox(from),
		);
		canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
		this.surface.onPoint((event) => (event.buttons ? hideTip() : this.#hover(event)));
		canvas.addEventListener("pointerleave", hideTip);
		// A finger cannot hover.
		canvas.addEventListener("click", (event) => this.#hover(event));
		onKeys(this.surface.element, {
			"+ = w": () => this.#zoom(0.5),
			"- s": () => this.#zoom(2),
			"h a ArrowLeft": () => this.#zoom(1, 0.5, -0.2),
			"l d ArrowRight": () => this.#zoom(1, 0.5, 0.2),
			"0 Home": () => app.update({ span: null }),
			z: () => app.update({ span: app.state.time }),
			Enter: () => app.update({ time: app.state.span }),
			Escape: () =>
				!!(app.state.time ?? app.state.box ?? app.state.threads) &&
				app.update({ time: null, box: null, threads: null }),
		});
	}

	focus() {
		(this.app.profile.extent ? this.surface : this.table.grid).element.focus();
	}

	controls() {
		const { app } = this;
		const buttons = [
			button("+", () => this.#zoom(0.5), { "aria-label": "Zoom in" }),
			this.#zoomOut,
			button("Zoom to selection", () => app.update({ span: app.state.time }), {
				disabled: app.state.time ? undefined : "",
			}),
			this.#showAll,
		];
		return app.profile.extent && element("div", { class: "segments" }, ...buttons);
	}

	render() {
		const { app } = this;
		const timed = app.profile.extent;
		// Before anything else changes, or measuring the canvas would lay the page out again.
		if (timed) this.#paint();
		this.#zoomOut.disabled = this.#showAll.disabled = !app.state.span;
		// Zooming and panning leave the rest as it is.
		app.analysis.keep("thread table", [JSON.stringify({ ...app.state, span: null })], () => this.table.render());
		const hint = timed
			? "Drag to select, scroll to zoom, drag the axis to pan. Choose rows to narrow the selection."
			: "Choose rows to narrow the selection. For threads and a timeline, use fg-collapse --full --labels time.";
		if (byId("status").textContent !== hint) showStatus(app, hint);
	}

	picture() {
		if (!this.app.profile.extent) return this.table.grid.picture(this.app.theme);
		const scene = this.#scene;
		/** @param {import("./surface.js").Pen} pen @param {number} height */
		const paint = (pen, height) => paintTimeline(pen, this.app, { ...scene, top: 0, height });
		return { width: scene.width, height: AXIS + scene.tracks.length * scene.row, paint };
	}

	/** @returns {import("./timeline-paint.js").Scene} */
	get #scene() {
		const { analysis, state } = this.app;
		const { tracks } = analysis;
		const { width, height, top } = this.surface;
		const selected = this.#draft
			? { time: this.#draft.time, threads: this.#draft.box }
			: { time: state.time, threads: state.threads ?? state.box };
		const row = clamp(Math.floor(320 / tracks.length), 24, 48);
		return {
			width,
			height,
			top,
			row,
			gutter: width < 600 ? 84 : 180,
			span: state.span ?? this.extent,
			tracks,
			matched: this.#matched,
			...selected,
		};
	}

	get #matched() {
		const { analysis, profile } = this.app;
		const { tracks, matches, sizes } = analysis;
		return analysis.keep("matched tracks", [tracks, matches], () => {
			const { tree, place } = analysis.side();
			const onPath = matches && matchedOnPath(tree, matches);
			return (
				onPath &&
				tracks.map(({ lines }) =>
					runningSums(lines, (line) => onPath[place[profile.lines.node[line]]] * sizes[line]),
				)
			);
		});
	}

	#paint() {
		const { tracks, row } = this.#scene;
		const height = AXIS + tracks.length * row;
		this.surface.element.style.height = `${height + 8}px`;
		this.surface.extend(height);
		paintTimeline(this.surface.pen(), this.app, this.#scene);
	}

	/**
	 * Keeps the time at `anchor`, a share of the width, in place, and then moves by `shift` widths.
	 * @param {number} factor
	 */
	#zoom(factor, anchor = 0.5, shift = 0, span = this.app.state.span ?? this.extent) {
		const [first, last] = this.extent;
		const old = span[1] - span[0];
		const length = Math.round(Math.min(Math.max(old * factor + Math.sign(factor - 1), LEAST_SPAN), last - first));
		const start = Math.round(clamp(span[0] + (old - length) * anchor + length * shift, first, last - length));
		this.app.update({ span: length < last - first ? [start, start + length] : null }, "span");
	}

	/**
	 * Over the names it scrolls the rows, as anywhere else.
	 * @param {WheelEvent} event
	 */
	#wheel(event) {
		const { gutter, width } = this.#scene;
		const { x } = pointIn(event, this.surface.canvas);
		if (x < gutter) return;
		event.preventDefault();
		const pixels = event.deltaMode ? 30 : 1;
		const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
		if (sideways) this.#zoom(1, 0, ((event.deltaX || event.deltaY) * pixels) / (width - gutter));
		else
			this.#zoom(
				2 ** clamp((event.deltaY * pixels) / (event.ctrlKey ? 60 : 240), -1, 1),
				(x - gutter) / (width - gutter),
			);
	}

	/** @param {Point} from */
	#pan(from) {
		const { span, width, gutter } = this.#scene;
		return {
			move: (/** @type {Point} */ to) => this.#zoom(1, 0, (from.x - to.x) / (width - gutter), span),
			end() {},
		};
	}

	/** @param {number} y */
	#rowAt(y) {
		const { top, row } = this.#scene;
		return Math.floor((y + top - AXIS) / row);
	}

	/**
	 * A click clears the selection, or on a name selects that thread.
	 * @param {Point} from
	 */
	#drawBox(from) {
		const scene = this.#scene;
		const { tracks, gutter, width } = scene;
		const firstRow = this.#rowAt(from.y);
		/** @param {Point} to */
		const boxTo = (to) => {
			const [low, high] = [firstRow, this.#rowAt(to.y)]
				.map((row) => clamp(row, 0, tracks.length - 1))
				.sort((a, b) => a - b);
			const [start, end] = [from.x, to.x]
				.map((x) => Math.round(timeAt(scene, clamp(x, gutter, width))))
				.sort((a, b) => a - b);
			const isWide = Math.abs(to.x - from.x) >= LEAST_DRAG && start < end;
			const isClick = !isWide && from.x >= gutter && Math.abs(to.y - from.y) < LEAST_DRAG;
			const box =
				isClick || high - low + 1 === tracks.length
					? null
					: tracks.slice(low, high + 1).map(({ thread }) => thread);
			return { time: isWide ? /** @type {Range} */ ([start, end]) : null, box };
		};
		return {
			move: (/** @type {Point} */ to) => {
				this.#draft = boxTo(to);
				this.#paint();
			},
			end: (/** @type {Point | null} */ to) => {
				this.#draft = null;
				this.app.update(to ? { ...boxTo(to), threads: null } : {});
			},
		};
	}

	/** @param {MouseEvent} event */
	#hover(event) {
		const scene = this.#scene;
		const { x, y } = pointIn(event, this.surface.canvas);
		this.surface.canvas.style.cursor = y < AXIS ? "grab" : x < scene.gutter ? "pointer" : "";
		const track = y >= AXIS && scene.tracks[this.#rowAt(y)];
		if (!track) return hideTip();
		if (x < scene.gutter) return showTip([element("h3", {}, this.app.profile.threads[track.thread].name)], event);
		const after = placeOf(track.times, timeAt(scene, x));
		const distance = (/** @type {number} */ place) =>
			place in track.times ? Math.abs(xOf(scene, track.times[place]) - x) : Infinity;
		const nearest = distance(after - 1) < distance(after) ? after - 1 : after;
		if (distance(nearest) > REACH) return hideTip();
		showTip(this.#describe(track.thread, track.lines[nearest]), event);
	}

	/**
	 * A sample and its call chain, from the leaf.
	 * @param {number} thread
	 * @param {number} line
	 */
	#describe(thread, line) {
		const {
			analysis,
			profile: { lines, frames, threads, clock },
		} = this.app;
		const { tree, place, leafFirst } = analysis.side();
		const path = pathTo(tree, place[lines.node[line]]);
		const chain = leafFirst ? path : path.reverse();
		const others = chain.splice(FRAMES_IN_TIP).length;
		const items = chain.map((frame) =>
			element(
				"li",
				{},
				swatch(frameColor(analysis, frame)),
				element("span", { class: "name" }, shown(frames[frame].name)),
			),
		);
		const when = ` at ${clock.describe(lines.time[line] - this.extent[0], 1)} (time ${clock.spell(lines.time[line])})`;
		return [
			element("h3", {}, threads[thread].name),
			element("p", {}, element("b", {}, formatWeight(analysis.metric, analysis.sizes[line])), when),
			element(
				"ol",
				{},
				...items,
				others > 0 && element("li", { class: "muted" }, `and ${counted(others, "more caller")}`),
			),
		];
	}
}
