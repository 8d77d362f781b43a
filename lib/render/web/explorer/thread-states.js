// What threads were doing: how frames, tracks and the strip divide among the values of the label `state`. A state is
// a place in `display.states`, whose last is for lines that have none of ours.
import { narrow } from "./selection.js";
import { cssColor } from "./theme.js";
import { buildTracks, samplingInterval, weighOverTime } from "./tracks.js";
import { sumTotals } from "./tree.js";

/**
 * @typedef {import("./analysis.js").Analysis} Analysis
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {import("./selection.js").Side} Side
 * @typedef {{self: Float64Array, total: Float64Array}[]} NodeWeights By state, and then by node.
 */

/** @param {Analysis} analysis */
export function stateColors({ profile }) {
	return profile.display.states.map(({ value }) => cssColor(value));
}

/** @param {Analysis} analysis @param {Uint32Array} lines */
function linesByState({ profile: { display, lines: all, stateOfSet } }, lines) {
	return display.states.map((_, state) => lines.filter((line) => stateOfSet[all.set[line]] === state));
}

/** @type {WeakMap<Float64Array, NodeWeights>} By the self weights of a side, which its inversion shares. */
const knownNodes = new WeakMap();

/** @param {Analysis} analysis @param {Side} side */
function weighNodes(analysis, { lines, columns, tree, place, self: key }) {
	const known = knownNodes.get(key);
	if (known) return known;
	const weights = linesByState(analysis, lines).map((own) => {
		const self = new Float64Array(tree.parent.length);
		for (const line of own) self[place[columns.node[line]]] += columns.weight[line];
		return { self, total: sumTotals(tree, self) };
	});
	knownNodes.set(key, weights);
	return weights;
}

/** @type {WeakMap<Branch, number[]>} */
const knownBranches = new WeakMap();

/**
 * The weight in each state of a branch of a tree of calls.
 * @param {Analysis} analysis
 * @param {Branch} branch
 */
export function statesOf(analysis, branch) {
	let weights = knownBranches.get(branch);
	if (weights) return weights;
	const { side, arrangement } = branch.growth;
	const { items, node } = branch;
	if (arrangement.sort === "input") {
		const { display, stateOfSet } = analysis.profile;
		weights = display.states.map(() => 0);
		for (const line of items) weights[stateOfSet[side.columns.set[line]]] += side.columns.weight[line];
	} else {
		// The items of an inverted tree are the nodes at which its stacks end.
		weights = weighNodes(analysis, side).map(({ self, total }) =>
			side.reversed ? items.reduce((sum, item) => sum + self[item], 0) : total[node],
		);
	}
	knownBranches.set(branch, weights);
	return weights;
}

/**
 * The heights, in whole pixels, of bands that fill `room` in proportion to `weights`.
 * @param {number[]} weights
 * @param {number} room
 */
export function bandHeights(weights, room) {
	const whole = weights.reduce((sum, weight) => sum + weight, 0) || 1;
	let [sum, filled] = [0, 0];
	return weights.map((weight) => {
		const below = filled;
		filled = Math.round((room * (sum += weight)) / whole);
		return filled - below;
	});
}

/**
 * By state, and then by thread: a track of just the lines in that state, if it has any.
 * @param {Analysis} analysis
 */
export function stateTracks(analysis) {
	const { profile, tracks, sizes } = analysis;
	return analysis.keep("state tracks", [tracks], () => {
		const interval = samplingInterval(profile, analysis.passing());
		return linesByState(analysis, analysis.passing()).map(
			(lines) => new Map(buildTracks(profile, lines, sizes, interval).map((track) => [track.thread, track])),
		);
	});
}

/**
 * By state, what the chosen threads weigh in `count` equal parts of the profile's time.
 * @param {Analysis} analysis
 * @param {import("./state.js").Range} extent
 * @param {number} count
 */
export function statesOverTime(analysis, extent, count) {
	const { profile, state, sizes } = analysis;
	const lines = narrow(profile, analysis.passing(), null, state.threads ?? state.box);
	return (analysis.hasStates ? linesByState(analysis, lines) : [lines]).map((own) =>
		weighOverTime(profile, extent, own, sizes, count),
	);
}

/**
 * The weight in each state of all that is selected.
 * @param {Analysis} analysis
 */
export function selectedStates(analysis) {
	return weighNodes(analysis, analysis.side()).map(({ total }) => total[0]);
}
