// What only one profile of a differential has: functions, and nodes of the drawn tree.
import { linksOf, sumTotals, TreeBuilder } from "./tree.js";

/**
 * By node: the total that its stack has in the inverted tree, which is the weight of the stacks that end as it does.
 * That tree is too large to build, so each node is linked to the longest end of its path that is a path too, as in
 * Aho and Corasick's automaton.
 * @param {import("./tree.js").Tree} tree
 * @param {Float64Array} self
 */
function sumInvertedTotals(tree, self) {
	const { parent, frame } = tree;
	const { first, next } = linksOf(tree);
	const index = new TreeBuilder(parent.length);
	for (let node = 1; node < parent.length; node++) index.child(parent[node], frame[node]);
	const byDepth = new Uint32Array(parent.length);
	const ending = new Uint32Array(parent.length);
	for (let i = 0, count = 1; i < count; i++) {
		for (let node = first[byDepth[i]]; node; node = next[node]) {
			byDepth[count++] = node;
			for (let above = parent[node]; above && !ending[node]; above = ending[above])
				ending[node] = index.find(ending[above], frame[node]);
		}
	}
	const total = self.slice();
	for (let i = parent.length - 1; i > 0; i--) total[ending[byDepth[i]]] += total[byDepth[i]];
	return total;
}

/**
 * The earlier weight of what vanished, or the later weight of what is new.
 * @param {import("./selection.js").Side} side
 * @param {boolean} isNew
 */
export function weighVanished({ tree, self, selfBefore, reversed }, isNew) {
	const [here, there] = isNew ? [selfBefore, self] : [self, selfBefore];
	const total = (reversed ? sumInvertedTotals : sumTotals)(tree, here);
	return there.reduce((sum, weight, node) => (total[node] ? sum : sum + weight), 0);
}

/**
 * The bare functions that weigh nothing before, anywhere in a metric, and those that weigh nothing after. A path that
 * is merely new may be chance.
 * @param {import("./profile.js").Profile} profile
 * @param {import("./labels.js").Metric} metric
 * @returns {Map<string, "new" | "vanished">}
 */
export function findOneSided({ tree, frames, lines, sets }, metric) {
	const [after, before] = [lines.weight, lines.before].map((weights) => {
		const self = new Float64Array(tree.parent.length);
		weights?.forEach(
			(weight, line) => sets[lines.set[line]].metric === metric && (self[lines.node[line]] += weight),
		);
		const weighs = new Uint8Array(frames.length);
		sumTotals(tree, self).forEach((total, node) => node && total && (weighs[tree.frame[node]] = 1));
		return new Set(frames.filter((_, i) => weighs[i]).map((frame) => frame.function));
	});
	const fates = new Map();
	for (const name of after) if (!before.has(name)) fates.set(name, "new");
	for (const name of before) if (!after.has(name)) fates.set(name, "vanished");
	return fates;
}
