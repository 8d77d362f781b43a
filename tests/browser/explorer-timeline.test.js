// The timeline of the HTML page with many threads, with waits and slices, and under a finger.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const test = require("node:test");
const {
	button,
	download,
	drag,
	explore,
	flamePoint,
	fragmentOf,
	press,
	settled,
	tab,
	texts,
	timelinePoint,
	tip,
	tipAt,
} = require("./explorer.js");
const { PHONE } = require("./page.js");

const TIMELINE = { fragment: "#view=timeline" };
const CROWDED_ROW = 24;

// The busiest is the 426th, and the others get lighter as their ids rise.
const MANY = Array.from({ length: 600 }, (_, i) => {
	const labels = `@metric=cpu-clock;@unit=nanoseconds;@comm=pool-worker-thread-${i};@pid=41000;@tid=${41000 + i}`;
	return [0, 5, 10.001].map((time) => `${labels};@time=${time};main;work ${i === 425 ? 9e6 : 1e6 - i}`);
}).flat();
const worker = (i) => `pool-worker-thread-${i} 41000/${41000 + i}`;

const scrollOf = (page) => page.$eval(".surface", (surface) => surface.scrollTop);
const summary = (page) => page.textContent("#summary b");
const chosenRows = (page) => texts(page, ".body [aria-selected=true] [role=gridcell] > .id");

// The name of a row in sight, or of the "middle" one, as its tooltip has it.
async function nameOfRow(page, row) {
	await settled(page);
	const { x, y, height } = await page.locator("#panel canvas").boundingBox();
	const top = row === "middle" ? (height - CROWDED_ROW) / 2 : (row + 0.5) * CROWDED_ROW;
	return (await tipAt(page, [x + 20, y + CROWDED_ROW + top]))[0];
}

async function scrollRows(page, pixels) {
	await page.mouse.move(...(await timelinePoint(page, 1, -0.1, CROWDED_ROW)));
	await page.mouse.wheel(0, pixels);
	await page.waitForFunction((top) => document.querySelector(".surface").scrollTop === top, pixels);
}

// For each column of a part of a canvas: how many pixels have a bar's colour, which is at least half opaque.
function barHeights(page, selector, { left, top, width, height }) {
	const measure = (canvas, part) => {
		const box = canvas.getBoundingClientRect();
		const copy = new OffscreenCanvas(part.width, part.height).getContext("2d");
		copy.drawImage(canvas, Math.round(box.left - part.left), Math.round(box.top - part.top));
		const heightAt = (x) =>
			copy.getImageData(x, 0, 1, part.height).data.filter((value, i) => i % 4 === 3 && value > 128).length;
		return Array.from({ length: part.width }, (_, x) => heightAt(x));
	};
	return page.$eval(selector, measure, { left, top, width: Math.floor(width), height });
}

// The different heights of the bars in a row of the timeline, between two shares of its width.
async function trackHeights(page, row, from, to, rowHeight = 48) {
	await settled(page);
	const [[left, y], [right]] = await Promise.all(
		[from, to].map((share) => timelinePoint(page, row, share, rowHeight)),
	);
	const part = { left, top: y - rowHeight / 2, width: right - left, height: rowHeight };
	return [...new Set(await barHeights(page, "#panel canvas", part))];
}

async function stripHeights(page, from, to) {
	await settled(page);
	const { x, y, width, height } = await page.locator("#strip").boundingBox();
	const part = { left: x + from * width, top: y + 13, width: (to - from) * width, height: height - 13 };
	return [...new Set(await barHeights(page, "#strip", part))];
}

test("of 600 threads the busiest is on top, and a chosen one is scrolled to in either order", async (t) => {
	const page = await explore(t, MANY, TIMELINE);
	assert.deepEqual([await nameOfRow(page, 0), await nameOfRow(page, 1)], [worker(425), worker(0)]);
	await button(page, "By id");
	assert.equal(await nameOfRow(page, 0), worker(0));
	await page.click("#row-0");
	assert.equal(await nameOfRow(page, "middle"), worker(425));
	await button(page, "By weight");
	assert.equal(await nameOfRow(page, 0), worker(425));

	await page.click("#row-0");
	await press(page, "End");
	assert.equal(await scrollOf(page), await page.$eval(".surface", (all) => all.scrollHeight - all.clientHeight));
});

test("a link leads to the thread that it chooses, in the rows and in the table", async (t) => {
	const page = await explore(t, MANY, { fragment: "#view=timeline&threads=300" });
	assert.equal(await nameOfRow(page, "middle"), worker(300));
	assert.deepEqual(await chosenRows(page), ["41000/41300"]);
});

test("a thread is found by its name or its id", async (t) => {
	const page = await explore(t, MANY, TIMELINE);
	await press(page, "t");
	await page.keyboard.type("Worker 7 4150");
	assert.deepEqual(await texts(page, ".body [role=gridcell] > .id"), ["41000/41507"]);
	assert.equal(await nameOfRow(page, 0), worker(507));
	// The rows that are left are not all that there are.
	await drag(page, timelinePoint(page, 0, 0.4), timelinePoint(page, 0, 0.6));
	assert.equal((await fragmentOf(page)).box, "507");

	await press(page, "Escape", "t", "Escape", "t");
	await page.keyboard.type("nobody");
	assert.deepEqual(await press(page, "Enter"), ["No thread has “nobody” in its name or ids."]);
	await press(page, "t", "Escape", "t");
	await page.keyboard.type("thread-333");
	await press(page, "Enter", "t", "Escape");
	assert.deepEqual(await fragmentOf(page), { view: "timeline", threads: "333" });
	assert.equal(await nameOfRow(page, "middle"), worker(333));
});

test("a click on a name keeps the selected time", async (t) => {
	const page = await explore(t, MANY, TIMELINE);
	await drag(page, timelinePoint(page, 1, 0.4, CROWDED_ROW), timelinePoint(page, 3, 0.6, CROWDED_ROW));
	const { time, box } = await fragmentOf(page);
	await page.mouse.click(...(await timelinePoint(page, 2, -0.1, CROWDED_ROW)));
	assert.deepEqual(await fragmentOf(page), { view: "timeline", time, box, threads: "1" });
	assert.equal(box, "0-2");
	await drag(page, timelinePoint(page, 5, -0.1, CROWDED_ROW), timelinePoint(page, 6, -0.1, CROWDED_ROW));
	assert.deepEqual(await fragmentOf(page), { view: "timeline", time, threads: "4-5" });
});

test("the rows keep their scroll through a search, another view and a reload", async (t) => {
	const page = await explore(t, MANY, { fragment: "#view=timeline&threads=3" });
	const top = 200 * CROWDED_ROW;
	await scrollRows(page, top);
	await press(page, "/", "w", "Enter");
	assert.equal(await nameOfRow(page, 0), worker(199));
	await tab(page, "Functions");
	await tab(page, "Timeline");
	assert.equal(await nameOfRow(page, 0), worker(199));
	await fragmentOf(page);
	await page.reload();
	await page.waitForSelector("#timeline");
	assert.equal(await nameOfRow(page, 0), worker(199));
});

test("on a phone a tap on a mark keeps the box, and threads keep their ids and weights", async (t) => {
	const page = await explore(t, MANY, { fragment: "#view=timeline&time=4,6", ...PHONE });
	await settled(page);
	const { x, y, width } = await page.locator("#panel canvas").boundingBox();
	const gutter = 104;
	// A finger misses the mark at 5 s by a few pixels.
	await page.touchscreen.tap(x + gutter + (width - gutter) / 2 + 8, y + 40);
	await page.waitForSelector("#tip:visible");
	assert.deepEqual((await tip(page)).slice(0, 2), [worker(425), "9 ms at 5.000000 s (time 5.000000)"]);
	assert.equal((await fragmentOf(page)).time, "4,6");
	await page.touchscreen.tap(x + gutter + (width - gutter) / 4, y + 40);
	await page.waitForSelector("#tip", { state: "hidden" });
	assert.equal((await fragmentOf(page)).time, undefined);

	const whole = await page.$$eval("#row-0 :is(.number > span, .id)", (parts) =>
		parts
			.filter(
				(part) => part.getBoundingClientRect().right <= innerWidth && part.scrollWidth <= part.offsetWidth + 1,
			)
			.map((part) => part.textContent),
	);
	for (const text of ["27 ms", "1.48%", "41000/41425"]) assert.ok(whole.includes(text), `${text} in ${whole}`);
});

test("a steady thread is drawn level at any zoom, in its track and in the strip", async (t) => {
	const lines = Array.from({ length: 700 }, (_, i) => `@tid=1;@time=${(i / 99).toFixed(6)};main 10101010`);
	const page = await explore(t, lines);
	assert.equal((await stripHeights(page, 0.01, 0.99)).filter((height) => height < 26).length, 0);
	await tab(page, "Timeline");
	await page.mouse.move(...(await timelinePoint(page, 0, 0.5)));
	for (let turn = 0; turn < 4; turn++) {
		assert.deepEqual(await trackHeights(page, 0, 0.01, 0.99), [42]);
		const { span } = await fragmentOf(page);
		await page.mouse.wheel(0, -240);
		await page.waitForFunction((old) => (new URLSearchParams(location.hash).get("span") ?? "") !== old, span ?? "");
	}
});

test("a thread that wakes steadily is not drawn as if it ran between", async (t) => {
	const wakings = Array.from({ length: 61 }, (_, i) => `@unit=ms;@tid=1;@time=${(i / 60).toFixed(6)};draw 1`);
	const page = await explore(t, wakings, TIMELINE);
	assert.deepEqual(await trackHeights(page, 0, 0.504, 0.513), [0]);
});

test("wall time shows its states in the flame graph and in the tracks", async (t) => {
	const [RUNNING, PREEMPTED, BLOCKED] = ["f2884b", "f4de5f", "92bff2"];
	const span = (time, state) => `@metric=wall;@unit=s;@tid=1;@time=${time}.000000;@state=${state}`;
	const page = await explore(t, [
		`${span(0, "running")};main;work 2`,
		`${span(2, "preempted")};main;work 2`,
		`${span(4, "blocked")};main;read 6`,
	]);
	const read = (canvas, [x, y]) => {
		const box = canvas.getBoundingClientRect();
		const { data } = canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1);
		return ((data[0] << 16) | (data[1] << 8) | data[2]).toString(16);
	};
	const colorsAt = async (...points) => {
		await settled(page);
		return Promise.all(points.map(async (point) => page.$eval("#panel canvas", read, await point)));
	};
	assert.deepEqual(await texts(page, "#legend li"), ["running20.00%", "preempted20.00%", "blocked60.00%"]);
	const [x, y] = await flamePoint(page, 2, 0.9);
	assert.deepEqual(await colorsAt([x, y + 5], [x, y - 5], flamePoint(page, 2, 0.5)), [RUNNING, PREEMPTED, BLOCKED]);
	assert.equal((await tipAt(page, [x, y])).at(-1), "running 50.00%, preempted 50.00%");
	await button(page, "Bottom-up");
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.9))).at(-1), "running 50.00%, preempted 50.00%");

	await tab(page, "Timeline");
	await settled(page);
	const points = [0.13, 0.33, 0.73].map((share) => timelinePoint(page, 0, share));
	assert.deepEqual(await colorsAt(...points), [RUNNING, PREEMPTED, BLOCKED]);
	assert.match((await tipAt(page, points[2]))[1], /^6,000 ms blocked from/);
});

test("a wait is drawn and selected for as long as it lasts", async (t) => {
	const wait = (tid, time) => `@metric=offcpu-time;@unit=ms;@tid=${tid};@time=${time}`;
	const page = await explore(t, [
		`${wait(1, "1.000000")};main;read 8000`,
		`${wait(2, "0.000000")};main;lock 2000`,
		`${wait(2, "9.000000")};main;lock 1000`,
	]);
	assert.deepEqual(await stripHeights(page, 0.11, 0.19), [27]);
	assert.deepEqual(await stripHeights(page, 0.21, 0.99), [14]);
	await tab(page, "Timeline");
	assert.deepEqual(await trackHeights(page, 0, 0.11, 0.89), [42]);
	assert.deepEqual(await trackHeights(page, 1, 0.21, 0.89), [0]);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 0, 0.7)), [
		"1",
		"8,000 ms from 1.000000 s (time 1.000000)",
		"read",
		"main",
	]);

	await press(page, "/", "l", "o", "Enter");
	assert.deepEqual([await trackHeights(page, 0, 0.11, 0.89), await trackHeights(page, 1, 0.01, 0.19)], [[0], [42]]);

	await drag(page, timelinePoint(page, 0, 0.4), timelinePoint(page, 1, 0.6));
	const { time } = await fragmentOf(page);
	const [start, end] = time.split(",");
	assert.ok(Math.abs(start - 4) < 0.02 && Math.abs(end - 6) < 0.02, time);
	const folded = `${wait(1, start)};main;read ${Number(((end - start) * 1000).toFixed(3))}\n`;
	assert.equal((await download(page, "Folded text")).bytes.toString(), folded);
	assert.equal(page.shell(`fg-filter --time ${time}`), folded);
});

const corpus = { skip: !process.env.FG_CORPUS && "FG_CORPUS is not set" };

function collapsed(file, ...flags) {
	const args = ["--no-warnings", "--full", "--labels", "time", ...flags, path.join(process.env.FG_CORPUS, file)];
	return execFileSync("fg-collapse", args, { encoding: "latin1" }).trimEnd().split("\n");
}

// The longest of a thread's lines, in seconds.
function longest(lines, pattern, unitsInSecond) {
	const spans = lines
		.filter((line) => pattern.test(line))
		.map((line) => ({
			start: Number(/@time=([^;]*)/.exec(line)[1]),
			length: /\d+$/.exec(line)[0] / unitsInSecond,
		}));
	return spans.sort((a, b) => b.length - a.length)[0];
}

test("a box inside a recorded wait weighs as much as it is long", corpus, async (t) => {
	const lines = collapsed("simpleperf/perf_with_trace_offcpu_v2.data", "--off-cpu");
	const { start, length } = longest(lines, /offcpu-time.*@comm=Binder:6525_1;/, 1e9);
	const span = [start, start + length].map((time) => time.toFixed(6));
	const page = await explore(t, lines, { fragment: `#view=timeline&metric=offcpu-time&span=${span}` });
	// It is the lightest of six threads.
	await drag(page, timelinePoint(page, 5, 0.2), timelinePoint(page, 5, 0.8));
	const { time } = await fragmentOf(page);
	const microseconds = Math.round(time.split(",").reduce((from, to) => (to - from) * 1e6));
	assert.equal(await summary(page), `${microseconds / 1000} ms`);
	assert.equal(
		page.shell(`fg-filter -c --metric offcpu-time --label comm=Binder:6525_1 --time ${time}`),
		`@metric=offcpu-time;@unit=nanoseconds ${microseconds * 1000}\n`,
	);
});

test("a slice of a Chrome trace is as wide as it is long", corpus, async (t) => {
	const lines = collapsed("chrome-events/chrome-tracing.json.gz");
	const { start, length } = longest(lines, /@tid=929305;/, 1e6);
	assert.ok(length > 0.003);
	const span = [start - length, start + 2 * length].map((time) => time.toFixed(6));
	const page = await explore(t, lines, { fragment: `#view=timeline&span=${span}` });
	// Its thread is the second heaviest of 13.
	assert.deepEqual(await trackHeights(page, 1, 0.34, 0.66, CROWDED_ROW), [18]);
	assert.deepEqual(await trackHeights(page, 1, 0.68, 0.99, CROWDED_ROW), [0]);
});

test("the busiest thread of a whole machine is the first row", corpus, async (t) => {
	const page = await explore(t, collapsed("perf-data/perf.data.callgraph-3.8"), TIMELINE);
	assert.equal(await nameOfRow(page, 0), "chrome 13642/13642");
});
