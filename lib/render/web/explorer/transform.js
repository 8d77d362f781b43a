// The steps of fg-filter and fg-pivot, on a whole tree at once. tests/conformance keeps them equal.
import { matchFrames } from "./matching.js";
import { allNodes, matchedOnPath, TreeBuilder } from "./tree.js";

/**
 * @typedef {import("./tree.js").Tree} Tree
 * @typedef {object} Stacks What became of the profile's stacks.
 * @property {Tree} tree
 * @property {Uint32Array} place by node of the profile's tree: its node in this one, or 0 if it was dropped
 */

/** @param {Tree} tree @returns {Stacks} */
export function allStacks(tree) {
	return { tree, place: allNodes(tree) };
}

/** @param {Stacks} stacks @param {(node: number) => number} move @returns {Stacks} */
function moved({ tree, place }, move) {
	return { tree, place: place.map((node) => node && move(node)) };
}

/**
 * `step` gives a node's place in a new tree from that of its parent, `above`.
 * @param {Stacks} stacks
 * @param {(node: number, above: number, add: (parent: number) => number) => number} step
 */
function rebuilt(stacks, step) {
	const { parent, frame } = stacks.tree;
	const builder = new TreeBuilder(parent.length);
	const places = new Uint32Array(parent.length);
	let node = 1;
	const add = (/** @type {number} */ under) => builder.child(under, frame[node]);
	for (; node < parent.length; node++) places[node] = step(node, places[parent[node]], add);
	return moved({ tree: builder.finish(), place: stacks.place }, (old) => places[old]);
}

/** @param {Uint8Array[]} lists */
const any = (lists) => lists.reduce((a, b) => a.map((flag, i) => flag | b[i]));
/** @param {Uint8Array[]} lists */
const all = (lists) => lists.reduce((a, b) => a.map((flag, i) => flag & b[i]));

/** @type {Record<string, (stacks: Stacks, matches: Uint8Array[]) => Stacks>} In the order that they run. */
const STEPS = {
	"hide-frame"(stacks, matches) {
		const hidden = any(matches);
		return rebuilt(stacks, (node, above, add) => (hidden[stacks.tree.frame[node]] ? above : add(above)));
	},
	"show-from"(stacks, matches) {
		const reached = all(matches.map((one) => matchedOnPath(stacks.tree, one)));
		return rebuilt(stacks, (node, above, add) => (reached[node] ? add(above) : 0));
	},
	"show-stack"(stacks, matches) {
		const kept = all(matches.map((one) => matchedOnPath(stacks.tree, one)));
		return moved(stacks, (node) => (kept[node] ? node : 0));
	},
	"hide-stack"(stacks, matches) {
		const dropped = matchedOnPath(stacks.tree, any(matches));
		return moved(stacks, (node) => (dropped[node] ? 0 : node));
	},
};

export const FILTER_KINDS = Object.keys(STEPS);

/**
 * @param {Stacks} stacks
 * @param {import("./display.js").Frame[]} frames
 * @param {import("./state.js").Filter[]} filters
 */
export function applyFilters(stacks, frames, filters) {
	for (const [kind, step] of Object.entries(STEPS)) {
		const matches = filters
			.filter((filter) => filter.kind === kind)
			.map(({ pattern }) => matchFrames(frames, pattern));
		if (matches.length) stacks = step(stacks, matches);
	}
	return stacks;
}

/**
 * By frame: 1 if the filters hide it.
 * @param {import("./display.js").Frame[]} frames
 * @param {import("./state.js").Filter[]} filters
 */
export function hiddenFrames(frames, filters) {
	const hiding = filters.filter(({ kind }) => kind === "hide-frame");
	return any([new Uint8Array(frames.length), ...hiding.map(({ pattern }) => matchFrames(frames, pattern))]);
}

/**
 * Splits each stack at its last match. The callers end there, and are read from that end.
 * @param {Stacks} stacks
 * @param {import("./display.js").Frame[]} frames
 * @param {string} pattern
 */
export function pivot(stacks, frames, pattern) {
	const { parent, frame } = stacks.tree;
	const matches = matchFrames(frames, pattern, true);
	const last = new Uint32Array(parent.length);
	for (let node = 1; node < parent.length; node++) last[node] = matches[frame[node]] ? node : last[parent[node]];
	return {
		callees: rebuilt(stacks, (node, above, add) => (matches[frame[node]] ? add(0) : above && add(above))),
		callers: moved(stacks, (node) => last[node]),
	};
}
