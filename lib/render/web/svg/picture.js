// Moves, labels and marks the frames that the file came with.
import { graphic, html } from "./dom.js";
import { find, nameOf } from "./graph.js";
import { shorten } from "../shared/shorten.js";

/** As in lib/render/svg/. */
const PADDING = 3;
const OUTLINED_WIDTH = 3;
/** Above the first row and below the last. */
const BORDER = 4;

export class Picture {
	/** @type {import("./layout.js").Layout | undefined} */
	#drawn;
	/** @type {string[]} The file's colours, once they have been replaced. */
	#fills = [];

	/** @param {SVGSVGElement} svg @param {import("./graph.js").Graph} graph */
	constructor(svg, graph) {
		this.graph = graph;
		this.fontSize = Number(svg.getAttribute("font-size"));
		this.ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
		this.ruler.font = `${this.fontSize}px ${svg.getAttribute("font-family")}`;
		this.rects = graph.element.map((element) => element?.children[1]);
		this.boxOf = new Map(graph.element.map((element, box) => [element, box]));

		const tops = graph.top.filter(Number.isFinite).sort();
		this.top = tops[0] - BORDER;
		this.height = tops[tops.length - 1] + graph.boxHeight + BORDER - this.top;
		this.cursor = graphic("rect", { id: "cursor", height: graph.boxHeight });
		const contents = [...svg.querySelectorAll(".fg-side"), find(svg, "#frames"), this.cursor];
		const shifted = graphic("g", { transform: `translate(0 ${-this.top})` }, ...contents);
		this.element = graphic("svg", { height: this.height }, shifted);
	}

	/** @param {EventTarget | null} target @returns {number} -1 if it is no part of a frame */
	boxAt(target) {
		const element = /** @type {Element} */ (target).closest("#frames > *");
		return (element && this.boxOf.get(element)) ?? -1;
	}

	/** @param {number} box @param {number} room */
	#labelOf(box, room) {
		if (room < this.fontSize / 2) return "";
		const name = nameOf(this.graph, box);
		const usefulEnd = name.length - (this.graph.suffixes[this.graph.frame[box]] ?? 0);
		return shorten(name, (text) => this.ruler.measureText(text).width <= room, usefulEnd);
	}

	/** @param {number} box @param {Element} rect @param {number} left @param {number} width */
	#place(box, rect, left, width) {
		rect.setAttribute("x", left.toFixed(2));
		rect.setAttribute("width", width.toFixed(2));
		rect.classList.toggle("w", width >= OUTLINED_WIDTH);
		rect.nextElementSibling?.remove();
		const label = this.#labelOf(box, width - 2 * PADDING);
		const y = this.graph.top[box] + this.graph.boxHeight / 2 + this.fontSize / 3;
		if (label) rect.after(graphic("text", { x: left + PADDING, y }, label));
	}

	/** @param {import("./layout.js").Layout} layout @param {number} pictureWidth */
	draw(layout, pictureWidth) {
		const { left, width, isAncestor } = layout;
		const old = this.#drawn;
		this.#drawn = layout;
		this.element.setAttribute("width", String(pictureWidth));
		this.rects.forEach((rect, box) => {
			if (!rect) return;
			if (isAncestor[box] !== (old?.isAncestor[box] ?? 0)) rect.classList.toggle("above");
			if (!width[box] !== (old?.width[box] === 0)) this.graph.element[box]?.classList.toggle("fg-out");
			if (width[box] && (width[box] !== old?.width[box] || left[box] !== old.left[box]))
				this.#place(box, rect, left[box], width[box]);
		});
	}

	/** @param {Uint8Array} [matches] */
	highlight(matches) {
		this.rects.forEach((rect, box) => rect?.classList.toggle("match", matches?.[box] === 1));
	}

	/** @param {boolean} totalChange */
	colorBy(totalChange) {
		const isOriginal = totalChange === Boolean(this.graph.totalChange);
		this.graph.change.forEach(([other], box) => {
			this.#fills[box] ??= this.rects[box]?.getAttribute("fill") ?? "";
			this.rects[box]?.setAttribute(
				"fill",
				isOriginal ? this.#fills[box] : `#${other.toString(16).padStart(6, "0")}`,
			);
		});
	}

	/** @param {number} box or -1 */
	moveCursor(box) {
		for (const name of ["x", "y", "width"])
			this.cursor.setAttribute(name, this.rects[box]?.getAttribute(name) ?? "0");
	}
}
