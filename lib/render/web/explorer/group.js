// The hierarchies of fg-group: a level for each key.
import { mergeItems } from "./branch.js";
import { NO_VALUE, threadName } from "./labels.js";
import { matchedOnPath, pathTo } from "./tree.js";

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {import("./display.js").Frame} Frame
 * @typedef {(stack: Frame[], keys: string[]) => string[]} Levels
 */

/** @param {Frame[]} stack */
const leaf = (stack) => stack[stack.length - 1];

/** A bare number would merge the lines of different files, unless the file is a level too. @type {Levels} */
function lineLevel(stack, keys) {
	const { file, line } = leaf(stack);
	return [file && (keys.includes("file") ? `${line}` : `${file}:${line}`)];
}

/** @type {Record<string, {levels: Levels, needs?: "module" | "file", ofLeaf?: boolean}>} */
const FRAME_KEYS = {
	module: { levels: (stack) => [leaf(stack).module], needs: "module", ofLeaf: true },
	function: { levels: (stack) => [leaf(stack).function], ofLeaf: true },
	file: { levels: (stack) => [leaf(stack).file], needs: "file", ofLeaf: true },
	line: { levels: lineLevel, needs: "file", ofLeaf: true },
	callers: {
		levels: (stack) =>
			stack
				.slice(0, -1)
				.reverse()
				.map(({ text }) => text),
	},
	stack: { levels: (stack) => stack.map(({ text }) => text) },
	"root-module": { levels: (stack) => [stack[0].module], needs: "module" },
	modules: {
		levels: (stack) => stack.map(({ module }) => module).filter((module, i, all) => module !== all[i - 1]),
		needs: "module",
	},
};

const RESERVED = ["thread", "role", ...Object.keys(FRAME_KEYS)];

/**
 * The keys that this profile has values for, as fg-group spells them.
 * @param {Profile} profile
 */
export function groupKeysOf({ sets, frames }) {
	const labels = new Set(sets.flatMap((set) => [...set.labels.keys()]));
	for (const key of ["metric", "unit", "side", "time"]) labels.delete(key);
	return [
		...[...labels].map((key) => (RESERVED.includes(key) ? `@${key}` : key)),
		...(labels.has("tid") ? ["thread"] : []),
		...Object.entries(FRAME_KEYS).flatMap(([key, { needs }]) =>
			!needs || frames.some((frame) => frame[needs]) ? [key] : [],
		),
	];
}

/**
 * Merges the side's lines by their labels and stack.
 * @param {Profile} profile
 * @param {import("./selection.js").Side} side
 */
function distinctLines({ sets }, side) {
	const lines = side.columns;
	/** @type {Record<"set" | "node" | "weight" | "before", number[]>} */
	const items = { set: [], node: [], weight: [], before: [] };
	/** @type {Map<number, number>} */
	const numbers = new Map();
	for (const line of side.lines) {
		const [set, node] = [lines.set[line], side.place[lines.node[line]]];
		let item = numbers.get(node * sets.length + set);
		if (item === undefined) {
			numbers.set(node * sets.length + set, (item = numbers.size));
			items.set[item] = set;
			items.node[item] = node;
			items.weight[item] = items.before[item] = 0;
		}
		items.weight[item] += lines.weight[line];
		items.before[item] += lines.before?.[line] ?? 0;
	}
	return items;
}

/**
 * The keys that none of the side's lines has a value for, which fg-group refuses.
 * @param {Profile} profile
 * @param {import("./selection.js").Side} side
 * @param {string[]} keys
 */
export function lackingKeys(profile, side, keys) {
	const { set, node } = distinctLines(profile, side);
	return keys.filter((key) => {
		const label = key === "thread" ? "tid" : key.replace("@", "");
		if (!Object.hasOwn(FRAME_KEYS, key)) return !set.some((one) => profile.sets[one].labels.has(label));
		const hasValue = (/** @type {number} */ one) => frameLevels(profile.frames, side.tree, one, key, keys).some(Boolean);
		return FRAME_KEYS[key].needs && !node.some(hasValue);
	});
}

/**
 * @param {Frame[]} frames
 * @param {import("./tree.js").Tree} tree
 * @param {number} node
 * @param {string} key one of FRAME_KEYS
 * @param {string[]} keys
 */
function frameLevels(frames, tree, node, key, keys) {
	const { levels, ofLeaf } = FRAME_KEYS[key];
	const stack = (ofLeaf ? [tree.frame[node]] : pathTo(tree, node)).map((frame) => frames[frame]);
	return levels(stack, keys);
}

/**
 * A level that is one part of frames, as a frame with only that part, so that it can be searched and filtered by.
 * @param {string} text
 * @param {string} key
 * @param {Frame} last of a stack that has the level
 * @returns {Frame | undefined}
 */
function partAsFrame(text, key, last) {
	if (!Object.hasOwn(FRAME_KEYS, key) || text === NO_VALUE) return undefined;
	const part = FRAME_KEYS[key].needs ?? "function";
	const none = { functionId: -1, module: "", function: "", file: "", line: 0 };
	return { ...none, text, name: text, useful: text, [part]: part === "file" ? last.file : text };
}

/**
 * A level that is also a frame's text gets that frame's number.
 * @param {Frame[]} frames
 */
function levelNumbers(frames) {
	const texts = frames.map(({ text }) => text);
	/** @type {(Frame | undefined)[]} */
	const levelFrames = [...frames];
	const numbers = new Map(texts.map((text, level) => [text, level]));
	/** @param {string} text @param {string} key @param {Frame} last */
	const numberOf = (text, key, last) => {
		if (!numbers.has(text)) {
			numbers.set(text, texts.push(text) - 1);
			levelFrames.push(partAsFrame(text, key, last));
		}
		return numbers.get(text) ?? 0;
	};
	return { texts, levelFrames, numberOf };
}

/**
 * The frame with most self weight in some of the items.
 * @param {import("./selection.js").Side} side
 * @param {ReturnType<typeof distinctLines>} items
 * @param {number[]} chosen
 */
function hottestLeaf({ tree }, { node, weight, before }, chosen) {
	/** @type {Map<number, number>} */
	const sums = new Map();
	for (const item of chosen) {
		const frame = tree.frame[node[item]];
		sums.set(frame, (sums.get(frame) ?? 0) + Math.max(weight[item], before[item]));
	}
	return [...sums].reduce((best, other) => (other[1] > best[1] ? other : best))[0];
}

/**
 * @param {Profile} profile
 * @param {Frame[]} frames as they are shown
 * @param {import("./selection.js").Side} side with its frames as written
 * @param {string[]} keys
 * @param {boolean} before
 */
export function growGroups(profile, frames, side, keys, before) {
	const { sets } = profile;
	const items = distinctLines(profile, side);
	const { texts, levelFrames, numberOf } = levelNumbers(frames);
	/** @param {number} item @param {string} key */
	const levelsOf = (item, key) => {
		const { labels } = sets[items.set[item]];
		const values = Object.hasOwn(FRAME_KEYS, key)
			? frameLevels(key === "line" ? profile.frames : frames, side.tree, items.node[item], key, keys)
			: [key === "thread" ? threadName(labels) : labels.get(key.replace("@", ""))];
		return values.map((value) => numberOf(value || NO_VALUE, key, frames[side.tree.frame[items.node[item]]]));
	};
	// An item's levels are worked out a key at a time, as rows open.
	const keysDone = new Uint32Array(items.set.length);
	/** @type {(number[] | undefined)[]} */
	const waiting = new Array(items.set.length);
	// Callers did not spend the weight, so it is the self weight of the last level before them.
	const ownKeys = keys.findLastIndex((key) => key !== "callers") + 1;
	const ownDepth = new Uint32Array(items.set.length);
	/** @type {import("./branch.js").Items["next"]} */
	const next = (item, depth) => {
		while (!waiting[item]?.length && keysDone[item] < keys.length)
			waiting[item] = levelsOf(item, keys[keysDone[item]++]).reverse();
		const level = waiting[item]?.pop() ?? (depth ? -1 : numberOf(NO_VALUE, "", frames[0]));
		if (level >= 0 && keysDone[item] <= ownKeys) ownDepth[item] = depth + 1;
		return level;
	};
	/** @type {import("./branch.js").Items["reach"]} */
	const reach = (isMatch) => {
		// A level matches only in a stack that has a frame that does.
		const onPath = matchedOnPath(
			side.tree,
			Uint8Array.from(frames, (_, level) => Number(isMatch(level))),
		);
		/** @type {number[]} */
		const known = new Array(items.set.length);
		return (item) =>
			onPath[items.node[item]] &&
			(known[item] ??= keys.flatMap((key) => levelsOf(item, key)).findLastIndex(isMatch) + 1);
	};
	const growth = {
		side,
		arrangement: { sort: "greater", before },
		textOf: (/** @type {number} */ level) => texts[level],
		frameOf: (/** @type {number} */ level) => levelFrames[level],
		hottestLeaf: (/** @type {import("./branch.js").Branch} */ branch) =>
			branch.level < frames.length ? undefined : hottestLeaf(side, items, branch.items),
	};
	return mergeItems(growth, [...items.set.keys()], {
		...items,
		next,
		reach,
		owns: (item, depth) => ownDepth[item] === depth,
	});
}
