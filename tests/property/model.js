// Random stacks, and a plain model of folded output. Text is Latin-1, so a character is a byte.
"use strict";
const assert = require("node:assert");
const { spawnSync } = require("node:child_process");

const ONE = 10n ** 9n;
const NAMES = ["a", "a.x", "b", "c", "ab", "T 1", "t ", "@k=v", "# c", "\xff\x01", "9"];

function generator(seed) {
	const below = (n) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % n;
	const pick = (items) => items[below(items.length)];
	const weight = () => BigInt(below(50)) * pick([1n, ONE / 4n, ONE, ONE ** 3n]);
	const stacks = (count, columns) =>
		Array.from({ length: count }, () => ({
			labels: ["@metric=m", "@pid=7", "@z=1"].filter(() => !below(3)),
			frames: Array.from({ length: 1 + below(7) }, () => pick(NAMES)),
			weights: Array.from({ length: columns }, weight),
		}));
	return { below, pick, stacks };
}

const decimal = (w) => `${w / ONE}.${String(w % ONE).padStart(9, "0")}`.replace(/\.?0*$/, "");

function line({ labels, frames, weights }) {
	const front = /^(@\w+=|# )/.test(frames[0]) ? [""] : [];
	const back = / \d*$/.test(frames.at(-1)) ? [""] : [];
	const fields = [...labels, ...front, ...frames, ...back];
	return `${fields.join(";")} ${weights.map(decimal).join(" ")}\n`;
}

const text = (stacks) => stacks.map(line).join("");

function merge(stacks) {
	const merged = new Map();
	for (const stack of stacks) {
		const key = `${[...stack.labels, ...stack.frames].join(";")}\0${stack.labels.length}`;
		const weights = stack.weights.map((w, i) => w + (merged.get(key)?.weights[i] ?? 0n));
		merged.set(key, { ...stack, weights });
	}
	return [...merged.keys()].sort().map((key) => merged.get(key));
}

function run(command, args, input) {
	const options = { input, encoding: "latin1", maxBuffer: 1 << 28 };
	const { status, stdout, stderr } = spawnSync(command, args, options);
	assert.strictEqual(status, stdout ? 0 : 1, stderr);
	return stdout;
}

module.exports = { generator, merge, run, text };
