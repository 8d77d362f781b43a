// The colours of frames and what they stand for. The palettes come from C; only the choosing is here.
import { moduleColors } from "./module-colors.js";
import { cssColor } from "./theme.js";
import { selectedStates } from "./thread-states.js";
import { sumTotals } from "./tree.js";
import { CHANGE_BASE, formatShare } from "../shared/units.js";
import { shown } from "../shared/text.js";
import { followPath } from "./branch.js";
import { selfUnder } from "./zoom-self.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {import("./analysis.js").Analysis} Analysis
 * @typedef {{color: string, name: string, note?: string, about?: string}} LegendItem `about` says what the note is
 */

export const MATCH = "#e58cff";
const NEUTRAL = "#dedbd7";
export const ACCENT = "#f08c35";
export const PIVOT = "#4d5366";

const MODULES_NAMED = 12;
/** Neighbours are far apart, and none is near MATCH. */
const PROCESS_HUES = [28, 210, 145, 355, 48, 180, 235, 95];

/** @param {number} process */
export function processColor(process) {
	return `hsl(${PROCESS_HUES[process % PROCESS_HUES.length]} 66% 52%)`;
}

/**
 * By its name, module or kind. Empty for a root, and for a level of a group that is no frame.
 * @param {Analysis} analysis
 * @param {number} frame
 */
export function frameColor(analysis, frame, waker = false, key = analysis.colorKey) {
	const { display, frames } = analysis.profile;
	const color =
		key === "module"
			? moduleColors(analysis.profile).get(frames[frame]?.module)
			: (display.frameColors[key] ?? display.frameColors.name)[frame * 2 + Number(waker)];
	return color === undefined ? "" : cssColor(color);
}

/**
 * @param {Analysis} analysis
 * @param {import("./display.js").Frame | undefined} frame
 * @param {number} change as a share of the greatest
 */
export function changeColor({ profile: { display }, oneSided }, frame, change) {
	const fate = frame && oneSided.get(frame.function);
	if (fate) return cssColor(display.oneSidedColors[Number(fate === "vanished")]);
	const middle = display.changeColors.length >> 1;
	const steps = Math.round(Math.sqrt(Math.min(Math.abs(change), 1)) * middle);
	return cssColor(display.changeColors[middle + Math.sign(change) * steps]);
}

/** @param {Branch} root @param {boolean} ofTotals */
function mostChange({ growth: { side }, children }, ofTotals) {
	const changes = side.leafFirst
		? Float64Array.from(children, ({ total, totalBefore }) => total - totalBefore)
		: side.self.map((after, node) => after - side.selfBefore[node]);
	const compared = ofTotals && !side.leafFirst ? sumTotals(side.tree, changes).subarray(1) : changes;
	return compared.reduce((most, change) => Math.max(most, Math.abs(change)), 0);
}

/**
 * What a branch is coloured when nothing is searched for.
 * @param {Analysis} analysis
 * @returns {(branch: Branch) => string}
 */
export function ownColors(analysis) {
	const { roots, colorKey: key } = analysis;
	if (!key.endsWith("change")) return ({ level, waker }) => frameColor(analysis, level, waker, key);
	const ofTotals = key === "total-change";
	const most = analysis.keep("most change", [roots, key], () =>
		Math.max(...roots.map((root) => mostChange(root, ofTotals))),
	);
	return (branch) => {
		const [after, before] = ofTotals ? [branch.total, branch.totalBefore] : branch.self;
		return changeColor(analysis, branch.frame, (after - before) / (most || 1));
	};
}

/** @param {Analysis} analysis @returns {(branch: Branch) => string} */
export function branchColors(analysis) {
	const matches = analysis.shownMatches;
	const own = ownColors(analysis);
	return (branch) => (!branch.parent ? NEUTRAL : matches?.[branch.level] ? MATCH : own(branch));
}

/**
 * The heaviest by self weight within the zoom.
 * @param {Analysis} analysis
 * @returns {LegendItem[]}
 */
function moduleLegend({ profile, roots, state }) {
	const focus = followPath(roots, state.zoom) ?? roots[0];
	/** @type {Map<string, number>} */
	const modules = new Map(focus.trail.flatMap(({ frame }) => (frame ? [[frame.module, 0]] : [])));
	selfUnder(focus, profile.frames.length).forEach((self, frame) => {
		const { module } = profile.frames[frame];
		if (self) modules.set(module, (modules.get(module) ?? 0) + self);
	});
	const items = [...modules]
		.sort(([, a], [, b]) => b - a)
		.map(([module, self]) => ({
			color: cssColor(moduleColors(profile).get(module) ?? 0),
			name: shown(module) || "no module",
			note: formatShare(self, focus.size),
		}));
	const others = items.splice(MODULES_NAMED).length;
	return others ? [...items, { color: "transparent", name: `and ${others} more` }] : items;
}

/** @param {Analysis} analysis @returns {LegendItem[]} */
function changeLegend({ profile: { display }, colorKey, oneSided, wholeBefore }) {
	const last = display.changeColors.length - 1;
	const fates = new Set(oneSided.values());
	return [
		{ color: "", name: colorKey === "change" ? "Self change:" : "Total change:" },
		...["shrank", "unchanged", "grew"].map((name, i) => ({
			name,
			color: cssColor(display.changeColors[(i * last) / 2]),
		})),
		.../** @type {const} */ (["new", "vanished"]).flatMap((name, i) =>
			fates.has(name) ? { name, color: cssColor(display.oneSidedColors[i]) } : [],
		),
		{
			color: "",
			name: wholeBefore ? `% of ${CHANGE_BASE}` : "For percentages, pivot in the page of the whole difference.",
		},
	];
}

/** @param {Analysis} analysis @returns {LegendItem[]} */
function stateLegend(analysis) {
	const weights = selectedStates(analysis);
	const items = analysis.profile.display.states.map(({ name, value }, state) => ({
		name,
		color: cssColor(value),
		note: formatShare(weights[state], analysis.side().total),
		about: "Share of the selection",
	}));
	return weights.at(-1) ? items : items.slice(0, -1);
}

/** @param {Analysis} analysis @returns {LegendItem[]} */
export function legendOf(analysis) {
	const {
		state,
		colorKey: key,
		profile: { display },
	} = analysis;
	if (state.view !== "timeline" && key.endsWith("change")) return changeLegend(analysis);
	if (key === "state" || (state.view === "timeline" && analysis.hasStates)) return stateLegend(analysis);
	if (state.view !== "flame" && state.view !== "sunburst") return [];
	if (key === "module") return moduleLegend(analysis);
	const used = new Set(key === "kind" ? display.frameColors.kind : []);
	return display.kinds
		.filter(({ value }) => used.has(value))
		.map(({ name, value }) => ({ name, color: cssColor(value) }));
}
