// Patterns, as near to PCRE2's as JavaScript's get. fg-explorer(7) lists what differs.

/** @typedef {{text: string, ignoreCase: boolean, isLiteral: boolean}} Query What a search box holds. */

const IGNORE_CASE = "(?i)";
const QUOTE = "\\Q";
const QUOTED_END = "\\E\\\\E\\Q";

const TOKEN = /\\Q.*?(?:\\E|$)|\\[pP]\{[^}]*\}|\\x\{[\da-fA-F]+\}|\\.?|\[:\^?[a-z]+:\]|\{\d+(?:,\d*)?\}|\[\^?\]?|./gsu;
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
		if (token.startsWith(QUOTE)) return [...token.slice(2).replace(/\\E$/, "")].map(codeOf).join("");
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
 * A test of a frame, as fg-filter's: as written or by its function, or else, unless `functionOnly`, by its module or
 * file. It throws if `faultOf` finds a fault.
 * @param {string} pattern
 * @param {(part: string) => string} decode for frames that are not text yet
 * @returns {(frame: {text: string, module: string, function: string, file: string}) => boolean}
 */
export function matcherOf(pattern, functionOnly = false, decode = (part) => part) {
	const regex = compile(pattern);
	const test = (/** @type {string} */ part) => part !== "" && regex.test(decode(part));
	return (frame) =>
		test(frame.text) ||
		(frame.function !== frame.text && test(frame.function)) ||
		(!functionOnly && (test(frame.module) || test(frame.file)));
}

/**
 * The switches become part of the pattern, in PCRE2's spelling, so that links and pipelines keep them.
 * @param {Query} query
 */
export function patternOf({ text, ignoreCase, isLiteral }) {
	return text && (ignoreCase ? IGNORE_CASE : "") + (isLiteral ? QUOTE + text.replaceAll("\\E", QUOTED_END) : text);
}

/** @param {string} pattern @returns {Query} */
export function queryOf(pattern) {
	const ignoreCase = pattern.startsWith(IGNORE_CASE);
	const rest = pattern.slice(ignoreCase ? IGNORE_CASE.length : 0);
	const quoted = { text: rest.slice(QUOTE.length).replaceAll(QUOTED_END, "\\E"), ignoreCase, isLiteral: true };
	return pattern && patternOf(quoted) === pattern ? quoted : { text: rest, ignoreCase, isLiteral: false };
}

/**
 * A pattern for just this text, in both dialects.
 * @param {string} text
 */
export function literal(text) {
	const hex = (/** @type {string} */ control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
	return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\p{Cc}/gu, hex);
}
