// What the status lines and the tooltips say.
import { partOf } from "./graph.js";
import { describeChange, describeShare, describeStates, formatShare, formatWeight } from "../shared/units.js";

/** @typedef {import("./graph.js").Graph} Graph */

export const SEPARATOR = " · ";

/**
 * Weights have two decimals, or as many as give the whole five digits.
 * @param {Graph} graph
 */
function metricOf({ unit, whole, vanished }) {
	return { unit, scale: 10 ** Math.min(Math.max(4 - Math.floor(Math.log10(whole || vanished)), 2), 9) };
}

/** @param {Graph} graph @param {number} first @param {number} second the weights in the order of the input */
function changeOf(graph, first = 0, second = 0) {
	const metric = metricOf(graph);
	const [before, after, whole] = graph.negate
		? [second, first, graph.profileTotal]
		: [first, second, graph.profileBefore];
	return describeChange(metric, before * metric.scale, after * metric.scale, whole * metric.scale);
}

/** @param {Graph} graph @param {number} box @param {number} zoom */
function sharesOf(graph, box, zoom) {
	const { weight, whole, profileTotal, butterfly } = graph;
	const metric = metricOf(graph);
	const isOfPivot = butterfly && whole === weight[0] && whole !== profileTotal;
	const shares = [
		describeShare(metric, weight[box] * metric.scale, whole * metric.scale, isOfPivot ? "the pivot" : ""),
	];
	if (isOfPivot && profileTotal) shares.push(`${formatShare(weight[box], profileTotal)} of the profile`);
	let above = graph.parent[box];
	while (above > zoom) above = graph.parent[above];
	if (zoom >= 0 && above === zoom) shares.push(`${formatShare(weight[box], weight[zoom])} of the zoom`);
	return shares;
}

/**
 * What follows the name of a box, in phrases.
 * @param {Graph} graph
 * @param {number} box
 * @param {number} zoom
 */
export function describeBox(graph, box, zoom) {
	const part = partOf(graph, box);
	const [, totalBefore, total, selfBefore, self] = graph.change[box] ?? [];
	const changes = () => [`total ${changeOf(graph, totalBefore, total)}`, `self ${changeOf(graph, selfBefore, self)}`];
	if (part.vanished && (total || box === part.first)) {
		const metric = metricOf(graph);
		const weight = formatWeight(metric, graph.weight[box] * metric.scale);
		return [`${weight} in stacks that ${graph.negate ? "are new" : "vanished"}`];
	}
	if (part.vanished) return changes();
	const isPivot = graph.parent[box] === 0 && part.implicit > 0;
	const role = graph.butterfly && box !== part.first ? [isPivot ? "pivot" : part.name.slice(0, -1)] : [];
	const states = describeStates(graph.legend, graph.states[box] ?? []);
	return [...role, ...sharesOf(graph, box, zoom), ...(graph.differential ? changes() : states)];
}

/** @param {import("./search.js").Share} share @param {number} whole */
function rangeOf({ least, most }, whole) {
	return [...new Set([formatShare(least, whole), formatShare(most, whole)])].join(" to ");
}

/** @param {import("./search.js").Search} search @param {import("./graph.js").Part} part */
function describeSide(search, part) {
	const { graph, names } = search;
	const share = search.shareOfPart(part);
	const drawn = formatShare(share.drawn, graph.whole);
	const phrases = [graph.butterfly ? part.name : "", rangeOf(share, graph.whole)];
	if (drawn !== formatShare(share.least, graph.whole)) phrases.push(`(${drawn} is wide enough to draw)`);
	if (graph.differential && names.size === 1 && !graph.unlisted) {
		const [[before], [after]] = [part.totalsBefore, part.totals].map((totals) =>
			search.totalsOfNames(totals).values(),
		);
		phrases.push(`· total ${changeOf(graph, before, after)}`);
	}
	return phrases.join(" ").trim();
}

/** @param {import("./search.js").Search} search @param {number} zoom */
export function describeSearch(search, zoom) {
	const { graph, names, matches } = search;
	if (!names.size && !graph.unlisted) return "No frame of the profile matches";
	const sides = graph.parts.filter((part) => part.totals).map((part) => describeSide(search, part));
	const phrases = [`Matched: ${sides.join(", ")}`];
	if (zoom >= 0) {
		const part = partOf(graph, zoom);
		const range = rangeOf(search.shareOfZoom(part, zoom), graph.weight[zoom]);
		phrases.push(`${range} of the zoom${graph.butterfly ? `'s ${part.name}` : ""}`);
	}
	const hasVanished = (/** @type {number} */ match, /** @type {number} */ box) => match && !graph.change[box][2];
	if (graph.differential && matches.some(hasVanished))
		phrases.push(`matches ${graph.negate ? "new" : "vanished"} stacks`);
	return phrases.join(SEPARATOR);
}
