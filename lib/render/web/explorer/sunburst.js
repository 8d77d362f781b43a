// The sunburst: a ring for each level around the zoomed frame, and a <self> segment for a frame's own weight.
import { branchColors } from "./colors.js";
import { subjectOf, tipFor } from "./details.js";
import { clamp, element, pointIn } from "./dom.js";
import { fitName } from "./names.js";
import { showTip } from "./overlays.js";
import { fitText, FONT, Surface } from "./surface.js";
import { formatShare, formatWeight } from "../shared/units.js";
import { Walker } from "./walker.js";

/**
 * @typedef {import("./surface.js").Pen} Pen
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {{branch: Branch, own: boolean, from: number, to: number}} Arc In turns, clockwise from the top.
 */

const SELF = "<self>";
const LEAST_TURN = 1 / 1500;
const LEAST_RING = 15;
const HUB = 0.24;
const LEAST_NAMED_HUB = 60;
/** In two lines, which fit the corner beside a circle that fills its square. */
const CUT_NOTE = ["zoom in", "for more frames"];
const CUT_GAP = 2;
const CUT_THICKNESS = 4;
const TURN = 2 * Math.PI;

/** @param {Branch} focus @param {number} most @returns {Arc[][]} */
function layOutRings(focus, most) {
	/** @param {Branch} branch @param {boolean} own @param {number} start @param {number} size */
	const arc = (branch, own, start, size) =>
		size / focus.size >= LEAST_TURN
			? [{ branch, own, from: (start - focus.start) / focus.size, to: (start + size - focus.start) / focus.size }]
			: [];
	/**
	 * A leaf is all self, which a further segment would only repeat.
	 * @param {Branch} parent
	 */
	const arcsOn = (parent) => {
		const {
			children,
			growth: { side, arrangement },
		} = parent;
		const self = parent.self[Number(arrangement.before)];
		const hasOwn = !side.leafFirst && arrangement.sort !== "input" && (self < parent.size || parent === focus);
		const arcs = children.flatMap((child) => arc(child, false, child.start, child.size));
		return hasOwn ? [...arcs, ...arc(parent, true, parent.start + parent.size - self, self)] : arcs;
	};
	const rings = [];
	for (
		let ring = arcsOn(focus);
		ring.length && rings.length < most;
		ring = ring.flatMap(({ branch, own }) => (own ? [] : arcsOn(branch)))
	)
		rings.push(ring);
	return rings;
}

/**
 * For each ring, and one beyond the last: the spans of frames that are too deep or too thin to draw. Unmarked, their
 * callers would look like leaves.
 * @param {Branch} focus
 * @param {Arc[][]} rings
 */
function findCuts(focus, rings) {
	const callers = [[focus], ...rings.map((ring) => ring.flatMap(({ branch, own }) => (own ? [] : branch)))];
	return callers.map((parents, level) => {
		/** @type {{from: number, to: number}[]} */
		const cuts = [];
		for (const { start, size } of parents.flatMap(({ children }) => children)) {
			if (!size || (level < rings.length && size / focus.size >= LEAST_TURN)) continue;
			const [from, to] = [start, start + size].map((edge) => (edge - focus.start) / focus.size);
			const last = cuts.at(-1);
			if (last && from - last.to < LEAST_TURN) last.to = to;
			else cuts.push({ from, to });
		}
		return cuts;
	});
}

export class Sunburst {
	surface = new Surface(
		"Sunburst",
		() => {},
		() => this.#arrange(),
	);
	element = element("div", { id: "sunburst" }, this.surface.element);
	/** @type {Arc[][]} */
	#rings = [];
	/** @type {ReturnType<typeof findCuts>} */
	#cuts = [];
	#radius = 0;

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.walker = new Walker(app, this);
		this.surface.canvas.addEventListener("pointermove", (event) => {
			const arc = this.#arcAt(event);
			if (!arc?.own) return;
			const subject = subjectOf(app, arc.branch);
			showTip(tipFor(app, { ...subject, name: `${SELF} of ${subject.name}`, total: subject.self }), event);
		});
	}

	focus() {
		this.surface.element.focus();
	}

	render() {
		this.walker.hovered = null;
		this.walker.showStatus();
		this.#arrange();
	}

	#arrange() {
		const { surface } = this;
		surface.extend(surface.height);
		this.#radius = Math.max(Math.min(surface.width, surface.height) / 2 - 8, 1);
		this.#rings = layOutRings(this.walker.focus, Math.max(Math.floor((this.#radius * (1 - HUB)) / LEAST_RING), 4));
		this.#cuts = findCuts(this.walker.focus, this.#rings);
		this.paint();
	}

	get #thickness() {
		return (this.#radius * (1 - HUB)) / Math.max(this.#rings.length, 1);
	}

	/** @param {MouseEvent} event @returns {Arc | undefined} */
	#arcAt(event) {
		const point = pointIn(event, this.surface.canvas);
		const [x, y] = [point.x - this.surface.width / 2, point.y - this.surface.height / 2];
		const ring = Math.floor((Math.hypot(x, y) - this.#radius * HUB) / this.#thickness);
		const turn = (Math.atan2(x, -y) / TURN + 1) % 1;
		if (ring < 0) return { branch: this.walker.focus, own: false, from: 0, to: 1 };
		return this.#rings[ring]?.find(({ from, to }) => turn >= from && turn < to);
	}

	/** @param {MouseEvent} event */
	branchAt(event) {
		return this.#arcAt(event)?.branch;
	}

	/**
	 * The hub leads out again.
	 * @param {Branch} branch
	 */
	zoomFor(branch) {
		return (branch === this.walker.focus && branch.parent) || branch;
	}

	drawn() {
		return this.#rings.flat().flatMap(({ branch, own }) => (own ? [] : branch));
	}

	paint() {
		const { hovered, cursor } = this.walker;
		this.walker.showTrail(hovered ?? cursor);
		this.#paintAll(this.surface.pen(), hovered ?? cursor);
	}

	showHovered() {
		this.paint();
	}

	picture() {
		return {
			width: this.surface.width,
			height: this.surface.height,
			paint: (/** @type {Pen} */ pen) => this.#paintAll(pen, this.walker.focus),
		};
	}

	/**
	 * The path to `chosen` stands out.
	 * @param {Pen} pen
	 * @param {Branch} chosen
	 */
	#paintAll(pen, chosen) {
		const { analysis, theme } = this.app;
		const colorOf = branchColors(analysis);
		const lit = chosen.depth > this.walker.focus.depth ? new Set(chosen.trail) : null;
		pen.translate(this.surface.width / 2, this.surface.height / 2);
		Object.assign(pen, { strokeStyle: theme.paper, lineWidth: 1, textAlign: "center" });
		this.#rings.forEach((ring, level) => {
			const inner = this.#radius * HUB + level * this.#thickness;
			for (const arc of ring) {
				const faint = lit
					? !lit.has(arc.branch) || (arc.own && arc.branch !== chosen)
					: analysis.matches && !analysis.matches[arc.branch.level];
				pen.globalAlpha = (faint ? 0.4 : 1) * (arc.own ? 0.45 : 1);
				pen.fillStyle = colorOf(arc.branch);
				pen.beginPath();
				pen.arc(0, 0, inner + this.#thickness, (arc.from - 0.25) * TURN, (arc.to - 0.25) * TURN);
				pen.arc(0, 0, inner, (arc.to - 0.25) * TURN, (arc.from - 0.25) * TURN, true);
				pen.fill();
				pen.globalAlpha = clamp(((arc.to - arc.from) * TURN * inner) / 12, 0.15, 0.8);
				pen.stroke();
				pen.globalAlpha = faint ? 0.7 : 1;
				pen.fillStyle = faint || arc.own ? theme.ink : "#000";
				this.#paintLabel(pen, arc, inner + this.#thickness / 2);
			}
		});
		this.#paintHub(pen, lit ? chosen : this.walker.focus);
		this.#paintCuts(pen);
	}

	/**
	 * A grey rim where each would start, and a key to them in the corner.
	 * @param {Pen} pen
	 */
	#paintCuts(pen) {
		if (!this.#cuts.some((cuts) => cuts.length)) return;
		const { muted } = this.app.theme;
		Object.assign(pen, { strokeStyle: muted, lineWidth: CUT_THICKNESS });
		this.#cuts.forEach((cuts, level) => {
			const radius = this.#radius * HUB + level * this.#thickness + CUT_GAP + CUT_THICKNESS / 2;
			for (const { from, to } of cuts) {
				pen.beginPath();
				pen.arc(0, 0, radius, (from - 0.25) * TURN, (to - 0.25) * TURN);
				pen.stroke();
			}
		});
		const [x, y] = [-this.surface.width / 2, this.surface.height / 2 - 22];
		Object.assign(pen, { fillStyle: muted, font: FONT, textAlign: "left" });
		pen.fillRect(x, y - CUT_THICKNESS / 2, 14, CUT_THICKNESS);
		pen.fillText(CUT_NOTE[0], x + 20, y);
		pen.fillText(CUT_NOTE[1], x, y + 14);
	}

	/** @param {Pen} pen @param {Branch} branch @param {number} room */
	#nameOf(pen, branch, room) {
		const { frame } = branch;
		return frame ? fitName(pen, frame, room) : branch.text;
	}

	/**
	 * Curved along the ring, and the right way up.
	 * @param {Pen} pen
	 * @param {Arc} arc
	 * @param {number} radius
	 */
	#paintLabel(pen, { branch, own, from, to }, radius) {
		const room = Math.min(to - from, 0.45) * TURN * radius - 10;
		if (room < 28 || this.#thickness < 13) return;
		pen.font = this.#thickness < 20 ? FONT.replace("12", "10") : FONT;
		const characters = [...(own ? fitText(pen, SELF, room) : this.#nameOf(pen, branch, room))];
		const widths = characters.map((character) => pen.measureText(character).width);
		const middle = to - from > 0.999 ? 0 : ((from + to) / 2) * TURN;
		const upright = Math.cos(middle) >= 0 ? 1 : -1;
		let along = -widths.reduce((sum, width) => sum + width, 0) / 2;
		characters.forEach((character, i) => {
			pen.save();
			pen.rotate(middle + (upright * (along + widths[i] / 2)) / radius + (upright > 0 ? 0 : Math.PI));
			pen.fillText(character, 0, -upright * radius + 0.5);
			pen.restore();
			along += widths[i];
		});
	}

	/** @param {Pen} pen @param {Branch} branch */
	#paintHub(pen, branch) {
		const { theme, analysis } = this.app;
		const room = this.#radius * HUB * 1.75;
		const size = clamp(room / 5.5, 8, 24);
		Object.assign(pen, { globalAlpha: 1, fillStyle: theme.ink, font: `600 ${size}px system-ui, sans-serif` });
		pen.fillText(formatShare(branch.size, analysis.sizeOf(branch.growth.side)), 0, 0);
		if (room < LEAST_NAMED_HUB) return;
		pen.font = FONT;
		pen.fillText(this.#nameOf(pen, branch, room * 0.9), 0, -size / 2 - 10);
		pen.fillStyle = theme.muted;
		const weight = formatWeight(analysis.metric, branch.size);
		if (pen.measureText(weight).width <= room) pen.fillText(weight, 0, size / 2 + 10);
	}
}
