// What is said of one frame, in the tooltip and the status line, and what its menu offers.
import { byId, element, fill } from "./dom.js";
import { nameElement } from "./names.js";
import { showMenu } from "./overlays.js";
import { patternFor } from "./matching.js";
import { statesOf } from "./thread-states.js";
import { shown } from "../shared/text.js";
import { describeChange, describeStates, formatShare, formatWeight } from "../shared/units.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {object} Subject A frame or function, and its weights now and before.
 * @property {string} name
 * @property {import("./display.js").Frame | undefined} frame
 * @property {number[]} total
 * @property {number[]} self
 * @property {import("./selection.js").Side} side
 * @property {string} [source] the state's word for showing its source
 * @property {number[]} [states] its total in each
 */

const LONGEST_NAME = 600;

/** @type {[kind: string, text: string][]} */
export const ACTIONS = [
	["show-stack", "Show stack"],
	["hide-stack", "Hide stack"],
	["show-from", "Show from"],
	["hide-frame", "Hide frame"],
	["pivot", "Pivot"],
];

/** @param {App} app @param {Subject["frame"]} [frame] that they are for, which may be just a module or a file */
export function actionsOf({ analysis }, frame) {
	return ACTIONS.filter(([kind]) => kind !== "pivot" || (analysis.canPivot && frame?.function !== ""));
}

/**
 * The change of state that one of the actions makes.
 * @param {App} app
 * @param {string} kind
 * @param {string} pattern
 */
export function changeFor({ state }, kind, pattern) {
	if (kind === "pivot")
		return { pivot: pattern, direction: "both", zoom: "", view: state.view === "tree" ? "tree" : "flame" };
	const others = state.filters.filter((filter) => filter.kind !== kind || filter.pattern !== pattern);
	return { filters: [...others, { kind, pattern }] };
}

/**
 * A merged frame leads to its hottest line, and a parted one to its own. A level of a group that is no frame, such as
 * a thread or a file, leads to the hottest line under it.
 * @param {App} app
 * @param {import("./branch.js").Branch} branch
 */
export function sourceOfBranch({ profile, state }, branch) {
	if (!branch.parent) return undefined;
	const leaf = branch.growth.hottestLeaf?.(branch);
	const frame = leaf ?? branch.level;
	const { file, line } = profile.frames[frame];
	return file && (leaf !== undefined || state.lines === "parted") ? `${frame}:${line}` : `${frame}`;
}

/** @param {App} app @param {import("./branch.js").Branch} branch @returns {Subject} */
export function subjectOf(app, branch) {
	const { frame } = branch;
	return {
		name: shown(frame?.name ?? branch.text),
		frame,
		total: [branch.total, branch.totalBefore],
		self: branch.self,
		side: branch.growth.side,
		source: sourceOfBranch(app, branch),
		states: app.state.view === "flame" && app.analysis.hasStates ? statesOf(app.analysis, branch) : [],
	};
}

/** @param {App} app @param {Pick<Subject, "total" | "self">} weights @param {number} whole @param {"p" | "span"} tag */
export function figuresOf({ analysis, profile }, { total, self }, whole, tag) {
	const { metric, wholeBefore } = analysis;
	return Object.entries({ total, self }).map(([name, [after, before]]) => {
		if (!profile.differential)
			return element(
				tag,
				{},
				`${name} `,
				element("b", {}, formatWeight(metric, after)),
				` (${formatShare(after, whole)})`,
			);
		// The status line has no room for the base, which the legend above it names.
		const change = describeChange(metric, before, after, wholeBefore, tag === "p" ? undefined : "");
		return element(
			tag,
			{},
			`${name} `,
			element("b", { class: after > before ? "more" : after < before ? "less" : "" }, change),
		);
	});
}

/** @param {App} app @param {Subject} subject @param {"p" | "span"} tag */
function figures(app, subject, tag) {
	const { analysis, profile } = app;
	const { side, frame, states = [] } = subject;
	const fate = profile.differential && frame && analysis.oneSided.get(frame.function);
	const names = profile.display.states.map(({ name }) => name);
	return [
		...figuresOf(app, subject, side.total, tag),
		states.length > 0 && element(tag, {}, describeStates(names, states).join(", ")),
		fate && tag === "p" && element(tag, {}, fate === "new" ? "This function is new." : "This function vanished."),
	];
}

/** @param {App} app @param {Subject} subject */
export function tipFor(app, subject) {
	const { name } = subject;
	return [
		element("h3", {}, name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name),
		...figures(app, subject, "p"),
	];
}

/** @param {Subject} subject */
const nameOf = ({ name, frame }) => nameElement(name, frame && shown(frame.useful).length);

/** @param {App} app @param {Subject | string} subject or a hint */
export function showStatus(app, subject) {
	app.subject = typeof subject === "string" ? null : subject;
	byId("more").hidden = !app.subject?.frame;
	if (typeof subject === "string") fill(byId("status"), [element("span", { class: "name muted" }, subject)]);
	else fill(byId("status"), [nameOf(subject), ...figures(app, subject, "span")]);
}

/** @param {App} app @param {Subject | null} subject @param {import("./dom.js").Point} point */
export function showFrameMenu(app, subject, point) {
	if (!subject?.frame) return;
	const pattern = patternFor(app.profile.frames, subject.frame);
	/** @type {[string, () => void][]} */
	const items = actionsOf(app, subject.frame).map(([kind, text]) => [
		text,
		() => app.update(changeFor(app, kind, pattern)),
	]);
	items.push(["Show source", () => app.source.open(subject.source)]);
	items.push(["Search for it", () => app.update({ search: pattern })]);
	items.push([
		"Copy name",
		() => navigator.clipboard?.writeText(subject.name).catch(() => showStatus(app, "The browser refused to copy.")),
	]);
	showMenu(nameOf(subject), items, point);
}

/**
 * Applies one of the actions to the frame in the status line.
 * @param {App} app
 * @param {string} kind
 */
export function actOnSubject(app, kind) {
	const frame = app.subject?.frame;
	if (frame && actionsOf(app, frame).some(([offered]) => offered === kind))
		app.update(changeFor(app, kind, patternFor(app.profile.frames, frame)));
}
