// What tells names and modules apart stays in sight in the HTML page, on a phone too.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const { explore, press, texts, timelinePoint } = require("./explorer.js");
const { PHONE } = require("./page.js");

// Of each element, the characters that no box around them cuts off.
const inSight = (page, selector) =>
	page.$$eval(selector, (elements) =>
		elements.map((element) => {
			let seen = "";
			const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
			for (let node; (node = walker.nextNode()); ) {
				for (let i = 0; i < node.length; i++) {
					const range = new Range();
					range.setStart(node, i);
					range.setEnd(node, i + 1);
					const { left, right } = range.getBoundingClientRect();
					let box = node.parentElement;
					const holds = (edges) => left >= edges.left - 1 && right <= edges.right + 1;
					while (box && (getComputedStyle(box).overflowX === "visible" || holds(box.getBoundingClientRect())))
						box = box.parentElement;
					if (!box) seen += node.data[i];
				}
			}
			return seen;
		}),
	);

// The labels that the flame graph draws when a key is pressed.
async function labels(page, key) {
	await page.evaluate(() => {
		const pen = document.querySelector("#panel canvas").getContext("2d");
		window.labels = new Set();
		pen.fillText = (text) => window.labels.add(text);
	});
	await press(page, key);
	return page.evaluate(() => [...window.labels]);
}

const GO = ["(*MemChunk).Append", "(*MemChunk).cut", "newReader"];
const PACKAGE = "loki`github.com/grafana/loki/pkg/storage/stores/shipper/indexshipper/chunkenc";

test("on a phone the tables keep the end of a name, and both weights", async (t) => {
	const lines = GO.map(
		(name, i) => `@metric=heap;@unit=bytes;${PACKAGE}.run;${PACKAGE}.${name} ${(3 - i) * 123456789}`,
	);
	const page = await explore(t, lines, PHONE);
	for (const [view, first] of Object.entries({ Functions: 0, Tree: 1 })) {
		await page.getByRole("tab", { name: view }).tap();
		const names = (await inSight(page, ".body .name:not(.detail)")).slice(first);
		GO.forEach((name, i) => assert.ok(names[i].endsWith(name), `${view}: ${names[i]}`));
		assert.deepEqual(await inSight(page, `#row-${first} .number`), [
			"353.213 MiB",
			"50.00%",
			"353.213 MiB",
			"50.00%",
		]);
	}
	assert.match((await inSight(page, "#status .name"))[0], /chunkenc\.run$/);
});

test("on a phone a thread keeps its id and weight", async (t) => {
	const comm = "pool-worker-of-the-scheduler-for-background-compactions";
	const page = await explore(
		t,
		[1, 2].map((i) => `@comm=${comm};@pid=4100;@tid=${4100 + i};f ${i}000`),
		PHONE,
	);
	await page.getByRole("tab", { name: "Threads" }).tap();
	const [first, second] = await inSight(page, ".body [role=row]");
	assert.match(first, /2,000.*pool-w.*4100\/4102$/);
	assert.match(second, /1,000.*pool-w.*4100\/4101$/);
	await page.tap("#row-0");
	assert.match((await inSight(page, "#chips .chip"))[0], /4100\/4102×$/);
	assert.deepEqual(await inSight(page, "#summary"), ["weight 2,000 · 66.67% of all"]);
});

test("a frame's label loses its qualifiers first, and nothing while there is room", async (t) => {
	const page = await explore(t, ["app`$(echo hi) 5", "app`v8::internal::Isolate::InitializeCounters(int) 5"], PHONE);
	assert.deepEqual(await labels(page, "j"), ["all", "$(echo hi)", "…Isolate::InitializeCounters"]);
	await press(page, "Enter");
	assert.deepEqual(await texts(page, "#trail button"), ["all", "$(echo hi)"]);
});

test("the heavy modules have colours that can be told apart", async (t) => {
	const modules = [
		"[kernel.kallsyms]",
		"node",
		"libc.so.6",
		"perf-100.map",
		"perf-4242.map",
		"perf-77.map",
		"libm.so.6",
	];
	const page = await explore(
		t,
		modules.map((module) => `${module}\`f 1`),
		{ fragment: "#view=sunburst" },
	);
	const colors = await page.$$eval("#legend .swatch", (all) =>
		all.map(({ style }) => style.background.match(/\d+/g)),
	);
	assert.equal(colors.length, modules.length);
	for (const [i, a] of colors.entries())
		for (const b of colors.slice(0, i))
			assert.ok(Math.hypot(...a.map((value, k) => value - b[k])) > 40, `${a} and ${b}`);
});

test("all of a long call chain can be seen", async (t) => {
	const frames = Array.from({ length: 60 }, (_, i) => `f${i}`);
	const page = await explore(
		t,
		[0, 1, 2].map((time) => `@tid=1;@time=${time};${frames.join(";")} 1`),
		{ fragment: "#view=timeline" },
	);
	await page.mouse.click(...(await timelinePoint(page, 0, 0.5)));
	assert.deepEqual(await texts(page, "dialog[open] li"), frames.reverse());
});
