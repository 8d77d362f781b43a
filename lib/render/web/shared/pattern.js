// Patterns, as near to PCRE2's as JavaScript's get. fg-explorer(7) lists what differs.
import { decode } from "./text.js";

/** @typedef {import("../explorer/display.js").Frame} Frame */

export const IGNORE_CASE = "(?i)";

const TOKEN = /\\[pP]\{[^}]*\}|\\x\{[\da-fA-F]+\}|\\.?|\[:\^?[a-z]+:\]|\{\d+(?:,\d*)?\}|\[\^?\]?|./gsu;
const SPACE = "\\t-\\r ";
/** @type {Record<string, string[]>} Outside a class and inside. JavaScript's \s takes in Unicode's spaces too. */
const ASCII_ONLY = { "\\s": [`[${SPACE}]`, SPACE], "\\S": [`[^${SPACE}]`, "\\0-\\x08\\x0e-\\x1f!-\\u{10ffff}"] };

/** @param {string} character */
const codeOf = (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/**
 * Spells out what PCRE2 takes as literal and Unicode mode refuses, and refuses what would mean something else.
 * @param {string} pattern
 */
function translate(pattern) {
	let inClass = false;
	return pattern.replace(TOKEN, (token) => {
		if (/^\[:.*:\]$|^\\[vu]$/.test(token)) throw new SyntaxError(`${token} is not supported here`);
		if (token in ASCII_ONLY) return ASCII_ONLY[token][Number(inClass)];
		if (token.startsWith("\\x{")) return `\\u${token.slice(2)}`;
		if (/^\\[^a-zA-Z\d]$/u.test(token)) return codeOf(token.slice(1));
		if (inClass) {
			inClass = !token.endsWith("]") || token[0] === "\\";
			return token;
		}
		inClass = token[0] === "[";
		return inClass ? token.replace("]", "\\]") : /^[{}\]]$/.test(token) ? codeOf(token) : token;
	});
}

/** @param {string} pattern */
function compile(pattern) {
	const caseless = pattern.startsWith(IGNORE_CASE);
	return new RegExp(translate(caseless ? pattern.slice(IGNORE_CASE.length) : pattern), caseless ? "isu" : "su");
}

/**
 * Why a pattern cannot be used, or "".
 * @param {string} pattern
 */
export function faultOf(pattern) {
	try {
		compile(pattern);
		return "";
	} catch (error) {
		return /** @type {Error} */ (error).message.replace(/^.*: /s, "");
	}
}

/**
 * By frame: 1 if it matches as written or by its function, or else, unless `functionOnly`, by its module or file.
 * @param {Frame[]} frames
 * @param {string} pattern
 */
export function matchFrames(frames, pattern, functionOnly = false) {
	const regex = compile(pattern);
	const test = (/** @type {string} */ raw) => raw !== "" && regex.test(decode(raw));
	return Uint8Array.from(frames, (frame) =>
		Number(
			test(frame.text) ||
				(frame.function !== frame.text && test(frame.function)) ||
				(!functionOnly && (test(frame.module) || test(frame.file))),
		),
	);
}

/**
 * A pattern for just this text, in both dialects.
 * @param {string} text
 */
export function literal(text) {
	const hex = (/** @type {string} */ control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
	return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\p{Cc}/gu, hex);
}

/**
 * The plainest pattern for a frame's function that takes in no namesake, if there is one.
 * @param {Frame[]} frames
 * @param {Frame} frame
 */
export function patternFor(frames, frame) {
	const pieces = decode(frame.function).split("\ufffd");
	// PCRE2 matches nothing against invalid UTF-8, so the longest valid piece has to do.
	if (pieces.length > 1) {
		const anchored = pieces.map(
			(piece, i) => (i ? "" : "^") + literal(piece) + (i === pieces.length - 1 ? "$" : ""),
		);
		return anchored.reduce((best, piece) => (piece.length > best.length ? piece : best));
	}
	const bare = `^${literal(pieces[0])}$`;
	const matches = matchFrames(frames, bare);
	const start = literal(decode((frame.module && `${frame.module}\``) + frame.function));
	const position = frame.file && ` (\\(|- )${literal(decode(frame.file))}:[\\d:]+\\)?`;
	const exact = `^${start}${position}(_\\[.\\])?$`;
	const hasNamesake = frames.some((other, i) => matches[i] && other.functionId !== frame.functionId);
	return hasNamesake && (frame.module || frame.file) && !exact.includes("\ufffd") ? exact : bare;
}
