// The threads of the selected time and box. Choosing rows narrows the selection to them.
import { processColor } from "./colors.js";
import { sortRows, weightCells, weightColumns } from "./columns.js";
import { Grid } from "./grid.js";
import { capitalized, grouped } from "../shared/text.js";
import { threadFinder } from "./timeline-rows.js";
import { lineNoun } from "../shared/units.js";

export class ThreadTable {
	#order = "-total";
	/** @type {number[]} By row. */
	#threads = [];
	/** The thread that was toggled last. */
	#anchor = -1;

	/** @param {import("./app.js").App} app @param {(thread: number) => void} moved is told where the cursor goes */
	constructor(app, moved) {
		this.app = app;
		this.grid = new Grid(
			{ "aria-label": "Threads", "aria-multiselectable": "true" },
			{
				moved: (index) => moved(this.#threads[index]),
				activated: (index, event) => this.#toggle(index, !!event?.shiftKey),
				sorted: (order) => {
					this.#order = order;
					this.render();
				},
			},
		);
	}

	/**
	 * Moves the cursor to the first of them, unless it is on one.
	 * @param {number[]} threads
	 */
	moveTo(threads) {
		const wanted = new Set(threads);
		const first = this.#threads.findIndex((thread) => wanted.has(thread));
		if (first >= 0 && !wanted.has(this.#threads[this.grid.cursor])) this.grid.moveTo(first);
	}

	/** @param {number} index @param {boolean} extend choose all from the thread that was toggled last */
	#toggle(index, extend) {
		const chosen = new Set(this.app.state.threads);
		const from = this.#threads.indexOf(this.#anchor);
		if (extend && from >= 0)
			for (const thread of this.#threads.slice(Math.min(index, from), Math.max(index, from) + 1))
				chosen.add(thread);
		else if (!chosen.delete(this.#threads[index])) chosen.add(this.#threads[index]);
		this.#anchor = this.#threads[index];
		this.app.update({ threads: chosen.size ? [...chosen].sort((a, b) => a - b) : null });
	}

	render() {
		const { analysis, profile, state } = this.app;
		const { rows: tallied, total: whole } = analysis.threads;
		const isFound = threadFinder(analysis);
		const rows = sortRows(
			tallied
				.filter(({ thread }) => isFound(thread))
				.map((row) => ({ ...row, name: profile.threads[row.thread].name })),
			this.#order,
		);
		const chosen = new Set(state.threads);
		this.#threads = rows.map(({ thread }) => thread);
		const counted = { title: `${capitalized(lineNoun(analysis.metric))}s`, key: "count", minor: true };
		/** @param {number} index */
		const row = (index) => {
			const { thread, count, total, totalBefore } = rows[index];
			const { title, ids, process } = profile.threads[thread];
			const cells = [{ text: grouped(count) }, ...weightCells(analysis, [total, totalBefore], whole)];
			const color = analysis.hasStates ? "" : processColor(process);
			return { cells, name: title, suffix: ids, color, chosen: chosen.has(thread) };
		};
		const columns = [counted, ...weightColumns(analysis, "Weight", "total"), { title: "Thread", key: "name" }];
		this.grid.show({ columns, count: rows.length, order: this.#order, row });
	}
}
