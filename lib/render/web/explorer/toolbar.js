// The controls of the view, the summary of the selection, and the legend.
import { legendOf } from "./colors.js";
import { button, byId, dropdown, element, fill, refill, segments, swatch } from "./dom.js";
import { below, showMenu } from "./overlays.js";
import { capitalized, counted } from "../shared/text.js";
import { describeChange, formatShare, formatWeight, lineNoun } from "../shared/units.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./dom.js").Choices} Choices
 */

const USUAL_KEYS = ["comm", "module", "function", "callers"];

/** @param {string} name @param {Choices} choices @param {string} value @param {(value: string) => void} choose */
function labelled(name, choices, value, choose) {
	return element("label", {}, element("span", {}, name), dropdown(name, choices, value, choose));
}

/** @param {App} app */
function directionControl(app) {
	const { sideNames, direction } = app.analysis;
	/** @type {Choices} */
	const choices =
		sideNames.length === 2
			? [
					["down", "Callees"],
					["up", "Callers"],
				]
			: [
					["down", "Top-down"],
					["up", "Bottom-up"],
				];
	if (sideNames.length === 2 && app.state.view !== "sunburst") choices.unshift(["both", "Butterfly"]);
	const hasChoice = sideNames.length === 2 || sideNames[0] === "all";
	return (
		hasChoice && segments("Direction", choices, direction, (chosen) => app.update({ direction: chosen, zoom: "" }))
	);
}

/** @param {App} app */
function pictureControls(app) {
	const { state, profile, analysis } = app;
	/** @type {Choices} */
	const sorts = [
		["weight", "By weight"],
		["name", "By name"],
		["input", profile.extent && analysis.hasTimes ? "By time" : "As read"],
	];
	/** @type {Choices} */
	const colors = (state.view === "flame" ? ["name", "module", "kind"] : ["module"]).map((key) => [
		key,
		capitalized(key),
	]);
	if (state.view === "flame" && analysis.hasStates) colors.push(["state", "State"]);
	if (profile.differential) colors.push(["change", "Self change"], ["total-change", "Total change"]);
	const color = colors.find(([key]) => key === analysis.colorKey) ?? colors[0];
	return [
		directionControl(app),
		// The paths of a zoom are spelled otherwise in the order of the input.
		labelled("Order", sorts, state.sort, (sort) =>
			app.update({ sort, zoom: sort === "input" || state.sort === "input" ? "" : state.zoom }),
		),
		colors.length > 1 && labelled("Colour", colors, color[0], (chosen) => app.update({ color: chosen })),
	];
}

/**
 * The keys in their order, each with buttons to move and remove it.
 * @param {App} app
 */
function groupControl(app) {
	const { group } = app.state;
	const regroup = (/** @type {string[]} */ keys) => app.update({ group: keys });
	const chips = group.map((key, i) => {
		const earlier =
			i > 0 &&
			button("‹", () => regroup(group.toSpliced(i - 1, 2, key, group[i - 1])), {
				"aria-label": `Move ${key} up`,
			});
		return element(
			"div",
			{ class: "chip" },
			element("span", {}, key),
			earlier,
			button("×", () => regroup(group.toSpliced(i, 1)), { "aria-label": `Remove ${key}` }),
		);
	});
	const usual = USUAL_KEYS.filter((key) => app.groupKeys.includes(key));
	const choices = app.groupKeys.filter((key) => !group.includes(key)).map((key) => [key]);
	if (!group.length) choices.unshift(usual);
	/** @type {[string, () => void][]} */
	const items = choices.map((keys) => [keys.join(" › "), () => regroup([...group, ...keys])]);
	/** @type {HTMLElement} */
	const add = button(group.length ? "Then by…" : "Group by…", () => showMenu("", items, below(add)), {
		"aria-label": "Group by",
		"aria-haspopup": "menu",
		disabled: items.length ? undefined : "",
	});
	return element("div", { class: "keys" }, ...chips, add);
}

/**
 * Lines without a time are missing from the timeline and the strip, and from any selection of time.
 * @param {App["analysis"]} analysis
 */
function untimedNote(analysis) {
	const { sizes, metric, state } = analysis;
	const untimed = analysis.untimed.reduce((sum, line) => sum + sizes[line], 0);
	if (!untimed) return "";
	return state.time
		? ` · ${formatWeight(metric, untimed)} without a time left out`
		: ` · ${formatShare(untimed, analysis.sizeOf(analysis.side()))} has no time`;
}

/** @param {App} app */
function summary({ analysis, profile }) {
	const { metric, whole } = analysis;
	const side = analysis.side();
	const size = analysis.sizeOf(side);
	const weight = profile.differential
		? describeChange(metric, side.totalBefore, side.total, analysis.wholeBefore, "")
		: formatWeight(metric, size);
	// Of several metrics the menu names the one shown.
	const isNamed = profile.metrics.length === 1 && metric.labels.has("metric") && metric.name !== metric.unit.name;
	const parts = [
		isNamed ? `${metric.name} ` : !metric.unit.name && "weight ",
		element("b", {}, weight),
		size !== whole && ` · ${formatShare(size, whole)} of all`,
	];
	const count = side.lines.length;
	if (profile.extent && size !== count * metric.scale) parts.push(` · ${counted(count, lineNoun(metric))}`);
	if (profile.extent) parts.push(untimedNote(analysis));
	if (!profile.differential) return parts;
	// Frames that only the other profile has have no width here, so their share must be told.
	const { unseen } = analysis;
	const only = analysis.before
		? `${formatShare(unseen, side.total)} of After is new`
		: `${formatShare(unseen, side.totalBefore)} of Before vanished`;
	return [...parts, unseen > 0 && ` · ${only}`];
}

/** @param {App} app @param {import("./dom.js").Child} own the controls that the view itself has */
export function renderToolbar(app, own) {
	const { state, profile } = app;
	const isPicture = state.view === "flame" || state.view === "sunburst";
	/** @type {Choices} */
	const metrics = profile.metrics.map(({ name }) => [name, name]);
	refill(byId("controls"), [
		metrics.length > 1 && labelled("Metric", metrics, state.metric, (metric) => app.update({ metric })),
		profile.differential &&
			segments(
				"Profile",
				[
					["before", "Before"],
					["after", "After"],
				],
				state.widths,
				(widths) => app.update({ widths }),
			),
		...(isPicture ? pictureControls(app) : []),
		...(state.view === "tree" ? [!state.group.length && directionControl(app), groupControl(app)] : []),
		own,
		app.analysis.canPartLines &&
			element(
				"div",
				{ class: "segments" },
				button("Part lines", () => app.switchLines(), {
					"aria-pressed": state.lines === "parted",
					title: "A frame or row for each source line of a function (L)",
				}),
			),
	]);
	fill(byId("summary"), summary(app));
}

/** @param {App} app */
export function renderLegend({ analysis }) {
	const legend = legendOf(analysis);
	if (!legend.length && byId("legend").hidden) return;
	byId("legend").hidden = !legend.length;
	const items = legend.map(({ color, name, note, about = "Self weight" }) =>
		element(
			"li",
			{},
			color && swatch(color),
			element("span", { class: color ? "name" : "muted" }, name),
			note && element("span", { class: "muted", title: about }, note),
		),
	);
	fill(byId("legend"), items);
}
