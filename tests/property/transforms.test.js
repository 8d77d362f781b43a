"use strict";
const assert = require("node:assert");
const fs = require("node:fs");
const os = require("node:os");
const test = require("node:test");
const { generator, merge, run, text } = require("./model.js");

const from = (f, i) => (i < 0 ? [] : f.slice(i));
const cutLoop = (out, x) => (out.includes(x) ? out.slice(0, out.indexOf(x) + 1) : [...out, x]);

// In the order in which they run: a flag, and what it does to frames `f` given the test `is`.
const STEPS = [
	["--regexp=%", (f, is) => (f.some(is) ? f : [])],
	["--rename=s/b/c/", (f) => f.map((x) => x.replace("b", "c"))],
	["--hide-frame=%", (f, is) => f.filter((x) => !is(x))],
	["--keep-frame=%", (f, is) => (f.length && !f.some(is) ? ["[other]"] : f.filter(is))],
	["--show-from=%", (f, is) => from(f, f.findIndex(is))],
	["--prune=%", (f, is) => f.slice(0, f.findIndex(is) + 1 || f.length)],
	["--show-stack=%", (f, is) => (f.some(is) ? f : [])],
	["--hide-stack=%", (f, is) => (f.some(is) ? [] : f)],
	["--leaf=%", (f, is) => (f.slice(-1).some(is) ? f : [])],
	["--fold-recursion=all", (f) => f.reduce(cutLoop, [])],
	["--max-depth=3", (f) => f.slice(0, 3)],
];

const reshape = (stacks, change) =>
	stacks.map((s) => ({ ...s, frames: change(s.frames) })).filter((s) => s.frames.length);

function eachSeed(count, check) {
	for (let seed = 1; seed <= count; seed++) {
		const random = generator(seed);
		check(random.stacks(80, 1 + (seed % 2)), random, `seed ${seed}`);
	}
}

test("what is written reads back the same, with labels in any order", () =>
	eachSeed(20, (stacks, _, seed) => {
		const input = text(stacks.map((s) => ({ ...s, labels: [...s.labels].reverse() })));
		assert.strictEqual(run("fg-filter", [""], input), text(stacks), seed);
	}));

test("inverting twice is a merge, with exact sums", () =>
	eachSeed(20, (stacks, _, seed) => {
		const twice = run("fg-invert", [], run("fg-invert", [], text(stacks)));
		assert.strictEqual(twice, text(merge(stacks)), seed);
	}));

test("fg-filter's steps agree with the model, in any order of flags", () =>
	eachSeed(120, (stacks, random, seed) => {
		const args = ["--scale=1"];
		let expected = stacks;
		for (const [flag, step] of STEPS.filter(() => !random.below(4))) {
			const pattern = random.pick(["a", "^a$", "b|c", "T", "x$"]);
			args.splice(random.below(args.length + 1), 0, flag.split("%").join(pattern));
			expected = reshape(expected, (f) => step(f, (x) => RegExp(pattern).test(x)));
		}
		assert.strictEqual(run("fg-filter", args, text(stacks)), text(merge(expected)), seed);
	}));

test("fg-pivot agrees with the model", () =>
	eachSeed(15, (stacks, _, seed) => {
		const sides = {
			"--callees": (f) => from(f, f.lastIndexOf("b")),
			"--callers": (f) => f.slice(0, f.lastIndexOf("b") + 1).reverse(),
		};
		for (const [flag, side] of Object.entries(sides)) {
			const expected = text(merge(reshape(stacks, side)));
			assert.strictEqual(run("fg-pivot", [flag, "-x", "b"], text(stacks)), expected, seed);
		}
	}));

test("a large input gives the same from a pipe and a file, on 1 thread and 8", (t) => {
	const stacks = generator(1).stacks(80000, 1);
	const input = text(stacks);
	const expected = text(merge(reshape(stacks, (f) => [...f].reverse())));
	const folder = fs.mkdtempSync(`${os.tmpdir()}/fg-`);
	t.after(() => fs.rmSync(folder, { recursive: true }));
	fs.writeFileSync(`${folder}/in`, input, "latin1");
	for (const jobs of ["-j1", "-j8"]) {
		assert.ok(run("fg-invert", [jobs], input) === expected, `pipe ${jobs}`);
		assert.ok(run("fg-invert", [jobs, `${folder}/in`]) === expected, `file ${jobs}`);
	}
});
