// A frame's name in little room: it loses its position, parameters and module before its start.
import { fitText } from "./surface.js";
import { shown } from "../shared/text.js";

/** @typedef {import("./display.js").Frame} Frame */

/** @param {Frame} frame */
export function shortName({ useful, module, function: own }) {
	// Only its module tells it from the others, so it is spelt as fg-collapse does without --modules.
	if (module && own === "[unknown]") return shown(module.startsWith("[") ? module : `[${module}]`);
	return shown(useful.slice(module ? module.length + 1 : 0) || useful);
}

/** @param {import("./surface.js").Pen} pen @param {Frame} frame @param {number} room */
export function fitName(pen, frame, room) {
	// No font has characters under 2 pixels wide, so most long names need no measuring.
	const whole = frame.name.length * 2 < room && !frame.module ? shown(frame.name) : "";
	return whole && pen.measureText(whole).width <= room ? whole : fitText(pen, shortName(frame), room, true);
}

/**
 * For a table: the function, and what else tells it from others.
 * @param {Frame} frame
 */
export function nameAndDetail({ name, module, function: own }) {
	const position = name.slice((module && `${module}\``).length + own.length).replace(/^ \((.*)\)$|^ - (.*)/s, "$1$2");
	return [shown(own), shown([module, position].filter(Boolean).join("  "))];
}
