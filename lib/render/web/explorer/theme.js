// Light and dark, for the style sheet and for canvases.

/** @typedef {{paper: string, wash: string, ink: string, muted: string}} Theme */

/** @type {Map<number, string>} */
const spelled = new Map();

/** @param {number} color 0xRRGGBB */
export function cssColor(color) {
	let text = spelled.get(color);
	if (!text) spelled.set(color, (text = `#${color.toString(16).padStart(6, "0")}`));
	return text;
}

/** @param {import("./display.js").Display} display @param {boolean} dark @returns {Theme} */
export function applyTheme({ themes }, dark) {
	const [paper, wash, ink, muted] = Array.from(dark ? themes.dark : themes.light, cssColor);
	const theme = { paper, wash, ink, muted };
	const { style } = document.documentElement;
	style.colorScheme = dark ? "dark" : "light";
	for (const [name, color] of Object.entries(theme)) style.setProperty(`--${name}`, color);
	return theme;
}
