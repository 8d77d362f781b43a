// The selection as folded text: each line with its labels and exact weights, in the order of the input.
import { spellLabels } from "./labels.js";
import { toBytes } from "../shared/text.js";
import { pathTo } from "./tree.js";

const CHUNK = 4 << 20;
const LOOKS_LIKE_LABEL_OR_COMMENT = /^(@[A-Za-z_][\w.-]*=|# )/;
const DROPPED_AT_START = /^([ \t]|\xef\xbb\xbf|#$)/;
const LOOKS_LIKE_WEIGHT = /[ \t](\d+(\.\d*)?([eE][+-]?\d+)?)?$/;

/**
 * With the guards of lib/stack/writer.c.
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
 * In pieces, as it can be far larger than a string.
 * @param {import("./analysis.js").Analysis} analysis
 */
export function* foldedChunks(analysis) {
	const { profile } = analysis;
	let text = "";
	for (const side of analysis.sides) {
		const label = sideLabel(analysis, side);
		for (const line of side.lines) {
			const frames = pathTo(side.tree, side.place[profile.lines.node[line]]).map(
				(frame) => profile.frames[frame].text,
			);
			const labels = spellLabels(profile, line).replace(/^(@(metric|unit)=[^;]*;)*/, (series) => series + label);
			text += `${labels}${spellStack(side.reversed ? frames.reverse() : frames, labels !== "")} ${profile.spellWeights(line)}\n`;
			if (text.length < CHUNK) continue;
			yield toBytes(text);
			text = "";
		}
	}
	yield toBytes(text);
}
