// The source pane: one function's lines with their weights, under any view.
import { weightCells, weightColumns } from "./columns.js";
import { figuresOf } from "./details.js";
import { byId, clamp, element, fill, onDrag, onKeys } from "./dom.js";
import { Listing } from "./listing.js";
import { nameAndDetail, nameElement, ownName } from "./names.js";
import { annotate, hottestFrame } from "./source-lines.js";
import { parseSource } from "./state.js";
import { counted, shown } from "../shared/text.js";

/**
 * @typedef {import("./display.js").Frame} Frame
 * @typedef {import("./functions.js").FunctionRow} Row
 * @typedef {import("./source-lines.js").Annotation} Annotation
 */

/** In shares of the room that it has with the view. */
const HEIGHT = { least: 0.25, most: 0.9, step: 0.05 };

/** @param {string} text */
const command = (text) => element("code", {}, text);

/**
 * What the pane lacks and how to get it, or why it cannot be trusted.
 * @param {import("./profile.js").Profile} profile
 * @param {Frame} frame
 * @returns {import("./dom.js").Child[]}
 */
function noteOn({ frames, sources }, { file }) {
	const source = sources.get(file);
	if (source) return source.warning ? [source.warning] : [];
	if (file && sources.size)
		return [
			"This file was left out of the page. To have it, add ",
			command("--source-dir"),
			" with a folder that holds the source as it was built.",
		];
	if (file)
		return [
			"This page holds no source text. For that, make it with ",
			command("fg-render --embed-source"),
			" in the source's folder, or name that with ",
			command("--source-dir"),
			".",
		];
	if (frames.some((frame) => frame.file))
		return ["This function has no source lines. They need debug information, as from ", command("cc -g"), "."];
	return [
		"This profile has no source lines. Build with debug information, and make the page from the recording with ",
		command("fg-render --embed-source"),
		", or for the lines without their text with ",
		command("fg-collapse --full --labels time --lines"),
		".",
	];
}

/**
 * By row: how strongly it is tinted. That is by its total, or in a difference by the change of that.
 * @param {Row[]} rows
 * @param {boolean} differential
 */
function heatsOf(rows, differential) {
	const amountOf = (/** @type {Row} */ { total, totalBefore }) => (differential ? total - totalBefore : total);
	const most = rows.reduce((greatest, row) => Math.max(greatest, Math.abs(amountOf(row))), 0) || 1;
	return (/** @type {Row} */ row) => Math.sign(amountOf(row)) * Math.sqrt(Math.abs(amountOf(row)) / most);
}

/**
 * Self and total give up their minor columns together, and a change's amount goes before the two that it follows from.
 * @param {import("./analysis.js").Analysis} analysis
 */
function columnsOf(analysis) {
	return ["Self", "Total"]
		.flatMap((title) => weightColumns(analysis, title, ""))
		.map(({ title, minor }) => ({ title, minor: minor && (title.endsWith("change") ? 2 : 1) }));
}

export class SourcePane {
	element = byId("source");
	listing = new Listing(() => this.#showRank());
	/** What it shows now: the state's `source`, and the weights. */
	#shown = { source: "", annotation: /** @type {Annotation | null} */ (null) };
	/** @type {number[]} By index in the listing: the line's number. */
	#numbers = [];

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.element.append(this.listing.element);
		// Else it keeps its height, so that the view stays still as the selection moves.
		this.element.classList.toggle("no-lines", !app.profile.frames.some(({ file }) => file));
		byId("hotter").addEventListener("click", () => this.step(-1));
		byId("cooler").addEventListener("click", () => this.step(1));
		byId("source-close").addEventListener("click", () => this.close());
		onKeys(this.element, { Escape: () => this.close() });
		const grip = byId("grip");
		const share = () => this.element.offsetHeight / byId("stage").offsetHeight;
		onDrag(grip, (from) => ({
			move: ({ y }) => this.#resize(share() - (y - from.y) / byId("stage").offsetHeight),
			end: () => {},
		}));
		onKeys(grip, {
			"k ArrowUp": () => this.#resize(share() + HEIGHT.step),
			"j ArrowDown": () => this.#resize(share() - HEIGHT.step),
		});
	}

	/** As it does in a narrow window. */
	get coversView() {
		return !this.element.hidden && getComputedStyle(this.element).position === "absolute";
	}

	/** @param {number} share */
	#resize(share) {
		const percent = 100 * clamp(share, HEIGHT.least, HEIGHT.most);
		this.element.style.flexBasis = `${percent}%`;
		byId("grip").setAttribute("aria-valuenow", percent.toFixed());
	}

	/** @param {string | undefined} source as the state has it; without one, the hottest function */
	open(source) {
		this.app.update({ source: source || String(hottestFrame(this.app.analysis)) });
		this.app.view.grid?.reveal();
		(this.listing.element.hidden ? byId("source-close") : this.listing.element).focus();
	}

	close() {
		this.app.update({ source: "" });
		this.app.view.focus();
	}

	toggle() {
		if (this.app.state.source) this.close();
		else this.open(this.app.subject?.source);
	}

	/**
	 * The change of state by which an open pane goes along to what the user selects.
	 * @param {string | undefined} source
	 */
	following(source) {
		return this.app.state.source && source ? { source } : {};
	}

	/** Goes along to the row that the user has moved to. Back undoes a run of such moves as one. */
	followRow() {
		const { app } = this;
		if (app.state.source) app.update(this.following(app.subject?.source), "select");
	}

	/** The numbers of the lines that weigh something, hottest first. */
	get #ranked() {
		return [...(this.#shown.annotation?.lines.keys() ?? [])];
	}

	/** @param {number} by 1 for the next cooler line, or -1; from a line without weight, both lead to the hottest */
	step(by) {
		const ranked = this.#ranked;
		const rank = ranked.indexOf(this.#numbers[this.listing.cursor]);
		const line = ranked.at(rank < 0 ? 0 : (rank + by) % ranked.length);
		if (line !== undefined) this.listing.moveTo(this.#numbers.indexOf(line), true);
	}

	#showRank() {
		const ranked = this.#ranked;
		const rank = ranked.indexOf(this.#numbers[this.listing.cursor]) + 1;
		byId("source-steps").hidden = !ranked.length;
		byId("rank").textContent = rank ? `${rank} of ${ranked.length}` : counted(ranked.length, "line");
	}

	render() {
		const { analysis, profile, state } = this.app;
		const old = this.#shown;
		const at = parseSource(profile, state.source);
		const frame = at && profile.frames[at.frame];
		const annotation = frame && annotate(analysis, frame.functionId);
		this.#shown = { source: state.source, annotation };
		this.element.hidden = !frame;
		byId("annotate").setAttribute("aria-pressed", String(!!frame));
		if (!frame || !annotation || (old.source === state.source && old.annotation === annotation)) return;
		const wasAt = this.#numbers[this.listing.cursor];
		this.#renderHeading(frame, annotation);
		this.#renderListing(frame, annotation);
		const kept = old.source === state.source && old.annotation?.all ? this.#numbers.indexOf(wasAt) : -1;
		if (kept >= 0) this.listing.setCursor(kept);
		else this.listing.moveTo(this.#numbers.indexOf(at.line ?? this.#ranked[0] ?? frame.line), true);
	}

	/** @param {Frame} frame @param {Annotation} annotation */
	#renderHeading(frame, { all, whole, zoom }) {
		const { app } = this;
		const { name, usefulEnd } = nameAndDetail(frame);
		const source = app.profile.sources.get(frame.file);
		const path = source?.path || shown(frame.file || frame.module);
		const within = zoom?.frame ? ["within ", nameElement(...ownName(zoom.frame))] : ["in all calls"];
		const weights = all && { total: [all.total, all.totalBefore], self: [all.self, all.selfBefore] };
		fill(byId("source-name"), [
			nameElement(name, usefulEnd),
			element("span", { class: "path muted", title: path }, element("bdi", { dir: "ltr" }, path)),
		]);
		fill(byId("source-sum"), [
			...(weights ? figuresOf(app, weights, whole, "span") : [element("span", {}, "No weight in the selection")]),
			element("span", { class: "within" }, ...within),
		]);
		const note = noteOn(app.profile, frame);
		fill(byId("source-note"), note);
		Object.assign(byId("source-note"), { hidden: !note.length, className: source ? "warning" : "" });
		this.listing.element.hidden = !frame.file;
	}

	/**
	 * With text it lists the whole file, and without only the lines that weigh something.
	 * @param {Frame} frame
	 * @param {Annotation} annotation
	 */
	#renderListing({ file, functionId }, { lines, whole }) {
		const { analysis, profile } = this.app;
		const source = profile.sources.get(file);
		const text = analysis.keep("source text", [source], () => linesOfText(source?.text));
		const beyond = [...lines.keys()].filter((number) => number > text.length).sort((a, b) => a - b);
		const numbers = [...(lines.has(0) ? [0] : []), ...text.map((_, i) => i + 1), ...beyond];
		this.#numbers = numbers;
		const own = profile.frames.flatMap((frame) => (frame.functionId === functionId && frame.line) || []);
		own.sort((a, b) => a - b);
		const heatOf = heatsOf([...lines.values()], profile.differential);
		const cells = new Map(
			[...lines].map(([number, row]) => [
				number,
				[
					...weightCells(analysis, [row.self, row.selfBefore], whole),
					...weightCells(analysis, [row.total, row.totalBefore], whole),
				],
			]),
		);
		const columns = columnsOf(analysis);
		this.listing.show({
			columns,
			longest: columns.map((_, i) =>
				[...cells.values()].reduce((most, row) => Math.max(most, row[i].text.length), 0),
			),
			hasText: text.length > 0,
			lastNumber: numbers.at(-1) ?? 0,
			count: numbers.length,
			line: (index) => {
				const number = numbers[index];
				const row = lines.get(number);
				return {
					number,
					text: number ? (text[number - 1] ?? "") : "(code that the compiler gave no line)",
					cells: cells.get(number) ?? [],
					heat: row ? heatOf(row) : 0,
					outside: number < own[0] || number > own[own.length - 1],
				};
			},
		});
	}
}

/**
 * As lib/render/source/listing.c counts them.
 * @param {Uint8Array} [bytes]
 */
function linesOfText(bytes) {
	const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
	if (!lines.at(-1)) lines.pop();
	return lines;
}
