// Self and total weight by function. A stack counts once in a total, however often the function recurs.
import { linksOf, sumTotals } from "./tree.js";

/**
 * @typedef {{name: string, frame: number, self: number, total: number, selfBefore: number, totalBefore: number}} FunctionRow
 */

/**
 * Those that weigh anything; `frame` is one of its frames, and `name` is raw.
 * @param {import("./profile.js").Profile} profile
 * @param {import("./selection.js").Side} side a side that is not reversed
 * @returns {FunctionRow[]}
 */
export function tallyFunctions({ frames, display }, { tree, self, selfBefore, leafFirst }) {
	const rows = display.functions.map((name) => ({
		name,
		frame: 0,
		self: 0,
		total: 0,
		selfBefore: 0,
		totalBefore: 0,
	}));
	const functionOf = Uint32Array.from(frames, ({ functionId }) => functionId);
	const [total, totalBefore] = [sumTotals(tree, self), sumTotals(tree, selfBefore)];
	const { first, next } = linksOf(tree);
	const onPath = new Uint32Array(rows.length);

	/** @param {number} node */
	const enter = (node) => {
		const id = functionOf[tree.frame[node]];
		const row = rows[id];
		const isFirst = Number(!tree.parent[node]);
		row.frame = tree.frame[node];
		row.self += leafFirst ? isFirst * total[node] : self[node];
		row.selfBefore += leafFirst ? isFirst * totalBefore[node] : selfBefore[node];
		if (onPath[id]++) return;
		row.total += total[node];
		row.totalBefore += totalBefore[node];
	};
	for (let node = first[0]; node;) {
		enter(node);
		let following = total[node] || totalBefore[node] ? first[node] : 0;
		for (; node && !following; node = tree.parent[node]) {
			onPath[functionOf[tree.frame[node]]]--;
			following = next[node];
		}
		node = following;
	}
	return rows.filter((row) => row.total || row.totalBefore);
}
