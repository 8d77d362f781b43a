// The trees that views walk. A branch finds its children when first asked, so a view costs what it shows:
// the inverted tree of a large profile has millions of nodes, of which a picture needs thousands.
import { byTime, greaterTotal } from "./selection.js";
import { compare } from "../shared/text.js";
import { allNodes, linksOf, pathTo, sumTotals } from "./tree.js";

/**
 * @typedef {import("./selection.js").Side} Side
 * @typedef {{sort: string, before: boolean}} Arrangement `sort` is the state's, or "greater" for a table.
 * `before` makes the earlier weight the size.
 *
 * @typedef {object} Items Weighted sequences of levels.
 * @property {ArrayLike<number>} weight by item
 * @property {ArrayLike<number>} before
 * @property {(item: number, depth: number) => number} next its next level, or -1; called once for each depth, in order
 * @property {(item: number, depth: number) => boolean} [owns] after `next`: whether its self weight lies at this depth,
 * if not at its end
 * @property {(isMatch: LevelTest) => (item: number) => number} reach the depth of its last level that matches, or 0
 *
 * @typedef {(level: number) => boolean} LevelTest
 *
 * @typedef {object} Growth
 * @property {Side} side
 * @property {Arrangement} arrangement
 * @property {(level: number) => string} textOf raw; the first levels are the profile's frames
 * @property {(level: number) => import("./display.js").Frame | undefined} frameOf none for the value of a label
 * @property {(branch: Branch) => Branch[]} sprout
 * @property {(isMatch: LevelTest) => (branch: Branch) => boolean} lookBelow a test for a match under a branch, which
 * grows nothing
 * @property {(branch: Branch) => number | undefined} [hottestLeaf] for a level that is no frame: the frame with most
 * self weight in its stacks
 */

export class Branch {
	/** @type {Branch[] | null} */
	#children = null;
	/** @type {number[]} */
	items = [];
	node = 0;
	total = 0;
	totalBefore = 0;
	/** The weight that ends here. */
	rest = 0;
	restBefore = 0;
	/** From the left of the root, in weight. */
	start = 0;

	/** @param {Growth} growth @param {Branch | null} parent @param {number} level -1 at the root */
	constructor(growth, parent, level) {
		this.growth = growth;
		this.parent = parent;
		this.level = level;
		/** Tells it from its siblings. */
		this.key = level;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		/** @type {boolean} */
		this.waker = !!parent && (parent.waker || parent.text === "--");
	}

	get text() {
		return this.parent ? this.growth.textOf(this.level) : this.growth.side.name;
	}

	get frame() {
		return this.growth.frameOf(this.level);
	}

	get size() {
		return this.growth.arrangement.before ? this.totalBefore : this.total;
	}

	get children() {
		return (this.#children ??= this.growth.sprout(this));
	}

	/** Its own weight, now and before. */
	get self() {
		if (this.growth.side.leafFirst) return this.depth === 1 ? [this.total, this.totalBefore] : [0, 0];
		void this.children;
		return [this.rest, this.restBefore];
	}

	/** From the root down to this one. */
	get trail() {
		const trail = [];
		for (let branch = /** @type {Branch | null} */ (this); branch; branch = branch.parent) trail.push(branch);
		return trail.reverse();
	}
}

/** @type {Record<string, (a: Branch, b: Branch) => number>} */
const ORDERS = {
	name: (a, b) => compare(a.text, b.text),
	weight: (a, b) => b.size - a.size || compare(a.text, b.text),
	greater: (a, b) => greaterTotal(b) - greaterTotal(a) || compare(a.text, b.text),
};

/** @param {Branch} parent @param {Branch[]} children */
function arrange(parent, children) {
	if (children.length > 1) children.sort(ORDERS[parent.growth.arrangement.sort]);
	let { start } = parent;
	for (const child of children) {
		child.start = start;
		start += child.size;
	}
	return children;
}

/** @param {Growth} growth */
function rootOf(growth) {
	return Object.assign(new Branch(growth, null, -1), {
		total: growth.side.total,
		totalBefore: growth.side.totalBefore,
	});
}

/**
 * The side's own tree.
 * @param {Omit<Growth, "sprout" | "lookBelow">} growth
 */
function followTree(growth) {
	const { tree, self, selfBefore } = growth.side;
	const { first, next } = linksOf(tree);
	const total = sumTotals(tree, self);
	const totalBefore = growth.side.totalBefore ? sumTotals(tree, selfBefore) : selfBefore;
	/** @param {Branch} parent */
	const sprout = (parent) => {
		const children = [];
		parent.rest = self[parent.node];
		parent.restBefore = selfBefore[parent.node];
		for (let node = first[parent.node]; node; node = next[node]) {
			if (!total[node] && !totalBefore[node]) continue;
			const child = new Branch(parent.growth, parent, tree.frame[node]);
			child.node = node;
			child.total = total[node];
			child.totalBefore = totalBefore[node];
			children.push(child);
		}
		return arrange(parent, children);
	};
	/** @type {Growth["lookBelow"]} */
	const lookBelow = (isMatch) => {
		const below = new Uint8Array(total.length);
		for (let node = total.length - 1; node > 0; node--)
			if (below[node] || ((total[node] || totalBefore[node]) && isMatch(tree.frame[node])))
				below[tree.parent[node]] = 1;
		return ({ node }) => !!below[node];
	};
	return rootOf({ ...growth, sprout, lookBelow });
}

/**
 * Merges items level by level: all that agree, or in the order of time only neighbours.
 * @param {Omit<Growth, "sprout" | "lookBelow">} growth
 * @param {number[]} all
 * @param {Items} items
 */
export function mergeItems(growth, all, { weight, before, next, owns, reach }) {
	const inOrder = growth.arrangement.sort === "input";
	const size = growth.arrangement.before ? before : weight;
	/** @param {Branch} parent */
	const sprout = (parent) => {
		/** @type {Map<number, Branch>} */
		const found = new Map();
		/** @type {Branch | undefined} */
		let child;
		let { start } = parent;
		for (const item of parent.items) {
			const level = next(item, parent.depth);
			if (child?.level !== level) child = inOrder ? undefined : found.get(level);
			if (owns ? owns(item, parent.depth) : level < 0) {
				parent.rest += weight[item];
				parent.restBefore += before[item];
			}
			if (level >= 0) {
				if (!child) {
					child = new Branch(parent.growth, parent, level);
					child.key = inOrder ? item : level;
					child.start = start;
					found.set(child.key, child);
				}
				child.items.push(item);
				child.total += weight[item];
				child.totalBefore += before[item];
			}
			start += size[item];
		}
		const children = [...found.values()].filter(({ total, totalBefore }) => total || totalBefore);
		return inOrder ? children : arrange(parent, children);
	};
	/** @type {Growth["lookBelow"]} */
	const lookBelow = (isMatch) => {
		const depthOf = reach(isMatch);
		return ({ items, depth }) => items.some((item) => depthOf(item) > depth && (weight[item] || before[item]));
	};
	return Object.assign(rootOf({ ...growth, sprout, lookBelow }), { items: all });
}

/**
 * Reads the stack of each item, which is at `nodes[item]`, in the side's direction.
 * @param {Side} side
 * @param {Uint32Array} nodes
 * @returns {Pick<Items, "next" | "reach">}
 */
function frameReader({ tree, reversed }, nodes) {
	const { parent, frame } = tree;
	/** @type {Items["reach"]} */
	const reach = (isMatch) => {
		const [depth, last] = [new Uint32Array(parent.length), new Uint32Array(parent.length)];
		for (let node = 1; node < parent.length; node++) {
			const above = last[parent[node]];
			depth[node] = depth[parent[node]] + 1;
			if (reversed) last[node] = above ? above + 1 : Number(isMatch(frame[node]));
			else last[node] = isMatch(frame[node]) ? depth[node] : above;
		}
		return (item) => last[nodes[item]];
	};
	/** @type {number[][]} */
	const paths = new Array(reversed ? 0 : parent.length);
	if (!reversed)
		return { reach, next: (item, depth) => (paths[nodes[item]] ??= pathTo(tree, nodes[item]))[depth] ?? -1 };
	const unread = nodes.slice();
	/** @type {Items["next"]} */
	const next = (item) => {
		const node = unread[item];
		unread[item] = parent[node];
		return node ? frame[node] : -1;
	};
	return { reach, next };
}

/** @param {import("./display.js").Frame[]} frames @param {Side} side @param {Arrangement} arrangement */
export function growCalls(frames, side, arrangement) {
	const lines = side.columns;
	const frameOf = (/** @type {number} */ level) => frames[level];
	const growth = { side, arrangement, frameOf, textOf: (/** @type {number} */ level) => frames[level].text };
	if (arrangement.sort === "input") {
		const nodes = lines.node.map((node) => side.place[node]);
		return mergeItems(growth, Array.from(byTime(side)), {
			weight: lines.weight,
			before: lines.before ?? new Uint8Array(lines.count),
			...frameReader(side, nodes),
		});
	}
	if (!side.reversed) return followTree(growth);
	const nodes = allNodes(side.tree);
	const ends = [];
	for (let node = 0; node < nodes.length; node++) if (side.self[node] || side.selfBefore[node]) ends.push(node);
	return mergeItems(growth, ends, { weight: side.self, before: side.selfBefore, ...frameReader(side, nodes) });
}

/**
 * A branch's place, which outlasts its tree: the side's name and the keys on the way.
 * @param {Branch} branch
 */
export function pathOf(branch) {
	return branch.parent ? branch.trail.map((step) => (step.parent ? step.key.toString(36) : step.text)).join(".") : "";
}

/**
 * The deepest branch with a size on a path, if that is of one of the roots.
 * @param {Branch[]} roots
 * @param {string} path
 */
export function followPath(roots, path) {
	const [side, ...keys] = path.split(".");
	let branch = roots.find((root) => root.text === side);
	for (const key of keys.map((text) => parseInt(text, 36))) {
		const child = branch?.children.find((candidate) => candidate.key === key);
		if (!child?.size) break;
		branch = child;
	}
	return branch;
}
