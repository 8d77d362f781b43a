// The pattern box: it searches as one types, and offers to filter or pivot by the pattern.
import { actionsOf, changeFor } from "./details.js";
import { button, byId, element, fill, onKeys, refill } from "./dom.js";
import { faultOf, patternOf, queryOf } from "../shared/pattern.js";
import { formatShare, formatWeight } from "../shared/units.js";

export class Finder {
	input = /** @type {HTMLInputElement} */ (byId("search"));
	#ignoreCase = false;

	/** @param {import("./app.js").App} app */
	constructor(app) {
		this.app = app;
		this.input.addEventListener("input", () => app.update({ search: this.#typed }, "search"));
		byId("case").addEventListener("click", () => {
			this.#ignoreCase = !this.#ignoreCase;
			app.update({ search: this.#typed });
			this.render();
		});
		onKeys(this.input, {
			Enter: () => app.view.focus(),
			Escape: () => {
				app.update({ search: "" });
				app.view.focus();
			},
		});
	}

	/** The flag is part of the pattern, so that filters and pipelines keep it. */
	get #typed() {
		return patternOf({ text: this.input.value, ignoreCase: this.#ignoreCase, isLiteral: false });
	}

	focus() {
		this.input.focus();
		this.input.select();
	}

	render() {
		const { app } = this;
		const { search } = app.state;
		if (search !== this.#typed) {
			if (search) this.#ignoreCase = queryOf(search).ignoreCase;
			this.input.value = queryOf(search).text;
		}
		const fault = faultOf(search);
		this.input.setAttribute("aria-invalid", String(!!fault));
		byId("case").setAttribute("aria-pressed", String(this.#ignoreCase));
		byId("found").hidden = !search;
		fill(byId("matched"), fault ? [`Not a pattern: ${fault}`] : search ? this.#shares() : []);
		const use = (/** @type {string} */ kind) => () => {
			app.update({ ...changeFor(app, kind, search), search: "" });
			app.view.focus();
		};
		refill(
			byId("actions"),
			actionsOf(app).map(([kind, text]) => button(text, use(kind), { disabled: fault ? "" : undefined })),
		);
	}

	#shares() {
		const { analysis } = this.app;
		const { sides } = analysis;
		return sides.flatMap((side, i) => {
			const matched = analysis.matched(side);
			const weight = ` (${formatWeight(analysis.metric, matched)})${sides.length > 1 ? ` of ${side.name}` : ""}`;
			return [i ? ", " : "Matched ", element("b", {}, formatShare(matched, analysis.sizeOf(side))), weight];
		});
	}
}
