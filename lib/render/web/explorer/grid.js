// A table of any length, of which only the rows in sight are elements.
import { ACCENT } from "./colors.js";
import { button, clamp, element, fill, onKeys, refill, swatch } from "./dom.js";
import { nameElement } from "./names.js";
import { fitText } from "./surface.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [key] makes its heading a button that sorts
 * @property {number | boolean} [minor] where there is little room it is left out, the greatest first
 *
 * @typedef {{text: string, share?: number, tone?: string}} Cell
 *
 * @typedef {object} Row A cell for each column but the last, which is the name's.
 * @property {Cell[]} cells
 * @property {string} name
 * @property {number} [usefulEnd] of the name; see shared/shorten.js
 * @property {string} [suffix] follows the name, and is never cut
 * @property {string} [detail]
 * @property {string} color
 * @property {number} [depth]
 * @property {boolean} [open] undefined if it cannot be opened
 * @property {boolean} [chosen] undefined if rows are not chosen apart from the cursor
 * @property {boolean} [match]
 * @property {boolean} [matchInside] it is closed over a match
 *
 * @typedef {object} Table
 * @property {Column[]} columns
 * @property {number} count
 * @property {(index: number) => Row} row
 * @property {string} [order] the key that sorts it, after "-" if it descends
 *
 * @typedef {{top: number, cursor: number}} Place
 *
 * @typedef {object} Listener
 * @property {(index: number) => void} moved
 * @property {(index: number, event?: MouseEvent) => void} activated by Enter, a double click, or a click on a twisty or check box
 * @property {(order: string) => void} [sorted]
 * @property {(index: number, point: import("./dom.js").Point) => void} [menu]
 */

const ROW = 26;
const INDENT = 14;
const DIGIT = 8.3;
const LETTER = 7.2;
const LEAST_NAME = 280;
/** In a narrower table a name has a line to itself, over its figures. */
const LEAST_WIDE = 560;
const STACKED_ROW = 44;
const PADDING = 16;

/**
 * Sets their widths to 0, until the rest fit.
 * @param {Column[]} columns
 * @param {number[]} widths
 * @param {number} room
 */
export function dropMinorColumns(columns, widths, room) {
	const minors = columns.map(({ minor = 0 }) => Number(minor));
	for (let most = Math.max(0, ...minors); most && widths.reduce((sum, width) => sum + width, 0) > room; most--)
		minors.forEach((minor, i) => minor === most && (widths[i] = 0));
}

export class Grid {
	cursor = 0;
	/** @type {Table} */
	#table = { columns: [], count: 0, row: () => ({ cells: [], name: "", color: "" }) };
	/** @type {number[]} By column; 0 for one that is left out. */
	#widths = [];
	#rowHeight = ROW;
	#head = element("div", { class: "head", role: "row", "aria-rowindex": 1 });
	#body = element("div", { class: "body", role: "rowgroup" });

	/** @param {Record<string, string>} attributes @param {Listener} listener */
	constructor(attributes, listener) {
		this.listener = listener;
		this.element = element(
			"div",
			{ class: "grid", tabindex: 0, role: "grid", ...attributes },
			this.#head,
			this.#body,
		);
		this.element.addEventListener("scroll", () => this.#fillBody());
		new ResizeObserver(() =>
			requestAnimationFrame(() => this.element.isConnected && this.show(this.#table)),
		).observe(this.element);
		this.#body.addEventListener("click", (event) => this.#click(event));
		this.#body.addEventListener("mousedown", (event) => {
			// A double click or Shift would select text.
			if (event.detail > 1 || event.shiftKey) event.preventDefault();
		});
		this.#body.addEventListener("contextmenu", (event) => {
			if (!listener.menu) return;
			event.preventDefault();
			this.moveTo(this.#indexAt(event));
			listener.menu(this.cursor, event);
		});
		const move =
			(/** @type {number} */ rows, pages = 0) =>
			() =>
				this.moveTo(this.cursor + rows + pages * (this.#inSight - 2));
		onKeys(this.element, {
			"j ArrowDown": move(1),
			"k ArrowUp": move(-1),
			PageDown: move(0, 1),
			PageUp: move(0, -1),
			Home: move(-Infinity),
			End: move(Infinity),
			"Enter Space": () =>
				document.activeElement === this.element && this.#table.count > 0 && listener.activated(this.cursor),
		});
	}

	get #inSight() {
		return Math.ceil(this.element.clientHeight / this.#rowHeight);
	}

	/** @param {MouseEvent} event */
	#indexAt(event) {
		return Math.floor((event.clientY - this.#body.getBoundingClientRect().top) / this.#rowHeight);
	}

	/** @param {MouseEvent} event */
	#click(event) {
		const acts =
			event.detail === 2 ||
			this.element.hasAttribute("aria-multiselectable") ||
			/** @type {Element} */ (event.target).matches(".twisty");
		this.element.focus();
		this.moveTo(this.#indexAt(event));
		if (acts) this.listener.activated(this.cursor, event);
	}

	/** @param {number} index */
	moveTo(index) {
		if (!this.#table.count) return;
		this.cursor = clamp(index, 0, this.#table.count - 1);
		this.reveal();
		this.listener.moved(this.cursor);
	}

	/** Scrolls as far as it takes to see the cursor. */
	reveal() {
		this.element.scrollTop = clamp(
			this.element.scrollTop,
			(this.cursor + 1) * this.#rowHeight + this.#head.offsetHeight - this.element.clientHeight,
			this.cursor * this.#rowHeight,
		);
		this.#fillBody();
	}

	/** @returns {Place} */
	get place() {
		return { top: this.element.scrollTop, cursor: this.cursor };
	}

	/**
	 * The place at which another row has the cursor, as high in the window as it is now.
	 * @param {number} cursor
	 * @returns {Place}
	 */
	placeAt(cursor) {
		return { top: this.element.scrollTop + (cursor - this.cursor) * this.#rowHeight, cursor };
	}

	/** @param {Table} table @param {Place | false} [place] to go to */
	show(table, place) {
		this.#table = table;
		this.cursor = clamp((place || this).cursor, 0, table.count - 1);
		this.#widths = [];
		this.#rowHeight = this.element.classList.toggle("stacked", this.element.clientWidth < LEAST_WIDE)
			? STACKED_ROW
			: ROW;
		this.#body.style.height = `${table.count * this.#rowHeight}px`;
		if (place) {
			// The padding of a longer table would hold the scroll where it was.
			this.#body.style.paddingTop = "";
			this.element.scrollTop = place.top;
		}
		this.element.setAttribute("aria-rowcount", String(table.count + 1));
		this.#fillBody();
	}

	/**
	 * Columns only widen while one table is shown, so that scrolling does not shake them.
	 * @param {Row[]} rows
	 */
	#fitColumns(rows) {
		const { columns, order = "" } = this.#table;
		const stacked = this.#rowHeight === STACKED_ROW;
		const widths = columns.slice(0, -1).map(({ title }, i) => {
			const lines = stacked ? title.split(/ (?!%)/) : [title];
			const longest = Math.max(
				...lines.map((line) => (line.length + 1) * LETTER),
				...rows.map(({ cells }) => cells[i].text.length * DIGIT),
			);
			return Math.max(this.#widths[i] ?? 0, Math.ceil(longest) + (stacked ? PADDING / 2 : PADDING));
		});
		const room = this.element.clientWidth - (stacked ? 0 : LEAST_NAME);
		dropMinorColumns(columns, widths, room);
		if (String(widths) === String(this.#widths)) return;
		this.#widths = widths;
		const tracks = widths.filter(Boolean).map((width) => (stacked ? `minmax(0, ${width}fr)` : `${width}px`));
		this.element.style.setProperty("--columns", [...tracks, stacked ? "" : "minmax(0, 1fr)"].join(" "));
		const visible = columns.filter((_, i) => widths[i] !== 0);
		const sorting = visible.find(({ key }) => key && key === order.replace("-", ""));
		refill(
			this.#head,
			visible.map((column) => this.#heading(column, column === sorting, column === columns.at(-1))),
		);
	}

	/** @param {Column} column @param {boolean} sorts @param {boolean} isName */
	#heading({ title, key }, sorts, isName) {
		const descends = this.#table.order?.startsWith("-");
		const next = (sorts ? descends : isName) ? `${key}` : `-${key}`;
		const attributes = {
			role: "columnheader",
			class: isName ? "" : "number",
			"aria-sort": sorts ? (descends ? "descending" : "ascending") : undefined,
		};
		return element("div", attributes, key ? button(title, () => this.listener.sorted?.(next)) : title);
	}

	#rowsInSight() {
		const { count, row } = this.#table;
		const first = clamp(Math.floor(this.element.scrollTop / this.#rowHeight), 0, count);
		const rows = Array.from({ length: Math.min(count - first, this.#inSight + 1) }, (_, i) => row(first + i));
		this.#fitColumns(rows);
		// Deep rows move left together, and closer, to keep their names in sight.
		const { clientWidth } = this.element;
		const room =
			this.#rowHeight === ROW
				? this.#widths.reduce((left, width) => left - width, clientWidth) / 2
				: clientWidth / 4;
		const depths = rows.map(({ depth = 0 }) => depth);
		const shift = clamp(Math.max(...depths) - Math.floor(room / INDENT), 0, Math.min(...depths));
		const indent = Math.min(INDENT, room / Math.max(Math.max(...depths) - shift, 1));
		return { first, rows, indentOf: (/** @type {Row} */ { depth = 0 }) => (depth - shift) * indent };
	}

	#fillBody() {
		const { first, rows, indentOf } = this.#rowsInSight();
		this.#body.style.paddingTop = `${first * this.#rowHeight}px`;
		fill(
			this.#body,
			rows.map((row, i) => this.#rowElement(row, first + i, indentOf(row))),
		);
		this.element.setAttribute("aria-activedescendant", `row-${this.cursor}`);
	}

	/** @param {Row} row @param {number} index @param {number} indent */
	#rowElement(
		{ cells, name, usefulEnd, suffix, detail, color, depth, open, chosen, match, matchInside },
		index,
		indent,
	) {
		const figures = cells
			.filter((_, i) => this.#widths[i])
			.map(({ text, share, tone = "" }) => {
				const meter = share ? element("i", { class: "meter" }) : null;
				if (meter) meter.style.scale = `${Math.min(share ?? 0, 1)} 1`;
				return element("div", { role: "gridcell", class: `number ${tone}` }, meter, element("span", {}, text));
			});
		const twisty = (depth !== undefined || chosen !== undefined) && element("i", { class: "twisty" });
		const names = [
			nameElement(name, usefulEnd),
			suffix && element("span", { class: "id muted" }, suffix),
			matchInside &&
				element("i", { class: "inside", role: "img", "aria-label": "Holds a match", title: "Holds a match" }),
			detail && element("span", { class: "name detail" }, detail),
		];
		const label = element("div", { role: "gridcell", title: name }, twisty, color && swatch(color), ...names);
		label.style.marginLeft = `${indent}px`;
		const attributes = {
			id: `row-${index}`,
			role: "row",
			class: [index % 2 && "odd", index === this.cursor && "cursor", match && "match"].filter(Boolean).join(" "),
			"aria-rowindex": index + 2,
			"aria-level": depth === undefined ? depth : depth + 1,
			"aria-expanded": open,
			"aria-selected": chosen ?? index === this.cursor,
		};
		return element("div", attributes, ...figures, label);
	}

	/**
	 * Of the rows in sight.
	 * @param {import("./theme.js").Theme} theme
	 */
	picture(theme) {
		const { rows, indentOf } = this.#rowsInSight();
		const width = Math.max(
			this.element.clientWidth,
			this.#widths.reduce((sum, size) => sum + size, LEAST_NAME),
		);
		const titles = this.#table.columns.map(({ title }) => ({ text: title }));
		/** @type {Row[]} */
		const all = [{ cells: titles, name: titles[titles.length - 1].text, color: "" }, ...rows];
		/** @param {import("./surface.js").Pen} pen */
		const paint = (pen) =>
			all.forEach((row, i) => {
				const y = (i + 0.5) * ROW;
				Object.assign(pen, {
					fillStyle: row.chosen ? ACCENT : theme.ink,
					globalAlpha: row.chosen ? 0.2 : i % 2 ? 0 : 0.04,
				});
				pen.fillRect(0, i * ROW, width, ROW);
				Object.assign(pen, { fillStyle: i ? theme.ink : theme.muted, globalAlpha: 1, textAlign: "right" });
				let x = 0;
				this.#widths.forEach(
					(size, column) => size && pen.fillText(row.cells[column].text, (x += size) - 8, y),
				);
				x += 8 + (i && indentOf(row));
				pen.textAlign = "left";
				pen.fillText(
					fitText(pen, [row.name, row.suffix, row.detail].filter(Boolean).join("   "), width - x - 16),
					x + 16,
					y,
				);
				pen.fillStyle = row.color || "transparent";
				pen.fillRect(x, y - 5, 10, 10);
			});
		return { width, height: all.length * ROW, paint };
	}
}
