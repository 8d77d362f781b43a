// A canvas that is as large as its window on a taller picture, and text on canvases.
import { byId, element } from "./dom.js";

export const FONT = "12px system-ui, sans-serif";

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * Clears a canvas, at the screen's resolution.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function penFor(canvas, width, height, scale = devicePixelRatio) {
	const [columns, rows] = [width, height].map((size) => Math.max(Math.round(size * scale), 1));
	if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
	const pen = /** @type {Pen} */ (canvas.getContext("2d"));
	pen.setTransform(scale, 0, 0, scale, 0, 0);
	pen.clearRect(0, 0, width + 1, height + 1);
	return Object.assign(pen, { font: FONT, textBaseline: "middle", textAlign: "left", globalAlpha: 1 });
}

export class Surface {
	canvas = element("canvas");
	#below = element("div");

	/** @param {string} name @param {() => void} scrolled @param {() => void} resized */
	constructor(name, scrolled, resized) {
		this.element = element(
			"div",
			{ class: "surface", tabindex: 0, role: "application", "aria-label": name },
			this.canvas,
			this.#below,
		);
		this.element.addEventListener("scroll", scrolled);
		let known = "";
		new ResizeObserver(() => {
			const size = `${this.width} ${this.height}`;
			// Painting here could change the size again.
			if (size !== known) requestAnimationFrame(() => this.element.isConnected && resized());
			known = size;
		}).observe(this.element);
	}

	get width() {
		return this.element.clientWidth;
	}

	get height() {
		return this.element.clientHeight;
	}

	get top() {
		return this.element.scrollTop;
	}

	/**
	 * Calls `point` as the pointer moves, and again when a scroll moves the picture under its tooltip.
	 * @param {(event: PointerEvent) => void} point
	 */
	onPoint(point) {
		/** @type {PointerEvent | null} */
		let last = null;
		this.canvas.addEventListener("pointermove", (event) => point((last = event)));
		this.canvas.addEventListener("pointerleave", () => (last = null));
		this.element.addEventListener("scroll", () => last && !byId("tip").hidden && point(last));
	}

	/** @param {number} height of the whole picture */
	extend(height) {
		const showing = Math.min(height, this.height);
		Object.assign(this.canvas.style, { width: `${this.width}px`, height: `${showing}px` });
		this.#below.style.height = `${height - showing}px`;
	}

	pen() {
		return penFor(this.canvas, this.width, this.canvas.clientHeight);
	}
}

/**
 * The text, or as much of its start as fits, with "…"; nothing if that is too little to read.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} room
 */
export function fitText(pen, text, room) {
	const characters = [...text.slice(0, 1000)];
	let width = pen.measureText(characters.join("")).width;
	if (width <= room) return text;
	for (let count = characters.length; ; ) {
		count = Math.min(count - 1, Math.floor((count * room) / width));
		if (count < 3) return "";
		const cut = `${characters.slice(0, count).join("")}…`;
		width = pen.measureText(cut).width;
		if (width <= room) return cut;
	}
}
