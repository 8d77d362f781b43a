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
 * The place of the first sample from each start on.
 * @param {Track} track
 * @param {Float64Array} starts
 */
export function binEdges({ times }, starts) {
	const edges = new Uint32Array(starts.length);
	for (let bin = 0, place = 0; bin < starts.length; bin++) edges[bin] = place = placeOf(times, starts[bin], place);
	return edges;
}

/**
 * The most that a bin weighs in any track. A run of bins is halved only while it outweighs the best so far, so an
 * idle track costs two searches, and no track more than a search for each bin.
 * @param {Track[]} tracks
 * @param {Float64Array} starts
 */
export function heaviestBin(tracks, starts) {
	const count = starts.length - 1;
	const edges = new Uint32Array(starts.length);
	/** @type {(track: Track, first: number, end: number, most: number) => number} */
	const search = (track, first, end, most) => {
		const weight = track.sums[edges[end]] - track.sums[edges[first]];
		if (weight <= most || end - first === 1) return Math.max(weight, most);
		const bin = (first + end) >> 1;
		edges[bin] = placeOf(track.times, starts[bin], edges[first], edges[end]);
		return search(track, bin, end, search(track, first, bin, most));
	};
	return tracks.reduce((most, track) => {
		edges[0] = placeOf(track.times, starts[0]);
		edges[count] = placeOf(track.times, starts[count]);
		return search(track, 0, count, most);
	}, 0);
}
