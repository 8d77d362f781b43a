// What lib/render/html/display.c worked out for the page: frames' parts, colours and units.
import { decode, shown } from "../shared/text.js";
import { Message, Varints } from "./wire.js";

const [TITLE, SUBTITLE, FIRST_VIEW, UNIT, SERIES_OF_SET, FUNCTION, FRAME_PARTS] = [1, 2, 3, 4, 5, 6, 7];
const [FRAME_COLORS, KIND, CHANGE_COLORS, THEME_COLORS, ONE_SIDED_COLORS, PIVOT] = [8, 9, 10, 11, 12, 13];
const [MODULE_COLORS, STATE] = [14, 15];
const [FUNCTION_ID, MODULE_END, FUNCTION_END, FILE_START, FILE_END, NAME_END, USEFUL_END] = [0, 1, 2, 3, 4, 5, 6];
const PARTS = 7;

/**
 * @typedef {object} Frame Its texts are raw, and empty where it lacks the part.
 * @property {string} text
 * @property {number} functionId
 * @property {string} module
 * @property {string} function
 * @property {string} file
 * @property {number} line in that file
 * @property {boolean} [isMerged] it stands for all of its function's lines
 * @property {string} name without the mark
 * @property {string} useful the start of the name, up to what tells least
 *
 * @typedef {{name: string, value: number}} Named
 * @typedef {Named & {steps: Named[]}} Unit The values are sizes, in the least of the steps.
 * @typedef {ReturnType<typeof readDisplay>} Display
 */

/** @param {Message} message @returns {Named} */
function named(message) {
	return { name: shown(message.raws(1)[0]), value: message.integer(2) };
}

/** @param {string} text @param {Uint32Array} parts @param {number} at where its own begin @returns {Frame} */
function frameOf(text, parts, at) {
	const moduleEnd = parts[at + MODULE_END];
	return {
		text,
		functionId: parts[at + FUNCTION_ID],
		module: text.slice(0, moduleEnd),
		function: text.slice(moduleEnd && moduleEnd + 1, parts[at + FUNCTION_END]),
		file: text.slice(parts[at + FILE_START], parts[at + FILE_END]),
		line: parts[at + FILE_END] && parseInt(text.slice(parts[at + FILE_END] + 1), 10),
		name: text.slice(0, parts[at + NAME_END]),
		useful: text.slice(0, parts[at + USEFUL_END]),
	};
}

/** @param {Message} message @param {string[]} frameTexts */
export function readDisplay(message, frameTexts) {
	const messages = (/** @type {Message} */ from, /** @type {number} */ field) =>
		from.all(field).map((bytes) => new Message(bytes));
	const lists = (/** @type {number} */ field) => message.all(field).map((bytes) => new Varints(bytes).rest());
	const [series, sort, colorBy, theme, bottomUp, inOrder, colorChosen] = message.column(FIRST_VIEW).rest();
	const parts = message.column(FRAME_PARTS).rest();
	const [name, module, kind] = lists(FRAME_COLORS);
	const [light, dark] = lists(THEME_COLORS);
	return {
		title: shown(message.raws(TITLE)[0]),
		subtitle: shown(message.raws(SUBTITLE)[0]),
		first: {
			series,
			sort: inOrder ? "input" : ["name", "weight"][sort],
			color: ["name", "module", "kind", "change", "total-change", "state"][colorBy],
			colorChosen: !!(colorChosen || colorBy),
			theme: ["light", "dark", "auto"][theme],
			direction: bottomUp ? "up" : "both",
			pivot: decode(message.raws(PIVOT)[0]),
		},
		units: messages(message, UNIT).map((unit) => ({ ...named(unit), steps: messages(unit, 3).map(named) })),
		seriesOfSet: message.column(SERIES_OF_SET).rest(),
		functions: message.raws(FUNCTION),
		frames: frameTexts.map((text, i) => frameOf(text, parts, i * PARTS)),
		/** @type {Record<string, Uint32Array>} By twice the frame, plus one after a "--". */
		frameColors: { name, module, kind },
		kinds: messages(message, KIND).map(named),
		/** The last is for lines that are in none of the others. */
		states: messages(message, STATE).map(named),
		changeColors: message.column(CHANGE_COLORS).rest(),
		oneSidedColors: message.column(ONE_SIDED_COLORS).rest(),
		moduleColors: message.column(MODULE_COLORS).rest(),
		themes: { light, dark },
	};
}
