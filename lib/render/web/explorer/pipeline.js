// The commands that reproduce a view from the page's own file.
import { groupKeysOf, lackingKeys } from "./group.js";
import { THREAD_KEYS } from "./labels.js";
import { literal } from "../shared/pattern.js";
import { byTime } from "./selection.js";
import { decode, shown } from "../shared/text.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */

/** The orders that fg-report has too. It orders changes by their size, where the page puts growth first. */
const REPORT_SORTS = new Map(Object.entries({ "-self": "self", "-total": "total", name: "name" }));
/** The keys of the page's columns, in the order of fg-report's CSV. */
const CSV_COLUMNS = ["selfAfter", "totalAfter", "selfBefore", "totalBefore", "selfChange", "totalChange"];

/** As byTime in selection.js. No command sorts so, and fg-render --flamechart keeps the order that it is given. */
const SORT_BY_TIME = [
	"LC_ALL=C sed -E -e 's/^(@(metric|unit|side|comm|pid|tid|cpu)=[^;]*;)*@time=(-?[0-9][0-9.eE+-]*);/\\3 &/' -e t -e 's/^/inf /'",
	"LC_ALL=C sort -s -g -k1,1",
	"cut -d' ' -f2-",
];

/** As merge.js, by how a position ends. `--strip lines` would also merge namesakes in other files. */
const MERGING_RULES = {
	")": String.raw`s/( \(.+?)(:\d+){1,2}\)(_\[.\])?$/\1)\3/`,
	"": String.raw`s/ - (\S+):\d+(_\[.\])?$/ (\1)\2/`,
};

/**
 * One word for the shell.
 * @param {string} text
 */
function quote(text) {
	return /^[\w./:,=@%+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {string} raw */
const isText = (raw) => !shown(raw).includes("\ufffd");

/**
 * Escapes all but letters and digits.
 * @param {string} raw
 * @param {string} prefix
 * @param {number} base
 * @param {number} width
 */
function escapeBytes(raw, prefix, base, width) {
	return raw.replace(/\W/g, (byte) => prefix + byte.charCodeAt(0).toString(base).padStart(width, "0"));
}

/** @param {string} raw */
function quoteRaw(raw) {
	return isText(raw) ? quote(decode(raw)) : `"$(printf '${escapeBytes(raw, "\\", 8, 3)}')"`;
}

/**
 * A missing value is undefined.
 * @param {string} key
 * @param {(string | undefined)[]} values
 * @param {string} flag
 */
function labelRule(key, values, flag = "--label") {
	if (values[0] === undefined) return `--hide-label '${key}=.*'`;
	return `${flag} ${quote(`${key}=${values.map((value) => literal(decode(value ?? ""))).join("|")}`)}`;
}

/**
 * Flags that choose the metric, and the sides that the view shows.
 * @param {Analysis} analysis
 */
function seriesFlags({ profile, metric, sides }) {
	const flags = [];
	let rivals = profile.metrics;
	for (const key of ["metric", "unit"]) {
		const value = metric.labels.get(key);
		const alike = rivals.filter(({ labels }) => labels.get(key) === value);
		if (alike.length < rivals.length)
			flags.push(key === "metric" && value ? `--metric ${quoteRaw(value)}` : labelRule(key, [value]));
		rivals = alike;
	}
	const names = metric.series.has("all") ? [metric.labels.get("side")] : sides.map(({ name }) => name);
	return rivals.length > 1 || names.length < metric.series.size ? [...flags, labelRule("side", names)] : flags;
}

/**
 * Rules on the fewest labels that leave just these threads, or null.
 * @param {import("./labels.js").Thread[]} threads
 * @param {number[]} chosen
 */
function threadFlags(threads, chosen) {
	if (chosen.length === threads.length) return [];
	for (const keys of [["tid"], ["pid"], ["comm"], ["comm", "tid"], THREAD_KEYS]) {
		const values = keys.map((key) => new Set(chosen.map((thread) => threads[thread].labels.get(key))));
		const sayable = values.every((set) =>
			[...set].every((value) => (value === undefined ? set.size === 1 : isText(value))),
		);
		const left = threads.filter(({ labels }) => keys.every((key, i) => values[i].has(labels.get(key))));
		if (sayable && left.length === chosen.length) return keys.map((key, i) => labelRule(key, [...values[i]]));
	}
	return null;
}

/**
 * For a set of threads that no rules on single labels describe.
 * @param {import("./labels.js").Thread[]} threads
 */
function threadGrep(threads) {
	const spell = (/** @type {import("./labels.js").Thread} */ { labels }) =>
		THREAD_KEYS.map((key) =>
			labels.has(key) ? `@${key}=${escapeBytes(labels.get(key) ?? "", "\\x", 16, 2)};` : `(?!@${key}=)`,
		).join("");
	return `LC_ALL=C grep -aP ${quote(`^(@(metric|unit|side)=[^;]*;)*+(${threads.map(spell).join("|")})`)}`;
}

/** @param {Analysis} analysis @param {string} keep */
function splitStage({ pivot, direction, sides }, keep) {
	if (!pivot) return sides[0].reversed ? [`fg-invert${keep} --mark-side`] : [];
	const flags = { both: "", down: " --callees", up: " --callers --mark-side" }[direction];
	return [`fg-pivot${keep}${flags}${pivot.startsWith("-") ? " --" : ""} ${quote(pivot)}`];
}

/** @param {Analysis} analysis */
const keepsOrder = ({ state }) => state.sort === "input" && (state.view === "flame" || state.view === "sunburst");

/**
 * The commands that give the selection as folded text.
 * @param {Analysis} analysis
 * @param {string} file
 */
export function selectionStages(analysis, file) {
	const { profile, state } = analysis;
	const keep = keepsOrder(analysis) ? " --keep-order" : "";
	const chosen = state.threads ?? state.box;
	const ofThreads = chosen ? threadFlags(profile.threads, chosen) : [];
	const flags = [
		...seriesFlags(analysis),
		...(ofThreads ?? []),
		...(state.time ? [`--time ${state.time.map((time) => profile.clock.spell(time))}`] : []),
		...state.filters.map(({ kind, pattern }) => `--${kind} ${quote(pattern)}`),
	];
	return [
		`fg-collapse${keep} ${quote(file.replace(/^-/, "./-"))}`,
		...(chosen && !ofThreads ? [threadGrep(chosen.map((thread) => profile.threads[thread]))] : []),
		...(flags.length ? [`fg-filter${keep} ${flags.join(" ")}`] : []),
		...splitStage(analysis, keep),
	];
}

/** @param {Analysis} analysis */
function mergeStages(analysis) {
	const { merged, canPartLines, profile } = analysis;
	if (!merged || !canPartLines) return [];
	const endings = new Set(profile.frames.flatMap(({ file, name }) => (file ? [name.endsWith(")") ? ")" : ""] : [])));
	const rules = Object.entries(MERGING_RULES).filter(([ending]) => endings.has(ending));
	const flags = rules.map(([, rule]) => `--rename ${quote(rule)}`);
	return [["fg-filter", ...(keepsOrder(analysis) ? ["--keep-order"] : []), ...flags].join(" ")];
}

/** @param {Analysis} analysis */
function drawStages(analysis) {
	const { state, sides, before, colorKey: color } = analysis;
	const flags = [
		"--inverted",
		{ weight: "--sort weight", input: "--flamechart" }[state.sort],
		color === "name" && !analysis.hasStates ? "" : `--color-by ${color === "change" ? "self-change" : color}`,
		before ? "--negate" : "",
	];
	const swap = "LC_ALL=C sed -E 's/ ([^ ]+) ([^ ]+)$/ \\2 \\1/'";
	const needsSorting = keepsOrder(analysis) && sides.some((side) => byTime(side) !== side.lines);
	return [
		...mergeStages(analysis),
		...(needsSorting ? SORT_BY_TIME : []),
		...(before ? [swap] : []),
		["fg-render", ...flags.filter(Boolean), "-o flame.svg"].join(" "),
	];
}

/**
 * fg-group refuses a key that no line has, where the page shows "[none]". An empty label gives that level.
 * @param {Analysis} analysis
 * @param {string[]} keys
 */
function groupStages(analysis, keys) {
	const lacking = lackingKeys(analysis.profile, analysis.side(), keys);
	if (!lacking.length) return [`fg-group ${keys}`];
	const taken = groupKeysOf(analysis.profile);
	let blank = "none";
	while (taken.includes(blank)) blank += "_";
	// A thread without a tid is still named by its comm and pid.
	const labels = new Set(lacking.map((key) => (key === "thread" ? "tid" : blank)));
	return [
		`fg-collapse ${[...labels].map((label) => `--set-label ${label}=`).join(" ")}`,
		`fg-group ${keys.map((key) => (key !== "thread" && lacking.includes(key) ? blank : key))}`,
	];
}

/**
 * Other orders are made from its CSV, whose fields are counted from the right, as a name may hold commas.
 * @param {Analysis} analysis
 */
function functionStages({ profile, state: { order } }) {
	if (REPORT_SORTS.has(order)) return [`fg-report --sort ${REPORT_SORTS.get(order)}`];
	const key = order.replace("-", "");
	const columns = profile.differential ? CSV_COLUMNS : ["self", "total"];
	const fromRight = columns.length - 1 - columns.findIndex((column) => column.startsWith(key));
	return [
		`fg-report --sort ${key === "name" ? key : "total"} --format csv`,
		`awk -F, '{ print (NR > 1), ${key === "name" ? "NR" : `$(NF - ${fromRight})`}, $0 }'`,
		`LC_ALL=C sort -s -k1,1 -k2,2g${key === order ? "" : "r"}`,
		"cut -d' ' -f3-",
	];
}

/** @param {Analysis} analysis */
function viewStages(analysis) {
	const { profile, state } = analysis;
	const has = (/** @type {string} */ key) => profile.threads.some(({ labels }) => labels.has(key));
	const threadKeys = has("tid") ? ["thread"] : THREAD_KEYS.filter(has);
	switch (state.view) {
		case "functions":
			return functionStages(analysis);
		case "tree":
			return [
				...(state.group.length ? groupStages(analysis, state.group) : []),
				...mergeStages(analysis),
				"fg-report --tree",
			];
		case "timeline":
			return threadKeys.length
				? [...groupStages(analysis, threadKeys), "fg-report --tree"]
				: [analysis.hasTimes ? "fg-report --timeline" : "fg-report"];
		default:
			return drawStages(analysis);
	}
}

/** @param {Analysis} analysis @param {string} file */
export function pipeline(analysis, file) {
	return [...selectionStages(analysis, file), ...viewStages(analysis)].join(" | ");
}
