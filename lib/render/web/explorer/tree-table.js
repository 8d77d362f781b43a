// The call tree, or a hierarchy of any keys, as rows that open and close.
import { pathOf } from "./branch.js";
import { ownColors } from "./colors.js";
import { weightCells, weightColumns } from "./columns.js";
import { showFrameMenu, showStatus, subjectOf } from "./details.js";
import { button, element, onKeys } from "./dom.js";
import { Grid } from "./grid.js";
import { nameAndDetail } from "./names.js";
import { listMatches } from "./search.js";
import { greaterTotal } from "./selection.js";
import { shown } from "../shared/text.js";
import { hiddenFrames } from "./transform.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {Map<string, Opened>} Opened The open children, by name, so that they stay open as the selection changes.
 * @typedef {{branch: Branch, depth: number, among: Opened}} Line
 * @typedef {{open: [depth: number, name: string][], place: import("./grid.js").Place}} Saved The open rows, in order.
 */

const OPEN_AT_FIRST = { share: 0.2, depth: 4 };
const OPEN_ALL = { share: 0.001, depth: Infinity };
/** The hot path ends before a row that has less than this of the row where it began. */
const LEAST_HOT = 0.05;
const TOP = { top: 0, cursor: 0 };

export class TreeTable {
	/** @type {Opened} */
	#opened = new Map();
	/** @type {Line[]} */
	#lines = [];
	/** What makes it another tree: the direction, pivot and keys, and last whether lines are merged. */
	#shape = "";
	/** @type {Record<string, Saved>} By shape. */
	#saved = {};

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.grid = new Grid(
			{ role: "treegrid", "aria-label": "Tree" },
			{
				moved: () => {
					this.#showStatus(true);
					app.source.followRow();
				},
				activated: () => this.#setOpen(!this.#isOpen(this.#current)),
				menu: (_, point) => showFrameMenu(app, app.subject, point),
			},
		);
		this.element = element("div", { id: "tree" }, this.grid.element);
		onKeys(this.grid.element, {
			"l ArrowRight": () =>
				this.#isOpen(this.#current) ? this.grid.moveTo(this.grid.cursor + 1) : this.#setOpen(true),
			"h ArrowLeft": () =>
				this.#isOpen(this.#current) ? this.#setOpen(false) : this.#moveTo(this.#current?.branch.parent),
			"*": () => this.#openHottest(),
			"+ =": () => this.#openAll(OPEN_ALL),
			"-": () => this.#openAll(null),
		});
	}

	focus() {
		this.grid.element.focus();
	}

	picture() {
		return this.grid.picture(this.app.theme);
	}

	controls() {
		return element(
			"div",
			{ class: "segments" },
			button("Hot path", () => this.#openHottest(), {
				title: "Open the heaviest path from the selected row (*)",
			}),
			button("Open all", () => this.#openAll(OPEN_ALL), { title: "Open every row of 0.1% or more (+)" }),
			button("Close all", () => this.#openAll(null), { title: "Close every row (-)" }),
		);
	}

	render() {
		const { analysis, state } = this.app;
		const stacks = JSON.stringify([analysis.direction, analysis.pivot, state.group]);
		const shape = stacks + state.lines;
		if (shape === this.#shape) return this.#list();
		const saved = this.save()[shape];
		const isSameStacks = this.#shape.startsWith(stacks);
		this.#shape = shape;
		if (isSameStacks) return this.#carryAcrossLines();
		if (!saved) return this.#openAll(OPEN_AT_FIRST);
		const path = [(this.#opened = new Map())];
		for (const [depth, name] of saved.open) path[depth].set(name, (path[depth + 1] = new Map()));
		this.#list(saved.place);
	}

	/** Opens the rows of the functions that were open, and keeps the cursor on its function. */
	#carryAcrossLines() {
		const frames = this.app.profile.merged?.frames ?? [];
		/** @type {Map<string, number>} By a path's number and a name: that of the longer path. */
		const paths = new Map();
		/** @type {Map<Branch | null, number>} */
		const known = new Map();
		/** Rows come parents first. */
		const numberOf = (/** @type {Branch} */ branch) => {
			const step = `${known.get(branch.parent)} ${frames[branch.level]?.text ?? branch.text}`;
			if (!paths.has(step)) paths.set(step, paths.size);
			known.set(branch, paths.get(step) ?? 0);
			return paths.get(step);
		};
		const old = this.#lines.map(({ branch }) => numberOf(branch));
		const open = new Set(old.filter((_, i) => this.#isOpen(this.#lines[i])));
		const current = old[this.grid.cursor];
		this.#opened = new Map();
		this.#gather((branch) => open.has(numberOf(branch)));
		const cursor = this.#lines.findIndex(({ branch }) => known.get(branch) === current);
		this.#list(this.grid.placeAt(Math.max(cursor, 0)));
	}

	save() {
		const open = this.#lines.filter(({ branch, among }) => among.has(branch.text));
		this.#saved[this.#shape] = {
			open: open.map(({ branch, depth }) => [depth, branch.text]),
			place: this.grid.place,
		};
		return this.#saved;
	}

	/** @param {Record<string, Saved>} saved */
	restore(saved) {
		this.#saved = saved;
	}

	matches() {
		const { analysis } = this.app;
		const { roots, finding } = analysis;
		return analysis.keep("matching rows", [finding], () => finding && listMatches(roots, finding, greaterTotal));
	}

	/** @param {number} index */
	showMatch(index) {
		const branch = this.matches()?.found[index];
		if (branch) this.#openTo(branch);
	}

	/** @returns {Line | undefined} */
	get #current() {
		return this.#lines[this.grid.cursor];
	}

	/** @param {Line | undefined} line */
	#isOpen(line) {
		return !!line?.among.has(line.branch.text) && line.branch.children.length > 0;
	}

	/** @param {boolean} open */
	#setOpen(open) {
		const line = this.#current;
		if (open) line?.among.set(line.branch.text, new Map());
		else line?.among.delete(line.branch.text);
		this.#list();
	}

	/** @param {Branch | null | undefined} branch */
	#moveTo(branch) {
		const index = this.#lines.findIndex((line) => line.branch === branch);
		if (index >= 0) this.grid.moveTo(index);
	}

	/**
	 * Opens the rows above it, and selects it.
	 * @param {Branch} branch
	 */
	#openTo(branch) {
		let among = this.#opened;
		for (const { text } of branch.trail.slice(this.app.analysis.roots.length > 1 ? 0 : 1, -1)) {
			const opened = among.get(text) ?? new Map();
			among.set(text, opened);
			among = opened;
		}
		this.#list();
		this.#moveTo(branch);
	}

	/** Down the heaviest children, until a row spends more itself than in that child, or its weight has scattered. */
	#openHottest() {
		if (!this.#current) return;
		let { branch } = this.#current;
		const least = greaterTotal(branch) * LEAST_HOT;
		const sumOf = (/** @type {Branch[]} */ children) =>
			children.reduce((sum, child) => sum + greaterTotal(child), 0);
		for (let child; (child = branch.children[0]); branch = child)
			if (greaterTotal(child) < Math.max(least, greaterTotal(branch) - sumOf(branch.children))) break;
		this.#openTo(branch);
	}

	/** @param {{share: number, depth: number} | null} limit */
	#openAll(limit) {
		this.#opened = new Map();
		if (!limit) return this.#list(TOP);
		const reaches = (/** @type {number} */ part, /** @type {number} */ whole) =>
			part > 0 && part >= whole * limit.share;
		this.#list(
			TOP,
			({ total, totalBefore, depth, growth: { side } }) =>
				depth <= limit.depth && (reaches(total, side.total) || reaches(totalBefore, side.totalBefore)),
		);
	}

	get #hiddenNames() {
		const { analysis, profile, state } = this.app;
		return analysis.keep("hidden names", [state.filters, analysis.frames], () => {
			const hidden = hiddenFrames(profile.frames, state.filters);
			return new Set(analysis.frames.filter((_, i) => hidden[i]).map(({ text }) => text));
		});
	}

	/**
	 * Finds the rows under open ones. A butterfly's sides have a row each.
	 * @param {(branch: Branch) => boolean} [opens]
	 */
	#gather(opens) {
		const { roots } = this.app.analysis;
		const hidden = this.#hiddenNames;
		/** @param {Branch[]} branches @param {number} depth @param {Opened} among */
		const linesOf = (branches, depth, among) => {
			// What was open under a frame that is now hidden has moved up a level.
			for (const [name, inner] of among)
				if (hidden.has(name))
					for (const [child, opened] of inner) if (!among.has(child)) among.set(child, opened);
			return branches.map((branch) => ({ branch, depth, among })).reverse();
		};
		const waiting = linesOf(roots.length > 1 ? roots : roots[0].children, 0, this.#opened);
		this.#lines = [];
		for (let line; (line = waiting.pop()); ) {
			const { branch, depth, among } = line;
			this.#lines.push(line);
			if (opens?.(branch)) among.set(branch.text, new Map());
			const opened = among.get(branch.text);
			if (opened) for (const child of linesOf(branch.children, depth + 1, opened)) waiting.push(child);
		}
	}

	/** @param {import("./grid.js").Place} [place] @param {(branch: Branch) => boolean} [opens] */
	#list(place, opens) {
		const { analysis, state } = this.app;
		this.#gather(opens);
		const title =
			state.group.join(" › ") || (analysis.direction === "up" ? "Function, then its callers" : "Function");
		const columns = [
			...weightColumns(analysis, "Total", ""),
			...weightColumns(analysis, "Self", "", true),
			{ title },
		];
		this.grid.show({ columns, count: this.#lines.length, row: (index) => this.#row(this.#lines[index]) }, place);
		this.#showStatus(false);
	}

	/** @param {Line} line */
	#row(line) {
		const { analysis } = this.app;
		const { finding } = analysis;
		const { branch, depth } = line;
		const { frame } = branch;
		const open = branch.children.length ? this.#isOpen(line) : undefined;
		const whole = branch.growth.side.total;
		return {
			cells: [
				...weightCells(analysis, [branch.total, branch.totalBefore], whole),
				...weightCells(analysis, branch.self, whole),
			],
			...(frame && frame.functionId >= 0 ? nameAndDetail(frame) : { name: shown(branch.text) }),
			depth,
			color: branch.parent ? ownColors(analysis)(branch) : "",
			open,
			match: finding?.is(branch),
			matchInside: open === false && finding?.below(branch),
		};
	}

	/** @param {boolean} moved by the user, so that the pictures select the same frame */
	#showStatus(moved) {
		const branch = this.#current?.branch;
		showStatus(this.app, branch ? subjectOf(this.app, branch) : "");
		if (branch && moved && !this.app.state.group.length) this.app.cursor = pathOf(branch);
	}
}
