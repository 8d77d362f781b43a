// Which lines are selected, and what they weigh.
import { cutSpans, lastsUntil } from "./spans.js";
import { matchedOnPath } from "./tree.js";

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {import("./transform.js").Stacks} Stacks
 * @typedef {import("./state.js").Range} Range
 *
 * @typedef {object} Weighed
 * @property {Uint32Array} lines those selected, in the order of the input
 * @property {Profile["lines"]} columns of all lines, with the selected spans cut to the selected time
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
 * The lines of some threads that start in a range, or last into it.
 * @param {Profile} profile
 * @param {Uint32Array} lines
 * @param {Range | null} range
 * @param {number[] | null} threads
 */
export function narrow(profile, lines, range, threads) {
	if (!range && !threads) return lines;
	const { hasSpans, threadOfSet } = profile;
	const { time, set } = profile.lines;
	const chosen = new Set(threads);
	const wanted = threadOfSet.map((thread) => Number(!threads || chosen.has(thread)));
	const [start, end] = range ?? [0, 0];
	const kept = new Uint32Array(lines.length);
	let count = 0;
	for (let i = 0; i < lines.length; i++) {
		const line = lines[i];
		if (!wanted[set[line]] || (range && !(time[line] < end))) continue;
		if (!range || time[line] >= start || (hasSpans && lastsUntil(profile, line, start))) kept[count++] = line;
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
 * @param {Pick<Weighed, "columns" | "lines">} side
 */
export function byTime({ columns: { time }, lines }) {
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

/**
 * @param {Profile} profile
 * @param {Uint32Array} lines
 * @param {Stacks} stacks
 * @param {Range | null} range that the lines were narrowed to
 * @returns {Weighed}
 */
export function weigh(profile, lines, { tree, place }, range) {
	const columns = cutSpans(profile, lines, range);
	const { weight, before, node } = columns;
	const [now, then] = [weight, before].map((weights) => sumBy(lines, weights, node, place, tree.parent.length));
	return { lines, columns, self: now.sums, total: now.total, selfBefore: then.sums, totalBefore: then.total };
}

/**
 * A row for each thread that has one of the lines.
 * @param {Profile} profile
 * @param {Uint32Array} lines
 * @param {Range | null} range that the lines were narrowed to
 */
export function tallyThreads(profile, lines, range) {
	const { threadOfSet, threads } = profile;
	const { weight, before, set } = cutSpans(profile, lines, range);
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
