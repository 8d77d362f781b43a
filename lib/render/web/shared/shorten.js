// A name in little room, keeping the part that tells it from its neighbours.

const ELLIPSIS = "\u2026";
/** Fewer characters than this tell nothing. */
const LEAST = 3;
/** No label is wider, and measuring costs by the character. */
const LONGEST = 1000;
/** A bracket, or what ends a qualifier: a module, folder, package, class or return type, or V8's tier. */
const BRACKET_OR_SEPARATOR =
	/[<([{]|(?<!-)>|[)\]}]|(?:::|[./\\` ]|\b(?:JS|LazyCompile|Function|Script|Eval):[*^~+]?)(?=[A-Za-z\xc0-\uffff_$~(<{])/g;
/** Endings that many names share, and so are no name by themselves. */
const COMMON_ENDING =
	/^(?:so|dll|map|[cm]?js|py|rb|go|rs|c|cc|cpp|h|java|cold|isra|part|constprop|llvm|func\d+|h[\da-f]{16})\b/;
/** What numbers a thread, a lambda or a line. */
const NUMBER = /(?<![\d/: .])[\d/: ]*\d$/;

/**
 * Where a name can start once it has lost qualifiers, from the left.
 * @param {string} name
 */
function startsOf(name) {
	const starts = [];
	let depth = 0;
	for (const { 0: token, index } of name.matchAll(BRACKET_OR_SEPARATOR)) {
		const next = index + token.length;
		if ("<([{".includes(token)) depth++;
		else if (">)]}".includes(token)) depth = Math.max(depth - 1, 0);
		else if (!depth && !COMMON_ENDING.test(name.slice(next))) starts.push(next);
	}
	return starts;
}

/**
 * Only their lines tell a file's nameless functions apart.
 * @param {string} name
 * @param {number} usefulEnd
 */
const endOf = (name, usefulEnd) => (name[usefulEnd] === ":" ? name.length : usefulEnd);

/**
 * The first that fits of `count` texts that get shorter, or "".
 * @param {number} count
 * @param {(index: number) => string} textAt
 * @param {(text: string) => boolean} fits
 */
function firstFitting(count, textAt, fits) {
	let [low, high] = [0, count];
	while (low < high) {
		const middle = (low + high) >> 1;
		if (fits(textAt(middle))) high = middle;
		else low = middle + 1;
	}
	return low < count ? textAt(low) : "";
}

/**
 * The start of a word, and the number that ends it.
 * @param {string} word
 * @param {string} number
 * @param {(text: string) => boolean} fits
 */
function cutWord(word, number, fits) {
	const characters = word.slice(0, word.length - number.length).match(/\P{M}\p{M}*/gu) ?? [];
	const cut = (/** @type {number} */ lost) =>
		characters.slice(0, characters.length - lost).join("") + ELLIPSIS + number;
	return firstFitting(characters.length - LEAST + 1, cut, fits);
}

/**
 * A name loses what follows `usefulEnd` (parameters, a position), then its qualifiers from the left, and then the end
 * of its last word, but for a number there. "" if too little would be left.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
export function shorten(name, fits, usefulEnd = name.length) {
	if (name.length <= LONGEST && fits(name)) return name;
	const end = endOf(name, usefulEnd);
	const useful = name.slice(Math.max(end - LONGEST, 0), end);
	if (end < name.length && end <= LONGEST && fits(useful + ELLIPSIS)) return useful + ELLIPSIS;
	const starts = startsOf(useful);
	const qualified = firstFitting(starts.length, (i) => ELLIPSIS + useful.slice(starts[i]), fits);
	const word = useful.slice(starts.at(-1));
	if (qualified || fits(word)) return qualified || word;
	const number = NUMBER.exec(word)?.[0] ?? "";
	const lastNumber = number.replace(/.*\D/, "");
	return (number && (cutWord(word, number, fits) || cutWord(word, lastNumber, fits))) || cutWord(word, "", fits);
}

/**
 * The same parts, for a layout that cuts them itself.
 * @param {string} name
 */
export function piecesOf(name, usefulEnd = name.length) {
	const end = endOf(name, usefulEnd);
	const start = startsOf(name.slice(0, end)).at(-1) ?? 0;
	const number = NUMBER.exec(name.slice(start, end))?.[0] ?? "";
	const word = name.slice(start, end - number.length);
	return { qualifiers: name.slice(0, start), word, number, tail: name.slice(end) };
}
