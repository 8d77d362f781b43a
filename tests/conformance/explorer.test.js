// The page's modules, run in Node, against the commands: on fixed cases, and on random views.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const { generator } = require("../property/model.js");
const cases = require("./cases.js");
const { analyse, bytesOf, foldedByPage, foldedByPipeline, load, shell, sorted, web } = require("./page.js");

for (const { name, input, commands, view, expected } of cases) {
	test(name, async () => {
		const analysis = await analyse(await load(input), view);
		const results = {
			commands: sorted(shell(commands, bytesOf(input))),
			page: await foldedByPage(analysis),
			pipeline: await foldedByPipeline(analysis),
		};
		const lines = [...expected].sort();
		assert.deepEqual(results, { commands: lines, page: lines, pipeline: lines });
	});
}

test("the page refuses the patterns that it would read otherwise than PCRE2", async () => {
	const { faultOf } = await web("shared/pattern");
	for (const pattern of [
		"[[:alpha:]]",
		"\\Aa",
		"a\\z",
		"a\\Z",
		"a++",
		"(?>a)",
		"\\h",
		"\\v",
		"a\\Kb",
		"(?P<n>a)",
		"(?x)a",
		"\\p{Greek}",
		"(?#a)",
	]) {
		assert.notEqual(faultOf(pattern), "", pattern);
		shell(`fg-filter '${pattern}'`, "a 1\n");
	}
});

const FRAMES = [
	"a",
	"b",
	"m`a",
	"m`a (f.c:1)",
	"m`a (f.c:2)_[i]",
	"m`a (g.c:1)",
	"n`b_[k]",
	"c - f.c:07",
	"T 1",
	"a[]",
	"caf\xc3\xa9",
	"-x'",
	"m`a (f.c:3:9)",
	"c - f.c:8",
];

test("a frame's menu makes a pattern for its function, and no other that it can tell apart", async () => {
	const names = [...FRAMES, "x\xff\x01y(z)"];
	const profile = await load(names.map((name) => `${name}; 1`));
	const { patternFor } = await web("matching");
	const same = { a: [0, 2, 3, 4, 5, 12], b: [1, 6] };
	for (const lines of [[3, 4, 12], [7, 13]]) for (const i of lines) same[names[i]] = lines;
	for (const [i, name] of names.entries()) {
		const analysis = await analyse(profile, { "show-stack": patternFor(profile.frames, profile.frames[i]) });
		const expected = sorted(
			shell("fg-collapse", bytesOf((same[name] ?? [i]).map((index) => `${names[index]}; 1`))),
		);
		assert.deepEqual([await foldedByPage(analysis), await foldedByPipeline(analysis)], [expected, expected], name);
	}
});

function randomLines({ below, pick }, weights) {
	return Array.from({ length: 120 }, () => {
		const labels = `@metric=${pick(["cycles", "faults"])};@comm=${pick(["x y", "z"])};@pid=${below(2)};@tid=${below(3)};@time=${below(100)}.5;`;
		const frames = Array.from({ length: 1 + below(7) }, () => pick(FRAMES));
		return `${labels}${pick(["", "@file=t;"])}${frames.join(";")}; ${Array.from({ length: weights }, () => below(40) / 10).join(" ")}`;
	});
}

function randomView({ below, pick }, groupKeys) {
	const pattern = () => pick(["^a$", "b", "^m$", "f.c", "T|é", "-x'", "_\\[[ik]]"]);
	const sometimes = (odds, key, value) => (below(odds) ? [] : [[key, value]]);
	return [
		["metric", pick(["cycles", "faults"])],
		["direction", pick(["both", "down", "up"])],
		["lines", pick(["merged", "parted"])],
		...["hide-frame", "show-from", "show-stack", "hide-stack", "show-from"].flatMap((kind) =>
			sometimes(5, kind, pattern()),
		),
		...sometimes(2, "pivot", pattern()),
		...sometimes(3, "time", `${below(30)},${60 + below(40)}.5`),
		...sometimes(2, "threads", `${below(6)},${6 + below(3)}-${9 + below(3)}`),
		...sometimes(2, "group", Array.from({ length: 1 + below(4) }, () => pick(groupKeys)).join()),
	];
}

// Rows as "path self total selfBefore totalBefore".
const figures = (analysis, ...weights) => weights.map((weight) => weight / analysis.metric.scale).join(" ");

async function reported(analysis) {
	const rows = JSON.parse(
		shell(`${(await web("pipeline")).pipeline(analysis, "page.html")} --format json`).toString("latin1"),
	);
	for (const row of rows) row.path = row.depth ? `${rows[row.parentId]?.path ?? ""};${row.name}` : row.name;
	return rows
		.map((row) =>
			[row.path, row.selfValue, row.cumulativeValue, row.selfBefore ?? 0, row.cumulativeBefore ?? 0].join(" "),
		)
		.sort();
}

function rowsUnder(analysis, parent, path) {
	return parent.children.flatMap((branch) => {
		const row = `${path};${branch.text} ${figures(analysis, branch.self[0], branch.total, branch.self[1], branch.totalBefore)}`;
		return [row, ...rowsUnder(analysis, branch, `${path};${branch.text}`)];
	});
}

// As rows of "function line self total selfBefore totalBefore". The source pane does not split stacks at a pivot.
async function assertAnnotations(analysis, message) {
	const { profile, state } = analysis;
	const { annotate } = await web("source-lines");
	if (state.pivot) return false;
	const weights = (row) => figures(analysis, row.self, row.total, row.selfBefore, row.totalBefore);
	const shown = profile.display.functions.flatMap((name, id) =>
		[...annotate(analysis, id).lines].map(([line, row]) => `${name} ${line} ${weights(row)}`),
	);
	const stages = (await web("pipeline")).selectionStages(analysis, "page.html").join(" | ");
	if (!shown.length) return false;
	const rows = JSON.parse(shell(`${stages} | fg-report --annotate '[fg]\\.c' --format json`));
	const expected = rows.map(({ name, line, selfValue, cumulativeValue, selfBefore = 0, cumulativeBefore = 0 }) =>
		[name, line, selfValue, cumulativeValue, selfBefore, cumulativeBefore].join(" "),
	);
	assert.deepEqual(shown.sort(), expected.sort(), message);
	return true;
}

test("random views have the lines, trees, functions and source lines of their pipelines", async () => {
	let [compared, annotated] = [0, 0];
	for (let seed = 1; seed <= 4; seed++) {
		const random = generator(seed);
		const profile = await load(randomLines(random, 1 + (seed % 2)));
		const groupKeys = (await web("group")).groupKeysOf(profile);
		for (let round = 0; round < 20; round++) {
			const view = randomView(random, groupKeys);
			const message = `seed ${seed}: ${new URLSearchParams(view)}`;
			const [tree, flat] = await Promise.all(
				["tree", "functions"].map((name) => analyse(profile, [...view, ["view", name]])),
			);
			assert.deepEqual(await foldedByPage(tree), await foldedByPipeline(tree), message);
			if (!tree.side().lines.length) continue;
			const functions = flat.functions.map(
				(row) => `${row.name} ${figures(flat, row.self, row.total, row.selfBefore, row.totalBefore)}`,
			);
			assert.deepEqual(functions.sort(), await reported(flat), message);
			if (await assertAnnotations(flat, message)) annotated++;
			// fg-group's lines cannot say that their last levels are callers, which have no self weight.
			const comparable = (rows) =>
				rows
					.map((row) =>
						tree.state.group.at(-1) === "callers" ? row.replace(/ \S+( \S+) \S+( \S+)$/, "$1$2") : row,
					)
					.sort();
			assert.deepEqual(
				comparable(tree.roots.flatMap((root) => rowsUnder(tree, root, ""))),
				comparable(await reported(tree)),
				message,
			);
			compared++;
		}
	}
	assert.ok(compared >= 20 && annotated >= 10, `${compared} compared, ${annotated} annotated`);
});
