// Patterns against the page's table of frames, whose texts are raw.
import { literal, matcherOf } from "../shared/pattern.js";
import { decode } from "../shared/text.js";

/** @typedef {import("./display.js").Frame} Frame */

/**
 * By frame: 1 if it matches.
 * @param {Frame[]} frames
 * @param {string} pattern
 */
export function matchFrames(frames, pattern, functionOnly = false) {
	const matches = matcherOf(pattern, functionOnly, decode);
	return Uint8Array.from(frames, (frame) => Number(matches(frame)));
}

/**
 * The plainest pattern for a frame's function that takes in no namesake, if there is one. A group's level may have
 * only a module or a file.
 * @param {Frame[]} frames
 * @param {Frame} frame
 */
export function patternFor(frames, frame) {
	const pieces = decode(frame.function || frame.module || frame.file).split("\ufffd");
	// PCRE2 matches nothing against invalid UTF-8, so the longest valid piece has to do.
	if (pieces.length > 1) {
		const anchored = pieces.map(
			(piece, i) => (i ? "" : "^") + literal(piece) + (i === pieces.length - 1 ? "$" : ""),
		);
		return anchored.reduce((best, piece) => (piece.length > best.length ? piece : best));
	}
	const bare = `^${literal(pieces[0])}$`;
	if (!frame.function) return bare;
	const matches = matchFrames(frames, bare);
	const start = literal(decode((frame.module && `${frame.module}\``) + frame.function));
	const position = frame.file && ` (\\(|- )${literal(decode(frame.file))}:[\\d:]+\\)?`;
	const exact = `^${start}${position}(_\\[.\\])?$`;
	const hasNamesake = frames.some((other, i) => matches[i] && other.functionId !== frame.functionId);
	return hasNamesake && (frame.module || frame.file) && !exact.includes("\ufffd") ? exact : bare;
}
