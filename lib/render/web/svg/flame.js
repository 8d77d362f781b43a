// Zoom, search and details for an SVG flame graph, which is complete without them. It is embedded
// as a classic script, since not every browser runs modules in SVG. Keep it ASCII, and give each
// comment lines of its own: lines that start with a slash or a star are left out.

/**
 * A frame as svg-frames.c writes it. `up` is the distance to its parent, or 0 at a root. Its name
 * is the first `length` units of its title, and the last `suffix` of those matter least; a ghost
 * has no length and no element. `hidden` is the weight of children too narrow to draw, and `gap`
 * the weight between it and the sibling before.
 * @typedef {[up: number, weight: number, length: number, suffix?: number, hidden?: number,
 *     gap?: number]} Row
 */

/**
 * Columns by frame, parents first. A part is a side of the graph, or what vanished from one.
 * @typedef {object} Graph
 * @property {number} whole
 * @property {{name: string, first: number, end: number}[]} parts
 * @property {Int32Array} parent -1 at a root
 * @property {Float64Array} start
 * @property {Float64Array} weight
 * @property {Float64Array} hidden
 * @property {Uint32Array} suffix
 * @property {string[]} name
 * @property {(Element | null)[]} element
 */

/** @typedef {{zoom: number, search: string, ignoreCase: boolean}} State `zoom` is -1 for none. */
/** @typedef {{x: string, width: string, label: string}} Placement */

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";
const ELLIPSIS = "\u2026";
const MARGIN = 10;
const PADDING = 3;
const OUTLINED_WIDTH = 3;
const LEAST_CHARACTERS = 3;

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function find(parent, selector) {
	const element = parent.querySelector(selector);
	if (!element) throw new Error(`the graph has no ${selector}`);
	return element;
}

/**
 * @param {Element} frames
 * @param {Element} data
 * @returns {Graph}
 */
function readGraph(frames, data) {
	/** @type {{name: string, rows: Row[]}[]} */
	const parts = JSON.parse(data.textContent);
	const rows = parts.flatMap((part) => part.rows);
	let end = 0;
	/** @type {Graph} */
	const graph = {
		whole: Number(data.getAttribute("data-whole")),
		parts: parts.map((part) => ({ name: part.name, first: end, end: (end += part.rows.length) })),
		parent: Int32Array.from(rows, (row, i) => (row[0] ? i - row[0] : -1)),
		start: new Float64Array(rows.length),
		weight: Float64Array.from(rows, (row) => row[1]),
		suffix: Uint32Array.from(rows, (row) => row[3] ?? 0),
		hidden: Float64Array.from(rows, (row) => row[4] ?? 0),
		name: [],
		element: [],
	};
	const { parent, start, weight } = graph;
	let next = frames.firstElementChild;
	rows.forEach(([up, , length, , , gap = 0], i) => {
		if (up) {
			start[i] = gap + (parent[i - 1] === parent[i] ? start[i - 1] + weight[i - 1] : start[parent[i]]);
		}
		const element = length ? next : null;
		const title = element?.firstElementChild;
		next = element ? element.nextElementSibling : next;
		graph.element.push(element);
		graph.name.push(
			title ? (title.getAttribute("data-name") ?? title.textContent.slice(0, length)) : graph.name[parent[i]],
		);
	});
	return graph;
}

/**
 * The frames that match and, for each part, their weight with a sample counted once, and the
 * weight that might match too but was too narrow to draw.
 * @param {Graph} graph
 * @param {RegExp} pattern
 */
function search(graph, pattern) {
	const matches = new Uint8Array(graph.name.length);
	const covered = new Uint8Array(graph.name.length);
	const shares = graph.parts.map(({ name, first, end }) => {
		let weight = 0;
		let unseen = graph.hidden[first];
		for (let i = first + 1; i < end; i++) {
			const counted = graph.parent[i] > first && covered[graph.parent[i]];
			matches[i] = Number(pattern.test(graph.name[i]));
			covered[i] = Number(counted || matches[i]);
			if (matches[i] && !counted) weight += graph.weight[i];
			if (!covered[i]) unseen += graph.hidden[i];
		}
		return { name, weight, unseen };
	});
	return { matches, shares };
}

/**
 * @param {ReturnType<typeof search>["shares"]} shares
 * @param {number} whole
 */
function describeShares(shares, whole) {
	/** @param {number} weight */
	const percent = (weight) => `${((100 * weight) / whole).toFixed(2)}%`;
	const texts = shares.map(({ name, weight, unseen }) => {
		const bound = unseen ? ` (up to ${percent(weight + unseen)} with undrawn frames)` : "";
		return `${name === "all" ? "" : `${name} `}${percent(weight)}${bound}`;
	});
	return `Matched: ${texts.join(", ")}`;
}

/**
 * As fg_label_fit does, but with the font's true widths.
 * @param {string} name
 * @param {number} suffix
 * @param {(text: string) => boolean} fits
 */
function fitLabel(name, suffix, fits) {
	const keepsLine = name[name.length - suffix] === ":" && fits(ELLIPSIS + name.slice(name.lastIndexOf("/") + 1));
	const useful = keepsLine ? name : name.slice(0, name.length - suffix);
	const whole = [name, useful + ELLIPSIS, useful].find(fits);
	if (whole) return whole;
	const characters = useful.match(/\P{M}\p{M}*/gu) ?? [];
	/** @param {number} count */
	const tail = (count) => ELLIPSIS + characters.slice(-count).join("");
	let [most, tooMany] = [0, characters.length];
	while (most + 1 < tooMany) {
		const count = (most + tooMany) >> 1;
		if (fits(tail(count))) most = count;
		else tooMany = count;
	}
	return most >= LEAST_CHARACTERS ? tail(most) : "";
}

/** @param {Graph} graph */
function stateFromUrl(graph) {
	const fields = new URLSearchParams(location.hash.slice(1));
	const zoom = Number.parseInt(fields.get("zoom") ?? "", 10);
	return {
		zoom: graph.element[zoom] ? zoom : -1,
		search: fields.get("search") ?? "",
		ignoreCase: fields.get("case") === "ignore",
	};
}

/** @param {State} state */
function urlOf(state) {
	const fields = new URLSearchParams();
	if (state.zoom >= 0) fields.set("zoom", String(state.zoom));
	if (state.search) fields.set("search", state.search);
	if (state.ignoreCase) fields.set("case", "ignore");
	const url = new URL(location.href);
	url.hash = String(fields);
	return url;
}

/**
 * @param {Element} parent
 * @param {string} namespace
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function append(parent, namespace, tag, attributes, text = "") {
	const element = document.createElementNS(namespace, tag);
	for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
	element.textContent = text;
	return parent.appendChild(element);
}

/** Moves and marks the frames. */
class Picture {
	/**
	 * @param {SVGSVGElement} svg
	 * @param {Graph} graph
	 */
	constructor(svg, graph) {
		this.graph = graph;
		this.span = svg.viewBox.baseVal.width - 2 * MARGIN;
		this.fontSize = Number(svg.getAttribute("font-size"));
		const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS(HTML, "canvas"));
		this.ruler = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.ruler.font = `${this.fontSize}px ${getComputedStyle(svg).fontFamily}`;
		this.rects = graph.element.map((element) => element?.children[1]);
		/** @type {Map<number, Placement>} Where the frames that have moved were at first. */
		this.homes = new Map();
	}

	/**
	 * @param {Element} rect
	 * @param {Placement} placement
	 */
	place(rect, { x, width, label }) {
		rect.setAttribute("x", x);
		rect.setAttribute("width", width);
		rect.classList.toggle("w", Number(width) >= OUTLINED_WIDTH);
		rect.nextElementSibling?.remove();
		if (!label || !rect.parentElement) return;
		const middle = Number(rect.getAttribute("y")) + Number(rect.getAttribute("height")) / 2;
		const position = { x: Number(x) + PADDING, y: middle + this.fontSize / 3 };
		append(rect.parentElement, SVG, "text", position, label);
	}

	/**
	 * @param {number} i
	 * @param {Element} rect
	 * @param {number} x
	 * @param {number} width
	 */
	move(i, rect, x, width) {
		if (!this.homes.has(i)) {
			this.homes.set(i, {
				x: rect.getAttribute("x") ?? "",
				width: rect.getAttribute("width") ?? "",
				label: rect.nextElementSibling?.textContent ?? "",
			});
		}
		const room = width - 2 * PADDING;
		/** @param {string} text */
		const fits = (text) => this.ruler.measureText(text).width <= room;
		const label = room < this.fontSize / 2 ? "" : fitLabel(this.graph.name[i], this.graph.suffix[i], fits);
		this.place(rect, { x: x.toFixed(2), width: width.toFixed(2), label });
	}

	/** @param {number} target a frame, or -1 for the whole graph */
	zoom(target) {
		const { parent, start, weight, element } = this.graph;
		const above = new Uint8Array(parent.length);
		const inside = new Uint8Array(parent.length);
		for (let i = parent[target]; i >= 0; i = parent[i]) above[i] = 1;
		const scale = this.span / weight[target];
		this.rects.forEach((rect, i) => {
			inside[i] = i === target ? 1 : inside[parent[i]];
			if (!rect) return;
			if (target < 0 || above[i] || inside[i]) element[i]?.removeAttribute("display");
			else element[i]?.setAttribute("display", "none");
			rect.classList.toggle("above", above[i] === 1);
			const home = this.homes.get(i);
			if (above[i]) this.move(i, rect, MARGIN, this.span);
			else if (inside[i]) this.move(i, rect, MARGIN + (start[i] - start[target]) * scale, weight[i] * scale);
			else if (home && this.homes.delete(i)) this.place(rect, home);
		});
	}

	/** @param {Uint8Array} [matches] */
	highlight(matches) {
		this.rects.forEach((rect, i) => rect?.classList.toggle("match", matches?.[i] === 1));
	}
}

/**
 * Adds the controls and the status line, which stay in view as a tall graph scrolls.
 * @param {SVGSVGElement} svg
 * @param {number} em
 */
function addBars(svg, em) {
	const { width, height } = svg.viewBox.baseVal;
	const [topWidth, topHeight, bottomHeight] = [Math.min(width, 29 * em), 3 * em, 2.4 * em];
	const corner = { id: "overlay", x: width - topWidth, width: topWidth, height: topHeight };
	const top = append(svg, SVG, "foreignObject", corner);
	const bottom = append(svg, SVG, "foreignObject", { width, height: bottomHeight });
	const follow = () => {
		const area = svg.getScreenCTM();
		if (!area) return;
		const lowest = Math.min(height, ((visualViewport?.height ?? innerHeight) - area.f) / area.d);
		top.setAttribute("y", String(Math.max(0, -area.f / area.d)));
		bottom.setAttribute("y", String(lowest - bottomHeight));
	};
	addEventListener("scroll", follow);
	addEventListener("resize", follow);
	follow();

	const controls = append(top, HTML, "div", { id: "controls", class: "fg-bar" });
	const status = append(bottom, HTML, "div", { id: "status", class: "fg-bar" });
	const field = { id: "search", placeholder: "Search (regex)", "aria-label": "Search", spellcheck: "false" };
	const toggle = { id: "ignorecase", title: "Ignore case (Ctrl-I)", "aria-label": "Ignore case" };
	return {
		reset: append(controls, HTML, "button", { id: "unzoom" }, "Reset zoom"),
		field: /** @type {HTMLInputElement} */ (append(controls, HTML, "input", field)),
		ignoreCase: append(controls, HTML, "button", toggle, "a=A"),
		details: append(status, HTML, "span", { id: "details" }),
		matched: append(status, HTML, "span", { id: "matched", role: "status" }),
	};
}

/** Holds the state, which lives in the URL, and shows it. */
class Viewer {
	/** @param {SVGSVGElement} svg */
	constructor(svg) {
		const data = find(svg, "#fg-parts");
		const caption = find(svg, "#caption");
		this.frames = find(svg, "#frames");
		this.graph = readGraph(this.frames, data);
		this.picture = new Picture(svg, this.graph);
		this.bars = addBars(svg, this.picture.fontSize);
		this.nameType = data.getAttribute("data-name-type");
		this.caption = caption.textContent;
		/** @type {State} */
		this.state = { zoom: -1, search: "", ignoreCase: false };
		caption.setAttribute("display", "none");
		svg.classList.add("fg-live");
		this.showDetails(-1);
		this.show(stateFromUrl(this.graph));
		// The top of a tall graph is nearly empty. An embedded one must not move the page around it.
		if (document.documentElement === /** @type {Element} */ (svg) && window === window.top) {
			const focus = this.graph.element[this.state.zoom] ?? this.frames.firstElementChild;
			if (focus && focus.getBoundingClientRect().bottom > innerHeight) focus.scrollIntoView({ block: "center" });
		}
	}

	/** @param {State} state */
	show(state) {
		const old = this.state;
		this.state = state;
		if (state.zoom !== old.zoom) this.picture.zoom(state.zoom);
		if (state.search !== old.search || state.ignoreCase !== old.ignoreCase) this.showSearch();
		this.bars.reset.toggleAttribute("hidden", state.zoom < 0);
		this.bars.ignoreCase.setAttribute("aria-pressed", String(state.ignoreCase));
		this.bars.field.value = state.search;
	}

	showSearch() {
		const { field, matched } = this.bars;
		let found;
		let problem = "";
		try {
			const pattern = new RegExp(this.state.search, this.state.ignoreCase ? "i" : "");
			if (this.state.search) found = search(this.graph, pattern);
		} catch (error) {
			problem = /** @type {Error} */ (error).message;
		}
		this.picture.highlight(found?.matches);
		field.setAttribute("aria-invalid", String(Boolean(problem)));
		matched.textContent = found ? describeShares(found.shares, this.graph.whole) : problem;
	}

	/** @param {number} frame or -1 for the caption */
	showDetails(frame) {
		const { details } = this.bars;
		const title = this.graph.element[frame]?.firstElementChild?.textContent;
		details.replaceChildren();
		details.classList.toggle("idle", !title);
		// Two pieces, so that a long name is cut rather than its figures.
		const name = title?.startsWith(this.graph.name[frame]) ? this.graph.name[frame] : title;
		append(details, HTML, "span", {}, title ? `${this.nameType} ${name}` : this.caption);
		append(details, HTML, "span", {}, title?.slice(name?.length));
	}

	/**
	 * @param {Partial<State>} change
	 * @param {boolean} amend whether it belongs to the last step of the history
	 */
	go(change, amend = false) {
		const before = urlOf(this.state);
		this.show({ ...this.state, ...change });
		const url = urlOf(this.state);
		if (url.href === before.href) return;
		try {
			history[amend ? "replaceState" : "pushState"](null, "", url);
		} catch {
			// A sandboxed frame may not write its history, and works without.
		}
	}

	/** @param {Event} event */
	frameAt(event) {
		const element = /** @type {Element} */ (event.target).closest("#frames > *");
		return element ? this.graph.element.indexOf(element) : -1;
	}

	/** @param {MouseEvent} event */
	click(event) {
		const frame = this.frameAt(event);
		if (frame < 0 || (this.graph.element[frame]?.localName === "a" && !event.altKey)) return;
		event.preventDefault();
		this.go({ zoom: this.graph.parent[frame] < 0 && this.graph.name[frame] === "all" ? -1 : frame });
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const { field } = this.bars;
		const command = event.ctrlKey || event.metaKey;
		if (event.key === "F3" || (command ? event.key === "f" : event.key === "/" && event.target !== field)) {
			field.focus({ preventScroll: true });
			field.select();
		} else if (command && event.key === "i") {
			this.go({ ignoreCase: !this.state.ignoreCase });
		} else if (event.key === "Escape") {
			this.go(this.state.search ? { search: "" } : { zoom: -1 });
			field.blur();
		} else {
			return;
		}
		event.preventDefault();
	}

	listen() {
		const { reset, field, ignoreCase } = this.bars;
		// A search is one step of the history, however many keys it took.
		let typed = "";
		field.addEventListener("input", () => {
			this.go({ search: field.value }, typed === location.href);
			typed = location.href;
		});
		field.addEventListener("change", () => (typed = ""));
		reset.addEventListener("click", () => this.go({ zoom: -1 }));
		ignoreCase.addEventListener("click", () => this.go({ ignoreCase: !this.state.ignoreCase }));
		this.frames.addEventListener("click", (event) => this.click(/** @type {MouseEvent} */ (event)));
		this.frames.addEventListener("mouseover", (event) => this.showDetails(this.frameAt(event)));
		this.frames.addEventListener("mouseleave", () => this.showDetails(-1));
		addEventListener("keydown", (event) => this.press(event));
		addEventListener("popstate", () => this.show(stateFromUrl(this.graph)));
	}
}

new Viewer(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg"))).listen();
