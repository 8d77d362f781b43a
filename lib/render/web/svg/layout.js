// Where the boxes are for a zoom and a width, and which is next to which.

/**
 * @typedef {import("./graph.js").Graph} Graph
 * @typedef {object} Layout Columns by box, in pixels.
 * @property {Float64Array} left
 * @property {Float64Array} width 0 for a box that is not shown
 * @property {Uint8Array} isAncestor of the zoom
 */

export const MARGIN = 10;
/** Of the width, before what vanished; as in lib/render/svg/svg.c. */
const GAP = 1 / 80;

/**
 * @param {Graph} graph
 * @param {number} zoom a box, or -1 for the whole graph
 * @param {number} pictureWidth
 * @returns {Layout}
 */
export function layOut({ parent, start, weight, parts, whole, vanished }, zoom, pictureWidth) {
	const span = Math.max(pictureWidth - 2 * MARGIN, 1);
	const [left, width] = [new Float64Array(parent.length), new Float64Array(parent.length)];
	const isAncestor = new Uint8Array(parent.length);
	const gap = whole && vanished ? span * GAP : 0;
	const scale = zoom < 0 ? (span - gap) / (whole + vanished) : span / weight[zoom];
	for (const part of parts) {
		const origin = MARGIN + (zoom >= 0 ? -start[zoom] * scale : part.vanished ? whole * scale + gap : 0);
		for (let box = part.first; box < part.end; box++) {
			if (zoom >= 0 && box !== zoom && !width[parent[box]]) continue;
			left[box] = origin + start[box] * scale;
			width[box] = weight[box] * scale;
		}
	}
	for (let box = parent[zoom]; box >= 0; box = parent[box])
		[left[box], width[box], isAncestor[box]] = [MARGIN, span, 1];
	return { left, width, isAncestor };
}

/**
 * The shown box with the highest score above -Infinity, or -1.
 * @param {Graph} graph
 * @param {Layout} layout
 * @param {(box: number) => number} score
 */
function best({ element }, { width }, score) {
	let [found, highest] = [-1, -Infinity];
	for (let box = 0; box < element.length; box++) {
		const value = element[box] && width[box] ? score(box) : -Infinity;
		if (value > highest) [found, highest] = [box, value];
	}
	return found;
}

/**
 * The next box of the same row, or the widest that touches it in the next row; -1 if there is none.
 * @param {Graph} graph
 * @param {Layout} layout
 * @param {number} from
 * @param {[right: number, down: number]} direction
 */
export function neighbour(graph, layout, from, [right, down]) {
	const { top } = graph;
	const { left, width } = layout;
	if (right) {
		const distance = (/** @type {number} */ box) => (top[box] === top[from] ? (left[box] - left[from]) * right : 0);
		return best(graph, layout, (box) => (distance(box) > 0 ? -distance(box) : -Infinity));
	}
	const rise = (/** @type {number} */ box) => (top[box] - top[from]) * down;
	const nextRow = top[best(graph, layout, (box) => (rise(box) > 0 ? -rise(box) : -Infinity))];
	return best(graph, layout, (box) => {
		const overlap = Math.min(left[box] + width[box], left[from] + width[from]) - Math.max(left[box], left[from]);
		return top[box] === nextRow && overlap > 1e-6 ? overlap : -Infinity;
	});
}

/**
 * The shown match after `from`, widest first and round again; -1 if there is none.
 * @param {Graph} graph
 * @param {Layout} layout
 * @param {Uint8Array} matches
 * @param {number} from
 */
export function nextMatch({ element }, { width }, matches, from) {
	const order = [...element.keys()].filter((box) => matches[box] && element[box] && width[box]);
	order.sort((a, b) => width[b] - width[a]);
	return order[(order.indexOf(from) + 1) % order.length] ?? -1;
}
