// The flat table: a row for each function. A search leaves the rows that match.
import { frameColor } from "./colors.js";
import { sortRows, weightCells, weightColumns } from "./columns.js";
import { actOnSubject, showFrameMenu, showStatus } from "./details.js";
import { element } from "./dom.js";
import { Grid } from "./grid.js";
import { shown } from "../shared/text.js";

export class FunctionTable {
	/** @type {import("./functions.js").FunctionRow[]} */
	#rows = [];

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.grid = new Grid(
			{ "aria-label": "Functions" },
			{
				moved: () => this.#showStatus(),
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

	render() {
		const { analysis, profile, state } = this.app;
		const { functions, matches } = analysis;
		const rows = analysis.keep("function rows", [functions, matches, state.order], () => {
			const found = new Set(profile.frames.filter((_, i) => matches?.[i]).map(({ functionId }) => functionId));
			return sortRows(
				functions.filter(({ frame }) => !matches || found.has(profile.frames[frame].functionId)),
				state.order,
			);
		});
		if (rows !== this.#rows) this.grid.cursor = this.grid.element.scrollTop = 0;
		this.#rows = rows;
		const columns = [
			...weightColumns(analysis, "Self", "self"),
			...weightColumns(analysis, "Total", "total"),
			{ title: "Function", key: "name" },
		];
		this.grid.show({ columns, count: rows.length, order: state.order, row: (index) => this.#row(rows[index]) });
		this.#showStatus();
	}

	/** @param {import("./functions.js").FunctionRow} row */
	#row({ frame, self, selfBefore, total, totalBefore }) {
		const { analysis, profile } = this.app;
		const { module, function: name, file } = profile.frames[frame];
		const whole = analysis.side().total;
		return {
			cells: [
				...weightCells(analysis, [self, selfBefore], whole),
				...weightCells(analysis, [total, totalBefore], whole),
			],
			name: shown(name),
			detail: shown([module, file].filter(Boolean).join("  ")),
			color: frameColor(analysis, frame),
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
		});
	}
}
