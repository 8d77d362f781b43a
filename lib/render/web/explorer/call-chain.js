// The call chain of one sample, from its leaf: its start in a tooltip, and all of it in a dialog.
import { frameColor } from "./colors.js";
import { element, swatch } from "./dom.js";
import { nameElement } from "./names.js";
import { showDialog } from "./overlays.js";
import { counted, shown } from "../shared/text.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */

export const FRAMES_IN_TIP = 24;

/** @param {Analysis} analysis @param {number[]} chain */
function itemsOf(analysis, chain) {
	return chain.map((id) => {
		const { name, useful } = analysis.profile.frames[id];
		// Beside tracks that are coloured by state, a name's colour would read as one.
		const key = !analysis.hasStates && swatch(frameColor(analysis, id));
		return element("li", {}, key, nameElement(shown(name), shown(useful).length));
	});
}

/** @param {Analysis} analysis @param {number[]} chain */
export function chainInTip(analysis, chain) {
	const others = chain.length - FRAMES_IN_TIP;
	return element(
		"ol",
		{ class: "chain" },
		...itemsOf(analysis, chain.slice(0, FRAMES_IN_TIP)),
		others > 0 && element("li", { class: "muted" }, `and ${counted(others, "more caller")}: click for all`),
	);
}

/** @param {Analysis} analysis @param {string} title @param {import("./dom.js").Child} figures @param {number[]} chain */
export function showChain(analysis, title, figures, chain) {
	const list = element("ol", { class: "chain" });
	for (const item of itemsOf(analysis, chain)) list.append(item);
	showDialog(title, [figures, list]);
}
