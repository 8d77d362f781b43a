// What the source pane counts: the weights of fg-report --annotate, for the stacks under the zoom.
import { followPath } from "./branch.js";
import { tally } from "./functions.js";
import { greaterTotal } from "./selection.js";

/**
 * @typedef {import("./analysis.js").Analysis} Analysis
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {import("./functions.js").FunctionRow} Row
 * @typedef {import("./selection.js").Side} Side
 *
 * @typedef {object} Annotation Of one function.
 * @property {Row | undefined} all undefined if it weighs nothing
 * @property {Map<number, Row>} lines those that weigh something, by number, hottest first
 * @property {number} whole what shares are of
 * @property {Branch | undefined} zoom that it is limited to
 */

/**
 * The selected lines of a profile whose stacks go through a branch of a picture.
 * @param {Branch} branch
 */
function linesThrough({ growth: { side, arrangement }, items, node }) {
	if (arrangement.sort === "input") return items;
	const { tree, place, columns, lines, reversed } = side;
	const isUnder = new Uint8Array(tree.parent.length);
	if (reversed) for (const end of items) isUnder[end] = 1;
	else for (let one = node; one < isUnder.length; one++) isUnder[one] = one === node ? 1 : isUnder[tree.parent[one]];
	return lines.filter((line) => isUnder[place[columns.node[line]]]);
}

/**
 * Stacks count whole, since the half that a pivot leaves of them would charge self weight to lines that only call.
 * @param {Analysis} analysis
 * @param {Side} side
 * @param {Branch | undefined} zoom
 */
function tallySide(analysis, side, zoom) {
	const { tree, place } = analysis.filtered;
	const { weight, before, node } = side.columns;
	const [self, selfBefore] = [0, 1].map(() => new Float64Array(tree.parent.length));
	const lines = zoom ? linesThrough(zoom) : side.lines;
	for (let i = 0; i < lines.length; i++) {
		self[place[node[lines[i]]]] += weight[lines[i]];
		if (before) selfBefore[place[node[lines[i]]]] += before[lines[i]];
	}
	const weighed = { tree, self, selfBefore, leafFirst: side.name === "callers" && !analysis.pivot };
	const functions = tally(analysis.byFunction, weighed);
	return { functions, lines: tally(analysis.byLine, weighed), whole: side.total, zoom };
}

/**
 * For each side that counts. Only the pictures have a zoom.
 * @param {Analysis} analysis
 */
function talliesOf(analysis) {
	const { view, zoom: path } = analysis.state;
	const focus = view === "flame" || view === "sunburst" ? followPath(analysis.roots, path) : undefined;
	const zoom = focus?.parent ? focus : undefined;
	const names = analysis.pivot ? analysis.sideNames.slice(0, 1) : analysis.sideNames;
	return (zoom ? [zoom.growth.side] : names.map((name) => analysis.side(name))).map((side, i) =>
		analysis.keep(`source ${i}`, [side, zoom], () => tallySide(analysis, side, zoom)),
	);
}

/** @param {Row} row */
const selfOf = ({ self, selfBefore }) => Math.max(self, selfBefore);

/** @param {Row} a @param {Row} b */
const hotterFirst = (a, b) => greaterTotal(b) - greaterTotal(a) || selfOf(b) - selfOf(a);

/**
 * Of lines that came as a butterfly, the callees count if they have the function, and else the callers.
 * @param {Analysis} analysis
 * @param {number} functionId
 * @returns {Annotation}
 */
export function annotate(analysis, functionId) {
	const { frames } = analysis.profile;
	const isOwn = (/** @type {Row} */ { frame }) => frames[frame].functionId === functionId;
	const tallies = talliesOf(analysis);
	const counted = tallies.find(({ functions }) => functions.some(isOwn)) ?? tallies[0];
	return analysis.keep("annotation", [counted, functionId], () => {
		const rows = counted.lines.filter((row) => isOwn(row) && frames[row.frame].file);
		rows.sort((a, b) => hotterFirst(a, b) || frames[a.frame].line - frames[b.frame].line);
		const lines = new Map(rows.map((row) => [frames[row.frame].line, row]));
		return { all: counted.functions.find(isOwn), lines, whole: counted.whole, zoom: counted.zoom };
	});
}

/**
 * A frame of the function with most self weight, among those with source text, or else lines, if there are any.
 * @param {Analysis} analysis
 */
export function hottestFrame(analysis) {
	const { frames, sources } = analysis.profile;
	const rank = (/** @type {Row} */ { frame }) =>
		sources.has(frames[frame].file) ? 2 : frames[frame].file ? 1 : 0;
	const [{ functions }] = talliesOf(analysis);
	return functions.toSorted((a, b) => rank(b) - rank(a) || selfOf(b) - selfOf(a))[0]?.frame ?? 0;
}
