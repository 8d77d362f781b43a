// The pattern box: it searches as one types, goes through the matches, and offers to filter or pivot by the pattern.
import { actionsOf, changeFor } from "./details.js";
import { button, byId, element, onKeys, refill } from "./dom.js";
import { matchFrames } from "./matching.js";
import { otherWidths } from "./notes.js";
import { faultOf, patternOf, queryOf } from "../shared/pattern.js";
import { grouped } from "../shared/text.js";
import { describeChange, formatShare, formatWeight } from "../shared/units.js";

/** @typedef {import("./dom.js").Child} Child */

export class Finder {
	input = /** @type {HTMLInputElement} */ (byId("search"));
	/** They stay as they are while the box is empty. Their buttons have these ids. */
	#switches = { ignoreCase: false, isLiteral: false };
	/** The match that was last gone to, and the list that it is of. */
	#at = { found: /** @type {unknown} */ (null), index: -1 };

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.input.addEventListener("input", () => app.update({ search: this.#typed }, "search"));
		this.input.addEventListener("blur", () => app.address.endGesture());
		for (const name of /** @type {const} */ (["ignoreCase", "isLiteral"]))
			byId(name).addEventListener("click", () => {
				this.#switches[name] = !this.#switches[name];
				app.update({ search: this.#typed });
				this.render();
			});
		byId("previous").addEventListener("click", () => this.step(-1));
		byId("next").addEventListener("click", () => this.step(1));
		onKeys(this.input, {
			Enter: () => app.view.focus(),
			Escape: () => {
				app.update({ search: "" });
				app.view.focus();
			},
		});
	}

	get #typed() {
		return patternOf({ text: this.input.value, ...this.#switches });
	}

	get #stepper() {
		return this.app.view.walker ?? this.app.view;
	}

	/** What is typed next is a new search, and a step of its own in the history. */
	focus() {
		this.app.address.endGesture();
		this.input.focus();
		this.input.select();
	}

	/** @param {number} by 1 for the next match, or -1 */
	step(by) {
		if (!this.app.analysis.matches) return this.focus();
		const found = this.#stepper.matches?.()?.found;
		if (!found?.length) return;
		const from = found === this.#at.found ? this.#at.index : Math.min(-by, 0);
		this.#at = { found, index: (from + by + found.length) % found.length };
		this.#stepper.showMatch?.(this.#at.index);
		this.#renderCount();
	}

	render() {
		const { app } = this;
		const { search } = app.state;
		if (search !== this.#typed) {
			const { text, ...switches } = queryOf(search);
			if (search) this.#switches = switches;
			this.input.value = text;
		}
		const fault = faultOf(search);
		this.input.setAttribute("aria-invalid", String(!!fault));
		for (const [id, pressed] of Object.entries(this.#switches))
			byId(id).setAttribute("aria-pressed", String(pressed));
		byId("found").hidden = !search;
		if (!search) return;
		const [verdict, offer] = this.#verdict(fault);
		refill(byId("matched"), verdict);
		refill(byId("offer"), [offer && button(offer.text, () => app.update(offer.change))]);
		this.#renderCount();
		const use = (/** @type {string} */ kind) => () => {
			app.update({ ...changeFor(app, kind, search), search: "" });
			app.view.focus();
		};
		refill(
			byId("actions"),
			actionsOf(app).map(([kind, text]) => button(text, use(kind), { disabled: fault ? "" : undefined })),
		);
	}

	#renderCount() {
		const { found = [], more = false } = (this.app.analysis.matches && this.#stepper.matches?.()) ?? {};
		const count = grouped(found.length) + (more ? "+" : "");
		byId("steps").hidden = !found.length;
		byId("count").textContent =
			found === this.#at.found
				? `${grouped(this.#at.index + 1)} of ${count}`
				: `${count} match${count === "1" ? "" : "es"}`;
	}

	/**
	 * What the search found, and a change that may find more.
	 * @param {string} fault
	 * @returns {[Child[], import("./notes.js").Note["remedy"]?]}
	 */
	#verdict(fault) {
		const { analysis, profile, state } = this.app;
		if (!analysis.matches?.includes(1)) {
			const search = patternOf({ ...queryOf(state.search), isLiteral: true });
			const offer = matchFrames(profile.frames, search).includes(1)
				? { text: "Search for it literally", change: { search } }
				: undefined;
			return [[fault ? `Not a pattern: ${fault}` : "No frame of the profile matches."], offer];
		}
		const { sides, before } = analysis;
		const weighs = (/** @type {boolean} */ earlier) => sides.some((side) => analysis.matched(side, earlier));
		const shares = sides.flatMap((side, i) => [
			i ? ", " : "Matched ",
			...this.#share(side),
			sides.length > 1 && ` of ${side.name}`,
		]);
		if (weighs(before)) return [shares];
		if (!weighs(!before)) return [["It matches only frames outside this selection."]];
		return [[...shares, before ? ": it is new." : ": it vanished."], this.app.view.walker && otherWidths(analysis)];
	}

	/** @param {import("./selection.js").Side} side */
	#share(side) {
		const { analysis, profile } = this.app;
		const { metric, wholeBefore } = analysis;
		const [after, before] = [false, true].map((earlier) => analysis.matched(side, earlier));
		return profile.differential
			? [element("b", {}, describeChange(metric, before, after, wholeBefore))]
			: [element("b", {}, formatShare(after, side.total)), ` (${formatWeight(metric, after)})`];
	}
}
