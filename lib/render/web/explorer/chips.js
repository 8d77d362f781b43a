// What narrows the selection, as chips that can be removed.
import { ACTIONS } from "./details.js";
import { button, byId, element, refill } from "./dom.js";
import { nameElement } from "./names.js";
import { queryOf } from "../shared/pattern.js";
import { counted } from "../shared/text.js";

/** @typedef {import("./app.js").App} App */

/** @param {string} pattern */
function spelt(pattern) {
	const { text, isLiteral, ignoreCase } = queryOf(pattern);
	return { pattern, text: isLiteral ? `“${text}”${ignoreCase ? " in any case" : ""}` : pattern };
}

/** @param {App} app @returns {{kind: string, text: string, pattern?: string, undo: Partial<import("./state.js").State>}[]} */
export function chipsOf({ state, analysis, profile: { clock, extent, threads } }) {
	const { time, box, filters } = state;
	const named = (/** @type {number[]} */ chosen) =>
		chosen.length === 1 ? threads[chosen[0]].name : counted(chosen.length, "thread");
	const since = (/** @type {number} */ tick) =>
		clock.describe(tick - (extent?.[0] ?? 0), time ? (time[1] - time[0]) / 100 : 1);
	const titles = Object.fromEntries(ACTIONS);
	return [
		time && { kind: "Time", text: time.map(since).join(" – "), undo: { time: null } },
		box && { kind: "Rows", text: named(box), undo: { box: null } },
		state.threads && { kind: "Threads", text: named(state.threads), undo: { threads: null } },
		...filters.map(({ kind, pattern }, i) => ({
			kind: titles[kind],
			...spelt(pattern),
			undo: { filters: filters.toSpliced(i, 1) },
		})),
		analysis.pivot
			? { kind: "Pivot", ...spelt(analysis.pivot), undo: { pivot: "", direction: "both", zoom: "" } }
			: null,
	].flatMap((chip) => chip ?? []);
}

/** @param {App} app */
export function renderChips(app) {
	const chips = chipsOf(app);
	const elements = chips.map(({ kind, text, pattern, undo }) => {
		const remove = button("×", () => app.update(undo), { "aria-label": `Remove ${kind} ${text}` });
		return element(
			"div",
			{ class: "chip", title: text },
			element("b", {}, kind),
			" ",
			pattern || kind === "Time" ? element("span", {}, text) : nameElement(text),
			remove,
		);
	});
	const clear = () => app.update(Object.assign({}, ...chips.map(({ undo }) => undo), { filters: [] }));
	byId("chips").hidden = !chips.length;
	refill(byId("chips"), [...elements, chips.length > 1 && button("Clear all", clear)]);
}
