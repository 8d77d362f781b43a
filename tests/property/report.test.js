// fg-group and fg-report against a plain model.
"use strict";
const assert = require("node:assert");
const test = require("node:test");
const { generator, merge, run, text } = require("./model.js");

const METRICS = ["m", "n"];
const label = (stack, key) => stack.labels.find((l) => l.startsWith(`@${key}=`))?.split("=")[1];
const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const larger = (a, b) => (a > b ? a : b);

/** Frames are made from their parts, so that the model parses nothing. */
function randomStacks(random, columns, sides) {
	const randomFrame = () => {
		const module = random.pick(["", "x", "y"]);
		const name = random.pick(["f", "g", "h"]);
		const file = random.pick(["", "", "a.c"]);
		const line = 1 + random.below(2);
		const start = module ? `${module}\`${name}` : name;
		const written = start + (file && ` (${file}:${line})`) + random.pick(["", "", "_[k]"]);
		return { module, name, file, line, written, key: start + (file && ` (${file})`) };
	};
	const pool = Array.from({ length: 8 }, randomFrame);
	pool[0] = { module: "x", name: "f", file: "b.c", line: 3, written: "x`f (b.c:3)", key: "x`f (b.c)" };
	return random.stacks(150, columns).map(({ frames, weights }) => {
		const parts = frames.map(() => random.pick(pool));
		const labels = [
			`@metric=${random.pick(METRICS)}`,
			...(sides.length ? [`@side=${random.pick(sides)}`] : []),
			`@comm=${random.pick(["app", "db"])}`,
			`@tid=${random.below(60)}`,
			`@time=${random.below(400) / 10}`,
		];
		return { labels, parts, frames: parts.map((part) => part.written), weights };
	});
}

function eachCase(check) {
	for (let seed = 1; seed <= 18; seed++) {
		const random = generator(seed);
		const sides = [[], ["callers"], ["callees", "callers"]][seed % 3];
		const stacks = randomStacks(random, 1 + (seed % 2), sides);
		const flat = stacks.filter((s) => label(s, "side") === sides[0]);
		check({ random, stacks, flat, note: `seed ${seed}` });
	}
}

/** CSV rows without the head, with exact numbers in billionths from column `from` on. */
function csv(args, stacks, from, to = Infinity) {
	const exact = (cell) => {
		const [whole, fraction = ""] = cell.split(".");
		return BigInt(whole + fraction.padEnd(9, "0"));
	};
	const lines = run("fg-report", ["--format=csv", "--no-warnings", ...args], text(stacks)).trimEnd().split("\n");
	return lines.slice(1).map((line) => line.split(",").map((cell, i) => (i >= from && i < to ? exact(cell) : cell)));
}

const sum = (stacks, column) => stacks.reduce((total, s) => total + s.weights.at(column), 0n);
const of = (stacks, metric) => stacks.filter((s) => label(s, "metric") === metric);
const leaf = (stack) => stack.parts.at(label(stack, "side") === "callers" ? 0 : -1);
const size = (stacks, metric) => larger(sum(of(stacks, metric), 0), sum(of(stacks, metric), -1));

function cells({ own, all }) {
	return METRICS.flatMap((metric) => {
		const [after, before] = [-1, 0].map((column) => [own, all].map((s) => sum(of(s, metric), column)));
		return all[0].weights.length === 1 ? after : [...after, ...before, after[0] - before[0], after[1] - before[1]];
	});
}

/** Without the rows that weigh nothing; heaviest first by these of their stacks. */
function ranked(rows, parts) {
	const sizes = (row) => METRICS.flatMap((metric) => parts.map((part) => size(row[part], metric)));
	const order = (a, b) => sizes(b).map((w, i) => compare(w, sizes(a)[i])).find(Boolean) ?? compare(a.name, b.name);
	return rows.filter((row) => METRICS.some((metric) => size(row.all, metric))).sort(order);
}

test("the flat table", () =>
	eachCase(({ stacks, flat, note }) => {
		const rows = [...new Set(flat.flatMap((s) => s.parts.map((part) => part.key)))].map((name) => ({
			name,
			own: flat.filter((s) => leaf(s).key === name),
			all: flat.filter((s) => s.parts.some((part) => part.key === name)),
		}));
		const expected = ranked(rows, ["own", "all"]).map((row) => [row.name, ...cells(row)]);
		assert.deepStrictEqual(csv([], stacks, 1), expected, note);
	}));

test("the tree, whole and cut", () =>
	eachCase(({ random, stacks, note }) => {
		const [maxDepth, percent] = random.pick([[99, 0n], [3, 0n], [99, 4n]]);
		const expected = [];
		const visit = (side, above, parent, depth, sign) => {
			const rows = [...new Set(above.map((s) => s.frames[depth - 1]).filter(Boolean))].map((name) => {
				const all = above.filter((s) => s.frames[depth - 1] === name);
				return { name, all, own: all.filter((s) => (sign < 0 ? depth === 1 : s.frames.length === depth)) };
			});
			const reaches = (row, metric, column) => {
				const weight = sum(of(row.all, metric), column);
				return weight && weight * 100n >= percent * sum(of(side, metric), column);
			};
			for (const row of depth > maxDepth ? [] : ranked(rows, ["all"])) {
				if (!METRICS.some((metric) => reaches(row, metric, 0) || reaches(row, metric, -1))) continue;
				const id = expected.length;
				expected.push([`${id}`, `${parent}`, `${sign * depth}`, row.name, ...cells(row)]);
				visit(side, row.all, id, depth + 1, sign);
			}
		};
		for (const sign of [1, -1]) {
			const side = stacks.filter((s) => (label(s, "side") === "callers") === sign < 0);
			visit(side, side, -1, 1, sign);
		}
		assert.deepStrictEqual(csv(["--tree", `--depth=${maxDepth}`, `--min=${percent}`], stacks, 4), expected, note);
	}));

test("the timeline", () =>
	eachCase(({ stacks, flat, note }) => {
		const shown = of(flat, "m");
		const bucket = (s) => Math.floor(Number(label(s, "time")) / 2) * 2;
		const expected = [];
		for (let time = Math.min(...shown.map(bucket)); time <= Math.max(...shown.map(bucket)); time += 2) {
			const inside = shown.filter((s) => bucket(s) === time);
			const self = (name) => sum(inside.filter((s) => leaf(s).key === name), -1);
			const names = inside.map((s) => leaf(s).key).filter(self);
			names.sort((a, b) => compare(self(b), self(a)) || compare(a, b));
			expected.push([`${time}`, sum(inside, -1), names[0] ?? ""]);
		}
		const rows = csv(["--timeline=2"], stacks, 1, 2).map((row) => [row[0], row[1], row.at(-1)]);
		assert.deepStrictEqual(rows, expected, note);
	}));

test("annotated lines", () =>
	eachCase(({ stacks, flat, note }) => {
		const place = (part) => part.file && `${part.key},${part.file},${part.line}`;
		const rows = [...new Set(flat.flatMap((s) => s.parts.map(place)))].filter(Boolean).map((name) => ({
			name,
			own: flat.filter((s) => place(leaf(s)) === name),
			all: flat.filter((s) => s.parts.some((part) => place(part) === name)),
		}));
		const expected = ranked(rows, []).map((row) => [row.name, ...cells(row), 0n].join());
		assert.deepStrictEqual(csv(["--annotate=."], stacks, 3).map(String).sort(), expected.sort(), note);
	}));

test("fg-group by random keys", () =>
	eachCase(({ random, stacks, note }) => {
		const modules = (s) => s.parts.map((part) => part.module).filter((m, i, all) => m !== all[i - 1]);
		const levels = {
			comm: (s) => [label(s, "comm")],
			thread: (s) => [`${label(s, "comm")} [none]/${label(s, "tid")}`],
			module: (s) => [s.parts.at(-1).module],
			function: (s) => [s.parts.at(-1).name],
			line: (s) => [s.parts.at(-1).file && `${s.parts.at(-1).file}:${s.parts.at(-1).line}`],
			"root-module": (s) => [s.parts[0].module],
			stack: (s) => s.frames,
			callers: (s) => s.frames.slice(0, -1).reverse(),
			modules,
		};
		const keys = ["comm", ...Array.from({ length: 3 }, () => random.pick(Object.keys(levels)))];
		const expected = stacks.map((s) => ({
			labels: s.labels.filter((l) => /^@(metric|side)=/.test(l)),
			frames: keys.flatMap((key) => levels[key](s)).map((frame) => frame || "[none]"),
			weights: s.weights,
		}));
		assert.strictEqual(run("fg-group", [keys.join()], text(stacks)), text(merge(expected)), `${keys}, ${note}`);
	}));
