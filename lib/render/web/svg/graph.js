// Reads what lib/render/svg/data.c wrote into the SVG. Nothing here changes afterwards.
import { partsOf } from "../shared/frame.js";

/**
 * A box. `up` is the distance to its parent, and `frame` counts from 1 in the list of frames; both are 0 at a root.
 * `hidden` is the weight of children too narrow to draw, and `gap` the weight between it and the sibling before.
 * @typedef {[up?: number, frame?: number, weight?: number, hidden?: number, gap?: number]} Row
 *
 * A box of a differential. `fill` is its colour by the kind of change that the picture does not show.
 * @typedef {[fill: number, totalBefore?: number, total?: number, selfBefore?: number, self?: number]} Change
 *
 * @typedef {object} WrittenPart A side of the graph, or what vanished from one.
 * @property {string} name of its root
 * @property {number} vanished
 * @property {number} implicit how many of its first boxes have no element
 * @property {Row[]} rows parents first
 * @property {Change[]} [changes]
 * @property {number[][]} [states] by box, if it is coloured by state: its weight in each, in the order of the legend
 * @property {number[][]} [totals] by frame and by `namesOf`: the weight of the stacks that have that name, or 0 if an
 *     earlier frame gave it
 * @property {number[][]} [totalsBefore]
 *
 * @typedef {object} Figures Its switches are 0 or 1.
 * @property {number} unitSize
 * @property {import("../shared/units.js").Step[]} unitSteps
 * @property {number} fitsWindow
 * @property {number} butterfly
 * @property {number} negate
 * @property {number} totalChange the picture is coloured by it, and not by self change
 * @property {number} whole the weight that is the graph's width
 * @property {number} vanished the weight that stands beside it
 * @property {number} profileTotal of the profile that a butterfly came from; 0 if unknown
 * @property {number} profileBefore
 * @property {number} unlisted at most this much has a frame that the list lacks
 * @property {number[]} suffixes by frame: the length of the end of its name that tells least
 * @property {WrittenPart[]} parts
 *
 * @typedef {import("../shared/frame.js").Parts} Frame
 * @typedef {WrittenPart & {first: number, end: number}} Part
 * @typedef {ReturnType<typeof readGraph>} Graph
 */

/** @param {ParentNode} parent @param {string} selector */
export function find(parent, selector) {
	const element = parent.querySelector(selector);
	if (!element) throw new Error(`the graph has no ${selector}`);
	return element;
}

/** @param {Frame} frame */
export const namesOf = (frame) => [frame.text, frame.function, frame.module, frame.file];

/** @param {Part[]} parts @param {Element} group */
function readBoxes(parts, group) {
	const rows = parts.flatMap((part) => part.rows);
	const parent = Int32Array.from(rows, ([up], box) => (up ? box - up : -1));
	const weight = Float64Array.from(rows, (row) => row[2] ?? 0);
	const start = new Float64Array(rows.length);
	rows.forEach(([up, , , , gap = 0], box) => {
		if (up)
			start[box] =
				gap + (parent[box - 1] === parent[box] ? start[box - 1] + weight[box - 1] : start[parent[box]]);
	});
	const children = Array.from(group.children).values();
	/** @type {(Element | null)[]} */
	const element = parts.flatMap((part) =>
		part.rows.map((_, i) => (i < part.implicit ? null : (children.next().value ?? null))),
	);
	return {
		parent,
		start,
		weight,
		element,
		frame: Int32Array.from(rows, (row) => (row[1] ?? 0) - 1),
		hidden: Float64Array.from(rows, (row) => row[3] ?? 0),
		top: Float64Array.from(element, (box) => Number(box?.children[1].getAttribute("y") ?? NaN)),
		change: parts.flatMap((part) => part.changes ?? []),
		states: parts.flatMap((part) => part.states ?? []),
	};
}

/**
 * The boxes are columns; `parent` and `frame` are -1 at a root.
 * @param {SVGSVGElement} svg
 */
export function readGraph(svg) {
	const data = find(svg, "#fg-figures");
	/** @type {Figures} */
	const figures = JSON.parse(data.textContent);
	let end = 0;
	const parts = figures.parts.map((part) => ({ ...part, first: end, end: (end += part.rows.length) }));
	const boxes = readBoxes(parts, find(svg, "#frames"));
	return {
		...figures,
		...boxes,
		parts,
		frames: find(svg, "#fg-frames").textContent.split("\n").slice(0, -1).map(partsOf),
		legend: Array.from(svg.querySelectorAll("#legend circle + text"), (text) => text.textContent),
		differential: boxes.change.length > 0,
		nameType: data.getAttribute("data-name-type") ?? "",
		unit: { name: data.getAttribute("data-unit") ?? "", value: figures.unitSize, steps: figures.unitSteps },
		boxHeight: Number(find(svg, "#frames rect").getAttribute("height")),
	};
}

/** @param {Graph} graph @param {number} box */
export function partOf({ parts }, box) {
	return parts[parts.findIndex((part) => box < part.end)];
}

/** @param {Graph} graph @param {number} box */
export function nameOf(graph, box) {
	return graph.frames[graph.frame[box]]?.name ?? partOf(graph, box).name;
}
