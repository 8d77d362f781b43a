// The colours of frames and what they stand for. The palettes come from C; only the choosing is here.
import { shown } from "../shared/text.js";
import { cssColor } from "./theme.js";
import { formatShare } from "../shared/units.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {import("./analysis.js").Analysis} Analysis
 * @typedef {{color: string, name: string, note?: string}} LegendItem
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
 * Empty for a root, and for a level of a group that is no frame.
 * @param {Analysis} analysis
 * @param {number} frame
 */
export function frameColor(analysis, frame, waker = false) {
	const { frameColors } = analysis.profile.display;
	const color = (frameColors[analysis.colorKey] ?? frameColors.name)[frame * 2 + Number(waker)];
	return color === undefined ? "" : cssColor(color);
}

/**
 * As in the SVG, a frame's own change, but all of it where it has no weight of its own to show.
 * @param {Branch} branch
 */
function changeOf(branch) {
	const [after, before] =
		branch.growth.side.leafFirst && branch.parent ? [branch.total, branch.totalBefore] : branch.self;
	return after - before;
}

/** @param {Branch} root */
function mostChange(root) {
	const { self, selfBefore, leafFirst } = root.growth.side;
	if (leafFirst) return root.children.reduce((most, child) => Math.max(most, Math.abs(changeOf(child))), 0);
	return self.reduce((most, after, node) => Math.max(most, Math.abs(after - selfBefore[node])), 0);
}

/** @param {Analysis} analysis @returns {(branch: Branch) => string} */
export function branchColors(analysis) {
	const { matches, roots, profile } = analysis;
	const key = analysis.colorKey;
	const { frameColors, changeColors } = profile.display;
	const mostOf = () => new Map(roots.map((root) => [root.growth, mostChange(root) || 1]));
	const most = key === "change" ? analysis.keep("most change", [roots], mostOf) : null;
	return (branch) => {
		if (!branch.parent) return NEUTRAL;
		if (matches?.[branch.level]) return MATCH;
		if (!most) return cssColor(frameColors[key][branch.level * 2 + Number(branch.waker)]);
		const change = changeOf(branch) / (most.get(branch.growth) ?? 1);
		const middle = changeColors.length >> 1;
		return cssColor(
			changeColors[middle + Math.sign(change) * Math.round(Math.sqrt(Math.min(Math.abs(change), 1)) * middle)],
		);
	};
}

/**
 * The heaviest by self weight.
 * @param {Analysis} analysis
 * @returns {LegendItem[]}
 */
function moduleLegend(analysis) {
	const { frames, display } = analysis.profile;
	/** @type {Map<string, {frame: number, self: number}>} */
	const modules = new Map();
	for (const { frame, self, selfBefore } of analysis.functions) {
		const { module } = frames[frame];
		modules.set(module, { frame, self: (modules.get(module)?.self ?? 0) + (analysis.before ? selfBefore : self) });
	}
	const whole = analysis.sizeOf(analysis.side());
	const items = [...modules]
		.sort(([, a], [, b]) => b.self - a.self)
		.map(([module, { frame, self }]) => ({
			color: cssColor(display.frameColors.module[frame * 2]),
			name: shown(module) || "no module",
			note: formatShare(self, whole),
		}));
	const others = items.splice(MODULES_NAMED).length;
	return others ? [...items, { color: "transparent", name: `and ${others} more` }] : items;
}

/** @param {Analysis} analysis @returns {LegendItem[]} */
export function legendOf(analysis) {
	const {
		state,
		profile: { display },
	} = analysis;
	const key = state.view === "flame" || state.view === "sunburst" ? analysis.colorKey : "";
	if (key === "module") return moduleLegend(analysis);
	if (key === "kind") {
		const used = new Set(display.frameColors.kind);
		return display.kinds
			.filter(({ value }) => used.has(value))
			.map(({ name, value }) => ({ name, color: cssColor(value) }));
	}
	const last = display.changeColors.length - 1;
	const names = key === "change" ? ["shrank", "unchanged", "grew"] : [];
	return names.map((name, i) => ({ name, color: cssColor(display.changeColors[(i * last) / 2]) }));
}
