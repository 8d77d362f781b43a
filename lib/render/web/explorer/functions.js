// Self and total weight by function or by source line. A stack counts once in a total, however often it recurs there.
import { linksOf, sumTotals } from "./tree.js";

/**
 * @typedef {{name: string, frame: number, self: number, total: number, selfBefore: number, totalBefore: number}} FunctionRow
 * @typedef {{names: string[], ofFrame: Uint32Array}} RowKeys What rows there are, and which each frame counts in.
 */

/** @param {import("./profile.js").Profile} profile @returns {RowKeys} */
export function byFunction({ frames, display }) {
	return { names: display.functions, ofFrame: Uint32Array.from(frames, ({ functionId }) => functionId) };
}

/** @param {import("./profile.js").Profile} profile @returns {RowKeys} */
export function byLine({ frames, display }) {
	/** @type {Map<string, number>} */
	const rows = new Map();
	const ofFrame = Uint32Array.from(frames, ({ functionId, file, line }) => {
		const own = display.functions[functionId];
		const name = file ? `${own.slice(0, -1)}:${line})` : own;
		return rows.get(name) ?? rows.set(name, rows.size).size - 1;
	});
	return { names: [...rows.keys()], ofFrame };
}

/**
 * Those that weigh anything; `frame` is one of its frames, and `name` is raw.
 * @param {RowKeys} keys
 * @param {Pick<import("./selection.js").Side, "tree" | "self" | "selfBefore" | "leafFirst">} side not reversed
 * @returns {FunctionRow[]}
 */
export function tally({ names, ofFrame }, { tree, self, selfBefore, leafFirst }) {
	const rows = names.map((name) => ({
		name,
		frame: 0,
		self: 0,
		total: 0,
		selfBefore: 0,
		totalBefore: 0,
	}));
	const [total, totalBefore] = [sumTotals(tree, self), sumTotals(tree, selfBefore)];
	const { first, next } = linksOf(tree);
	const onPath = new Uint32Array(rows.length);

	/** @param {number} node */
	const enter = (node) => {
		const id = ofFrame[tree.frame[node]];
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
			onPath[ofFrame[tree.frame[node]]]--;
			following = next[node];
		}
		node = following;
	}
	return rows.filter((row) => row.total || row.totalBefore);
}
