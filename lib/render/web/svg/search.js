// What share of the profile a pattern matches. Frames too narrow to draw count too: the file gives the true weight of
// each name, which is exact for one function, module or file, and bounds a pattern that takes in several.
import { namesOf } from "./graph.js";
import { matcherOf } from "../shared/pattern.js";

/**
 * @typedef {import("./graph.js").Graph} Graph
 * @typedef {import("./graph.js").Part} Part
 * @typedef {{drawn: number, least: number, most: number}} Share Weights, with a stack counted once.
 */

/**
 * Covers the matching frames with few names: for each frame, the most widely shared of its names that only matching
 * frames have. It is "" for a frame that does not match.
 * @param {Graph} graph
 * @param {boolean[]} matches by frame
 */
function coverWithNames({ frames }, matches) {
	/** @type {Map<string, number>} */
	const counts = new Map();
	frames.forEach((frame, i) => {
		for (const name of new Set(namesOf(frame)))
			counts.set(name, (counts.get(name) ?? 0) + (matches[i] ? 1 : -Infinity));
	});
	const count = (/** @type {string} */ name) => counts.get(name) ?? 0;
	return frames.map((frame, i) =>
		matches[i] ? namesOf(frame).reduce((best, name) => (name && count(name) > count(best) ? name : best)) : "",
	);
}

export class Search {
	/** @param {Graph} graph @param {string} pattern has no fault */
	constructor(graph, pattern) {
		this.graph = graph;
		const matches = graph.frames.map(matcherOf(pattern));
		/** By box. */
		this.matches = Uint8Array.from(graph.frame, (frame) => Number(matches[frame] ?? false));
		/** By frame. */
		this.cover = coverWithNames(graph, matches);
		this.names = new Set(this.cover.filter(Boolean));
	}

	/**
	 * The weight of the stacks that have each of the covering names.
	 * @param {number[][]} written
	 */
	totalsOfNames(written = []) {
		/** @type {Map<string, number>} */
		const totals = new Map();
		written.forEach((weights, frame) => {
			namesOf(this.graph.frames[frame]).forEach((name, i) => {
				if (weights[i] && this.names.has(name)) totals.set(name, weights[i]);
			});
		});
		return totals;
	}

	/**
	 * Of a box and those beyond it in a part: the weight that is drawn as matching, and the weight that ends in undrawn
	 * frames without having matched.
	 * @param {number} root
	 * @param {number} end
	 */
	#sumDrawn(root, end) {
		const { parent, weight, hidden } = this.graph;
		const open = new Uint8Array(end);
		let [drawn, unseen] = [0, 0];
		for (let box = root; box < end; box++) {
			// The callers' pivots hang from the callees', which are in another part.
			if (box !== root && !open[parent[box]] && !(parent[root] < 0 && parent[box] < root)) continue;
			open[box] = 1 - this.matches[box];
			if (open[box]) unseen += hidden[box];
			else drawn += weight[box];
		}
		return { drawn, unseen };
	}

	/**
	 * The weight that is drawn with each covering name, summed over the names.
	 * @param {Part} part
	 */
	#sumDrawnByName({ first, end }) {
		const { parent, weight, frame } = this.graph;
		let sum = 0;
		for (let box = first; box < end; box++) {
			if (!this.matches[box]) continue;
			let above = parent[box];
			while (above > first && this.cover[frame[above]] !== this.cover[frame[box]]) above = parent[above];
			if (above <= first) sum += weight[box];
		}
		return sum;
	}

	/** @param {Part} part that has totals @returns {Share} */
	shareOfPart(part) {
		if (part.vanished) return { drawn: 0, least: 0, most: 0 };
		const totals = [...this.totalsOfNames(part.totals).values()];
		const { drawn, unseen } = this.#sumDrawn(part.first, part.end);
		const undrawn = totals.reduce((sum, total) => sum + total, this.graph.unlisted) - this.#sumDrawnByName(part);
		const least = totals.reduce((most, total) => Math.max(most, total), drawn);
		return { drawn, least, most: Math.max(drawn + Math.min(unseen, undrawn), least) };
	}

	/**
	 * What is undrawn in the whole part may lie inside the zoom, as far as there is room, or outside it.
	 * @param {Part} part
	 * @param {number} zoom a box of it
	 * @returns {Share}
	 */
	shareOfZoom(part, zoom) {
		const { drawn, unseen } = this.#sumDrawn(zoom, part.end);
		if (part.vanished) return { drawn, least: drawn, most: drawn + unseen };
		const all = this.shareOfPart(part);
		const unseenInAll = this.#sumDrawn(part.first, part.end).unseen;
		let above = this.graph.parent[zoom];
		while (above >= 0 && !this.matches[above]) above = this.graph.parent[above];
		// Beyond a match, the whole part's figures count nothing more.
		if (above >= 0) return { drawn, least: drawn, most: drawn + unseen };
		return {
			drawn,
			least: drawn + Math.max(all.least - all.drawn - (unseenInAll - unseen), 0),
			most: drawn + Math.min(unseen, all.most - all.drawn),
		};
	}
}
