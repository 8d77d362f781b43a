// The whole profile, as columns. lib/stack/pack/format.h describes what is read here.
import { Clock } from "./clock.js";
import { readDisplay } from "./display.js";
import { readLabels } from "./labels.js";
import { mergeFrames } from "./merge.js";
import { spanUnit } from "./spans.js";
import { shown } from "../shared/text.js";
import { inflate, Message, unzigzag } from "./wire.js";

const [LINE_COUNT, DIFFERENTIAL, FRAME, LABEL_SET, TIME_BASE, TIME_TICK] = [1, 2, 3, 4, 5, 6];
const [NODE_PARENT, NODE_FRAME, LINE_NODE, LINE_SET, LINE_TIME, LINE_WEIGHT, LINE_BEFORE] = [7, 8, 9, 10, 11, 12, 15];
const SOURCE = 18;
const [SOURCE_FILE, SOURCE_TEXT, SOURCE_PATH, SOURCE_WARNING] = [1, 2, 3, 4];
const WEIGHT_SPLIT = 1e15;

/** @typedef {ReturnType<typeof readProfile>} Profile */

/** The weights of all lines, in the three parts that keep them exact. */
class Weights {
	/** @param {Message} message @param {number} field @param {number} count */
	constructor(message, field, count) {
		const column = (/** @type {number} */ part) => message.column(field + part).fill(new Float64Array(count));
		this.low = column(0);
		this.high = column(1);
		this.billionths = column(2);
		/** As most profiles are, which spares them two passes before the first picture. */
		this.areLow = !message.all(field + 1).length && !message.all(field + 2).length;
	}

	/** @param {number} line */
	spell(line) {
		const whole = this.high[line]
			? this.high[line] + String(this.low[line]).padStart(15, "0")
			: String(this.low[line]);
		const fraction = this.billionths[line];
		return fraction ? `${whole}.${String(fraction).padStart(9, "0").replace(/0+$/, "")}` : whole;
	}

	/**
	 * Gives each metric the least scale that makes its weights whole, so that sums are exact up to 2^53.
	 * @param {(line: number) => import("./labels.js").Metric} metricOf
	 */
	widenScales(metricOf) {
		for (let line = 0; !this.areLow && line < this.billionths.length; line++) {
			if (!this.billionths[line]) continue;
			const metric = metricOf(line);
			while (this.billionths[line] % (1e9 / metric.scale)) metric.scale *= 10;
		}
	}

	/** @param {import("./labels.js").Metric[]} metrics @param {(line: number) => import("./labels.js").Metric} metricOf */
	scaled(metrics, metricOf) {
		if (this.areLow && metrics.every(({ scale }) => scale === 1)) return this.low;
		const weights = new Float64Array(this.low.length);
		for (let line = 0; line < weights.length; line++) {
			const { scale } = metricOf(line);
			weights[line] =
				(this.high[line] * WEIGHT_SPLIT + this.low[line]) * scale + this.billionths[line] / (1e9 / scale);
		}
		return weights;
	}
}

/** @param {Message} message @returns {import("./tree.js").Tree} */
function readTree(message) {
	const backs = message.column(NODE_PARENT).rest();
	const parent = new Uint32Array(backs.length + 1);
	const frame = new Uint32Array(parent.length);
	for (let node = 1; node < parent.length; node++) parent[node] = node - backs[node - 1];
	message.column(NODE_FRAME).fill(frame.subarray(1));
	return { parent, frame };
}

/** @param {Message} message @param {number} count */
function readNodes(message, count) {
	const steps = message.column(LINE_NODE);
	const nodes = new Uint32Array(count);
	for (let line = 0, node = 0; line < count; line++) nodes[line] = node += unzigzag(steps.next());
	return nodes;
}

/**
 * NaN for a line without a time.
 * @param {Message} message
 * @param {Uint32Array} setOf
 * @param {import("./labels.js").LabelSet[]} sets
 * @param {Clock} clock
 */
function readTimes(message, setOf, sets, clock) {
	const steps = message.column(LINE_TIME);
	const hasSlot = sets.map(({ text }) => text.includes("\n"));
	const written = sets.map(({ labels }) => clock.parse(labels.get("time") ?? ""));
	const times = new Float64Array(setOf.length);
	for (let line = 0, time = 0; line < times.length; line++)
		times[line] = hasSlot[setOf[line]] ? (time += unzigzag(steps.next())) : written[setOf[line]];
	return times;
}

/**
 * From the first time to the end of the last span or instant.
 * @param {{set: Uint32Array, time: Float64Array, weight: Float64Array, before?: Float64Array}} lines
 * @param {Float64Array | null} tickWeightOfSet null if there are no spans
 * @returns {import("./state.js").Range | null}
 */
function extentOf({ set, time, weight, before = weight }, tickWeightOfSet) {
	let [first, last] = [Infinity, -Infinity];
	for (let line = 0; line < time.length; line++) {
		const length = tickWeightOfSet ? Math.max(weight[line], before[line]) / tickWeightOfSet[set[line]] : 0;
		const end = time[line] + (length || 1);
		if (time[line] < first) first = time[line];
		if (end > last) last = end;
	}
	return first < last ? [Math.floor(first), Math.ceil(last)] : null;
}

/**
 * By the name that frames give a file.
 * @param {Message} message
 */
function readSources(message) {
	return new Map(
		message.all(SOURCE).map((bytes) => {
			const source = new Message(bytes);
			const [file, path, warning] = [SOURCE_FILE, SOURCE_PATH, SOURCE_WARNING].map(
				(field) => source.raws(field)[0] ?? "",
			);
			return [file, { text: source.all(SOURCE_TEXT)[0], path: shown(path), warning: shown(warning) }];
		}),
	);
}

/** @param {Message} message @param {Message} displayMessage */
function readProfile(message, displayMessage) {
	const count = message.integer(LINE_COUNT);
	const display = readDisplay(displayMessage, message.raws(FRAME));
	const { sets, metrics, threads } = readLabels(message.raws(LABEL_SET), display);
	const clock = new Clock(unzigzag(message.integer(TIME_BASE)), message.integer(TIME_TICK));
	const set = message.column(LINE_SET).fill(new Uint32Array(count));

	const metricOf = (/** @type {number} */ line) => sets[set[line]].metric;
	const after = new Weights(message, LINE_WEIGHT, count);
	const before = message.integer(DIFFERENTIAL) ? new Weights(message, LINE_BEFORE, count) : null;
	after.widenScales(metricOf);
	before?.widenScales(metricOf);
	// A span can be cut at any tick, and its parts must be whole too.
	for (const { labels, metric } of sets) metric.scale = Math.max(metric.scale, spanUnit(labels) / clock.tick);
	const tickWeightOfSet = Float64Array.from(
		sets,
		({ labels, metric }) => (metric.scale * clock.tick) / spanUnit(labels),
	);
	const stateOfSet = Uint8Array.from(sets, ({ labels }) =>
		display.states.findIndex(({ name }, i, all) => name === labels.get("state") || i === all.length - 1),
	);
	const hasSpans = tickWeightOfSet.some(Number.isFinite);
	const lines = {
		count,
		set,
		node: readNodes(message, count),
		time: readTimes(message, set, sets, clock),
		weight: after.scaled(metrics, metricOf),
		before: before?.scaled(metrics, metricOf),
	};
	return {
		display,
		frames: display.frames,
		merged: mergeFrames(display.frames, display.functions),
		sources: readSources(message),
		tree: readTree(message),
		sets,
		metrics,
		threads,
		threadOfSet: Uint32Array.from(sets, ({ thread }) => thread),
		/** What a tick of a span weighs. It is Infinity for other lines, which thus take no time. */
		tickWeightOfSet,
		stateOfSet,
		hasSpans,
		clock,
		extent: extentOf(lines, hasSpans ? tickWeightOfSet : null),
		differential: !!before,
		lines,
		/**
		 * As folded text has them.
		 * @param {number} line
		 */
		spellWeights: (line) => (before ? `${before.spell(line)} ` : "") + after.spell(line),
	};
}

/**
 * From the texts of the page's two data elements.
 * @param {string} profile
 * @param {string} display
 */
export async function loadProfile(profile, display) {
	const [packed, described] = await Promise.all([inflate(profile), inflate(display)]);
	return readProfile(new Message(packed), new Message(described));
}
