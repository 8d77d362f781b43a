// Where the weight under a zoom is spent. It is read from the side, as growing every branch would cost far more.
import { byTime } from "./selection.js";

/** @typedef {import("./branch.js").Branch} Branch */

/**
 * In the order of time, a branch is a run of lines.
 * @param {Branch} focus
 */
function selfOfRun({ growth: { side, arrangement }, start, size }) {
	const { columns, place } = side;
	const sizes = (arrangement.before && columns.before) || columns.weight;
	const self = new Float64Array(side.self.length);
	let passed = 0;
	for (const line of byTime(side)) {
		if (passed >= start && passed < start + size) self[place[columns.node[line]]] += sizes[line];
		passed += sizes[line];
	}
	return self;
}

/**
 * By frame: the self weight of the stacks that go through a branch.
 * @param {Branch} focus
 * @param {number} frameCount
 */
export function selfUnder(focus, frameCount) {
	const { side, arrangement } = focus.growth;
	const { parent, frame } = side.tree;
	const weights = new Float64Array(frameCount);
	if (side.leafFirst) {
		for (const leaf of focus.parent ? [focus.trail[1]] : focus.children)
			weights[leaf.level] += focus.parent ? focus.size : leaf.size;
		return weights;
	}
	const isRun = arrangement.sort === "input";
	const self = isRun ? selfOfRun(focus) : arrangement.before ? side.selfBefore : side.self;
	const isUnder = new Uint8Array(parent.length);
	isUnder[isRun ? 0 : focus.node] = 1;
	for (let node = 1; node < parent.length; node++)
		if ((isUnder[node] |= isUnder[parent[node]])) weights[frame[node]] += self[node];
	return weights;
}
