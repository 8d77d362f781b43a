// The reader's place, which outlasts a filter, parting or merging lines, a visit to another view, and a reload.
import { followPath, pathOf } from "./branch.js";
import { listMatches } from "./search.js";
import { hiddenFrames } from "./transform.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {import("./state.js").State} State
 * @typedef {import("./app.js").App} App
 * @typedef {{hides(branch: Branch): boolean, cutsStart: boolean}} Gaps Which frames some filters take out of stacks.
 */

/**
 * The branch that is left of a trail in the trees of other filters, whose stacks may have more frames or fewer.
 * @param {Branch[]} trail
 * @param {Branch[]} roots
 * @param {Gaps} old
 * @param {Gaps} now
 */
function carryTrail([{ text }, ...steps], roots, old, now) {
	let branch = roots.find((root) => root.text === text) ?? roots[0];
	for (const step of steps.filter((one) => !now.hides(one))) {
		const from = branch;
		const isStart = !from.parent && !from.growth.side.reversed;
		const is = (/** @type {Branch} */ { level }) => level === step.level;
		const below =
			isStart && old.cutsStart
				? from.growth.lookBelow((level) => level === step.level)
				: (/** @type {Branch} */ one) => one === from || (old.hides(one) && !is(one));
		const { found } = listMatches([from], { is, below }, ({ size }) => size);
		// In the order of time a frame comes again and again, and its key tells which time it was.
		const next = found.find(({ key, parent }) => key === step.key && parent === from) ?? found[0];
		if (!next && !(isStart && now.cutsStart)) break;
		branch = next ?? from;
	}
	return branch;
}

/**
 * The roots of the pictures in another state.
 * @param {import("./analysis.js").Analysis} analysis
 * @param {State} other
 */
function rootsIn(analysis, other) {
	const { state } = analysis;
	analysis.state = { ...other, view: other.view === "sunburst" ? other.view : "flame" };
	const { roots } = analysis;
	analysis.state = state;
	return roots;
}

/**
 * Paths of the analysis's state, as they are spelt with the filters of another.
 * @param {import("./analysis.js").Analysis} analysis
 * @param {State} next
 * @param {string[]} paths
 */
export function carryPaths(analysis, next, paths) {
	const { state, profile } = analysis;
	const [old, now] = [state, next].map((one) => {
		const hidden = hiddenFrames(profile.frames, one.filters);
		const cutsStart = one.filters.some(({ kind }) => kind === "show-from");
		const hides = (/** @type {Branch} */ { level }) => !!hidden[level];
		return { roots: rootsIn(analysis, one), cutsStart, hides };
	});
	return paths.map((path) => {
		const trail = followPath(old.roots, path)?.trail;
		return trail ? pathOf(carryTrail(trail, now.roots, old, now)) : "";
	});
}

/**
 * The branches that stand for one, heaviest first, in trees whose lines are merged or parted the other way.
 * @param {Branch} branch
 * @param {Branch[]} roots
 * @param {import("./merge.js").Merged} merged
 */
function counterparts({ trail: [root, ...steps], growth, start, size }, roots, { first }) {
	// In the order of time a frame comes again and again, and only its place tells which time it was.
	const isThere = (/** @type {Branch} */ one) =>
		growth.arrangement.sort !== "input" || (one.start < start + size && start < one.start + one.size);
	let found = roots.filter(({ text }) => text === root.text);
	for (const { level } of steps)
		found = found.flatMap(({ children }) =>
			children.filter((child) => first[child.level] === first[level] && isThere(child)),
		);
	return found.sort((a, b) => b.size - a.size);
}

/**
 * The zoom and the selected frame, once lines are merged or parted as in `next`. A zoom to a function that falls into
 * lines widens to their caller, so as to show them all.
 * @param {import("./analysis.js").Analysis} analysis
 * @param {State} next
 * @param {string} cursor
 */
function carryAcrossLines(analysis, next, cursor) {
	const { state, profile } = analysis;
	const [old, now] = [state, next].map((one) => rootsIn(analysis, one));
	const [zoomed, selected] = [state.zoom, cursor || state.zoom].map((path) => {
		const branch = followPath(old, path);
		return branch && profile.merged ? counterparts(branch, now, profile.merged) : [];
	});
	const [heaviest] = zoomed;
	const hasSiblings = zoomed.some((other) => other !== heaviest && other.parent === heaviest.parent);
	const focus = hasSiblings ? heaviest.parent : heaviest;
	const inSight = selected.find(({ trail }) => !focus || trail.includes(focus)) ?? selected[0];
	return [focus, inSight].map((branch) => (branch ? pathOf(branch) : ""));
}

/** @param {HTMLElement} view */
const scrollersOf = (view) => [...view.querySelectorAll(".surface, .grid")];

/** What is no part of a link: how far views are scrolled, their open rows, the selected frame and the theme. */
export class Place {
	/** @type {Record<string, number[]>} By view. An element forgets this when it leaves the page. */
	#scrolls = {};
	/** @type {boolean | null} The theme, if the reader chose one. */
	dark = null;
	/** The zoom and selected frame before and after lines were last merged or parted. */
	#switched = { from: [""], to: "" };

	/** @param {App} app */
	constructor(app) {
		this.app = app;
		addEventListener("pagehide", () => this.#store());
	}

	/** @param {string} name of a view that is in the page */
	keepScroll(name) {
		this.#scrolls[name] = scrollersOf(this.app.views[name].element).map(({ scrollTop }) => scrollTop);
	}

	/** @param {string} name */
	restoreScroll(name) {
		const tops = this.#scrolls[name];
		if (tops) scrollersOf(this.app.views[name].element).forEach((scroller, i) => (scroller.scrollTop = tops[i]));
	}

	/**
	 * The zoom and selected frame for a state with other lines. Switching twice leads back to where it began.
	 * @param {State} next
	 */
	acrossLines(next) {
		const { analysis, cursor, state } = this.app;
		const { from, to } = this.#switched;
		const here = [state.zoom, cursor];
		const there = JSON.stringify([state, cursor]) === to ? from : carryAcrossLines(analysis, next, cursor);
		this.#switched = { from: here, to: JSON.stringify([{ ...next, zoom: there[0] }, there[1]]) };
		return there;
	}

	#store() {
		const { app, dark } = this;
		this.keepScroll(app.state.view);
		const views = Object.entries(app.views).map(([name, view]) => [name, view.save?.()]);
		const place = { hash: location.hash, dark, cursor: app.cursor, scrolls: this.#scrolls, views };
		try {
			sessionStorage.setItem(location.pathname, JSON.stringify(place));
		} catch {
			// A sandboxed frame has no storage, and works without.
		}
	}

	/** Takes up what this tab last stored: the theme, and if the link is the same, the rest. */
	recall() {
		let place;
		try {
			place = JSON.parse(sessionStorage.getItem(location.pathname) ?? "null");
		} catch {
			return;
		}
		this.dark = place?.dark ?? null;
		if (place?.hash !== location.hash) return;
		this.app.cursor = place.cursor;
		this.#scrolls = place.scrolls;
		for (const [name, saved] of place.views) this.app.views[name].restore?.(saved);
	}
}
