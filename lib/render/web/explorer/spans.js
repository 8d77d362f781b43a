// Waits and slices last as long as they weigh, and count in a range of time for the part that lies there. The rule
// is that of lib/stack/span.h.

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {Profile["lines"]} Columns
 * @typedef {import("./labels.js").Labels} Labels
 */

const ELAPSED_METRICS = ["offcpu-time", "wall-time", "wall"];
const TIME_UNITS = [
	["nanoseconds", "ns"],
	["microseconds", "us"],
	["milliseconds", "ms"],
	["seconds", "s"],
];

/**
 * The nanoseconds in a weight of 1, or 0 if the unit is not of time.
 * @param {Labels} labels
 */
export function timeUnit(labels) {
	const rank = TIME_UNITS.findIndex((names) => names.includes(labels.get("unit") ?? ""));
	return rank < 0 ? 0 : 1000 ** rank;
}

/**
 * The same, but 0 unless lines with these labels are spans.
 * @param {Labels} labels
 */
export function spanUnit(labels) {
	const isElapsed = ELAPSED_METRICS.includes(labels.get("metric") ?? "");
	return isElapsed && labels.has("tid") && labels.has("time") ? timeUnit(labels) : 0;
}

/**
 * Whether a line that starts earlier is still going on at `time`.
 * @param {Profile} profile
 * @param {number} line
 * @param {number} time
 */
export function lastsUntil({ lines, tickWeightOfSet }, line, time) {
	const longer = Math.max(lines.weight[line], lines.before?.[line] ?? 0);
	return longer > (time - lines.time[line]) * tickWeightOfSet[lines.set[line]];
}

/**
 * The profile's columns, in which those of `chosen` that are spans have the time and weights of their part in `range`.
 * @param {Profile} profile
 * @param {Uint32Array} chosen lines that reach into the range
 * @param {import("./state.js").Range | null} range
 * @returns {Columns}
 */
export function cutSpans({ lines, tickWeightOfSet, hasSpans }, chosen, range) {
	if (!range || !hasSpans) return lines;
	const cut = { ...lines, time: lines.time.slice(), weight: lines.weight.slice(), before: lines.before?.slice() };
	const columns = cut.before ? [cut.weight, cut.before] : [cut.weight];
	for (let i = 0; i < chosen.length; i++) {
		const line = chosen[i];
		const tickWeight = tickWeightOfSet[lines.set[line]];
		if (tickWeight === Infinity) continue;
		cut.time[line] = Math.max(lines.time[line], range[0]);
		const from = (cut.time[line] - lines.time[line]) * tickWeight;
		const to = (range[1] - lines.time[line]) * tickWeight;
		for (const weights of columns) weights[line] = Math.min(weights[line], to) - Math.min(weights[line], from);
	}
	return cut;
}
