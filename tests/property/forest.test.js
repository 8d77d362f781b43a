// The forest API, the commands and a plain model, on random forests.
"use strict";
const assert = require("node:assert");
const test = require("node:test");
const { generator, run } = require("./model.js");

const DRIVER = `${process.env.FG_BUILD}/property/forest-driver`;
const METRICS = ["wall", "alloc", "cpu"];
const NAMES = ["a", "b", "c", "ab", "B", "=c,d"];
const PATTERNS = ["a", "^a$", "b", "c", "b|c", "M", "N|ab"];
const [TOP_DOWN, BOTTOM_UP, PIVOT] = [0, 1, 2];
const [ANY_CASE, LITERAL, WHOLE, OUTERMOST] = [1, 2, 4, 8];

// Frames in a random order, some on cycles or below an index that dangles.
function randomForest({ below, pick }, keysAreNames) {
	const count = 1 + below(120);
	const places = [];
	for (let i = 0; i < count; i++) places.splice(below(i + 1), 0, i);
	const reach = pick([2, 6, count]);
	const frames = [];
	places.forEach((place, i) => {
		const name = pick(NAMES);
		const sound = i && below(12) ? places[i - 1 - below(Math.min(i, reach))] : -1;
		frames[place] = {
			index: place,
			parent: below(60) ? sound : below(count + 3),
			key: keysAreNames ? NAMES.indexOf(name) : below(3) * 2 ** 32,
			name,
			extra: pick(["", "M", "N"]),
			values: METRICS.map(() => (below(3) ? 0 : below(12) / 4)),
		};
	});
	return frames;
}

function randomQuery({ below, pick }) {
	const flags = [ANY_CASE, LITERAL, WHOLE, OUTERMOST].filter(() => !below(5));
	const some = () => Array.from({ length: pick([0, 0, 0, 0, 1, 1, 2]) }, () => pick(PATTERNS));
	const steps = ["--hide-frame", "--show-from", "--show-stack", "--hide-stack"];
	return {
		view: below(3),
		flags: flags.reduce((a, b) => a | b, 0),
		pivot: pick(PATTERNS),
		steps: Object.fromEntries(steps.map((step) => [step, some()])),
	};
}

const stepArguments = ({ steps }) =>
	Object.entries(steps).flatMap(([step, list]) => list.flatMap((pattern) => [step, pattern]));

// The stack that each frame ends, if it reaches a root.
const stacksOf = (frames) =>
	frames.flatMap((last) => {
		const path = [last];
		while (path[0] && path[0].parent >= 0 && path.length <= frames.length)
			path.unshift(frames[path[0].parent]);
		return path[0]?.parent === -1 ? [{ path, values: last.values }] : [];
	});

function matches(flags, pattern, text) {
	const source = flags & LITERAL ? pattern.replace(/[|^$]/g, "\\$&") : pattern;
	return RegExp(flags & WHOLE ? `^(?:${source})$` : source, flags & ANY_CASE ? "i" : "").test(text);
}

function filtered(path, { flags, steps }) {
	const is = (pattern) => (frame) =>
		[frame.name, frame.extra].some((text) => matches(flags, pattern, text));
	path = path.filter((frame) => !steps["--hide-frame"].some((pattern) => is(pattern)(frame)));
	const firsts = steps["--show-from"].map((pattern) => path.findIndex(is(pattern)));
	path = firsts.includes(-1) ? [] : path.slice(Math.max(0, ...firsts));
	const has = (pattern) => path.some(is(pattern));
	return steps["--show-stack"].every(has) && !steps["--hide-stack"].some(has) ? path : [];
}

function halves(path, { view, flags, pivot }) {
	if (view === TOP_DOWN) return { down: path };
	if (view === BOTTOM_UP) return { up: [...path].reverse() };
	const isPivot = (frame) => matches(flags, pivot, frame.name);
	const place = flags & OUTERMOST ? path.findIndex(isPivot) : path.findLastIndex(isPivot);
	return place < 0 ? {} : { down: path.slice(place), up: path.slice(0, place + 1).reverse() };
}

// Nodes by their direction and the keys that lead to them.
function model(frames, query) {
	const nodes = {};
	for (const { path, values } of stacksOf(frames).filter((s) => s.values.some(Boolean))) {
		for (const [direction, half] of Object.entries(halves(filtered(path, query), query))) {
			let id = direction;
			half.forEach((frame, i) => {
				id += `/${frame.key}`;
				const node = (nodes[id] ??= { weights: Array(6).fill(0), members: [] });
				const own = i === (direction === "up" ? 0 : half.length - 1);
				values.forEach((value, metric) => {
					node.weights[2 * metric] += own ? value : 0;
					node.weights[2 * metric + 1] += value;
				});
				node.members = [...new Set([...node.members, frame.index])].sort((a, b) => a - b);
			});
		}
	}
	return nodes;
}

function library(frames, query) {
	const input = frames.map((f) => `${[f.parent, f.key, f.name, f.extra, ...f.values].join(" ")}\n`);
	const pivot = query.view === PIVOT ? ["--pivot", query.pivot] : [];
	const args = [query.view, query.flags, ...pivot, ...stepArguments(query)];
	const [list, csv] = `\n${run(DRIVER, args, input.join(""))}`.split("\n\n");
	const nodes = {};
	const ids = { down: [], up: [] };
	for (const line of list.split("\n").slice(1)) {
		const [direction, ...words] = line.split(" ");
		const [parent, frame, ...rest] = words.map(Number);
		const above = parent < 0 ? direction : ids[direction][parent];
		assert.ok(`${ids[direction].at(-1) ?? direction}/`.startsWith(`${above}/`), "preorder");
		const id = `${above}/${frames[frame].key}`;
		assert.ok(!nodes[id], "one node a path");
		ids[direction].push(id);
		nodes[id] = { weights: rest.slice(0, 6), members: rest.slice(6).sort((a, b) => a - b) };
		assert.strictEqual(frame, nodes[id].members[0]);
	}
	return { nodes, csv };
}

// An extra string counts as a module does.
function pipeline(frames, query) {
	const written = (frame) => (frame.extra ? `${frame.extra}\`${frame.name}` : frame.name);
	const lines = stacksOf(frames).flatMap(({ path, values }) =>
		values.map((value, i) => `@metric=${METRICS[i]};${path.map(written).join(";")} ${value}\n`),
	);
	const given = (flags) => Object.keys(flags).filter((flag) => query.flags & flags[flag]);
	const matching = given({ "-i": ANY_CASE, "-F": LITERAL, "-x": WHOLE });
	let text = run("fg-filter", ["--scale=1", ...matching, ...stepArguments(query)], lines.join(""));
	text = run("fg-filter", ["--strip=modules"], text);
	if (query.view === BOTTOM_UP) text = run("fg-invert", ["--mark-side"], text);
	if (query.view === PIVOT)
		text = run("fg-pivot", [...matching, ...given({ "--outermost": OUTERMOST }), query.pivot], text);
	return /[1-9]/.test(text) ? run("fg-report", ["--tree", "--format=csv"], text) : null;
}

function eachCase(count, keysAreNames, check) {
	let withNodes = 0;
	for (let seed = 1; seed <= count; seed++) {
		const random = generator(seed * 7919);
		const frames = randomForest(random, keysAreNames);
		const query = randomQuery(random);
		const { nodes, csv } = library(frames, query);
		assert.deepStrictEqual(nodes, model(frames, query), `seed ${seed}`);
		withNodes += Object.keys(nodes).length > 0;
		check?.(frames, query, csv, `seed ${seed}`);
	}
	assert.ok(withNodes > count / 3, `only ${withNodes} cases have a node`);
}

test("the library agrees with the model, with keys that are not names", () => eachCase(200, false));

test("the library agrees with the model, and its rows are the pipeline's", () =>
	eachCase(120, true, (frames, query, csv, seed) => {
		const heading = csv.slice(0, csv.indexOf("\n") + 1);
		assert.strictEqual(csv, pipeline(frames, query) ?? heading, seed);
	}));
