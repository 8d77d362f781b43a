// The list of keys.
import { element } from "./dom.js";
import { showDialog } from "./overlays.js";

const KEYS = {
	Anywhere: {
		"1 to 5": "Choose a view",
		"/": "Search; Enter returns to the view and Esc clears it",
		"n N": "To the next or previous match, heaviest first",
		"m, right click": "The selected frame's menu of filters",
		"p  x  f": "Pivot on it, hide it, show from it",
		i: "Top-down or bottom-up",
		a: "Open or close the selected frame's source",
		L: "Part a function's source lines, or merge them",
		"u, Back": "Undo",
	},
	"Flame graph and sunburst": {
		"j k  ↓ ↑": "To the heaviest child, to the parent",
		"h l  ← →": "To the siblings",
		"Enter, click": "Zoom in",
		"Esc  0": "Zoom out a step, or all the way",
	},
	Timeline: {
		"+ -, wheel": "Zoom; 0 shows all, z the selection",
		"← →, Shift-drag": "Pan",
		"Enter, drag": "Select the time in sight, or a box; Esc clears it",
		t: "Find a thread by name or id; Enter chooses those found",
	},
	Source: {
		"]  [": "To the next cooler or hotter line",
		"j k  h l": "Move by a line, pan; Esc closes",
	},
	Tables: {
		"Enter, Space": "Open or close a row, choose a thread, pivot on a function",
		"*  +  -": "Open the hottest path, all rows of 0.1% or more, or none",
	},
};

export function showHelp() {
	const section = (/** @type {[string, Record<string, string>]} */ [title, keys]) => [
		element("h3", {}, title),
		element(
			"dl",
			{},
			...Object.entries(keys).flatMap(([key, meaning]) => [element("dt", {}, key), element("dd", {}, meaning)]),
		),
	];
	showDialog("Keys", Object.entries(KEYS).flatMap(section));
}
