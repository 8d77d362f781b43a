// A name in little room, on a canvas and in an element. shared/shorten.js says what it loses first.
import { element } from "./dom.js";
import { piecesOf, shorten } from "../shared/shorten.js";
import { shown } from "../shared/text.js";

/** @typedef {import("./display.js").Frame} Frame */

/** @type {Map<string, Float32Array>} By font: the widths of the Latin characters and "…" that were needed so far. */
const knownWidths = new Map();
const ELLIPSIS = 0x2026;

/**
 * Without its module, or a merged frame's file, and the length of the part of that which tells most.
 * @param {Frame} frame
 * @returns {[string, number]}
 */
export function ownName({ name: whole, useful, module, function: own, isMerged }) {
	const start = module ? module.length + 1 : 0;
	const name = isMerged ? whole.slice(0, start + own.length) : whole;
	if (!module || own !== "[unknown]") return [shown(name.slice(start)), shown(useful.slice(start) || own).length];
	// Only its module tells it from the others, so it is spelt as fg-collapse does without --modules.
	const text = shown(module.startsWith("[") ? module : `[${module}]`);
	return [text, text.length];
}

/**
 * Shortening tries many texts, and measuring each would be most of a zoom's time. A sum of characters ignores only
 * kerning, for which a label's padding has room.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} room
 * @returns {(text: string) => boolean}
 */
function fitsIn(pen, room) {
	const { font } = pen;
	const widths = knownWidths.get(font) ?? new Float32Array(ELLIPSIS + 1);
	knownWidths.set(font, widths);
	return (text) => {
		let sum = 0;
		for (let i = 0; i < text.length && sum <= room; i++) {
			const code = text.charCodeAt(i);
			if (code > 0xff && code !== ELLIPSIS) return pen.measureText(text).width <= room;
			sum += widths[code] ||= pen.measureText(text[i]).width;
		}
		return sum <= room;
	};
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {number} room */
export function fitName(pen, frame, room) {
	const [name, usefulEnd] = ownName(frame);
	return shorten(name, fitsIn(pen, room), usefulEnd);
}

/**
 * It holds the whole name, of which the style sheet hides what there is no room for.
 * @param {string} name
 */
export function nameElement(name, usefulEnd = name.length) {
	const { qualifiers, word, number, tail } = piecesOf(name, usefulEnd);
	const span = (/** @type {string} */ kind, /** @type {import("./dom.js").Child[]} */ ...children) =>
		children.some(Boolean) && element("span", { class: kind }, ...children);
	const core = span("core", span("word", word), span("id", number));
	const kept = span("kept", span("qualifiers", qualifiers && element("bdi", { dir: "ltr" }, qualifiers)), core);
	return element("span", { class: "name pieces" }, kept, span("tail", tail));
}

/**
 * For a table: the function, and what else tells it from others.
 * @param {Frame} frame
 */
export function nameAndDetail({ name, useful, module, function: own }) {
	const start = module ? module.length + 1 : 0;
	const position = name.slice(start + own.length).replace(/^ \((.*)\)$|^ - (.*)/s, "$1$2");
	return {
		name: shown(own),
		usefulEnd: shown(useful.slice(start, start + own.length) || own).length,
		detail: shown([module, position].filter(Boolean).join("  ")),
	};
}
