// Drawing the timeline: an axis, and a row of marks for each thread.
import { ACCENT, MATCH, processColor } from "./colors.js";
import { fitText } from "./surface.js";
import { binEdges, binStarts, heaviestBin } from "./tracks.js";

/**
 * @typedef {import("./surface.js").Pen} Pen
 * @typedef {import("./state.js").Range} Range
 *
 * @typedef {object} Scene In pixels.
 * @property {number} width
 * @property {number} height
 * @property {number} top how far the rows have scrolled
 * @property {number} gutter the width of the names
 * @property {number} row the height of one
 * @property {Range} span
 * @property {import("./tracks.js").Track[]} tracks
 * @property {Float64Array[] | null} matched by track: running sums of the weight that the search matches
 * @property {Range | null} time what is selected
 * @property {number[] | null} threads
 */

export const AXIS = 24;
const TICK_SPACING = 90;
const BIN = 2;
const MARGIN = 3;
const FAINT = 64;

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
 * Wherever a sample is there is a faint mark of full height, and over it a bar as high as their weight.
 * @param {Uint32Array} pixels a row of the timeline, with a column for each bin
 * @param {{edges: Uint32Array, sums: Float64Array, most: number, faint: number, solid: number}} bars
 */
function plotBars(pixels, { edges, sums, most, faint, solid }) {
	const bins = edges.length - 1;
	const room = pixels.length / bins - 2 * MARGIN;
	for (let bin = 0; bin < bins; bin++) {
		if (edges[bin + 1] === edges[bin]) continue;
		const weight = sums[edges[bin + 1]] - sums[edges[bin]];
		const barTop = room - (weight && Math.ceil((room * weight) / most));
		for (let y = 0; y < room; y++) pixels[(MARGIN + y) * bins + bin] = y < barTop ? faint : solid;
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
function paintName(pen, { theme, profile }, { gutter, row }, y, thread) {
	const { name, labels } = profile.threads[thread];
	const id = labels.has("comm") && labels.has("tid") ? name.slice(name.search(/[^ /]*$/)) : "";
	const stacked = id !== "" && gutter < 120 && row >= 32;
	const idWidth = id && gutter >= 120 ? pen.measureText(id).width + 6 : 0;
	Object.assign(pen, { fillStyle: theme.ink, globalAlpha: 1 });
	pen.fillText(
		fitText(pen, id ? name.replace(/ \S*$/, "") : name, gutter - idWidth - 10),
		4,
		y + row / 2 - (stacked ? 7 : 0),
	);
	pen.fillStyle = theme.muted;
	if (stacked) pen.fillText(id, 4, y + row / 2 + 8);
	if (idWidth) pen.fillText(id, gutter - idWidth - 4, y + row / 2);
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
	inSight.forEach((track, i) => {
		const { thread, sums } = track;
		const color = processColor(app.profile.threads[thread].process);
		plotBars(new Uint32Array(image.data.buffer, i * row * bins * 4, row * bins), {
			edges: binEdges(track, starts),
			sums: matched?.[first + i] ?? sums,
			most,
			faint: pixelOf(pen, color, FAINT),
			solid: pixelOf(pen, matched ? MATCH : color, 255),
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
