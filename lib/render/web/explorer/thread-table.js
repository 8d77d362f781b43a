// The threads of the selected time and box. Choosing rows narrows the selection to them.
import { processColor } from "./colors.js";
import { sortRows, weightCells, weightColumns } from "./columns.js";
import { Grid } from "./grid.js";
import { capitalized, grouped } from "../shared/text.js";
import { lineNoun } from "../shared/units.js";

export class ThreadTable {
	#order = "-total";
	/** @type {number[]} By row. */
	#threads = [];
	#anchor = 0;

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.grid = new Grid(
			{ "aria-label": "Threads", "aria-multiselectable": "true" },
			{
				moved: () => {},
				activated: (index, event) => this.#toggle(index, !!event?.shiftKey),
				sorted: (order) => {
					this.#order = order;
					this.render();
				},
			},
		);
	}

	/** @param {number} index @param {boolean} extend choose all from the row that was toggled last */
	#toggle(index, extend) {
		const chosen = new Set(this.app.state.threads);
		if (extend)
			this.#threads
				.slice(Math.min(index, this.#anchor), Math.max(index, this.#anchor) + 1)
				.forEach((thread) => chosen.add(thread));
		else if (!chosen.delete(this.#threads[index])) chosen.add(this.#threads[index]);
		this.#anchor = index;
		this.app.update({ threads: chosen.size ? [...chosen].sort((a, b) => a - b) : null });
	}

	render() {
		const { analysis, profile, state } = this.app;
		const { rows: tallied, total: whole } = analysis.threads;
		const rows = sortRows(
			tallied.map((row) => ({ ...row, name: profile.threads[row.thread].name })),
			this.#order,
		);
		const chosen = new Set(state.threads);
		this.#threads = rows.map(({ thread }) => thread);
		const counted = { title: `${capitalized(lineNoun(analysis.metric))}s`, key: "count" };
		/** @param {number} index */
		const row = (index) => {
			const { thread, name, count, total, totalBefore } = rows[index];
			const cells = [{ text: grouped(count) }, ...weightCells(analysis, [total, totalBefore], whole)];
			return { cells, name, color: processColor(profile.threads[thread].process), chosen: chosen.has(thread) };
		};
		const columns = [counted, ...weightColumns(analysis, "Weight", "total"), { title: "Thread", key: "name" }];
		this.grid.show({ columns, count: rows.length, order: this.#order, row });
	}
}
