// Waits and slices in the commands and in the page, against a plain model that counts them a microsecond at a time.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const { generator } = require("../property/model.js");
const { analyse, bytesOf, foldedByPage, foldedByPipeline, load, shell, sorted, web } = require("./page.js");

const MICROSECONDS_IN = { ns: 1e-3, microseconds: 1, ms: 1e3, seconds: 1e6 };
const seconds = (microseconds) => (microseconds / 1e6).toFixed(6);
const inUnit = (microseconds, unit) => Number((microseconds / MICROSECONDS_IN[unit]).toFixed(6));

// Times and lengths are in microseconds. Spans of one thread may overlap.
function randomLines({ below, pick }, { metric, unit, columns }) {
	return Array.from({ length: 40 }, (_, i) => ({
		metric,
		unit,
		tid: pick([1, 2, 3, undefined]),
		time: below(400) - 100,
		frame: `f${i}`,
		lengths: Array.from({ length: columns }, () => pick([0, 1, below(20), below(300)])),
	}));
}

function spell({ metric, unit, tid, time, frame, lengths }) {
	const labels = `@metric=${metric};@unit=${unit};${tid ? `@tid=${tid};` : ""}@time=${seconds(time)}`;
	return `${labels};${frame} ${lengths.map((length) => inUnit(length, unit)).join(" ")}`;
}

// What is left of the lines from `start` until `end`.
function within(lines, start, end) {
	const inside = (time) => time >= start && time < end;
	return lines.flatMap((line) => {
		const isSpan = line.tid && line.metric !== "cpu-clock" && line.lengths.some(Boolean);
		if (!isSpan) return inside(line.time) ? [line] : [];
		const parts = line.lengths.map((length) => Array.from({ length }, (_, i) => line.time + i).filter(inside));
		const lengths = parts.map((part) => part.length);
		return lengths.some(Boolean) ? [{ ...line, time: Math.min(...parts.flat()), lengths }] : [];
	});
}

const total = (lines) => lines.reduce((sum, { lengths }) => sum + lengths.at(-1), 0);
const microsecondsOf = ({ metric }, scaled) => (scaled / metric.scale) * MICROSECONDS_IN[metric.labels.get("unit")];
const assertNear = (actual, expected, message) =>
	assert.ok(Math.abs(actual - expected) < 1e-6, `${message}: ${actual} for ${expected}`);

const KINDS = [
	{ metric: "offcpu-time", unit: "ns", columns: 1 },
	{ metric: "wall-time", unit: "microseconds", columns: 2 },
	{ metric: "wall", unit: "ms", columns: 1 },
	{ metric: "wall", unit: "seconds", columns: 2 },
	{ metric: "cpu-clock", unit: "ns", columns: 1 },
];

for (const [seed, kind] of KINDS.entries()) {
	const name = `${kind.metric} in ${kind.unit}`;
	const lines = randomLines(generator(seed + 1), kind);
	const input = lines.map(spell);

	test(`${name}: a selected time leaves the same parts in the commands and in every view of the page`, async () => {
		const { below } = generator(seed + 10);
		const profile = await load(input);
		for (let round = 0; round < 5; round++) {
			const start = below(300) - 100;
			const end = start + 20 + below(200);
			const time = `${seconds(start)},${seconds(end)}`;
			const left = within(lines, start, end);
			const expected = left.map(spell).sort();
			assert.deepEqual(sorted(shell(`fg-filter --time=${time}`, bytesOf(input))), expected, time);
			assert.deepEqual(sorted(shell(`fg-collapse --time=${time}`, bytesOf(input))), expected, time);

			const analysis = await analyse(profile, { time });
			assert.deepEqual(await foldedByPage(analysis), expected, time);
			assert.deepEqual(await foldedByPipeline(analysis), expected, time);
			for (const { thread, total: weight } of analysis.threads.rows) {
				const own = left.filter(({ tid }) => String(tid) === String(profile.threads[thread].labels.get("tid")));
				assertNear(microsecondsOf(analysis, weight), total(own), `thread ${thread} in ${time}`);
			}
			for (const view of [{}, { sort: "input" }, { direction: "up" }, { view: "tree", group: "function" }]) {
				const [root] = (await analyse(profile, { time, ...view })).roots;
				for (const { text, size } of root.children)
					assertNear(microsecondsOf(analysis, size), total(left.filter(({ frame }) => frame === text)), text);
			}
		}
	});

	test(`${name}: a bucket weighs the same in the commands, the strip and the tracks`, async () => {
		const rows = JSON.parse(shell("fg-report --timeline=0.000025 --format json", bytesOf(input)));
		const first = Math.round(rows[0].time * 1e6);
		const range = [first, first + 25 * rows.length];
		const expected = rows.map((_, i) => total(within(lines, first + 25 * i, first + 25 * (i + 1))));
		assert.deepEqual(
			rows.map(({ value }) => value),
			expected.map((weight) => inUnit(weight, kind.unit)),
		);
		assert.equal(total(within(lines, ...range)), total(lines));

		const parts = rows.flatMap((_, i) =>
			within(lines, first + 25 * i, first + 25 * (i + 1)).map((part) => spell({ ...part, time: first + 25 * i })),
		);
		assert.deepEqual(sorted(shell("fg-collapse --time-bucket 0.000025", bytesOf(input))), parts.sort());

		const { binStarts, fillBins, heaviestBin, weighOverTime } = await web("tracks");
		const analysis = await analyse(await load(input), {});
		const { profile, tracks, sizes } = analysis;
		const ticks = range.map((time) => profile.clock.parse(seconds(time)));
		const starts = binStarts(ticks, rows.length);
		const strip = weighOverTime(profile, ticks, analysis.passing(), sizes, rows.length);
		const bins = tracks.map((track) => fillBins(track, starts).weights);
		expected.forEach((weight, i) => {
			const ofTracks = bins.reduce((sum, weights) => sum + weights[i], 0);
			assertNear(microsecondsOf(analysis, strip[i]), weight, `bucket ${i} of the strip`);
			assertNear(microsecondsOf(analysis, ofTracks), weight, `bucket ${i} of the tracks`);
		});
		assert.equal(heaviestBin(tracks, starts), Math.max(...bins.flatMap((weights) => [...weights])));
	});
}
