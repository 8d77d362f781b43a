// The timeline and its table of threads: panning, zooming, finding a thread, selecting, and the stack under the pointer.
import { chainInTip, FRAMES_IN_TIP, showChain } from "./call-chain.js";
import { showStatus } from "./details.js";
import { button, byId, clamp, element, onDrag, onKeys, pointIn, segments } from "./dom.js";
import { missingLabelsNote } from "./notes.js";
import { hideTip, showTip } from "./overlays.js";
import { Surface } from "./surface.js";
import { counted, grouped } from "../shared/text.js";
import { ThreadTable } from "./thread-table.js";
import { AXIS, paintTimeline, timeAt } from "./timeline-paint.js";
import { matchedTracks, shownTracks, threadFinder } from "./timeline-rows.js";
import { lineAt } from "./tracks.js";
import { pathTo } from "./tree.js";
import { formatWeight } from "../shared/units.js";

/**
 * @typedef {import("./state.js").Range} Range
 * @typedef {import("./dom.js").Point} Point
 * @typedef {Pick<import("./state.js").State, "time" | "box" | "threads">} Selection
 */

/** In pixels: how far a click may slip, and how far it may miss a mark. */
const SLACK = { mouse: 4, finger: 12 };
const LEAST_SPAN = 10;
/** So few are taken in at a glance, and need no finding or sorting. */
const FEW_THREADS = 6;
const NOTHING = { time: null, box: null, threads: null };

export class Timeline {
	surface = new Surface(
		"Timeline",
		() => this.#paint(),
		() => this.#paint(),
	);
	/** @type {Selection | null} While a box is being dragged. */
	#draft = null;
	/** The last press on the canvas. */
	#press = { slack: SLACK.mouse, dragged: false };
	/** @type {number | undefined} The line that the tooltip was last about. */
	#pointed;
	/** The rows and the chosen threads when the timeline was last shown. */
	#seen = { rows: "", chosen: new Set() };
	#findBox = element("input", {
		id: "find-thread",
		"aria-label": "Find a thread",
		placeholder: "Thread name or id  t",
		spellcheck: false,
		autocomplete: "off",
		autocapitalize: "off",
	});
	#zoomOut = button("−", () => this.#zoom(2), { "aria-label": "Zoom out" });
	#showAll = button("Show all", () => this.app.update({ span: null }));

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		/** @type {Range} */
		this.extent = app.profile.extent ?? [0, 1];
		this.table = new ThreadTable(app, (thread) => this.#scrollTo([thread]));
		this.element = element(
			"div",
			{ id: "timeline" },
			app.profile.extent && this.surface.element,
			this.table.grid.element,
		);
		const { canvas } = this.surface;
		onDrag(canvas, (from, event) => {
			const pans = from.y < AXIS || event.shiftKey || event.button > 0;
			this.#press = { slack: event.pointerType === "touch" ? SLACK.finger : SLACK.mouse, dragged: pans };
			return pans ? this.#pan(from) : this.#drawBox(from);
		});
		canvas.addEventListener("click", (event) => this.#press.dragged || this.#click(event));
		canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
		this.surface.onPoint((event) => (event.buttons ? hideTip() : this.#point(event, SLACK.mouse)));
		canvas.addEventListener("pointerleave", hideTip);
		this.#findBox.addEventListener("input", () => app.update({ thread: this.#findBox.value }, "thread"));
		this.#findBox.addEventListener("blur", () => app.address.endGesture());
		this.#connectKeys();
	}

	#connectKeys() {
		const { app } = this;
		onKeys(this.surface.element, {
			"+ = w": () => this.#zoom(0.5),
			"- s": () => this.#zoom(2),
			"h a ArrowLeft": () => this.#zoom(1, 0.5, -0.2),
			"l d ArrowRight": () => this.#zoom(1, 0.5, 0.2),
			"0 Home": () => app.update({ span: null }),
			z: () => app.update({ span: app.state.time }),
			Enter: () => app.update({ time: app.state.span }),
			Escape: () => !!(app.state.time ?? app.state.box ?? app.state.threads) && app.update(NOTHING),
		});
		onKeys(this.element, { t: () => this.#findBox.focus() });
		const leaveBox = (/** @type {Partial<import("./state.js").State>} */ change) => {
			this.focus();
			app.update(change);
		};
		onKeys(this.#findBox, {
			Enter: () => leaveBox(app.state.thread && this.#found.length ? { threads: this.#found, box: null } : {}),
			Escape: () => leaveBox({ thread: "" }),
		});
	}

	focus() {
		(this.app.profile.extent ? this.surface : this.table.grid).element.focus();
	}

	controls() {
		const { app } = this;
		const { profile, state } = app;
		const zooms = [
			button("+", () => this.#zoom(0.5), { "aria-label": "Zoom in" }),
			this.#zoomOut,
			button("Zoom to selection", () => app.update({ span: app.state.time }), {
				disabled: state.time ? undefined : "",
			}),
			this.#showAll,
		];
		/** @type {import("./dom.js").Choices} */
		const orders = [
			["weight", "By weight"],
			["id", "By id"],
		];
		const hasMany = profile.threads.length > FEW_THREADS;
		return element(
			"div",
			{ id: "timeline-controls" },
			profile.extent && element("div", { class: "segments" }, ...zooms),
			hasMany &&
				profile.extent &&
				segments("Order of the threads", orders, state.tracks, (tracks) => app.update({ tracks })),
			(hasMany || state.thread) && this.#findBox,
		);
	}

	/** The threads that the find box leaves. */
	get #found() {
		return [...this.app.profile.threads.keys()].filter(threadFinder(this.app.analysis));
	}

	render() {
		const { app } = this;
		// Before anything else changes, or measuring the canvas would lay the page out again.
		if (app.profile.extent) this.#paint();
		this.#zoomOut.disabled = this.#showAll.disabled = !app.state.span;
		if (this.#findBox.value !== app.state.thread) this.#findBox.value = app.state.thread;
		// Zooming and panning leave the rest as it is.
		app.analysis.keep("thread table", [JSON.stringify({ ...app.state, span: null })], () => this.table.render());
		this.#followSelection();
		const hint = this.#hint;
		if (byId("status").textContent !== hint) showStatus(app, hint);
	}

	get #hint() {
		const { profile, state } = this.app;
		if (state.thread) {
			const { length } = this.#found;
			return length
				? `Found ${grouped(length)} of ${counted(profile.threads.length, "thread")}. Enter chooses ${length > 1 ? "them" : "it"}, and Esc shows all.`
				: `No thread has “${state.thread}” in its name or ids.`;
		}
		return profile.extent
			? "Drag to select, scroll to zoom, drag the axis to pan. Choose rows to narrow the selection."
			: missingLabelsNote(profile);
	}

	/** Leads to a thread that was just chosen, or to the selection once the rows have moved. */
	#followSelection() {
		const { tracks, thread, metric, threads, box } = this.app.state;
		const [rows, chosen] = [JSON.stringify([tracks, thread, metric]), threads ?? box ?? []];
		const seen = this.#seen;
		this.#seen = { rows, chosen: new Set(chosen) };
		if (rows !== seen.rows) this.surface.element.scrollTop = 0;
		const sought = rows === seen.rows ? chosen.filter((one) => !seen.chosen.has(one)) : chosen;
		this.#scrollTo(sought);
		if (threads) this.table.moveTo(sought);
	}

	/**
	 * Brings the first of them to the middle, unless one is in sight.
	 * @param {number[]} threads
	 */
	#scrollTo(threads) {
		if (!threads.length || !this.app.profile.extent) return;
		const { tracks, row, top, height } = this.#scene;
		const wanted = new Set(threads);
		const middles = tracks.flatMap(({ thread }, i) => (wanted.has(thread) ? (i + 0.5) * row : []));
		const room = height - AXIS;
		if (middles.length && !middles.some((middle) => middle >= top && middle <= top + room))
			this.surface.element.scrollTop = middles[0] - room / 2;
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
		const { width, height, top } = this.surface;
		const { time, threads, box } = this.#draft ?? state;
		const tracks = shownTracks(analysis);
		const narrow = width < 600;
		return {
			width,
			height,
			top,
			narrow,
			row: clamp(Math.floor(320 / tracks.length), narrow ? 30 : 24, 48),
			gutter: narrow ? 104 : 180,
			span: state.span ?? this.extent,
			tracks,
			matched: matchedTracks(analysis),
			time,
			threads: threads ?? box,
		};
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
	 * The selection once these names are chosen. The time stays, and the box too if they lie in it.
	 * @param {number[]} threads
	 * @returns {Selection}
	 */
	#choose(threads) {
		const { time, box } = this.app.state;
		return { time, threads, box: threads.every((thread) => box?.includes(thread)) ? box : null };
	}

	/**
	 * Down the names it chooses a run of threads.
	 * @param {Point} from
	 */
	#drawBox(from) {
		const [scene, press] = [this.#scene, this.#press];
		const { tracks, gutter, width } = scene;
		const firstRow = this.#rowAt(from.y);
		const ascending = (/** @type {number} */ a, /** @type {number} */ b) => a - b;
		/** @param {Point} to @returns {Selection | null} */
		const boxTo = (to) => {
			press.dragged ||= Math.hypot(to.x - from.x, to.y - from.y) >= press.slack;
			if (!press.dragged || !tracks.length) return null;
			const [low, high] = [firstRow, this.#rowAt(to.y)]
				.map((row) => clamp(row, 0, tracks.length - 1))
				.sort(ascending);
			const [start, end] = [from.x, to.x]
				.map((x) => Math.round(timeAt(scene, clamp(x, gutter, width))))
				.sort(ascending);
			const run = tracks
				.slice(low, high + 1)
				.map(({ thread }) => thread)
				.sort(ascending);
			const isWide = Math.abs(to.x - from.x) >= SLACK.mouse && start < end;
			if (!isWide && from.x < gutter) return this.#choose(run);
			const isAll = run.length === this.app.analysis.tracks.length;
			return { time: isWide ? [start, end] : null, box: isAll ? null : run, threads: null };
		};
		return {
			move: (/** @type {Point} */ to) => {
				if ((this.#draft = boxTo(to))) this.#paint();
			},
			end: (/** @type {Point | null} */ to) => {
				const selection = to && boxTo(to);
				this.#draft = null;
				if (press.dragged) this.app.update(selection ?? {});
			},
		};
	}

	/**
	 * A finger cannot hover, so its first tap on a mark shows the tooltip, and only the second the whole call chain.
	 * @param {MouseEvent} event
	 */
	#click(event) {
		const pointed = this.#pointed;
		const { thread, line, isName } = this.#point(event, this.#press.slack);
		if (isName) {
			this.app.update(this.#choose([thread]));
		} else if (line === undefined) {
			this.app.update(NOTHING);
		} else if (line === pointed && this.#chainOf(line).length > FRAMES_IN_TIP) {
			showChain(
				this.app.analysis,
				this.app.profile.threads[thread].name,
				this.#figuresOf(line),
				this.#chainOf(line),
			);
		}
	}

	/**
	 * Shows the tooltip for what is under the pointer, and says what that is.
	 * @param {MouseEvent} event
	 * @param {number} slack
	 */
	#point(event, slack) {
		const { analysis, profile } = this.app;
		const scene = this.#scene;
		const { x, y } = pointIn(event, this.surface.canvas);
		const track = y >= AXIS ? scene.tracks[this.#rowAt(y)] : undefined;
		const isName = !!track && x < scene.gutter;
		const time = timeAt(scene, x);
		const line = track && !isName ? lineAt(track, time, timeAt(scene, x + slack) - time) : undefined;
		this.#pointed = line;
		this.surface.canvas.style.cursor = y < AXIS ? "grab" : isName ? "pointer" : "";
		const details = line === undefined ? [] : [this.#figuresOf(line), chainInTip(analysis, this.#chainOf(line))];
		if (track && (isName || details.length))
			showTip([element("h3", {}, profile.threads[track.thread].name), ...details], event);
		else hideTip();
		return { thread: track?.thread ?? -1, line, isName };
	}

	/**
	 * From the leaf.
	 * @param {number} line
	 */
	#chainOf(line) {
		const { tree, place, leafFirst } = this.app.analysis.side();
		const path = pathTo(tree, place[this.app.profile.lines.node[line]]);
		return leafFirst ? path : path.reverse();
	}

	/** @param {number} line */
	#figuresOf(line) {
		const { analysis, profile } = this.app;
		const { lines, clock, tickWeightOfSet } = profile;
		const isSpan = Number.isFinite(tickWeightOfSet[lines.set[line]]);
		const when = `${clock.describe(lines.time[line] - this.extent[0], 1)} (time ${clock.spell(lines.time[line])})`;
		const weight = element("b", {}, formatWeight(analysis.metric, analysis.sizes[line]));
		const state = analysis.hasStates && ` ${profile.display.states[profile.stateOfSet[lines.set[line]]].name}`;
		const title = !analysis.metric.unit.name && "weight ";
		return element("p", {}, title, weight, state, isSpan ? " from " : " at ", when);
	}
}
