// What the reader has chosen, and its place in the URL.

/**
 * @typedef {object} State
 * @property {number} zoom a box, or -1
 * @property {string} text of the search
 * @property {boolean} ignoreCase
 * @property {boolean} isLiteral
 * @property {boolean} totalChange a differential is coloured by it, and not by self change
 */

/** @param {import("./graph.js").Graph} graph @param {string} fragment with its "#" @returns {State} */
export function stateOf(graph, fragment) {
	const fields = new URLSearchParams(fragment.slice(1));
	const zoom = Number.parseInt(fields.get("zoom") ?? "", 10);
	return {
		zoom: graph.element[zoom] ? zoom : -1,
		text: fields.get("search") ?? "",
		ignoreCase: fields.get("case") === "ignore",
		isLiteral: fields.get("syntax") === "literal",
		totalChange: fields.has("change") ? fields.get("change") === "total" : Boolean(graph.totalChange),
	};
}

/** @param {import("./graph.js").Graph} graph @param {State} state */
export function fragmentOf(graph, state) {
	const fields = new URLSearchParams();
	if (state.zoom >= 0) fields.set("zoom", String(state.zoom));
	if (state.text) fields.set("search", state.text);
	if (state.ignoreCase) fields.set("case", "ignore");
	if (state.isLiteral) fields.set("syntax", "literal");
	if (state.totalChange !== Boolean(graph.totalChange)) fields.set("change", state.totalChange ? "total" : "self");
	return String(fields);
}
