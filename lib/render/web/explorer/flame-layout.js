// Where the frames of a flame graph go. One layout serves drawing and finding what was pointed at.

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {object} Box In shares of the width.
 * @property {Branch | null} branch null for a run of frames that are each too narrow
 * @property {number} x
 * @property {number} width
 * @property {boolean} [above] it only leads to the zoomed frame
 */

const LEAST_PIXELS = 0.5;

/** @type {WeakMap<Branch[], boolean>} By time there can be as many pivots as samples. */
const knownSharing = new WeakMap();

/**
 * Whether the sides of a butterfly start with the same frames, which can then be drawn once.
 * @param {Branch[]} roots
 */
export function sharePivots(roots) {
	if (!knownSharing.has(roots)) {
		const [a, b] = roots.map((root) => root.children.map(({ level, size }) => `${level} ${size}`).join());
		knownSharing.set(roots, a === b);
	}
	return !!knownSharing.get(roots);
}

/**
 * The branch of a butterfly's other side that has the same stacks. Only roots and shared pivots have one.
 * @param {Branch[]} roots
 * @param {Branch} branch
 */
export function twinOf(roots, branch) {
	const other = roots.find(({ growth }) => growth !== branch.growth);
	if (!other || !branch.parent) return other;
	if (branch.depth > 1 || !sharePivots(roots)) return undefined;
	// By place, since in the order of time a pivot can come more than once.
	return other.children[branch.parent.children.indexOf(branch)];
}

/**
 * The rows of a side, by depth.
 * @param {Branch} focus
 * @param {number} pixels
 * @returns {Box[][]}
 */
function layOutSide(focus, pixels) {
	const { start: origin, size: whole } = focus;
	const least = (whole * LEAST_PIXELS) / pixels;
	/** @type {Box[][]} */
	const rows = focus.trail.map((branch) => [{ branch, x: 0, width: 1, above: branch !== focus }]);
	for (;;) {
		/** @type {Box[]} */
		const row = [];
		for (const { branch } of rows[rows.length - 1]) {
			for (const child of branch?.children ?? []) {
				const { size } = child;
				if (!size) continue;
				const x = (child.start - origin) / whole;
				const width = size / whole;
				const last = row.at(-1);
				if (size >= least) row.push({ branch: child, x, width });
				else if (last && !last.branch && (x - last.x - last.width) * pixels < LEAST_PIXELS)
					last.width = x + width - last.x;
				else row.push({ branch: null, x, width });
			}
		}
		if (!row.length) return rows;
		rows.push(row);
	}
}

/**
 * Callees hang from the centre row, and a butterfly's callers stand on it. A zoom into one side hides the other,
 * which is of all the pivot's stacks and would read as paths that never ran.
 * @param {Branch[]} roots
 * @param {Branch} focus
 * @param {number} pixels
 * @param {number} leastRows on each side of a butterfly
 */
export function layOutFlame(roots, focus, pixels, leastRows) {
	const joined = roots.length === 2 && sharePivots(roots);
	const hidden = twinOf(roots, focus) ? undefined : roots.find(({ growth }) => growth !== focus.growth);
	const twin = twinOf(roots, focus.trail[1] ?? focus);
	const focusOn = (/** @type {Branch} */ root) => (root.growth === focus.growth ? focus : (twin ?? root));
	const [down, up = []] = roots.map((root) => {
		if (root !== hidden) return layOutSide(focusOn(root), pixels);
		return twin?.trail.map((branch) => /** @type {Box[]} */ ([{ branch, x: 0, width: 1, above: true }])) ?? [];
	});
	const sides = [down.slice(Number(joined)), up.slice(joined ? 2 : 0)];
	for (const side of roots.length === 2 ? sides : []) while (side.length < leastRows) side.push([]);
	const centre = sides[1].length;
	return {
		rows: [...sides[1].reverse(), ...sides[0]],
		centre,
		joined,
		/** Says why a side is missing, in the first row that it would have. */
		notice: hidden && {
			row: hidden === roots[0] ? centre + Number(joined) : centre - 1,
			text: `Zoom out to see the ${hidden.text}.`,
		},
		/**
		 * Also for a branch that is too narrow to have a box.
		 * @param {Branch} branch
		 */
		locate(branch) {
			const isCaller = branch.growth !== roots[0].growth;
			const { start, size, depth } = focusOn(roots[Number(isCaller)]);
			const row = isCaller ? centre - branch.depth + (joined ? 1 : -1) : centre + branch.depth - Number(joined);
			return branch.depth <= depth
				? { row, x: 0, width: 1 }
				: { row, x: (branch.start - start) / size, width: branch.size / size };
		},
	};
}
