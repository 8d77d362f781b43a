// The page around the frames: the title, legend and controls above them and the status below, all in sight while the
// frames scroll between. It replaces the file's own texts, which cannot wrap or stay put.
import { graphic, html } from "./dom.js";
import { find } from "./graph.js";

/** Of the window's height: what a graph inside another page takes at most, so that both of its bars can be seen. */
const EMBEDDED_SHARE = 0.8;
/** Rows of callers that are shown with a frame that has been scrolled to. */
const CONTEXT_ROWS = 3;

/** @param {Element} legend */
function legendItems(legend) {
	return Array.from(legend.querySelectorAll("circle"), (circle) => {
		const swatch = html("i", { class: circle.getAttribute("class") ?? "" });
		swatch.style.background = circle.getAttribute("fill") ?? "";
		return html("span", {}, swatch, circle.nextElementSibling?.textContent ?? "");
	});
}

/** @param {string} id @param {string} label @param {string} title */
const button = (id, label, title) => html("button", { id, title, type: "button" }, label);

export class Shell {
	reset = button("unzoom", "Reset zoom", "Show the whole graph (Escape)");
	field = html("input", {
		id: "search",
		placeholder: "Search (regex)",
		"aria-label": "Search",
		spellcheck: "false",
		autocapitalize: "off",
	});
	ignoreCase = button("ignorecase", "a=A", "Ignore case (Ctrl-I)");
	literal = button("literal", '"ab"', "Search for the text as typed, not for a pattern");
	selfChange = button("self-change", "Self change", "Colour each frame by the change of its own weight");
	totalChange = button("total-change", "Total change", "Colour each frame by its change with its callees");
	details = html("div", { id: "details", "aria-live": "polite" });
	matched = html("div", { id: "matched", role: "status" });

	/**
	 * @param {SVGSVGElement} svg
	 * @param {import("./graph.js").Graph} graph
	 * @param {import("./picture.js").Picture} picture
	 */
	constructor(svg, graph, picture) {
		this.svg = svg;
		this.graph = graph;
		this.picture = picture;
		this.isDocument = document.documentElement === /** @type {Element} */ (svg);
		this.isAlone = this.isDocument && window === window.top;
		this.fileWidth = Number(svg.getAttribute("width"));
		this.caption = find(svg, "#caption").textContent;

		const label = "Frames: the arrow keys move, Enter zooms";
		this.stage = html(
			"div",
			{ id: "stage", tabindex: 0, role: "application", "aria-label": label },
			picture.element,
		);
		this.scroller = html("div", { id: "scroller", tabindex: -1 }, this.stage);
		this.bars = [this.#header(), html("div", { id: "status" }, this.details, this.matched)];
		const page = html("div", { id: "shell" }, this.bars[0], this.scroller, this.bars[1]);
		for (const text of svg.querySelectorAll(":scope > :is(text, #legend)")) text.remove();
		svg.append(graphic("foreignObject", { width: "100%", height: "100%" }, page));
		svg.removeAttribute("viewBox");
		svg.classList.add("fg-live", this.isDocument ? "fg-document" : "fg-inline");
		// It cannot be in the file: a parser of HTML would end the SVG at it.
		if (this.isAlone)
			svg.append(html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
	}

	#header() {
		const [title, subtitle, legend] = ["#title", "#subtitle", "#legend"].map((id) => this.svg.querySelector(id));
		const controls = html("div", { id: "controls" }, this.reset, this.field, this.ignoreCase, this.literal);
		const header = html("div", { id: "header" }, html("div", { id: "title" }, title?.textContent ?? ""), controls);
		if (subtitle) header.append(html("div", { id: "subtitle" }, subtitle.textContent));
		const keys = this.graph.differential ? [html("span", {}, this.selfChange, this.totalChange)] : [];
		if (this.graph.butterfly) keys.push(html("span", {}, "▲ callers, ▼ callees of the pivot"));
		if (legend) keys.push(...legendItems(legend));
		if (keys.length) header.append(html("div", { id: "legend" }, ...keys));
		return header;
	}

	get pictureWidth() {
		return this.graph.fitsWindow ? this.scroller.clientWidth : this.fileWidth;
	}

	/** Asks the page around the graph for the height that it needs. */
	fitHeight() {
		if (this.isAlone) return;
		const needed = this.bars.reduce((sum, bar) => sum + bar.offsetHeight, this.picture.height + 2);
		const height = Math.min(needed, EMBEDDED_SHARE * (this.isDocument ? screen.availHeight : innerHeight));
		// An <object> takes its proportions from these attributes.
		if (this.isDocument) this.svg.setAttribute("height", String(Math.ceil((height * this.fileWidth) / innerWidth)));
		else this.svg.style.height = `${Math.ceil(height)}px`;
	}

	/** @param {string} name @param {string} figures two pieces, so that a long name is cut and not its figures */
	showDetails(name, figures) {
		this.details.replaceChildren(
			...(name ? [html("span", { class: "fg-name" }, name)] : []),
			html("span", {}, figures),
		);
		this.details.classList.toggle("idle", !name);
		// It only grows, so that the frames keep still under the pointer.
		this.details.style.minHeight = `${this.details.offsetHeight}px`;
	}

	/**
	 * Scrolls a box to a share of the way down the view, or else as little as shows it.
	 * @param {number} box
	 * @param {number} [place]
	 */
	reveal(box, place) {
		const { scroller, graph } = this;
		const margin = Math.min(CONTEXT_ROWS * graph.boxHeight, scroller.clientHeight / 3);
		const atTop = graph.top[box] - this.picture.top - margin;
		const atBottom = atTop + 2 * margin + graph.boxHeight - scroller.clientHeight;
		scroller.scrollTop =
			place === undefined
				? Math.min(Math.max(scroller.scrollTop, atBottom), atTop)
				: atTop + (atBottom - atTop) * place;
	}
}
