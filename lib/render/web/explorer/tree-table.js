// The call tree, or a hierarchy of any keys, as rows that open and close.
import { pathOf } from "./branch.js";
import { frameColor } from "./colors.js";
import { weightCells, weightColumns } from "./columns.js";
import { showFrameMenu, showStatus, subjectOf } from "./details.js";
import { button, element, onKeys } from "./dom.js";
import { Grid } from "./grid.js";
import { nameAndDetail } from "./names.js";
import { shown } from "../shared/text.js";

/**
 * @typedef {import("./branch.js").Branch} Branch
 * @typedef {Map<string, Opened>} Opened The open children, by name, so that they stay open as the selection changes.
 * @typedef {{branch: Branch, depth: number, among: Opened}} Line
 */

const OPEN_AT_FIRST = { share: 0.2, depth: 4 };
const OPEN_ALL = { share: 0.001, depth: Infinity };

export class TreeTable {
	/** @type {Opened} */
	#opened = new Map();
	/** @type {Line[]} */
	#lines = [];
	#shape = "";

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.grid = new Grid(
			{ role: "treegrid", "aria-label": "Tree" },
			{
				moved: () => this.#showStatus(true),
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
		const shape = JSON.stringify([analysis.direction, analysis.pivot, state.group]);
		if (shape === this.#shape) return this.#list();
		this.#shape = shape;
		this.#openAll(OPEN_AT_FIRST);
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

	#openHottest() {
		if (!this.#current) return;
		let { branch, among } = this.#current;
		for (; branch.children.length; branch = branch.children[0]) {
			const opened = among.get(branch.text) ?? new Map();
			among.set(branch.text, opened);
			among = opened;
		}
		this.#list();
		this.#moveTo(branch);
	}

	/** @param {{share: number, depth: number} | null} limit */
	#openAll(limit) {
		this.#opened = new Map();
		this.grid.cursor = this.grid.element.scrollTop = 0;
		if (!limit) return this.#list();
		const reaches = (/** @type {number} */ part, /** @type {number} */ whole) =>
			part > 0 && part >= whole * limit.share;
		this.#list(
			({ total, totalBefore, depth, growth: { side } }) =>
				depth <= limit.depth && (reaches(total, side.total) || reaches(totalBefore, side.totalBefore)),
		);
	}

	/**
	 * Lists the rows under open ones. A butterfly's sides have a row each.
	 * @param {(branch: Branch) => boolean} [opens]
	 */
	#list(opens) {
		const { analysis, state } = this.app;
		const { roots } = analysis;
		const linesOf = (/** @type {Branch[]} */ branches, /** @type {number} */ depth, /** @type {Opened} */ among) =>
			branches.map((branch) => ({ branch, depth, among })).reverse();
		const waiting = linesOf(roots.length > 1 ? roots : roots[0].children, 0, this.#opened);
		this.#lines = [];
		for (let line; (line = waiting.pop());) {
			const { branch, depth, among } = line;
			this.#lines.push(line);
			if (opens?.(branch)) among.set(branch.text, new Map());
			const opened = among.get(branch.text);
			if (opened) for (const child of linesOf(branch.children, depth + 1, opened)) waiting.push(child);
		}
		const title =
			state.group.join(" › ") || (analysis.direction === "up" ? "Function, then its callers" : "Function");
		const columns = [
			...weightColumns(analysis, "Total", ""),
			...weightColumns(analysis, "Self", "", true),
			{ title },
		];
		this.grid.show({ columns, count: this.#lines.length, row: (index) => this.#row(this.#lines[index]) });
		this.#showStatus(false);
	}

	/** @param {Line} line */
	#row(line) {
		const { analysis, profile } = this.app;
		const { branch, depth } = line;
		const frame = profile.frames[branch.level];
		const { name, detail } = frame ? nameAndDetail(frame) : { name: shown(branch.text), detail: "" };
		const whole = branch.growth.side.total;
		return {
			cells: [
				...weightCells(analysis, [branch.total, branch.totalBefore], whole),
				...weightCells(analysis, branch.self, whole),
			],
			name,
			detail,
			depth,
			color: frameColor(analysis, branch.level, branch.waker),
			open: branch.children.length ? this.#isOpen(line) : undefined,
			match: !!analysis.matches?.[branch.level],
		};
	}

	/** @param {boolean} moved by the user, so that the pictures select the same frame */
	#showStatus(moved) {
		const branch = this.#current?.branch;
		showStatus(this.app, branch ? subjectOf(this.app, branch) : "");
		if (branch && moved && !this.app.state.group.length) this.app.cursor = pathOf(branch);
	}
}
