// The weight over time, above the other views. Dragging selects a time.
import { ACCENT } from "./colors.js";
import { byId, clamp, onDrag } from "./dom.js";
import { FONT, penFor } from "./surface.js";
import { bandHeights, stateColors, statesOverTime } from "./thread-states.js";
import { ticksOf } from "./timeline-paint.js";

/** @typedef {import("./state.js").Range} Range */

const BIN = 3;
const LABELS = 13;
const ROUNDING_ERROR = 1e-9;

export class Strip {
	canvas = /** @type {HTMLCanvasElement} */ (byId("strip"));

	/** @param {import("./app.js").App} app @param {Range} extent */
	constructor(app, extent) {
		this.app = app;
		this.extent = extent;
		new ResizeObserver(() => this.render()).observe(this.canvas);
		onDrag(this.canvas, (from) => ({
			move: (to) => this.render(this.#between(from.x, to.x)),
			end: (to) => (to ? app.update({ time: this.#between(from.x, to.x) }) : this.render()),
		}));
	}

	/** @param {number[]} edges @returns {Range | null} */
	#between(...edges) {
		const [first, last] = this.extent;
		const [start, end] = edges
			.map((x) => Math.round(first + clamp(x / this.canvas.clientWidth, 0, 1) * (last - first)))
			.sort((a, b) => a - b);
		return Math.abs(edges[0] - edges[1]) >= BIN && start < end ? [start, end] : null;
	}

	/** @param {number} count */
	#bins(count) {
		const { analysis, state } = this.app;
		const [passing, threads, { sizes }] = [analysis.passing(), state.threads ?? state.box, analysis];
		return analysis.keep("strip", [passing, String(threads), sizes, count], () =>
			statesOverTime(analysis, this.extent, count),
		);
	}

	render(time = this.app.state.time) {
		const { theme, profile, analysis } = this.app;
		const { clientWidth: width, clientHeight: height } = this.canvas;
		if (!width) return;
		const xOf = (/** @type {number} */ tick) =>
			Math.round(((tick - this.extent[0]) / (this.extent[1] - this.extent[0])) * width);
		const [left, right] = (time ?? this.extent).map(xOf);
		const layers = this.#bins(Math.ceil(width / BIN));
		const colors = analysis.hasStates ? stateColors(analysis) : [ACCENT];
		const bins = layers.reduce((sums, layer) => sums.map((sum, bin) => sum + layer[bin]));
		const most = Math.max(...bins);
		const pen = penFor(this.canvas, width, height);
		Object.assign(pen, { fillStyle: theme.ink, globalAlpha: 0.04, font: FONT.replace("12", "10") });
		pen.fillRect(0, 0, width, height);
		bins.forEach((weight, bin) => {
			const [x, next] = [bin, bin + 1].map((edge) => Math.round((edge * width) / bins.length));
			const size = Math.ceil(((height - LABELS) * weight) / most - ROUNDING_ERROR);
			const selected = next > left && x < right;
			const weights = layers.map((layer) => layer[bin]);
			let y = height;
			pen.globalAlpha = !selected ? 0.3 : analysis.hasStates ? 1 : 0.75;
			bandHeights(weights, size).forEach((band, layer) => {
				pen.fillStyle = selected || analysis.hasStates ? colors[layer] : theme.muted;
				pen.fillRect(x, (y -= band), next - x, band);
			});
		});
		Object.assign(pen, { fillStyle: theme.muted, globalAlpha: 1 });
		for (const tick of ticksOf(profile, this.extent, width)) {
			if (tick.time > this.extent[0]) pen.fillRect(xOf(tick.time), 0, 0.5, LABELS - 3);
			if (xOf(tick.time) + 50 < width) pen.fillText(tick.text, xOf(tick.time) + 4, LABELS / 2 + 1);
		}
		Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 1 });
		if (time) pen.strokeRect(left + 0.5, 0.5, Math.max(right - left - 1, 1), height - 1);
	}
}
