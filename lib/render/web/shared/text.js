// Names are any bytes. They are kept "raw", a character a byte, so that they compare and sort as in C.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x1f\x7f-\x9f\ufffe\uffff]/g;

/** @param {Uint8Array} bytes */
export function toRaw(bytes) {
	let raw = "";
	for (let i = 0; i < bytes.length; i += 8192)
		raw += Reflect.apply(String.fromCharCode, null, bytes.subarray(i, i + 8192));
	return raw;
}

/** @param {string} raw */
export function toBytes(raw) {
	const bytes = new Uint8Array(raw.length);
	for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
	return bytes;
}

/**
 * As patterns see it: with U+FFFD for invalid UTF-8.
 * @param {string} raw
 */
export function decode(raw) {
	return /[\x80-\xff]/.test(raw) ? decoder.decode(toBytes(raw)) : raw;
}

/**
 * As people see it: with U+FFFD for control characters too.
 * @param {string} raw
 */
export function shown(raw) {
	return printable(decode(raw));
}

/** @param {string} text decoded */
export function printable(text) {
	return text.replace(CONTROLS, "\ufffd");
}

/** @template {string | number} T @param {T} a @param {T} b */
export function compare(a, b) {
	return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * With commas, and no more digits than a double has. Intl would delay the first picture by tens of milliseconds.
 * @param {number} value
 */
export function grouped(value, decimals = 0) {
	if (value > Number.MAX_SAFE_INTEGER) return value.toExponential(14).replace(/\.?0*e/, "e");
	const places = Math.max(0, Math.min(decimals, 15 - Math.ceil(Math.log10(value + 1))));
	const [whole, fraction = ""] = value.toFixed(places).split(".");
	return whole.replace(/\B(?=(\d{3})+$)/g, ",") + `.${fraction}`.replace(/\.?0*$/, "");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
	return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} word */
export function capitalized(word) {
	return word[0].toUpperCase() + word.slice(1);
}
