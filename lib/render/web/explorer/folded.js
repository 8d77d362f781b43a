// The selection as folded text: each line with its labels and exact weights, in the order of the input.
import { spellLabels } from "./labels.js";
import { toBytes } from "../shared/text.js";
import { pathTo } from "./tree.js";

const CHUNK = 1 << 20;
const SERIES_LABELS = /^(@(metric|unit)=[^;]*;)*/;
const LOOKS_LIKE_LABEL_OR_COMMENT = /^(@[A-Za-z_][\w.-]*=|# )/;
const DROPPED_AT_START = /^([ \t]|\xef\xbb\xbf|#$)/;
const LOOKS_LIKE_WEIGHT = /[ \t](\d+(\.\d*)?([eE][+-]?\d+)?)?$/;

/**
 * With the guards of lib/stack/folded/writer.c.
 * @param {string[]} frames
 * @param {boolean} labelled
 */
function spellStack(frames, labelled) {
	const text = frames.join(";");
	const front = LOOKS_LIKE_LABEL_OR_COMMENT.test(text) || (!labelled && DROPPED_AT_START.test(text));
	return (front ? ";" : "") + text + (LOOKS_LIKE_WEIGHT.test(frames[frames.length - 1]) ? ";" : "");
}

/**
 * The side that the commands of pipeline.js would add to these lines.
 * @param {import("./analysis.js").Analysis} analysis
 * @param {import("./selection.js").Side} side
 */
function sideLabel(analysis, side) {
	if (!analysis.canPivot || (!side.leafFirst && analysis.direction !== "both")) return "";
	return side.leafFirst ? "@side=callers;" : "@side=callees;";
}

/**
 * Those of a span that was cut are worked out. The rest are as they were read, however many digits they have.
 * @param {import("./profile.js").Profile} profile
 * @param {import("./spans.js").Columns} columns
 * @param {number} line
 */
function spellWeights(profile, { weight, before }, line) {
	const { lines, sets } = profile;
	if (weight[line] === lines.weight[line] && before?.[line] === lines.before?.[line])
		return profile.spellWeights(line);
	const decimals = Math.round(Math.log10(sets[lines.set[line]].metric.scale));
	const spell = (/** @type {number} */ scaled) => {
		const digits = String(BigInt(Math.round(scaled))).padStart(decimals + 1, "0");
		const point = digits.length - decimals;
		return digits.slice(0, point) + `.${digits.slice(point)}`.replace(/\.?0*$/, "");
	};
	return (before ? `${spell(before[line])} ` : "") + spell(weight[line]);
}

/**
 * In pieces, as it can be far larger than a string. They are of the selection at the time of the first.
 * @param {import("./analysis.js").Analysis} analysis
 * @param {(share: number) => void} progress is told, before each piece, how much of the lines is done
 */
export function* foldedChunks(analysis, progress = () => {}) {
	const { profile } = analysis;
	const sides = analysis.sides.map((side) => ({ ...side, label: sideLabel(analysis, side) }));
	const count = sides.reduce((sum, { lines }) => sum + lines.length, 0);
	let [text, done] = ["", 0];
	for (const { lines, columns, tree, place, reversed, label } of sides) {
		for (const line of lines) {
			const frames = pathTo(tree, place[columns.node[line]]).map((frame) => profile.frames[frame].text);
			const labels = spellLabels(profile, line, columns.time[line]).replace(
				SERIES_LABELS,
				(series) => series + label,
			);
			text += `${labels}${spellStack(reversed ? frames.reverse() : frames, labels !== "")} ${spellWeights(profile, columns, line)}\n`;
			done++;
			if (text.length < CHUNK) continue;
			progress(done / count);
			yield toBytes(text);
			text = "";
		}
	}
	yield toBytes(text);
}
