// The modules that the SVG and the page share, in Node.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const { bytesOf, load, shell, web } = require("./page.js");

const linesOf = (frames) => frames.map((frame) => `${frame}; 1`);

test("a frame has the parts that the commands find in it", async () => {
	const modules = ["", "libc.so.6`", "a::b`", "a<b`", "a `", "a!`", "`", "(a)`"];
	const functions = ["f", "1.Add", "0x1f", "f(int)", "$(echo hi)", "a`b", "f - g"];
	const positions = ["", " (a.c:1)", " (a (b).c:1:2)", " (:1:2)", " (a.c)", " - a.c:1:2", " - a b:1", "(a.c:1)"];
	const frames = modules.flatMap((module) =>
		functions.flatMap((own) =>
			positions.flatMap((position) => ["", "_[k]", "_[x]"].map((mark) => module + own + position + mark)),
		),
	);
	const profile = await load(linesOf(frames));
	const { partsOf } = await web("shared/frame");
	assert.equal(profile.frames.length, frames.length);
	for (const { text, name, module, function: own, file } of profile.frames)
		assert.deepEqual(partsOf(text), { text, name, module, function: own, file });
});

test("a literal query finds just its text, here and in fg-filter, and is read back from its pattern", async () => {
	const { matcherOf, patternOf, queryOf } = await web("shared/pattern");
	const { partsOf } = await web("shared/frame");
	const frames = ["bytes.(*Buffer).grow", "bytesX(*Buffer).grow", "a\\Eb", "c\\", "[x]+"];
	for (const text of frames) {
		for (const query of [
			{ text, ignoreCase: false, isLiteral: true },
			{ text: text.toUpperCase(), ignoreCase: true, isLiteral: true },
		]) {
			const pattern = patternOf(query);
			assert.deepEqual(queryOf(pattern), query);
			assert.deepEqual(frames.map(partsOf).filter(matcherOf(pattern)), [partsOf(text)]);
			assert.equal(String(shell(`fg-filter -e '${pattern}'`, bytesOf(linesOf(frames)))), `${text} 1\n`);
		}
	}
});

test("a shortened name keeps what tells it apart", async () => {
	const { shorten } = await web("shared/shorten");
	const go = "github.com/grafana/loki/pkg/chunkenc.(*MemChunk).Append";
	for (const [name, room, expected, usefulEnd] of [
		[go, 55, go],
		[go, 30, "…chunkenc.(*MemChunk).Append"],
		[go, 20, "…(*MemChunk).Append"],
		[go, 6, "Append"],
		[go, 5, "Appe…"],
		[go, 3, ""],
		["v8::Heap::Initialize(int, char)", 22, "v8::Heap::Initialize…", 20],
		["v8::Heap::Initialize(int, char)", 8, "Initial…", 20],
		["std::vector<a::b>::push_back", 26, "…vector<a::b>::push_back"],
		["pool-worker-thread-7 100/425", 16, "pool-w…7 100/425"],
		["pool-worker-thread-7 100/425", 8, "pool…425"],
		["net/http.serve.func1", 13, "…serve.func1"],
		["perf-7.map`JS:^resolve", 14, "…JS:^resolve"],
		["JS:*resolve", 6, "resol…"],
		["JS: /srv/app/index.js:12:3", 15, "…index.js:12:3", 21],
	])
		assert.equal(
			shorten(name, (text) => text.length <= room, usefulEnd),
			expected,
		);
});

test("a change is given with both weights and its base", async () => {
	const { describeChange, describeShare } = await web("shared/units");
	const metric = { unit: { name: "samples", value: 0, steps: [] }, scale: 1 };
	assert.equal(
		describeChange(metric, 100, 400, 1200),
		"100 → 400 samples (+300, +25.00% of the whole profile before)",
	);
	assert.equal(describeChange(metric, 400, 1, 0), "400 → 1 sample (−399)");
	assert.equal(describeChange(metric, 2, 2, 8), "2 → 2 samples (unchanged)");
	assert.equal(describeShare(metric, 1, 8, "the zoom"), "1 sample (12.50% of the zoom)");
});
