// The sets of labels, and the metrics and threads that they tell apart.
import { compare, shown } from "../shared/text.js";

export const THREAD_KEYS = ["comm", "pid", "tid"];
export const NO_VALUE = "[none]";

/**
 * @typedef {Map<string, string>} Labels The values are raw.
 *
 * @typedef {object} Metric Lines that one view shows together: a series, or the two sides of a pivot.
 * @property {string} name
 * @property {Labels} labels those of one of its lines
 * @property {Map<string, number>} series by side: "callees" and "callers", or else "all"
 * @property {import("./display.js").Unit} unit
 * @property {number} scale its weights are kept multiplied by this
 *
 * @typedef {object} Thread
 * @property {string} name its title and then its ids
 * @property {string} title the command's name, or without one the ids
 * @property {string} ids "pid/tid", unless that is the title
 * @property {Labels} labels
 * @property {number} process
 *
 * @typedef {{text: string, labels: Labels, series: number, metric: Metric, thread: number}} LabelSet
 */

/** @param {string} text @returns {Labels} */
function parseLabels(text) {
	return new Map(Array.from(text.matchAll(/@([^=]*)=([^;]*);/g), ([, key, value]) => [key, value]));
}

/**
 * Equal only if the values are, where a missing one is not an empty one.
 * @param {Labels} labels
 * @param {string[]} keys
 */
function identity(labels, keys) {
	return keys.map((key) => labels.get(key) ?? "\n").join(";");
}

/**
 * Raw, as fg-group names it.
 * @param {Labels} labels
 */
export function threadName(labels) {
	const [comm, pid, tid] = THREAD_KEYS.map((key) => labels.get(key));
	return comm || pid || tid ? `${comm || NO_VALUE} ${pid || NO_VALUE}/${tid || NO_VALUE}` : NO_VALUE;
}

/** @param {Labels[]} sets @param {import("./display.js").Display} display */
function findMetrics(sets, { seriesOfSet, units }) {
	/** @type {Map<string, Metric>} */
	const found = new Map();
	const ofSet = sets.map((labels, set) => {
		const side = labels.get("side");
		const pivoted = side === "callees" || side === "callers";
		const key = identity(labels, pivoted ? ["metric", "unit"] : ["metric", "unit", "side"]);
		const metric = found.get(key) ?? {
			name: "",
			labels,
			series: new Map(),
			unit: units[seriesOfSet[set]],
			scale: 1,
		};
		metric.series.set(pivoted ? side : "all", seriesOfSet[set]);
		found.set(key, metric);
		return metric;
	});
	const metrics = [...found.keys()].sort().map((key) => /** @type {Metric} */ (found.get(key)));
	nameMetrics(metrics);
	return { metrics, ofSet };
}

/**
 * A name says as much as it takes to differ from the others.
 * @param {Metric[]} metrics
 */
function nameMetrics(metrics) {
	const taken = new Set();
	for (const metric of metrics) {
		const { labels, series } = metric;
		const twins = metrics.filter((other) => other.labels.get("metric") === labels.get("metric"));
		const details = ["unit", "side"]
			.filter((key) => labels.has(key) && twins.some((twin) => twin.labels.get(key) !== labels.get(key)))
			.map((key) => (key === "side" && !series.has("all") ? "pivoted" : labels.get(key)));
		metric.name = shown((labels.get("metric") ?? NO_VALUE) + (details.length ? ` (${details.join(", ")})` : ""));
		while (taken.has(metric.name)) metric.name += "′";
		taken.add(metric.name);
	}
}

/**
 * In the order of their ids, so that those of a process are neighbours.
 * @param {Labels[]} sets
 */
function findThreads(sets) {
	const identities = sets.map((labels) => identity(labels, THREAD_KEYS));
	const processOf = (/** @type {Labels} */ labels) => labels.get("pid") ?? labels.get("comm") ?? "";
	const id = (/** @type {Labels} */ labels, /** @type {string} */ key) => Number(labels.get(key)) || 0;
	const sorted = [...new Map(identities.map((key, set) => [key, sets[set]]))].sort(
		([aKey, a], [bKey, b]) =>
			id(a, "pid") - id(b, "pid") ||
			compare(processOf(a), processOf(b)) ||
			id(a, "tid") - id(b, "tid") ||
			compare(aKey, bKey),
	);
	let process = -1;
	const threads = sorted.map(([, labels], i) => {
		if (!i || processOf(labels) !== processOf(sorted[i - 1][1])) process++;
		const parts = [labels.get("comm") ?? "", [labels.get("pid"), labels.get("tid")].filter(Boolean).join("/")];
		const [title = NO_VALUE, ids = ""] = parts.filter(Boolean).map(shown);
		return { name: ids ? `${title} ${ids}` : title, title, ids, labels, process };
	});
	const numbers = new Map(sorted.map(([key], thread) => [key, thread]));
	return { threads, ofSet: identities.map((key) => numbers.get(key) ?? 0) };
}

/**
 * @param {string[]} texts
 * @param {import("./display.js").Display} display
 * @returns {{sets: LabelSet[], metrics: Metric[], threads: Thread[]}}
 */
export function readLabels(texts, display) {
	const parsed = texts.map(parseLabels);
	const { metrics, ofSet: metricOf } = findMetrics(parsed, display);
	const { threads, ofSet: threadOf } = findThreads(parsed);
	const sets = texts.map((text, i) => ({
		text,
		labels: parsed[i],
		series: display.seriesOfSet[i],
		metric: metricOf[i],
		thread: threadOf[i],
	}));
	return { sets, metrics, threads };
}

/**
 * Whether any line of a metric says what its thread was doing.
 * @param {import("./profile.js").Profile} profile
 * @param {Metric} wanted
 */
export function hasStates({ sets, stateOfSet, display, differential }, wanted) {
	const none = display.states.length - 1;
	return !differential && sets.some(({ metric }, set) => metric === wanted && stateOfSet[set] !== none);
}

/**
 * A line's labels as folded text has them.
 * @param {import("./profile.js").Profile} profile
 * @param {number} line
 * @param {number} time its own, or that at which its selected part starts
 */
export function spellLabels({ sets, lines, clock }, line, time) {
	const { text } = sets[lines.set[line]];
	if (time > lines.time[line])
		return text.replace(/;@time=[^;]*/, `;@time=${clock.spell(time, (time * clock.tick) % 1000 ? 9 : 6)}`);
	return text.replace(/\n(\d)/, (_, decimals) => clock.spell(time, Number(decimals)));
}
