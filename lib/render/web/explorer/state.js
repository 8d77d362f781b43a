// All that decides what is shown, and its spelling in the URL's fragment.
import { faultOf } from "../shared/pattern.js";
import { hasStates } from "./labels.js";
import { FILTER_KINDS } from "./transform.js";

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {[number, number]} Range In ticks, without its end.
 * @typedef {{kind: string, pattern: string}} Filter
 *
 * @typedef {object} State
 * @property {string} view
 * @property {string} metric
 * @property {Range | null} time the selected times
 * @property {number[] | null} box the threads that a box in the timeline covers
 * @property {number[] | null} threads those chosen in the table; they narrow the box
 * @property {Filter[]} filters
 * @property {string} pivot
 * @property {string} search
 * @property {string} direction "both" is top-down unless there are two sides
 * @property {string} sort
 * @property {string} color "change" is that of self weight; "" leaves the choice between the two changes to the view
 * @property {string} widths of a differential profile
 * @property {string} lines whether those of a function are "merged" or "parted"
 * @property {string} zoom see pathOf in branch.js
 * @property {string} source "" while that pane is closed; see parseSource
 * @property {string[]} group the keys of the tree table
 * @property {string} order the column that sorts the functions, after "-" if it descends
 * @property {Range | null} span the times that the timeline shows
 * @property {string} tracks the order of the timeline's rows
 * @property {string} thread what the names of the threads in the timeline must hold
 */

export const VIEWS = ["flame", "timeline", "sunburst", "tree", "functions"];

const WORDS = /** @type {const} */ ([
	"view",
	"metric",
	"pivot",
	"search",
	"direction",
	"sort",
	"color",
	"widths",
	"lines",
	"zoom",
	"source",
	"order",
	"tracks",
	"thread",
]);
const RANGES = /** @type {const} */ (["time", "span"]);
const THREAD_LISTS = /** @type {const} */ (["box", "threads"]);

/** @param {Profile} profile @returns {State} */
export function firstState(profile) {
	const { display, sets, metrics, differential } = profile;
	const { first } = display;
	const hasWall = metrics.some((metric) => metric.labels.get("metric") === "wall" && hasStates(profile, metric));
	const color = hasWall && !first.colorChosen ? "state" : first.color;
	const { labels } = sets.find(({ series }) => series === first.series) ?? sets[0];
	const alike = metrics.filter((metric) =>
		["metric", "unit"].every((key) => metric.labels.get(key) === labels.get(key)),
	);
	return {
		view: "flame",
		metric: (alike.find(({ series }) => !series.has("all")) ?? alike[0]).name,
		time: null,
		box: null,
		threads: null,
		filters: [],
		pivot: faultOf(first.pivot) ? "" : first.pivot,
		search: "",
		direction: first.direction,
		sort: first.sort,
		color: differential === color.endsWith("change") ? color : differential ? "" : "name",
		widths: "after",
		lines: "merged",
		zoom: "",
		source: "",
		group: [],
		order: "-self",
		span: null,
		tracks: "weight",
		thread: "",
	};
}

/**
 * "0-2,5" for 0, 1, 2 and 5.
 * @param {number[]} sorted
 */
function spellRuns(sorted) {
	const spell = (/** @type {number} */ n, /** @type {number} */ i) =>
		sorted[i - 1] !== n - 1 ? `,${n}` : sorted[i + 1] === n + 1 ? "" : `-${n}`;
	return sorted.map(spell).join("").slice(1);
}

/** @param {string} text @param {number} count */
function parseRuns(text, count) {
	const runs = text.split(",").map((run) => run.split("-").map((n) => parseInt(n, 10)));
	const numbers = Array.from({ length: count }, (_, n) => n).filter((n) =>
		runs.some(([from, to = from]) => n >= from && n <= to),
	);
	return numbers.length ? numbers : null;
}

/**
 * It names only what differs from the first state.
 * @param {Profile} profile
 * @param {State} state
 */
export function toFragment(profile, state) {
	const first = firstState(profile);
	const fields = new URLSearchParams();
	for (const key of WORDS) if (state[key] !== first[key]) fields.set(key, state[key]);
	if (profile.merged && state.zoom) fields.set("lines", state.lines);
	for (const key of RANGES)
		if (state[key]) fields.set(key, state[key].map((time) => profile.clock.spell(time)).join());
	for (const key of THREAD_LISTS) if (state[key]) fields.set(key, spellRuns(state[key]));
	for (const { kind, pattern } of state.filters) fields.append(kind, pattern);
	if (state.group.length) fields.set("group", state.group.join());
	return String(fields).replaceAll("%2C", ",");
}

/**
 * What a fragment may say, where that is limited.
 * @param {Profile} profile
 * @returns {Record<string, string[]>}
 */
function choicesOf({ metrics, differential, merged }) {
	return {
		view: VIEWS,
		metric: metrics.map(({ name }) => name),
		direction: ["both", "down", "up"],
		sort: ["weight", "name", "input"],
		color: ["name", "module", "kind", ...(differential ? ["change", "total-change"] : ["state"])],
		tracks: ["weight", "id"],
		lines: merged ? ["merged", "parted"] : ["merged"],
		widths: differential ? ["after", "before"] : ["after"],
	};
}

/** @param {Profile} profile @param {string} text @returns {Range | null} */
function parseRange({ clock, extent }, text) {
	const [start, end] = text.split(",").map((time) => Math.ceil(clock.parse(time)));
	return extent && start < end && Number.isFinite(end - start) ? [start, end] : null;
}

/**
 * "N" shows the function of frame N at its hottest line, and "N:LINE" at that line.
 * @param {Profile} profile
 * @param {string} text
 */
export function parseSource({ frames }, text) {
	const [, frame, line] = /^(\d+)(?::(\d+))?$/.exec(text) ?? [];
	return Number(frame) < frames.length ? { frame: Number(frame), line: line ? Number(line) : undefined } : null;
}

/**
 * `refused` lists the fields that make no sense for this profile, which are left out.
 * @param {Profile} profile
 * @param {string} fragment
 * @param {string[]} groupKeys
 */
export function fromFragment(profile, fragment, groupKeys) {
	const state = firstState(profile);
	const choices = choicesOf(profile);
	const take = (/** @type {string} */ key, /** @type {string} */ value) => {
		const word = WORDS.find((name) => name === key);
		const range = RANGES.find((name) => name === key);
		const list = THREAD_LISTS.find((name) => name === key);
		if (range) return (state[range] = parseRange(profile, value));
		if (list) return (state[list] = parseRuns(value, profile.threads.length));
		if (key === "group")
			return value.split(",").every((name) => groupKeys.includes(name)) && (state.group = value.split(","));
		if (FILTER_KINDS.includes(key))
			return value && !faultOf(value) && state.filters.push({ kind: key, pattern: value });
		if (!word || choices[word]?.includes(value) === false || (word === "pivot" && faultOf(value))) return false;
		if (word === "source" && !parseSource(profile, value)) return false;
		state[word] = value;
		return true;
	};
	const fields = new URLSearchParams(fragment.replace(/^#/, ""));
	const refused = [...fields].filter(([key, value]) => !take(key, value));
	// Pages of release 0.1 drew frames as written, and their links zoom along those.
	if (profile.merged && state.zoom && !fields.has("lines")) state.lines = "parted";
	return { state, refused: refused.map((field) => field.join("=")) };
}
