// The timeline's data: each thread's samples in the order of time, with running sums, so that a pixel
// costs a binary search and not a pass over its samples.

/**
 * @typedef {object} Track
 * @property {number} thread
 * @property {Uint32Array} lines
 * @property {Float64Array} times
 * @property {Float64Array} sums the weight before each sample, and then that of all
 */

/** @param {Uint32Array} lines @param {(line: number) => number} weightOf */
export function runningSums(lines, weightOf) {
	const sums = new Float64Array(lines.length + 1);
	for (let i = 0; i < lines.length; i++) sums[i + 1] = sums[i] + weightOf(lines[i]);
	return sums;
}

/**
 * @param {import("./profile.js").Profile} profile
 * @param {Uint32Array} lines
 * @param {Float64Array} weights by line
 * @returns {Track[]}
 */
export function buildTracks({ lines: { time, set }, threadOfSet, threads }, lines, weights) {
	const counts = new Uint32Array(threads.length);
	for (let i = 0; i < lines.length; i++) if (!Number.isNaN(time[lines[i]])) counts[threadOfSet[set[lines[i]]]]++;
	const ofThread = Array.from(counts, (count) => new Uint32Array(count));
	for (let i = lines.length - 1; i >= 0; i--) {
		const thread = threadOfSet[set[lines[i]]];
		if (!Number.isNaN(time[lines[i]])) ofThread[thread][--counts[thread]] = lines[i];
	}
	return ofThread.flatMap((own, thread) => {
		if (own.some((line, i) => i > 0 && time[line] < time[own[i - 1]])) own.sort((a, b) => time[a] - time[b]);
		const times = new Float64Array(own.length);
		for (let i = 0; i < own.length; i++) times[i] = time[own[i]];
		return own.length ? [{ thread, lines: own, times, sums: runningSums(own, (line) => weights[line]) }] : [];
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

/** @param {import("./state.js").Range} span @param {number} count @param {number} bin */
function binStart([start, end], count, bin) {
	return start + ((end - start) * bin) / count;
}

/**
 * The place of the first sample in each of `count` equal parts of a span, and then the end of the last.
 * @param {Track} track
 * @param {import("./state.js").Range} span
 * @param {number} count
 */
export function binEdges({ times }, span, count) {
	const edges = new Uint32Array(count + 1);
	for (let bin = 0, place = 0; bin <= count; bin++)
		edges[bin] = place = placeOf(times, binStart(span, count, bin), place);
	return edges;
}

/**
 * The most that one of those parts weighs in any track. A run of parts is halved only while it outweighs the best so
 * far, so an idle track costs two searches, and no track more than a search for each part.
 * @param {Track[]} tracks
 * @param {import("./state.js").Range} span
 * @param {number} count
 */
export function heaviestBin(tracks, span, count) {
	let most = 0;
	/** @type {(track: Track, first: number, end: number, low: number, high: number) => void} Bins, and their places. */
	const search = (track, first, end, low, high) => {
		const weight = track.sums[high] - track.sums[low];
		if (weight <= most) return;
		if (end - first === 1) return void (most = weight);
		const bin = (first + end) >> 1;
		const place = placeOf(track.times, binStart(span, count, bin), low, high);
		search(track, first, bin, low, place);
		search(track, bin, end, place, high);
	};
	for (const track of tracks) {
		const [low, high] = [0, count].map((bin) => placeOf(track.times, binStart(span, count, bin)));
		search(track, 0, count, low, high);
	}
	return most;
}
