// Source text with figures beside it, of which only the lines in sight are elements.
import { clamp, element, fill, onKeys } from "./dom.js";
import { dropMinorColumns } from "./grid.js";
import { printable } from "../shared/text.js";

/**
 * @typedef {object} Line
 * @property {number} number
 * @property {string} text
 * @property {import("./grid.js").Cell[]} cells none for a line that weighs nothing
 * @property {number} heat from 0 to 1, and down to -1 for a line that got lighter
 * @property {boolean} outside it is not among the function's lines
 *
 * @typedef {object} Contents
 * @property {import("./grid.js").Column[]} columns of the figures
 * @property {number[]} longest by column: the most characters that a cell has
 * @property {boolean} hasText
 * @property {number} lastNumber
 * @property {number} count
 * @property {(index: number) => Line} line
 */

const LINE = 19;
const DIGIT = 7.8;
const LETTER = 7;
const PADDING = 14;
/** The figures leave the text this share of the width, for as long as they have minor columns to give up. */
const TEXT_SHARE = 0.55;
/** A minified script is one line, which a browser would take seconds to lay out. */
const LONGEST_LINE = 2000;
const PAN = 80;
/** @type {Line} */
const NO_LINE = { number: 0, text: "", cells: [], heat: 0, outside: false };

export class Listing {
	cursor = 0;
	/** @type {Contents} */
	#contents = { columns: [], longest: [], hasText: false, lastNumber: 0, count: 0, line: () => NO_LINE };
	/** @type {number[]} By column; 0 for one that is left out. */
	#widths = [];
	/** @type {Map<number, HTMLElement>} By index. They stay as it scrolls, and so does text that is selected in them. */
	#rows = new Map();
	#head = element("div", { class: "titles", role: "row", "aria-rowindex": 1 });
	#body = element("div", { class: "text", role: "rowgroup" });
	element = element("div", { class: "listing", tabindex: 0, role: "grid", "aria-label": "Source" });

	/** @param {() => void} moved */
	constructor(moved) {
		this.moved = moved;
		this.element.append(this.#head, this.#body);
		this.element.addEventListener("scroll", () => this.#fillBody());
		const refit = () => this.element.clientWidth && this.show(this.#contents);
		new ResizeObserver(() => requestAnimationFrame(refit)).observe(this.element);
		this.#body.addEventListener("click", ({ clientY }) =>
			this.moveTo(Math.floor((clientY - this.#body.getBoundingClientRect().top) / LINE)),
		);
		const move =
			(/** @type {number} */ lines, pages = 0) =>
			() =>
				this.moveTo(this.cursor + lines + pages * (this.#inSight - 3));
		onKeys(this.element, {
			"j ArrowDown": move(1),
			"k ArrowUp": move(-1),
			"PageDown Space": move(0, 1),
			PageUp: move(0, -1),
			Home: move(-Infinity),
			End: move(Infinity),
			"h ArrowLeft": () => this.element.scrollBy(-PAN, 0),
			"l ArrowRight": () => this.element.scrollBy(PAN, 0),
		});
	}

	get #inSight() {
		return Math.ceil(this.element.clientHeight / LINE);
	}

	/** @param {number} index @param {boolean} centred or else it scrolls only as far as it must */
	moveTo(index, centred = false) {
		const { element: owner } = this;
		const room = owner.clientHeight - this.#head.offsetHeight - LINE;
		const y = clamp(index, 0, this.#contents.count - 1) * LINE;
		owner.scrollTop = centred ? y - Math.floor(room / LINE / 2) * LINE : clamp(owner.scrollTop, y - room, y);
		this.setCursor(y / LINE);
	}

	/** @param {number} index */
	setCursor(index) {
		this.cursor = index;
		this.#fillBody();
		this.moved();
	}

	/** @param {Contents} contents */
	show(contents) {
		this.#contents = contents;
		this.cursor = clamp(this.cursor, 0, contents.count - 1);
		this.#fitColumns();
		this.#rows.clear();
		fill(this.#body, []);
		this.#body.style.height = `${contents.count * LINE}px`;
		this.#body.style.paddingTop = "";
		this.element.setAttribute("aria-rowcount", String(contents.count + 1));
		this.#fillBody();
	}

	#fitColumns() {
		const { columns, longest, hasText, lastNumber } = this.#contents;
		const fit = (/** @type {string[]} */ words, /** @type {number} */ digits) =>
			Math.ceil(Math.max(...words.map(({ length }) => length * LETTER), digits * DIGIT)) + PADDING;
		// A title has a line for each word.
		const words = columns.map(({ title }) => title.split(/ (?!%)/));
		const widths = words.map((title, i) => fit(title, longest[i]));
		const numbers = fit(["Line"], String(lastNumber).length);
		const room = this.element.clientWidth * (hasText ? 1 - TEXT_SHARE : 1) - numbers;
		dropMinorColumns(columns, widths, room);
		this.#widths = widths;
		const tracks = [...widths.filter(Boolean), numbers].map((width) => `${width}px`);
		this.element.style.setProperty("--columns", tracks.join(" "));
		const titles = [...words.filter((_, i) => widths[i]).map((title) => title.join("\n")), "Line"];
		const headings = titles.map((title) => element("span", { role: "columnheader" }, title));
		fill(this.#head, [element("div", { class: "figures" }, ...headings)]);
	}

	#fillBody() {
		const { count, line } = this.#contents;
		const first = clamp(Math.floor(this.element.scrollTop / LINE), 0, count);
		const end = Math.min(first + this.#inSight + 1, count);
		for (const [index, row] of this.#rows)
			if (index < first || index >= end) {
				row.remove();
				this.#rows.delete(index);
			}
		/** @type {HTMLElement | null} */
		let next = null;
		for (let index = end - 1; index >= first; index--) {
			next = this.#rows.get(index) ?? this.#body.insertBefore(this.#rowElement(line(index), index), next);
			next.setAttribute("aria-selected", String(index === this.cursor));
			this.#rows.set(index, next);
		}
		this.#body.style.paddingTop = `${first * LINE}px`;
		this.element.setAttribute("aria-activedescendant", `line-${this.cursor}`);
	}

	/** @param {Line} line @param {number} index @returns {HTMLElement} */
	#rowElement({ number, text, cells, heat, outside }, index) {
		const figures = this.#widths.flatMap((width, i) =>
			width ? [element("span", { role: "gridcell", class: cells[i]?.tone }, cells[i]?.text)] : [],
		);
		const code = text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
		const row = element(
			"div",
			{
				id: `line-${index}`,
				role: "row",
				class: [outside && "outside", heat < 0 && "lighter"].filter(Boolean).join(" "),
				"aria-rowindex": index + 2,
			},
			element("div", { class: "figures" }, ...figures, element("span", { role: "rowheader" }, String(number))),
			element("code", { role: "gridcell" }, code.split("\t").map(printable).join("\t")),
		);
		row.style.setProperty("--heat", String(Math.abs(heat)));
		return row;
	}
}
