// The columns of a weight in a table: its amount and share, or its amounts before and after and their change.
import { greaterTotal } from "./selection.js";
import { compare } from "../shared/text.js";
import { formatCell, formatChangeShare, formatShare, signed } from "../shared/units.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */

/**
 * @param {Analysis} analysis
 * @param {string} title
 * @param {string} key "" if the table does not sort
 * @returns {import("./grid.js").Column[]}
 */
export function weightColumns({ profile, metric: { unit }, wholeBefore }, title, key, isSecond = false) {
	const minor = isSecond ? 3 : 1;
	if (!profile.differential)
		return [
			{ title: unit.steps.length || !unit.name ? title : `${title}, ${unit.name}`, key, minor },
			{ title: `${title} %`, key },
		];
	const change = { title: `${title} change`, key: key && `${key}Change` };
	return [
		{ title: `${title} before`, key: key && `${key}Before`, minor: minor + 1 },
		{ title: `${title} after`, key: key && `${key}After`, minor: minor + 1 },
		...(wholeBefore
			? [
					{ ...change, minor },
					{ ...change, title: `${title} change %` },
				]
			: [change]),
	];
}

/**
 * @param {Analysis} analysis
 * @param {number[]} weights now and before
 * @param {number} whole
 * @returns {import("./grid.js").Cell[]}
 */
export function weightCells({ profile, metric, wholeBefore }, [after, before], whole) {
	const format = (/** @type {number} */ weight) => formatCell(metric, weight);
	const amount = (/** @type {number} */ weight) => ({ text: format(weight), tone: weight ? "" : "muted" });
	if (!profile.differential)
		return [amount(after), { ...amount(after), text: formatShare(after, whole), share: after / whole }];
	const tone = after > before ? "more" : after < before ? "less" : "muted";
	const changes = [
		signed(after - before, format),
		...(wholeBefore ? [formatChangeShare(after - before, wholeBefore)] : []),
	];
	return [amount(before), amount(after), ...changes.map((text) => ({ text, tone }))];
}

/**
 * By the key of a column, after "-" to descend; then heaviest first, and by name. The bare key of a weight, which
 * is how a table starts, means the greater of before and after.
 * @template {{name: string, total: number, totalBefore: number}} T
 * @param {T[]} rows
 * @param {string} order
 */
export function sortRows(rows, order) {
	const [, minus, key, part] = /^(-?)(.*?)(After|Change)?$/s.exec(order) ?? [];
	const earlier = `${key}Before`;
	/** @param {Record<string, any>} row */
	const valueOf = (row) => {
		if (part === "After" || !(earlier in row)) return row[key];
		return part ? row[key] - row[earlier] : Math.max(row[key], row[earlier]);
	};
	return rows.toSorted(
		(a, b) =>
			(minus ? -1 : 1) * compare(valueOf(a), valueOf(b)) ||
			greaterTotal(b) - greaterTotal(a) ||
			compare(a.name, b.name),
	);
}
