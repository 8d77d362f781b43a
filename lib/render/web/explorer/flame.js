// The flame graph, with its root on top.
import { pathOf } from "./branch.js";
import { branchColors, PIVOT } from "./colors.js";
import { clamp, element, pointIn } from "./dom.js";
import { layOutFlame } from "./flame-layout.js";
import { fitName } from "./names.js";
import { FONT, Surface } from "./surface.js";
import { bandHeights, stateColors, statesOf } from "./thread-states.js";
import { Walker } from "./walker.js";

/**
 * @typedef {import("./surface.js").Pen} Pen
 * @typedef {import("./branch.js").Branch} Branch
 */

const ROW = 20;
const LEAST_LABELLED = 28;
const PADDING = 4;
/** The rows that lead to a zoomed frame, and are shown when the graph scrolls to it. */
const LEADING_ROWS = 3;

export class Flame {
	surface = new Surface(
		"Flame graph",
		() => this.paint(),
		() => this.#arrange(),
	);
	element = element("div", { id: "flame" }, this.surface.element);
	/** @type {ReturnType<typeof layOutFlame> | null} */
	#layout = null;
	/** The zoom and selected frame that it last scrolled to, and whether the source pane then took some of its room. */
	#revealed = { zoom: "", cursor: "", hasPane: false };
	/** Outlines are elements, so that pointing at a frame repaints nothing. */
	#hoverBox = element("div", { class: "outline" });
	#cursorBox = element("div", { class: "outline cursor" });

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.walker = new Walker(app, this);
		this.surface.element.append(this.#hoverBox, this.#cursorBox);
	}

	focus() {
		this.surface.element.focus();
	}

	render() {
		this.walker.hovered = null;
		// Before anything else changes, or measuring the canvas would lay the page out again.
		this.#arrange();
		this.walker.showStatus();
		this.walker.showTrail(this.walker.focus);
	}

	#arrange() {
		const {
			surface,
			walker: { roots, focus },
		} = this;
		const { width, height, top } = surface;
		const old = this.#layout;
		const sideRows = Math.floor(height / ROW / 2);
		const layout = this.app.analysis.keep("flame", [roots, focus, width, sideRows], () =>
			layOutFlame(roots, focus, Math.max(width, 1), sideRows),
		);
		this.#layout = layout;
		this.#hoverBox.hidden = this.#cursorBox.hidden = true;
		surface.extend(layout.rows.length * ROW + 1);
		// The centre stays where it was.
		const steady =
			old?.centre && layout.centre
				? top + (layout.centre - old.centre) * ROW
				: layout.centre
					? (layout.centre - sideRows) * ROW
					: top;
		surface.element.scrollTop = this.#reveal(layout, old?.centre && !layout.centre ? 0 : steady, !old);
		this.paint();
	}

	/**
	 * Where to scroll from `top`, so as to show what lies in a new zoom, and a newly selected frame.
	 * @param {ReturnType<typeof layOutFlame>} layout
	 * @param {number} top
	 * @param {boolean} isFirst
	 */
	#reveal(layout, top, isFirst) {
		const { focus, cursor, clicking } = this.walker;
		const { height } = this.surface;
		const old = this.#revealed;
		const hasPane = !!this.app.state.source;
		const now = (this.#revealed = { zoom: pathOf(focus), cursor: pathOf(cursor), hasPane });
		if (now.zoom !== old.zoom && !clicking && focus.depth > Number(layout.joined)) {
			const y = layout.locate(focus).row * ROW;
			// A butterfly's callers grow upwards.
			const upwards = y < layout.centre * ROW;
			const wanted = upwards ? y + (LEADING_ROWS + 1) * ROW - height : y - LEADING_ROWS * ROW;
			if (isFirst || Math.abs(wanted - top) > height / 2) top = wanted;
		}
		if (now.zoom === old.zoom && now.cursor === old.cursor && (old.hasPane || !hasPane)) return top;
		const y = layout.locate(cursor).row * ROW;
		return clamp(top, y + (clicking ? 1 : 2) * ROW - height, y);
	}

	/** @param {MouseEvent} event */
	branchAt(event) {
		const { x, y } = pointIn(event, this.surface.canvas);
		const share = x / this.surface.width;
		return this.#layout?.rows[Math.floor((y + this.surface.top) / ROW)]?.find(
			(box) => share >= box.x && share < box.x + box.width,
		)?.branch;
	}

	/** @param {Branch} branch */
	zoomFor(branch) {
		return branch;
	}

	drawn() {
		return this.#layout?.rows.flat().flatMap(({ branch }) => branch ?? []) ?? [];
	}

	paint() {
		const { surface, walker } = this;
		const pen = surface.pen();
		pen.translate(0, -surface.top);
		this.#paintRows(pen, Math.floor(surface.top / ROW), Math.ceil((surface.top + surface.height) / ROW));
		this.#outline(this.#cursorBox, walker.cursor.parent && walker.cursor);
		this.showHovered();
	}

	showHovered() {
		this.#outline(this.#hoverBox, this.walker.hovered);
	}

	picture() {
		const rows = this.#layout?.rows ?? [];
		const isUsed = (/** @type {unknown[]} */ boxes, /** @type {number} */ row) =>
			boxes.length || row === this.#layout?.notice?.row;
		const [first, end] = [rows.findIndex(isUsed), rows.findLastIndex(isUsed) + 1];
		/** @param {Pen} pen @param {number} height */
		const paint = (pen, height) => {
			pen.translate(0, -first * ROW);
			this.#paintRows(pen, first, first + height / ROW);
		};
		return { width: this.surface.width, height: (end - first) * ROW, paint };
	}

	/** @param {Pen} pen @param {number} first @param {number} end */
	#paintRows(pen, first, end) {
		const { analysis, theme } = this.app;
		const { rows = [], centre = 0, joined = false, notice } = this.#layout ?? {};
		const colorOf = branchColors(analysis);
		const matches = analysis.shownMatches;
		const oneSided = analysis.colorKey.endsWith("change") ? analysis.oneSided : null;
		const bandColors = analysis.colorKey === "state" ? stateColors(analysis) : null;
		const pixels = this.surface.width;
		for (let row = Math.max(first, 0); row < Math.min(end, rows.length); row++) {
			const isCentre = joined && row === centre;
			// Where its colour tells its change, a pivot is known by its bold name.
			const isPivot = isCentre && !oneSided;
			if (joined) pen.font = isCentre ? `bold ${FONT}` : FONT;
			for (const { branch, x, width, above } of rows[row]) {
				const faint = !isPivot && (above || (matches && !matches[branch?.level ?? -1]));
				const span = width * pixels;
				pen.globalAlpha = !branch ? 0.22 : faint ? 0.4 : 1;
				if (!branch || isPivot) pen.fillStyle = branch ? PIVOT : theme.muted;
				else if (!bandColors || matches?.[branch.level]) pen.fillStyle = colorOf(branch);
				else pen.fillStyle = bands(pen, row * ROW + 1, bandColors, statesOf(analysis, branch));
				fillBox(pen, x * pixels, row * ROW + 1, span);
				if (!branch || span < LEAST_LABELLED) continue;
				const { frame } = branch;
				pen.globalAlpha = faint ? 0.85 : 1;
				if (frame && oneSided?.has(frame.function)) dashBox(pen, x * pixels, row * ROW + 1, span);
				pen.fillStyle = isPivot ? "#fff" : faint ? theme.ink : "#000";
				pen.fillText(
					frame ? fitName(pen, frame, span - 2 * PADDING) : branch.text,
					x * pixels + PADDING,
					row * ROW + ROW / 2 + 1,
				);
			}
		}
		Object.assign(pen, { globalAlpha: 1, fillStyle: theme.muted, font: FONT });
		if (notice) pen.fillText(notice.text, PADDING, notice.row * ROW + ROW / 2 + 1);
	}

	/** @param {HTMLElement} box @param {Branch | null} branch */
	#outline(box, branch) {
		box.hidden = !branch;
		if (!branch || !this.#layout) return;
		const { row, x, width } = this.#layout.locate(branch);
		box.style.cssText = `left: ${x * 100}%; top: ${row * ROW + 1}px; width: calc(${width * 100}% - 1px); height: ${ROW - 1}px`;
	}
}

/**
 * A fill with a band for each state, as lib/render/svg/bands.h has it.
 * @param {Pen} pen
 * @param {number} y
 * @param {string[]} colors
 * @param {number[]} weights
 */
function bands(pen, y, colors, weights) {
	const room = ROW - 1;
	const heights = bandHeights(weights, room);
	if (heights.includes(room)) return colors[heights.indexOf(room)];
	const fill = pen.createLinearGradient(0, y + room, 0, y);
	let filled = 0;
	heights.forEach((height, state) => {
		if (height) for (const edge of [filled, (filled += height)]) fill.addColorStop(edge / room, colors[state]);
	});
	return fill;
}

/**
 * Only boxes wide enough to show it get a gap and round corners.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function fillBox(pen, x, y, width) {
	if (width < 8) return pen.fillRect(x, y, width > 2 ? width - 0.5 : width, ROW - 1);
	pen.beginPath();
	pen.roundRect(x, y, width - 1, ROW - 1, 2);
	pen.fill();
}

/**
 * Marks a function that is new or vanished, also for those who cannot tell its colour.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function dashBox(pen, x, y, width) {
	Object.assign(pen, { strokeStyle: "#000", lineWidth: 1 });
	pen.setLineDash([3, 2]);
	pen.strokeRect(x + 0.5, y + 0.5, width - 2, ROW - 2);
}
