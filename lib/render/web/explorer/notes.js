// Why a view has nothing to show, or less than it could.
import { Analysis } from "./analysis.js";
import { chipsOf } from "./chips.js";
import { matchFrames } from "./matching.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {{text: string, remedy?: {text: string, change: Partial<import("./state.js").State>}}} Note
 */

/**
 * Blames the chip without which something is left: the latest, if there are several.
 * @param {App} app
 * @returns {Note}
 */
function whyNoStacks(app) {
	const { profile, state } = app;
	const trial = new Analysis(profile, state);
	const chips = chipsOf(app);
	const culprit = chips.findLast(({ undo }) => {
		trial.state = { ...state, ...undo };
		return trial.side().lines.length;
	});
	if (!culprit) return { text: "No stacks are left, and no one chip above is the cause. Remove some, or go back." };
	const { kind, text, pattern, undo } = culprit;
	const others = chips.length > 1 ? " of those that the other chips keep" : "";
	let why = `${kind} ${text} keeps none${others}`;
	if (pattern && !matchFrames(profile.frames, pattern, kind === "Pivot").includes(1))
		why = `no ${kind === "Pivot" ? "function" : "frame"} of the profile matches ${text}`;
	else if (kind === "Time" && !others) why = `nothing was recorded in ${text}`;
	return { text: `No stacks are left: ${why}.`, remedy: { text: `Remove ${kind}`, change: undo } };
}

/**
 * Its text is empty if the view has something to show.
 * @param {App} app
 * @returns {Note}
 */
export function whyEmpty(app) {
	const { state, analysis } = app;
	const side = analysis.side();
	if (!side.lines.length) return whyNoStacks(app);
	if (state.view === "timeline") return { text: "" };
	if (!side.total && !side.totalBefore) return { text: "The selected stacks weigh nothing." };
	if (analysis.sizeOf(side) || state.view === "tree" || state.view === "functions") return { text: "" };
	return {
		text: `The selected stacks ${analysis.before ? "are all new" : "have all vanished"}.`,
		remedy: otherWidths(analysis),
	};
}

/** @param {Analysis} analysis of a differential profile */
export function otherWidths({ before }) {
	return before
		? { text: "Show After", change: { widths: "after" } }
		: { text: "Show Before", change: { widths: "before" } };
}

/**
 * What the view of threads lacks. The page cannot tell whether the labels were dropped or never recorded.
 * @param {import("./profile.js").Profile} profile
 */
export function missingLabelsNote({ threads }) {
	const hasThreads = threads.some(({ labels }) => labels.has("tid") || labels.has("pid") || labels.has("comm"));
	const missing = hasThreads
		? "Choose rows to narrow the selection. There are no times"
		: "There are no threads or times";
	return `${missing}: the profiler kept none, or folded text on the way left them out.`;
}
