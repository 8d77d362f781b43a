// A function's source lines as one frame. Filters, the pivot and exports see frames as written, and merging comes last.
import { TreeBuilder } from "./tree.js";

/**
 * @typedef {import("./display.js").Frame} Frame
 * @typedef {import("./selection.js").Side} Side
 *
 * @typedef {object} Merged Both are by frame as written.
 * @property {Frame[]} frames what it is shown as: "module`function (file)", and its mark
 * @property {Uint32Array} first the first frame that is shown so, which stands for them all in trees
 */

/**
 * Null if no function has two lines: positions then only tell where functions are, and stay.
 * @param {Frame[]} written
 * @param {string[]} functions their names
 * @returns {Merged | null}
 */
export function mergeFrames(written, functions) {
	if (!written.some(({ file }) => file)) return null;
	/** @type {Map<string, number>} */
	const numbers = new Map();
	/** @type {Frame[]} */
	const frames = [];
	const first = Uint32Array.from(written, (frame, i) => {
		const name = frame.file ? functions[frame.functionId] : frame.name;
		const text = name + frame.text.slice(frame.name.length);
		const known = numbers.get(text);
		if (known === undefined) numbers.set(text, i);
		frames.push(known === undefined ? { ...frame, text, name, isMerged: true } : frames[known]);
		return known ?? i;
	});
	return numbers.size < written.length ? { frames, first } : null;
}

/**
 * By frame: 1 if any frame that merges with it has a 1.
 * @param {Merged} merged
 * @param {Uint8Array} flags
 */
export function mergeFlags({ first }, flags) {
	const any = new Uint8Array(flags.length);
	first.forEach((leader, frame) => (any[leader] |= flags[frame]));
	return any.map((_, frame) => any[first[frame]]);
}

/**
 * `nodeOf` is by node of the tree as written.
 * @param {Merged} merged
 * @param {import("./transform.js").Stacks} stacks
 */
export function mergeStacks({ first }, { tree: { parent, frame }, place }) {
	const builder = new TreeBuilder(parent.length);
	const nodeOf = new Uint32Array(parent.length);
	for (let node = 1; node < parent.length; node++)
		nodeOf[node] = builder.child(nodeOf[parent[node]], first[frame[node]]);
	return { tree: builder.finish(), place: place.map((node) => nodeOf[node]), nodeOf };
}

/** @param {Side} side @param {ReturnType<typeof mergeStacks>} stacks of that side @returns {Side} */
export function mergeSide(side, { tree, place, nodeOf }) {
	const [self, selfBefore] = [side.self, side.selfBefore].map((weights) => {
		const sums = new Float64Array(tree.parent.length);
		for (let node = 1; node < weights.length; node++) sums[nodeOf[node]] += weights[node];
		return sums;
	});
	return { ...side, tree, place, self, selfBefore };
}
