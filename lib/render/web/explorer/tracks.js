// The timeline's data: each thread's weight over time, as running sums, so that a pixel costs a binary search and not
// a pass over its samples.
import { byTime } from "./selection.js";
import { timeUnit } from "./spans.js";

/**
 * @typedef {import("./profile.js").Profile} Profile
 *
 * @typedef {object} Curve Weight in steps. Each is spread evenly from its time on, and ends before the next.
 * @property {Float64Array} times in order
 * @property {Float64Array} sums the weight before each step, and then that of all
 * @property {number} reach how long a step lasts that no other follows closely; 0 for instants
 *
 * @typedef {object} Track
 * @property {number} thread
 * @property {Uint32Array} lines in the order of time
 * @property {Float64Array} times by place in `lines`
 * @property {Float64Array} [ends] the same, if they are spans
 * @property {Curve} curve
 * @property {number} total
 */

const LINES_MEASURED = 4096;
const LEAST_GAPS = 16;
/** A sample may come this share of the interval early or late, and still be on time. */
const JITTER = 0.25;

/** @param {number[]} values */
const median = (values) => Float64Array.from(values).sort()[values.length >> 1];

/**
 * A run of the series that `some` are of, with those that a filter has left out between them. It is from the middle,
 * as perf takes a while to find its rate.
 * @param {Profile} profile
 * @param {Uint32Array} some
 */
function linesToMeasure({ lines: { count, set }, sets }, some) {
	const first = some[Math.max((some.length - LINES_MEASURED) >> 1, 0)];
	const run = [];
	for (let line = first; line < count && run.length < LINES_MEASURED; line++)
		if (sets[set[line]].series === sets[set[first]].series) run.push(line);
	return run;
}

/**
 * The usual time from one sample of a thread to its next, or 0 if they do not come steadily. A sample is drawn over
 * that time: as instants, a steady thread's would fall now once and now twice in a pixel, and look like a comb.
 * @param {Profile} profile
 * @param {Uint32Array} lines
 */
export function samplingInterval(profile, lines) {
	const { sets, threads, clock } = profile;
	const { time, set, weight } = profile.lines;
	const previous = new Float64Array(threads.length).fill(NaN);
	/** @type {number[]} */
	const gaps = [];
	const measured = linesToMeasure(profile, lines);
	for (const line of measured) {
		const { thread } = sets[set[line]];
		if (time[line] > previous[thread]) gaps.push(time[line] - previous[thread]);
		previous[thread] = time[line];
	}
	const usual = median(gaps);
	const onTime = gaps.filter((gap) => Math.abs(gap - usual) <= JITTER * usual).length;
	if (onTime < Math.max(gaps.length / 2, LEAST_GAPS)) return 0;
	// Samples that weigh far less time than lies between them are of a thread that wakes steadily and sleeps between,
	// unless their times were rounded to buckets.
	const { labels, metric } = sets[set[measured[0]]];
	const ticks = (median(measured.map((line) => weight[line])) * timeUnit(labels)) / metric.scale / clock.tick;
	return ticks && ticks < usual / 2 && gaps.some((gap) => gap % usual) ? 0 : usual;
}

/**
 * A step from each start or end of a span to the next. Spans overlap if their times were rounded.
 * @param {Float64Array} starts
 * @param {Float64Array} ends
 * @param {number} tickWeight
 * @returns {Curve}
 */
function spanCurve(starts, ends, tickWeight) {
	const times = new Float64Array(2 * starts.length);
	const sums = new Float64Array(times.length + 1);
	for (let step = 0, started = 0, ended = 0; step < times.length; step++) {
		const open = started - ended;
		times[step] = started < starts.length && starts[started] <= ends[ended] ? starts[started++] : ends[ended++];
		if (step) sums[step] = sums[step + 1] = sums[step - 1] + open * tickWeight * (times[step] - times[step - 1]);
	}
	return { times, sums, reach: Infinity };
}

/**
 * Deals the lines that have a time out to their threads, in one pass: a pass for each would jump about in memory.
 * @param {Profile} profile
 * @param {Uint32Array} lines
 * @param {Float64Array} weights by line
 */
function dealLines({ lines: { time, set }, threadOfSet, threads }, lines, weights) {
	const counts = new Uint32Array(threads.length);
	for (let i = 0; i < lines.length; i++) if (!Number.isNaN(time[lines[i]])) counts[threadOfSet[set[lines[i]]]]++;
	const dealt = Array.from(counts, (count, thread) => ({
		thread,
		lines: new Uint32Array(count),
		times: new Float64Array(count),
		sums: new Float64Array(count + 1),
	}));
	let inOrder = true;
	counts.fill(0);
	for (let i = 0; i < lines.length; i++) {
		const line = lines[i];
		if (Number.isNaN(time[line])) continue;
		const own = dealt[threadOfSet[set[line]]];
		const place = counts[own.thread]++;
		own.lines[place] = line;
		own.times[place] = time[line];
		own.sums[place + 1] = own.sums[place] + weights[line];
		if (place && time[line] < own.times[place - 1]) inOrder = false;
	}
	return { dealt: dealt.filter(({ times }) => times.length), inOrder };
}

/**
 * One for each thread that has a line with a time, in the order of the threads.
 * @param {Profile} profile
 * @param {Uint32Array} lines of one series
 * @param {Float64Array} weights by line
 * @returns {Track[]}
 */
export function buildTracks(profile, lines, weights, interval = samplingInterval(profile, lines)) {
	const { dealt, inOrder } = dealLines(profile, lines, weights);
	if (!inOrder) return buildTracks(profile, byTime({ columns: profile.lines, lines }), weights, interval);
	return dealt.map(({ sums, ...own }) => {
		const { times } = own;
		const track = { ...own, total: sums[times.length] };
		const tickWeight = profile.tickWeightOfSet[profile.lines.set[own.lines[0]]];
		if (tickWeight === Infinity) return { ...track, curve: { times, sums, reach: interval } };
		const ends = times.map((start, i) => start + weights[own.lines[i]] / tickWeight);
		return { ...track, ends, curve: spanCurve(times, ends.toSorted(), tickWeight) };
	});
}

/**
 * The first place from `low` to `high` whose time is not before `time`.
 * @param {Float64Array} times
 * @param {number} time
 */
export function placeOf(times, time, low = 0, high = times.length) {
	if (low === high || times[low] >= time) return low;
	while (low < high) {
		const middle = (low + high) >>> 1;
		if (times[middle] < time) low = middle + 1;
		else high = middle;
	}
	return low;
}

/**
 * When the step before `place` ends.
 * @param {Curve} curve
 * @param {number} place
 */
function endBefore({ times, reach }, place) {
	const next = place < times.length ? times[place] : Infinity;
	return next - times[place - 1] <= reach * (1 + 2 * JITTER) ? next : times[place - 1] + reach;
}

/**
 * @param {Curve} curve
 * @param {number} time
 * @param {number} place of that time in the curve
 */
function weightBefore(curve, time, place) {
	const { times, sums, reach } = curve;
	if (!place || !reach) return sums[place];
	const [start, end] = [times[place - 1], endBefore(curve, place)];
	if (time >= end) return sums[place];
	// Steps that share a time are spread together.
	const first = place > 1 && times[place - 2] === start ? placeOf(times, start, 0, place) : place - 1;
	return sums[first] + (sums[place] - sums[first]) * ((time - start) / (end - start));
}

/**
 * The starts of `count` equal parts of a span, and then the end of the last.
 * @param {import("./state.js").Range} span
 * @param {number} count
 */
export function binStarts([start, end], count) {
	const starts = new Float64Array(count + 1);
	for (let bin = 0; bin <= count; bin++) starts[bin] = start + ((end - start) * bin) / count;
	return starts;
}

/**
 * The place of the first time from each start on.
 * @param {Float64Array} times
 * @param {Float64Array} starts
 */
function binEdges(times, starts) {
	const edges = new Uint32Array(starts.length);
	for (let bin = 0, place = 0; bin < starts.length; bin++) {
		// Most bins hold about as many as the one before, and a short search stays in the cache.
		const near = bin > 1 ? place + 2 * (place - edges[bin - 2]) + 1 : times.length;
		const high = near < times.length && times[near] >= starts[bin] ? near : times.length;
		edges[bin] = place = placeOf(times, starts[bin], place, high);
	}
	return edges;
}

/**
 * What each bin weighs, and the place in the track's lines of the first that starts in it or later.
 * @param {Track} track
 * @param {Float64Array} starts
 */
export function fillBins({ times, curve }, starts) {
	const edges = binEdges(times, starts);
	const places = curve.times === times ? edges : binEdges(curve.times, starts);
	const weights = new Float64Array(starts.length - 1);
	for (let bin = 0, before = weightBefore(curve, starts[0], places[0]); bin < weights.length; bin++) {
		const after = weightBefore(curve, starts[bin + 1], places[bin + 1]);
		weights[bin] = after - before;
		before = after;
	}
	return { weights, edges };
}

/**
 * The most that a bin weighs in any track. A run of bins is halved only while it outweighs the best so far, so an
 * idle track costs two searches, and no track more than a search for each bin.
 * @param {Track[]} tracks
 * @param {Float64Array} starts
 */
export function heaviestBin(tracks, starts) {
	const count = starts.length - 1;
	const places = new Uint32Array(starts.length);
	const sums = new Float64Array(starts.length);
	/** @type {(curve: Curve, bin: number, low: number, high: number) => void} */
	const measure = (curve, bin, low, high) => {
		places[bin] = placeOf(curve.times, starts[bin], low, high);
		sums[bin] = weightBefore(curve, starts[bin], places[bin]);
	};
	/** @type {(curve: Curve, first: number, end: number, most: number) => number} */
	const search = (curve, first, end, most) => {
		const weight = sums[end] - sums[first];
		if (weight <= most || end - first === 1) return Math.max(weight, most);
		const bin = (first + end) >> 1;
		measure(curve, bin, places[first], places[end]);
		return search(curve, bin, end, search(curve, first, bin, most));
	};
	return tracks.reduce((most, { curve }) => {
		for (const bin of [0, count]) measure(curve, bin, 0, curve.times.length);
		return search(curve, 0, count, most);
	}, 0);
}

/**
 * What all the lines weigh together in `count` equal parts of the profile's time. It needs no tracks, which take too
 * long to build before the first picture.
 * @param {Profile} profile
 * @param {import("./state.js").Range} extent
 * @param {Uint32Array} lines
 * @param {Float64Array} weights by line
 * @param {number} count
 */
export function weighOverTime(profile, [first, last], lines, weights, count) {
	const { tickWeightOfSet, hasSpans } = profile;
	const { time, set } = profile.lines;
	const interval = samplingInterval(profile, lines);
	const bins = new Float64Array(count);
	const scale = count / (last - first);
	for (let i = 0; i < lines.length; i++) {
		const line = lines[i];
		if (Number.isNaN(time[line])) continue;
		const start = (time[line] - first) * scale;
		const length = ((hasSpans && weights[line] / tickWeightOfSet[set[line]]) || interval) * scale;
		let bin = Math.floor(start);
		if (start + length <= bin + 1) bins[bin] += weights[line];
		else
			for (; bin < Math.min(start + length, count); bin++)
				bins[bin] += (weights[line] * (Math.min(start + length, bin + 1) - Math.max(start, bin))) / length;
	}
	return bins;
}

/**
 * The line that is drawn at a time, or else the nearest within `slack` of it.
 * @param {Track} track
 * @param {number} time
 * @param {number} slack
 */
export function lineAt({ lines, times, ends, curve }, time, slack) {
	const next = placeOf(times, time);
	const since = next ? time - (ends?.[next - 1] ?? endBefore(curve, next)) : Infinity;
	const until = next < times.length ? times[next] - time : Infinity;
	return Math.min(since, until) > slack ? undefined : lines[since < until ? next - 1 : next];
}
