// A colour for each module. The SVG's comes from a hash of the name, and so can be all but that of another.

/** @typedef {import("./profile.js").Profile} Profile */

/** For a module whose own colour is taken. None is near that of a match. */
const SPARE = [0xf4796f, 0xf7a04a, 0xe8d24f, 0x78d07c, 0x55cdd0, 0x79a7f5, 0xf5b8cd, 0xc4a484, 0xc5e8a0, 0xb5dcf5];
/** In RGB, the least distance between colours that are told apart at a glance. */
const APART = 60;

/** @type {WeakMap<Profile, Map<string, number>>} */
const known = new WeakMap();

/** @param {number} a @param {number} b */
const distance = (a, b) => Math.hypot(...[0, 8, 16].map((shift) => ((a >> shift) & 255) - ((b >> shift) & 255)));

/**
 * Modules that end most lines choose first. The choice is of the whole profile, so that no selection changes it.
 * @param {Profile} profile
 */
function chooseColors({ frames, tree, lines, display }) {
	const modules = new Map(
		frames.map(({ module }, i) => [module, { color: display.frameColors.module[i * 2], count: 0 }]),
	);
	const ofFrame = frames.map(({ module }) => /** @type {{count: number}} */ (modules.get(module)));
	for (const node of lines.node) ofFrame[tree.frame[node]].count++;
	/** @type {number[]} */
	const taken = [];
	const room = (/** @type {number} */ color) => Math.min(...taken.map((other) => distance(color, other)));
	const ranked = [...modules].sort(([, a], [, b]) => b.count - a.count);
	for (const [name, module] of ranked.slice(0, SPARE.length)) {
		if (name && room(module.color) < APART)
			module.color = SPARE.reduce((best, color) => (room(color) > room(best) ? color : best), module.color);
		taken.push(module.color);
	}
	return new Map(ranked.map(([name, { color }]) => [name, color]));
}

/** @param {Profile} profile */
export function moduleColors(profile) {
	let colors = known.get(profile);
	if (!colors) known.set(profile, (colors = chooseColors(profile)));
	return colors;
}
