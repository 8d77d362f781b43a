// A colour for each module, as in the SVG: the one that its name picks, unless a busier module has it.

/** @typedef {import("./profile.js").Profile} Profile */

/** @type {WeakMap<Profile, Map<string, number>>} */
const known = new WeakMap();

/**
 * Modules that end most lines choose first. The choice is of the whole profile, so that no selection changes it.
 * @param {Profile} profile
 */
function chooseColors({ frames, tree, lines, display }) {
	const modules = new Map(
		frames.map(({ module }, i) => [module, { color: display.frameColors.module[i * 2], count: 0 }]),
	);
	const ofFrame = frames.map(({ module }) => /** @type {{count: number}} */ (modules.get(module)));
	for (let line = 0; line < lines.count; line++) ofFrame[tree.frame[lines.node[line]]].count++;
	const palette = display.moduleColors;
	const taken = new Set();
	const ranked = [...modules].sort(([, a], [, b]) => b.count - a.count);
	for (const [, module] of ranked.filter(([name]) => name).slice(0, palette.length)) {
		for (let pick = palette.indexOf(module.color); taken.has(module.color); )
			module.color = palette[++pick % palette.length];
		taken.add(module.color);
	}
	return new Map(ranked.map(([name, { color }]) => [name, color]));
}

/** @param {Profile} profile */
export function moduleColors(profile) {
	let colors = known.get(profile);
	if (!colors) known.set(profile, (colors = chooseColors(profile)));
	return colors;
}
