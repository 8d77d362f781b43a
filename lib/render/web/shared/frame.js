// A frame's parts, [module`]function[ (file:line)][_[k]], found from the right as in lib/stack/frame.c.

/**
 * @typedef {object} Parts Each is empty where the frame lacks it.
 * @property {string} text the frame as written
 * @property {string} name without the mark
 * @property {string} module
 * @property {string} function
 * @property {string} file
 */

/** A backtick also stands in .NET's List`1, and in MSVC's `anonymous namespace'. */
const MODULE = /^(?:(?!::)[^`<(])+(?<![ \t!#])(?=`(?:\D|0x))/;

/**
 * Where the parenthesis opens that a text ends with, or -1.
 * @param {string} text
 */
function openingParenthesis(text) {
	for (let i = text.length - 1, depth = 0; i >= 0 && text.endsWith(")"); i--) {
		depth += Number(text[i] === ")") - Number(text[i] === "(");
		if (!depth) return i;
	}
	return -1;
}

/** @param {string} text @returns {Parts} */
export function partsOf(text) {
	const name = text.replace(/(?<=.)_\[[kjiw01]\]$/s, "");
	const open = openingParenthesis(name);
	const position = open < 0 ? /(?<=.) - ([^ \t]+):\d+$/sy : /(?<=.) \((.+?)(?::\d+){1,2}\)$/sy;
	const start = open < 0 ? name.lastIndexOf(" - ") : open - 1;
	position.lastIndex = start;
	const file = position.exec(name)?.[1] ?? "";
	const rest = file ? name.slice(0, start) : name;
	const module = MODULE.exec(rest)?.[0] ?? "";
	return { text, name, module, function: rest.slice(module.length && module.length + 1), file };
}
