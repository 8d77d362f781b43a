// Where the matches of a search lie in the trees that views walk.
import { matcherOf } from "../shared/pattern.js";
import { decode } from "../shared/text.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {{is(branch: Branch): boolean, below(branch: Branch): boolean}} Finding Whether a branch matches, and
 * whether one under it does.
 */

/** An inverted tree can have a million matches. Once this many are found, branches lighter than LIGHT are passed by. */
const ENOUGH = 200;
const LIGHT = 0.001;

/**
 * @param {Branch[]} roots
 * @param {import("./display.js").Frame[]} frames
 * @param {Uint8Array} matches by frame
 * @param {string} pattern
 * @returns {Finding}
 */
export function findingOf(roots, frames, matches, pattern) {
	const functions = new Set(frames.filter((_, i) => matches[i]).map((frame) => frame.function));
	const test = matcherOf(pattern, false, decode);
	/** @param {Branch["growth"]} growth @param {number} level */
	const isMatch = (growth, level) => {
		if (level < matches.length) return !!matches[level];
		const part = growth.frameOf(level);
		return !!part && (part.function ? functions.has(part.function) : test(part));
	};
	const below = new Map(roots.map(({ growth }) => [growth, growth.lookBelow((level) => isMatch(growth, level))]));
	return {
		is: ({ growth, level }) => isMatch(growth, level),
		below: (branch) => !!below.get(branch.growth)?.(branch),
	};
}

/**
 * Heaviest first. `more` says that light ones were left out.
 * @param {Branch[]} roots
 * @param {Finding} finding
 * @param {(branch: Branch) => number} sizeOf
 */
export function listMatches(roots, { is, below }, sizeOf) {
	const found = [];
	let more = false;
	const least = sizeOf(roots[0]) * LIGHT;
	const waiting = roots.toReversed();
	for (let branch; (branch = waiting.pop()); ) {
		if (!sizeOf(branch)) continue;
		const matches = !roots.includes(branch) && is(branch);
		if (found.length >= ENOUGH && sizeOf(branch) < least) {
			more ||= matches || below(branch);
			continue;
		}
		if (matches) found.push(branch);
		if (below(branch)) for (const child of branch.children.toReversed()) waiting.push(child);
	}
	return { found: found.sort((a, b) => sizeOf(b) - sizeOf(a)), more };
}
