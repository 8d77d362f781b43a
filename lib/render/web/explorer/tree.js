// Call trees as columns, parents first. Node 0 is the root, which stands for no frame.

/** @typedef {{parent: Uint32Array, frame: Uint32Array}} Tree */

export class TreeBuilder {
	/** @param {number} capacity the most nodes it will have */
	constructor(capacity) {
		this.parent = new Uint32Array(capacity);
		this.frame = new Uint32Array(capacity);
		this.count = 1;
		this.slots = new Uint32Array(2 ** Math.ceil(Math.log2(capacity * 2)));
	}

	/**
	 * The slot that has a node, or else is free for it.
	 * @param {number} parent
	 * @param {number} frame
	 */
	#slotOf(parent, frame) {
		const mask = this.slots.length - 1;
		let hash = Math.imul(parent, 0x9e3779b1) + Math.imul(frame, 0x85ebca6b);
		for (hash ^= hash >>> 15; this.slots[hash & mask]; hash++) {
			const node = this.slots[hash & mask];
			if (this.parent[node] === parent && this.frame[node] === frame) break;
		}
		return hash & mask;
	}

	/**
	 * 0 if there is none.
	 * @param {number} parent
	 * @param {number} frame
	 */
	find(parent, frame) {
		return this.slots[this.#slotOf(parent, frame)];
	}

	/**
	 * Finds or adds a node.
	 * @param {number} parent
	 * @param {number} frame
	 */
	child(parent, frame) {
		const slot = this.#slotOf(parent, frame);
		if (this.slots[slot]) return this.slots[slot];
		this.parent[this.count] = parent;
		this.frame[this.count] = frame;
		return (this.slots[slot] = this.count++);
	}

	/** @returns {Tree} */
	finish() {
		return { parent: this.parent.subarray(0, this.count), frame: this.frame.subarray(0, this.count) };
	}
}

/** @type {WeakMap<Tree, {first: Uint32Array, next: Uint32Array}>} */
const knownLinks = new WeakMap();

/**
 * Each node's first child and next sibling, or 0.
 * @param {Tree} tree
 */
export function linksOf(tree) {
	let links = knownLinks.get(tree);
	if (links) return links;
	const { parent } = tree;
	links = { first: new Uint32Array(parent.length), next: new Uint32Array(parent.length) };
	for (let node = parent.length - 1; node > 0; node--) {
		links.next[node] = links.first[parent[node]];
		links.first[parent[node]] = node;
	}
	knownLinks.set(tree, links);
	return links;
}

/**
 * Each node's own number.
 * @param {Tree} tree
 */
export function allNodes({ parent }) {
	const nodes = new Uint32Array(parent.length);
	for (let node = 1; node < nodes.length; node++) nodes[node] = node;
	return nodes;
}

/** @param {Tree} tree @param {Float64Array} self */
export function sumTotals({ parent }, self) {
	const total = self.slice();
	for (let node = parent.length - 1; node > 0; node--) total[parent[node]] += total[node];
	return total;
}

/**
 * By node: 1 if it or a caller has a frame that matches.
 * @param {Tree} tree
 * @param {Uint8Array} matches by frame
 */
export function matchedOnPath({ parent, frame }, matches) {
	const matched = new Uint8Array(parent.length);
	for (let node = 1; node < parent.length; node++) matched[node] = matched[parent[node]] | matches[frame[node]];
	return matched;
}

/**
 * The frames from the root to a node.
 * @param {Tree} tree
 * @param {number} node
 */
export function pathTo({ parent, frame }, node) {
	const frames = [];
	for (; node; node = parent[node]) frames.push(frame[node]);
	return frames.reverse();
}
