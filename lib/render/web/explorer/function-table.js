// The flat table: a row for each function. A search leaves the rows that match.
import { changeColor, frameColor } from "./colors.js";
import { sortRows, weightCells, weightColumns } from "./columns.js";
import { actOnSubject, showFrameMenu, showStatus } from "./details.js";
import { element } from "./dom.js";
import { Grid } from "./grid.js";
import { nameAndDetail } from "./names.js";
import { shown } from "../shared/text.js";

export class FunctionTable {
	#order = "";
	/** @type {import("./grid.js").Place | null} Where the table was before a search narrowed it. */
	#unsearched = null;
	#search = "";

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.grid = new Grid(
			{ "aria-label": "Functions" },
			{
				moved: () => {
					this.#showStatus();
					app.source.followRow();
				},
				activated: () => actOnSubject(app, "pivot"),
				sorted: (order) => app.update({ order }),
				menu: (_, point) => showFrameMenu(app, app.subject, point),
			},
		);
		this.element = element("div", { id: "functions" }, this.grid.element);
	}

	focus() {
		this.grid.element.focus();
	}

	picture() {
		return this.grid.picture(this.app.theme);
	}

	get #rows() {
		const { analysis, profile, state } = this.app;
		const { functions, matches } = analysis;
		return analysis.keep("function rows", [functions, matches, state.order], () => {
			const found = new Set(profile.frames.filter((_, i) => matches?.[i]).map(({ functionId }) => functionId));
			return sortRows(
				functions.filter(({ frame }) => !matches || found.has(profile.frames[frame].functionId)),
				state.order,
			);
		});
	}

	matches() {
		return { found: this.#rows, more: false };
	}

	/** @param {number} index */
	showMatch(index) {
		this.grid.moveTo(index);
	}

	save() {
		return this.grid.cursor;
	}

	/** @param {number} cursor */
	restore(cursor) {
		this.grid.cursor = cursor;
		({ order: this.#order, search: this.#search } = this.app.state);
	}

	/** Where to go now, if anywhere: another order or search starts at the top, and the end of a search leads back. */
	#nextPlace() {
		const { order, search } = this.app.state;
		const [reordered, searched] = [order !== this.#order, search !== this.#search];
		if (reordered) this.#unsearched = null;
		else if (searched && !this.#search) this.#unsearched = this.grid.place;
		[this.#order, this.#search] = [order, search];
		return (reordered || searched) && ((!search && this.#unsearched) || { top: 0, cursor: 0 });
	}

	render() {
		const { analysis, state } = this.app;
		const rows = this.#rows;
		const place = this.#nextPlace();
		const columns = [
			...weightColumns(analysis, "Self", "self"),
			...weightColumns(analysis, "Total", "total", true),
			{ title: "Function", key: "name" },
		];
		this.grid.show(
			{ columns, count: rows.length, order: state.order, row: (index) => this.#row(rows[index]) },
			place,
		);
		this.#showStatus();
	}

	/** @param {import("./functions.js").FunctionRow} row */
	#color(row) {
		const { analysis, profile } = this.app;
		const { functions, colorKey } = analysis;
		if (!profile.differential) return frameColor(analysis, row.frame);
		const changeOf = (/** @type {typeof row} */ { self, selfBefore, total, totalBefore }) =>
			colorKey === "change" ? self - selfBefore : total - totalBefore;
		const most = analysis.keep("most change of a function", [functions, colorKey], () =>
			functions.reduce((greatest, other) => Math.max(greatest, Math.abs(changeOf(other))), 0),
		);
		return changeColor(analysis, profile.frames[row.frame], changeOf(row) / (most || 1));
	}

	/** @param {import("./functions.js").FunctionRow} row */
	#row(row) {
		const { analysis, profile } = this.app;
		const frame = profile.frames[row.frame];
		const whole = analysis.side().total;
		return {
			cells: [
				...weightCells(analysis, [row.self, row.selfBefore], whole),
				...weightCells(analysis, [row.total, row.totalBefore], whole),
			],
			...nameAndDetail(frame),
			// A function is of many lines.
			detail: shown([frame.module, frame.file].filter(Boolean).join("  ")),
			color: this.#color(row),
		};
	}

	#showStatus() {
		const { app } = this;
		const row = this.#rows[this.grid.cursor];
		if (!row) return showStatus(app, "No function matches.");
		const weights = { total: [row.total, row.totalBefore], self: [row.self, row.selfBefore] };
		showStatus(app, {
			name: shown(row.name),
			frame: app.profile.frames[row.frame],
			...weights,
			side: app.analysis.side(),
			source: String(row.frame),
		});
	}
}
