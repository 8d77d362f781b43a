// Which tracks the timeline shows, in what order, and what the search matches in them.
import { stateTracks } from "./thread-states.js";
import { buildTracks, samplingInterval } from "./tracks.js";
import { matchedOnPath } from "./tree.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */

/**
 * Whether each word that the user typed is in a thread's name or ids, in any case.
 * @param {Analysis} analysis
 */
export function threadFinder({ profile, state }) {
	const words = state.thread.toLowerCase().split(" ");
	return (/** @type {number} */ thread) =>
		words.every((word) => profile.threads[thread].name.toLowerCase().includes(word));
}

/**
 * Weights are those of the whole time, so that rows stay in place as one zooms and selects.
 * @param {Analysis} analysis
 */
export function shownTracks(analysis) {
	const { tracks, state } = analysis;
	return analysis.keep("shown tracks", [tracks, state.tracks, state.thread], () => {
		const isFound = threadFinder(analysis);
		const found = tracks.filter(({ thread }) => isFound(thread));
		// Most threads live equally long, so those that ran the most come first.
		const running = analysis.hasStates ? stateTracks(analysis)[0] : null;
		const ran = (/** @type {{thread: number}} */ { thread }) => running?.get(thread)?.total ?? 0;
		return state.tracks === "weight" ? found.sort((a, b) => ran(b) - ran(a) || b.total - a.total) : found;
	});
}

/**
 * By thread: a track of just the lines that the search matches, if it has any. Null without a search.
 * @param {Analysis} analysis
 */
export function matchedTracks(analysis) {
	const { profile, tracks, matches, sizes } = analysis;
	return analysis.keep("matched tracks", [tracks, matches], () => {
		if (!matches) return null;
		const { tree, place } = analysis.side();
		const onPath = matchedOnPath(tree, matches);
		const passing = analysis.passing();
		const matched = passing.filter((line) => onPath[place[profile.lines.node[line]]]);
		const found = buildTracks(profile, matched, sizes, samplingInterval(profile, passing));
		return new Map(found.map((track) => [track.thread, track]));
	});
}
