// Weights and shares as people read them, as in lib/render/units.c.

import { grouped } from "./text.js";

/** @param {number} value */
function roundHalfEven(value) {
	const rounded = Math.round(value);
	return rounded - value === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

/**
 * The number and its unit.
 * @param {import("../explorer/labels.js").Metric} metric
 * @param {number} scaled
 */
export function weightParts({ unit, scale }, scaled) {
	const weight = scaled / scale;
	const amount = weight * unit.value;
	const step = unit.steps.findLast(({ value }, i) => !i || amount >= value);
	if (!step || step.value === unit.value) return [grouped(weight, Math.log10(scale)), (step ?? unit).name];
	return [grouped(roundHalfEven((amount / step.value) * 1000) / 1000, 3), step.name];
}

/** @param {import("../explorer/labels.js").Metric} metric @param {number} scaled */
export function formatWeight(metric, scaled) {
	return weightParts(metric, scaled).join(" ").trimEnd();
}

/**
 * For a table, whose heading names a unit that never changes.
 * @param {import("../explorer/labels.js").Metric} metric
 * @param {number} scaled
 */
export function formatCell(metric, scaled) {
	return metric.unit.steps.length && scaled ? formatWeight(metric, scaled) : weightParts(metric, scaled)[0];
}

/**
 * What lines are counted as. Not as samples, since one may stand for many, and never by the word for their weight.
 * @param {import("../explorer/labels.js").Metric} metric
 */
export function lineNoun({ unit }) {
	return /^stacks?$/i.test(unit.name) ? "line" : "stack";
}

/** @param {number} change @param {(size: number) => string} format */
export function signed(change, format) {
	return (change > 0 ? "+" : change < 0 ? "−" : "") + format(Math.abs(change));
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
	return `${(roundHalfEven(whole ? ((100 * part) / whole) * 100 : 0) / 100).toFixed(2)}%`;
}
