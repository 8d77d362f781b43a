// Weights and shares as people read them, as in lib/render/units.c.

import { grouped } from "./text.js";

/**
 * @typedef {{name: string, value: number}} Step Its value is its size, in the least step of its unit.
 * @typedef {{unit: Step & {steps: Step[]}, scale: number}} Scale Weights are kept multiplied by `scale`.
 */

const PLURAL = /^(sample|byte|object|cycle|call|event|instruction|allocation)s$/;

/** @param {number} value */
function roundHalfEven(value) {
	const rounded = Math.round(value);
	return rounded - value === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

/**
 * The number and its unit.
 * @param {Scale} metric
 * @param {number} scaled
 */
export function weightParts({ unit, scale }, scaled) {
	const weight = scaled / scale;
	const amount = weight * unit.value;
	const step = unit.steps.findLast(({ value }, i) => !i || amount >= value);
	if (!step || step.value === unit.value) {
		const { name } = step ?? unit;
		return [grouped(weight, Math.log10(scale)), weight === 1 ? name.replace(PLURAL, "$1") : name];
	}
	return [grouped(roundHalfEven((amount / step.value) * 1000) / 1000, 3), step.name];
}

/** @param {Scale} metric @param {number} scaled */
export function formatWeight(metric, scaled) {
	return weightParts(metric, scaled).join(" ").trimEnd();
}

/**
 * For a table, whose heading names a unit that never changes.
 * @param {Scale} metric
 * @param {number} scaled
 */
export function formatCell(metric, scaled) {
	return metric.unit.steps.length && scaled ? formatWeight(metric, scaled) : weightParts(metric, scaled)[0];
}

/**
 * What lines are counted as. Not as samples, since one may stand for many, and never by the word for their weight.
 * @param {Scale} metric
 */
export function lineNoun({ unit }) {
	return /^stacks?$/i.test(unit.name) ? "line" : "stack";
}

/** @param {number} change @param {(size: number) => string} format */
export function signed(change, format) {
	return (change > 0 ? "+" : change < 0 ? "\u2212" : "") + format(Math.abs(change));
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
	return `${(roundHalfEven(whole ? ((100 * part) / whole) * 100 : 0) / 100).toFixed(2)}%`;
}

/**
 * "1,234 ms (5.16%)", or with a `base` "1,234 ms (5.16% of the zoom)".
 * @param {Scale} metric
 * @param {number} part
 * @param {number} whole
 */
export function describeShare(metric, part, whole, base = "") {
	return `${formatWeight(metric, part)} (${formatShare(part, whole)}${base && ` of ${base}`})`;
}

/** The one base of every percentage of change. */
export const CHANGE_BASE = "the whole profile before";

/** @param {number} change @param {number} wholeBefore */
export function formatChangeShare(change, wholeBefore) {
	return signed(change, (size) => formatShare(size, wholeBefore));
}

/**
 * "100 -> 400 ms (+300 ms, +25.00% of the whole profile before)", with no percentage where the whole is 0, for unknown.
 * @param {Scale} metric
 * @param {number} before
 * @param {number} after
 * @param {number} wholeBefore
 */
export function describeChange(metric, before, after, wholeBefore, base = CHANGE_BASE) {
	const change = after - before;
	const amount = signed(change, (size) => formatCell(metric, size));
	const share = wholeBefore ? `, ${formatChangeShare(change, wholeBefore)}${base && ` of ${base}`}` : "";
	const weights = `${formatCell(metric, before)} \u2192 ${formatWeight(metric, after)}`;
	return `${weights} (${change ? amount + share : "unchanged"})`;
}

/**
 * A phrase for each state that has some of the weight, with its share unless it has all.
 * @param {string[]} names
 * @param {number[]} weights
 */
export function describeStates(names, weights) {
	const whole = weights.reduce((sum, weight) => sum + weight, 0);
	return weights.flatMap((weight, state) =>
		!weight ? [] : weight === whole ? names[state] : `${names[state]} ${formatShare(weight, whole)}`,
	);
}
