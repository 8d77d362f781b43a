// Which lines are selected, and what they weigh.
import { matchedOnPath } from "./tree.js";

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {import("./transform.js").Stacks} Stacks
 *
 * @typedef {object} Weighed
 * @property {Uint32Array} lines those selected, in the order of the input
 * @property {Float64Array} self by node
 * @property {Float64Array} selfBefore zeros, unless the profile is differential
 * @property {number} total
 * @property {number} totalBefore
 *
 * @typedef {object} Reading
 * @property {string} name "all", "callees" or "callers"
 * @property {boolean} reversed its stacks are read from their node up to the root
 * @property {boolean} leafFirst self weight belongs to the first frame that is read
 *
 * @typedef {Stacks & Weighed & Reading} Side
 */

/**
 * What tables rank by, as in fg-report, so that code that vanished stays in sight.
 * @param {{total: number, totalBefore: number}} weighed
 */
export function greaterTotal({ total, totalBefore }) {
	return Math.max(total, totalBefore);
}

/**
 * The lines of a series whose stacks were not dropped.
 * @param {Profile} profile
 * @param {number} series
 * @param {Stacks} stacks
 */
export function linesOf({ lines, display: { seriesOfSet } }, series, { place }) {
	const kept = new Uint32Array(lines.count);
	let count = 0;
	for (let line = 0; line < lines.count; line++)
		if (seriesOfSet[lines.set[line]] === series && place[lines.node[line]]) kept[count++] = line;
	return kept.subarray(0, count);
}

/**
 * @param {Profile} profile
 * @param {Uint32Array} lines
 * @param {import("./state.js").Range | null} range
 * @param {number[] | null} threads
 */
export function narrow({ lines: { time, set }, threadOfSet }, lines, range, threads) {
	if (!range && !threads) return lines;
	const chosen = new Set(threads);
	const wanted = threadOfSet.map((thread) => Number(!threads || chosen.has(thread)));
	const [start, end] = range ?? [0, 0];
	const kept = new Uint32Array(lines.length);
	let count = 0;
	for (let i = 0; i < lines.length; i++) {
		const line = lines[i];
		if (wanted[set[line]] && (!range || (time[line] >= start && time[line] < end))) kept[count++] = line;
	}
	return kept.subarray(0, count);
}

/** @param {Profile} profile @param {Uint32Array} lines */
export function withoutTime({ lines: { time } }, lines) {
	const untimed = [];
	for (let i = 0; i < lines.length; i++) if (Number.isNaN(time[lines[i]])) untimed.push(lines[i]);
	return Uint32Array.from(untimed);
}

/**
 * Stable, with the lines that have no time last. It gives `lines` itself if they are in that order.
 * @param {Profile} profile
 * @param {Uint32Array} lines
 */
export function byTime({ lines: { time } }, lines) {
	const when = (/** @type {number} */ line) => (Number.isNaN(time[line]) ? Number.MAX_VALUE : time[line]);
	const isSorted = lines.every((line, i) => !i || when(lines[i - 1]) <= when(line));
	return isSorted ? lines : lines.toSorted((a, b) => when(a) - when(b));
}

/**
 * Sums a column of the lines by a key of theirs, `keyOf[via[line]]`.
 * @param {Uint32Array} lines
 * @param {Float64Array | undefined} weights
 * @param {Uint32Array} via
 * @param {Uint32Array} keyOf
 * @param {number} keys
 */
function sumBy(lines, weights, via, keyOf, keys) {
	const sums = new Float64Array(keys);
	let total = 0;
	for (let i = 0; weights && i < lines.length; i++) {
		sums[keyOf[via[lines[i]]]] += weights[lines[i]];
		total += weights[lines[i]];
	}
	return { sums, total };
}

/** @param {Profile} profile @param {Uint32Array} lines @param {Stacks} stacks @returns {Weighed} */
export function weigh({ lines: { weight, before, node } }, lines, { tree, place }) {
	const [now, then] = [weight, before].map((weights) => sumBy(lines, weights, node, place, tree.parent.length));
	return { lines, self: now.sums, total: now.total, selfBefore: then.sums, totalBefore: then.total };
}

/**
 * A row for each thread that has one of the lines.
 * @param {Profile} profile
 * @param {Uint32Array} lines
 */
export function tallyThreads({ lines: { weight, before, set }, threadOfSet, threads }, lines) {
	const [now, then] = [weight, before].map((weights) => sumBy(lines, weights, set, threadOfSet, threads.length));
	const counts = new Uint32Array(threads.length);
	for (let i = 0; i < lines.length; i++) counts[threadOfSet[set[lines[i]]]]++;
	const rows = threads.map((_, thread) => ({
		thread,
		count: counts[thread],
		total: now.sums[thread],
		totalBefore: then.sums[thread],
	}));
	return { rows: rows.filter(({ count }) => count), total: now.total, totalBefore: then.total };
}

/**
 * The weight of the stacks that have a matching frame.
 * @param {Side} side
 * @param {Uint8Array} matches
 * @param {boolean} before
 */
export function weighMatches({ tree, self, selfBefore }, matches, before) {
	const matched = matchedOnPath(tree, matches);
	return (before ? selfBefore : self).reduce((sum, weight, node) => sum + weight * matched[node], 0);
}
