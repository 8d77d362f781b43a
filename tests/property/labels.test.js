// The transforms that look at labels and weights, against a plain model.
"use strict";
const assert = require("node:assert");
const test = require("node:test");
const { generator, merge, run, text } = require("./model.js");

const label = (stack, key) => stack.labels.find((l) => l.startsWith(`@${key}=`))?.split("=")[1];
const sum = (stacks) => stacks.reduce((total, s) => total + s.weights[0], 0n);

function eachSeed(check) {
	for (let seed = 1; seed <= 12; seed++) {
		const random = generator(seed);
		const stacks = random.stacks(80, 1).map((stack) => ({
			...stack,
			labels: [
				`@metric=${random.pick(["m", "n"])}`,
				`@pid=${random.pick([1, 12, 2])}`,
				`@time=${random.pick([2, 9.5, 10, 100])}`,
			],
		}));
		const gives = (command, args, expected) =>
			assert.strictEqual(run(command, args, text(stacks)), text(expected), `${args}, seed ${seed}`);
		check(stacks, gives);
	}
}

/** As merge, with times in the order of numbers. */
function mergeTimed(stacks) {
	const relabel = (change) => (stack) => ({
		...stack,
		labels: stack.labels.map((l) => l.replace(/(?<=^@time=).*/, change)),
	});
	const padded = stacks.map(relabel((time) => Number(time).toFixed(1).padStart(5, "0")));
	return merge(padded).map(relabel(Number));
}

function halfEven(numerator, denominator) {
	const quotient = numerator / denominator;
	return quotient + BigInt(2n * (numerator % denominator) + (quotient % 2n) > denominator);
}

test("merged lines have their times in the order of numbers", () =>
	eachSeed((stacks, gives) => gives("fg-collapse", [], mergeTimed(stacks))));

test("labels select by their whole value, and keep the order", () =>
	eachSeed((stacks, gives) => {
		const selects = (args, keep) => gives("fg-filter", args, stacks.filter(keep));
		selects(["--label=pid=1|2"], (s) => label(s, "pid") !== "12");
		selects(["--hide-label=pid=1", "--hide-label=pid=2"], (s) => label(s, "pid") === "12");
		selects(["--metric=n", "--time=9.5,100"], (s) => {
			const time = Number(label(s, "time"));
			return label(s, "metric") === "n" && time >= 9.5 && time < 100;
		});
	}));

test("weights are scaled once after merging, and then weighed within their metric", () =>
	eachSeed((stacks, gives) => {
		const merged = merge(stacks.map((s) => ({ ...s, labels: s.labels.slice(0, 1), frames: s.frames.slice(0, 1) })));
		const scaled = merged.map((s) => ({ ...s, weights: [halfEven(s.weights[0] * 35n, 100n)] }));
		const args = ["--strip=labels", "--max-depth=1", "--scale=0.35"];
		gives("fg-filter", args, scaled);
		const total = (s) => sum(scaled.filter((other) => other.labels[0] === s.labels[0]));
		gives("fg-filter", ["--min-weight=5%", ...args], scaled.filter((s) => s.weights[0] * 20n >= total(s)));
	}));

test("repeated steps need every pattern, and direct recursion folds neighbours", () =>
	eachSeed((stacks, gives) => {
		const both = stacks.filter((s) => s.frames.includes("a") && s.frames.includes("b"));
		gives("fg-filter", ["-x", "--show-stack=a", "--show-stack=b"], both);
		const start = (f) => Math.max(f.indexOf("a"), f.indexOf("b"));
		const shown = both.map((s) => ({ ...s, frames: s.frames.slice(start(s.frames)) }));
		gives("fg-filter", ["-x", "--show-from=a", "--show-from=b"], mergeTimed(shown));
		const folded = stacks.map((s) => ({ ...s, frames: s.frames.filter((x, i, f) => x !== f[i - 1]) }));
		gives("fg-filter", ["--fold-recursion", "--keep-order"], folded);
	}));

test("a two-sided pivot agrees with the model, at the last match and the first", () =>
	eachSeed((stacks, gives) => {
		for (const [args, find] of [[[], "lastIndexOf"], [["--outermost"], "indexOf"]]) {
			const sides = stacks.flatMap((s) => {
				const place = s.frames[find]("b");
				const side = (name, frames) => ({ ...s, labels: [s.labels[0], `@side=${name}`, ...s.labels.slice(1)], frames });
				return place < 0
					? []
					: [side("callees", s.frames.slice(place)), side("callers", s.frames.slice(0, place + 1).reverse())];
			});
			gives("fg-pivot", [...args, "-x", "b"], mergeTimed(sides));
		}
	}));

test("rewriting conserves each metric's weight", () =>
	eachSeed((stacks) => {
		const totals = ["m", "n"].map((metric) => {
			const weights = [sum(stacks.filter((s) => label(s, "metric") === metric))];
			return text([{ labels: [], frames: [`metric=${metric}`], weights }]);
		});
		const steps = ["--prune=b", "--fold-recursion=all", "--max-depth=2", "--strip=labels"];
		const reshaped = run("fg-filter", steps, run("fg-invert", [], text(stacks)));
		assert.strictEqual(run("fg-filter", ["-c", ""], reshaped), `@${totals.join("@")}`);
	}));
