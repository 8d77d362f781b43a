// Drawing the timeline: an axis, and a row of marks for each thread.
import { ACCENT, MATCH, processColor } from "./colors.js";
import { shorten } from "../shared/shorten.js";
import { bandHeights, stateColors, stateTracks } from "./thread-states.js";
import { binStarts, fillBins, heaviestBin } from "./tracks.js";

/**
 * @typedef {import("./surface.js").Pen} Pen
 * @typedef {import("./state.js").Range} Range
 * @typedef {import("./tracks.js").Track} Track
 *
 * @typedef {object} Scene In pixels.
 * @property {number} width
 * @property {number} height
 * @property {number} top how far the rows have scrolled
 * @property {number} gutter the width of the names
 * @property {number} row the height of one
 * @property {Range} span
 * @property {boolean} narrow a thread's id stands under its name, not beside it
 * @property {Track[]} tracks
 * @property {Map<number, Track> | null} matched by thread: what the search matches
 * @property {Range | null} time what is selected
 * @property {number[] | null} threads
 */

export const AXIS = 24;
const TICK_SPACING = 90;
const BIN = 2;
const MARGIN = 3;
const FAINT = 64;
const SEAM = 170;
const ROUNDING_ERROR = 1e-6;
/** A sample or span of this many bins is set off from its neighbours. */
const LEAST_SET_OFF = 8;

/** @param {Scene} scene @param {number} time */
export function xOf({ span: [start, end], gutter, width }, time) {
	return gutter + ((time - start) / (end - start)) * (width - gutter);
}

/** @param {Scene} scene @param {number} x */
export function timeAt({ span: [start, end], gutter, width }, x) {
	return start + ((x - gutter) / (width - gutter)) * (end - start);
}

/**
 * Round times, counted from the first sample.
 * @param {import("./profile.js").Profile} profile
 * @param {Range} span
 * @param {number} pixels
 */
export function ticksOf({ clock, extent }, [start, end], pixels) {
	const origin = extent?.[0] ?? 0;
	const least = Math.max(((end - start) * TICK_SPACING) / Math.max(pixels, 1), 1);
	const power = 10 ** Math.floor(Math.log10(least));
	const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
	const first = Math.ceil((start - origin) / step);
	const offsets = Array.from({ length: Math.ceil((end - origin) / step) - first }, (_, i) => (first + i) * step);
	return offsets.map((offset) => ({ time: origin + offset, text: clock.describe(offset, step) }));
}

/** @param {Pen} pen @param {import("./app.js").App} app @param {Scene} scene */
function paintAxis(pen, { theme, profile }, scene) {
	pen.fillStyle = theme.paper;
	pen.fillRect(0, 0, scene.width, AXIS);
	for (const { time, text } of ticksOf(profile, scene.span, scene.width - scene.gutter)) {
		const x = Math.round(xOf(scene, time));
		Object.assign(pen, { fillStyle: theme.ink, globalAlpha: 0.12 });
		pen.fillRect(x, 4, 1, scene.height);
		Object.assign(pen, { fillStyle: theme.muted, globalAlpha: 1 });
		if (x + 5 + pen.measureText(text).width <= scene.width) pen.fillText(text, x + 5, AXIS / 2);
	}
}

/** @param {Pen} pen @param {string} color @param {number} alpha */
function pixelOf(pen, color, alpha) {
	// A pen gives any opaque colour back as #rrggbb.
	pen.fillStyle = color;
	const channels = [1, 3, 5].map((start) => parseInt(String(pen.fillStyle).slice(start, start + 2), 16));
	return new Uint32Array(Uint8Array.of(...channels, alpha).buffer)[0];
}

/**
 * Wherever a sample or span is there is a faint mark of full height, and over it a bar as high as their weight.
 * @param {Uint32Array} pixels a row of the timeline, with a column for each bin
 * @param {ReturnType<typeof fillBins>} marks
 * @param {{bars?: Float64Array, most: number, faint: number, solid: number, seam: number}} look `faint` may be 0
 */
function plotBars(pixels, { weights, edges }, { bars, most, faint, solid, seam }) {
	const bins = weights.length;
	const room = pixels.length / bins - 2 * MARGIN;
	for (let bin = 0; bin < bins; bin++) {
		const hasStart = edges[bin + 1] > edges[bin];
		if (!hasStart && !weights[bin]) continue;
		const isSeam =
			hasStart &&
			weights[bin - 1] > 0 &&
			weights[bin + 1] > 0 &&
			(edges[bin - LEAST_SET_OFF] === edges[bin] || edges[bin + 1 + LEAST_SET_OFF] === edges[bin + 1]);
		const barTop = bars?.[bin] ? room - Math.max(Math.round((room * bars[bin]) / most), 1) : room;
		const bar = isSeam ? seam : solid;
		for (let y = faint ? 0 : barTop; y < room; y++) pixels[(MARGIN + y) * bins + bin] = y < barTop ? faint : bar;
	}
}

/**
 * A band for each state, as high as its share of the bin. A state that is there at all keeps a pixel, so that a short
 * run shows in a long wait.
 * @param {Uint32Array} pixels as for plotBars
 * @param {(Float64Array | undefined)[]} byState the weight in each bin
 * @param {{bins: number, most: number, colors: number[]}} look
 */
function plotStates(pixels, byState, { bins, most, colors }) {
	const room = pixels.length / bins - 2 * MARGIN;
	for (let bin = 0; bin < bins; bin++) {
		const weights = byState.map((own) => own?.[bin] ?? 0);
		const total = weights.reduce((sum, weight) => sum + weight);
		const least = weights.map((weight) => Number(weight > total * ROUNDING_ERROR));
		const spare = Math.round((room * total) / most) - least.reduce((sum, one) => sum + one);
		let y = MARGIN + room;
		bandHeights(weights, Math.max(spare, 0)).forEach((height, state) => {
			for (const top = y - height - least[state]; y > top; ) pixels[--y * bins + bin] = colors[state];
		});
	}
}

/**
 * The bars are one small image, stretched: thousands of rectangles take longer than a frame lasts.
 * @param {Pen} pen
 * @param {ImageData} image
 * @param {Scene} scene
 * @param {number} y
 */
function paintBars(pen, image, { gutter, width }, y) {
	const canvas = new OffscreenCanvas(image.width, image.height);
	canvas.getContext("2d")?.putImageData(image, 0, 0);
	Object.assign(pen, { globalAlpha: 1, imageSmoothingEnabled: false });
	pen.drawImage(canvas, gutter, y, width - gutter, image.height);
}

/**
 * @param {Pen} pen
 * @param {import("./app.js").App} app
 * @param {Scene} scene
 * @param {number} y
 * @param {number} thread
 */
function paintName(pen, { theme, profile }, { gutter, row, narrow }, y, thread) {
	const { title, ids } = profile.threads[thread];
	const id = ids.slice(ids.indexOf("/") + 1);
	const idWidth = id && !narrow ? pen.measureText(id).width + 6 : 0;
	const apart = id && narrow ? 6.5 : 0;
	const name = shorten(title, (text) => pen.measureText(text).width <= gutter - idWidth - (narrow ? 8 : 14));
	Object.assign(pen, { fillStyle: theme.ink, globalAlpha: 1 });
	pen.fillText(name, 4, y + row / 2 - apart);
	pen.fillStyle = theme.muted;
	pen.fillText(id, narrow ? 4 : gutter - idWidth - 4, y + row / 2 + apart);
}

/**
 * Fades what is not selected, and frames what is.
 * @param {Pen} pen
 * @param {import("./theme.js").Theme} theme
 * @param {Scene} scene
 * @param {number} y
 * @param {number} index
 */
function paintSelection(pen, theme, scene, y, index) {
	const { time, threads, tracks, gutter, width, row } = scene;
	if (!time && !threads) return;
	const has = (/** @type {number} */ i) => !!tracks[i] && (!threads || threads.includes(tracks[i].thread));
	const [left, right] = (time ?? scene.span).map((edge) =>
		Math.round(Math.max(gutter, Math.min(xOf(scene, edge), width))),
	);
	Object.assign(pen, { fillStyle: theme.paper, globalAlpha: 0.55 });
	if (!has(index)) return pen.fillRect(0, y, width, row);
	pen.fillRect(gutter, y, left - gutter, row);
	pen.fillRect(right, y, width - right, row);
	Object.assign(pen, { fillStyle: theme.ink, globalAlpha: 0.8 });
	for (const x of [left, right - 1]) pen.fillRect(x, y, 1, row);
	if (!has(index - 1)) pen.fillRect(left, y, right - left, 1);
	if (!has(index + 1)) pen.fillRect(left, y + row - 1, right - left, 1);
}

/** @param {Pen} pen @param {import("./app.js").App} app @param {Scene} scene */
export function paintTimeline(pen, app, scene) {
	const { tracks, matched, row, top, width } = scene;
	const first = Math.floor(top / row);
	const inSight = tracks.slice(first, Math.ceil((top + scene.height - AXIS) / row));
	const bins = Math.max(Math.floor((width - scene.gutter) / BIN), 1);
	const starts = binStarts(scene.span, bins);
	// Of all tracks, so that a bar keeps its height as the rows scroll.
	const most = app.analysis.keep("heaviest bin", [tracks, ...scene.span, bins], () => heaviestBin(tracks, starts));
	const image = new ImageData(bins, Math.max(inSight.length, 1) * row);
	const yOf = (/** @type {number} */ i) => AXIS + (first + i) * row - top;
	const byState = app.analysis.hasStates ? stateTracks(app.analysis) : null;
	const colors = stateColors(app.analysis).map((color) => pixelOf(pen, color, matched ? 2 * FAINT : 255));
	inSight.forEach((track, i) => {
		const pixels = new Uint32Array(image.data.buffer, i * row * bins * 4, row * bins);
		const color = processColor(app.profile.threads[track.thread].process);
		const marks = fillBins(track, starts);
		const found = matched?.get(track.thread);
		const parts = byState?.map((own) => own.get(track.thread)).map((part) => part && fillBins(part, starts).weights);
		if (parts) plotStates(pixels, parts, { bins, most, colors });
		if (!parts || found)
			plotBars(pixels, marks, {
				bars: (matched ? found && fillBins(found, starts) : marks)?.weights,
				most,
				faint: parts ? 0 : pixelOf(pen, color, FAINT),
				solid: pixelOf(pen, matched ? MATCH : color, 255),
				seam: pixelOf(pen, matched ? MATCH : color, SEAM),
			});
		Object.assign(pen, { fillStyle: app.theme.ink, globalAlpha: 0.035 });
		if ((first + i) % 2 === 0) pen.fillRect(0, yOf(i), width, row);
	});
	paintBars(pen, image, scene, yOf(0));
	inSight.forEach(({ thread }, i) => {
		paintName(pen, app, scene, yOf(i), thread);
		paintSelection(pen, app.theme, scene, yOf(i), first + i);
	});
	pen.globalAlpha = 1;
	paintAxis(pen, app, scene);
	const [left, right] = (scene.time ?? []).map((time) => Math.max(xOf(scene, time), scene.gutter));
	pen.fillStyle = ACCENT;
	if (scene.time) pen.fillRect(left, AXIS - 3, right - left, 3);
}
