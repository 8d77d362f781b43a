// The sunburst, the timeline and the strip of the HTML page, by mouse, touch and keyboard.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const {
	button,
	colorAt,
	drag,
	explore,
	fragmentOf,
	press,
	report,
	rows,
	settled,
	status,
	sunburstPoint,
	tab,
	texts,
	timelinePoint,
	tipAt,
} = require("./explorer.js");
const { STACKS, TIMED, scrollTip } = require("./explorer-samples.js");

test("the sunburst: self segments, trail, legend and zoom", async (t) => {
	const page = await explore(t, STACKS);
	await tab(page, "Sunburst");
	const ring = (index, count) => 0.24 + (0.76 * (index + 0.2)) / count;
	assert.deepEqual(await texts(page, "#legend li"), ["gl55.00%", "app35.00%", "libc10.00%"]);
	const swatch = await page.$eval("#legend .swatch", ({ style }) => style.background.match(/\d+/g).map(Number));
	assert.equal(await colorAt(page, sunburstPoint(page, 0.03, ring(1, 4))), `#${Buffer.from(swatch).toString("hex")}`);
	assert.deepEqual((await tipAt(page, sunburstPoint(page, 0.97, ring(1, 4)))).slice(0, 2), [
		"<self> of app`main",
		"total 5 (5.00%)",
	]);
	assert.deepEqual((await tipAt(page, sunburstPoint(page, 0.84, ring(3, 4)))).slice(0, 2), [
		"app`lex",
		"total 30 (30.00%)",
	]);
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "parse", "parse", "lex"]);

	await page.mouse.click(...(await sunburstPoint(page, 0.7, ring(1, 4))));
	assert.equal((await tipAt(page, sunburstPoint(page, 0.76, ring(0, 2))))[0], "libc`read");
	assert.deepEqual(await press(page, "j", "l"), ["app`parse", "libc`read"]);
	await page.mouse.click(...(await sunburstPoint(page, 0, 0)));
	await tab(page, "Flame graph");
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main"]);
});

test("the sunburst's legend is of the zoom, in every direction and order", async (t) => {
	const page = await explore(t, STACKS, { fragment: "#view=sunburst" });
	const legend = () => texts(page, "#legend li");
	await page.mouse.click(...(await sunburstPoint(page, 0.7, 0.5)));
	assert.deepEqual(await legend(), ["app75.00%", "libc25.00%"]);
	await page.mouse.click(...(await sunburstPoint(page, 0, 0)));
	assert.deepEqual(await legend(), ["gl55.00%", "app35.00%", "libc10.00%"]);

	await page.getByLabel("Order").selectOption("As read");
	await page.mouse.click(...(await sunburstPoint(page, 0.2, 0.5)));
	assert.deepEqual(await legend(), ["app75.00%", "libc25.00%"]);
	await button(page, "Bottom-up");
	await page.mouse.click(...(await sunburstPoint(page, 0.05, 0.3)));
	assert.deepEqual(await legend(), ["libc100.00%"]);
});

test("the sunburst marks where it leaves frames out, deep or thin", async (t) => {
	const chain = (name) => Array.from({ length: 60 }, (_, i) => name + i).join(";");
	const thin = Array.from({ length: 1000 }, (_, i) => `wide;t${i} 1`);
	const lines = [`${chain("deep")} 4000`, "leaf 3000", ...thin];
	const page = await explore(t, lines, { fragment: "#view=sunburst" });
	await settled(page);
	const { width, height } = await page.locator("#panel canvas").boundingBox();
	const radius = Math.min(width, height) / 2 - 8;
	const rings = Math.floor((radius * 0.76) / 15);
	// The pixel whose centre is nearest to the middle of a rim.
	const beyond = async (count, turn) => {
		const [x, y] = await sunburstPoint(page, turn, 0.24 + (0.76 * count) / rings + 4 / radius);
		return colorAt(page, [x - 0.5, y - 0.5]);
	};
	const grey = await page.$eval(":root", (root) => root.style.getPropertyValue("--muted"));
	assert.deepEqual([await beyond(rings, 0.25), await beyond(1, 0.95)], [grey, grey]);
	assert.deepEqual([await beyond(rings, 0.75), await beyond(1, 0.75)], ["", ""]);
});

// As `rows` gives them, and with the ids that follow a name.
async function threadsShown(page) {
	const ids = await texts(page, ".body [role=row] [role=gridcell] > .id");
	return (await rows(page)).map((row, i) => `${row} ${ids[i]}`);
}

// Rows as the table of threads has them, from the lines that pass `filter`.
function threadRows(page, filter) {
	const table = (commands) =>
		JSON.parse(page.shell(`${filter} | ${commands} | fg-group thread | fg-report --format json`));
	const counts = table("sed 's/[0-9]*$/1/'");
	return report(page, `${filter} | fg-group thread | fg-report`).map((row) => {
		const [, weight, name] = /^(\S+ \S+) \S+ \S+ (.*)/.exec(row);
		return `${counts.find((count) => count.name === name).selfValue} ${weight} ${name}`;
	});
}

test("a box in the timeline fills the threads, whose rows narrow every other view", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#tracks=id" });
	await tab(page, "Timeline");
	assert.deepEqual(await threadsShown(page), threadRows(page, "cat"));
	await drag(page, timelinePoint(page, 3, 0.655), timelinePoint(page, 1, 0.245));
	const box = "fg-filter --time 502.45,506.55 --hide-label tid=7";
	assert.deepEqual(await threadsShown(page), threadRows(page, box));

	await page.getByRole("row", { name: "db 9/10" }).click();
	await page.getByRole("row", { name: "app 7/8" }).click();
	assert.deepEqual(await texts(page, ".chip b"), ["Time", "Rows", "Threads"]);
	assert.deepEqual(await threadsShown(page), threadRows(page, box));
	const chosen = `${box} --hide-label tid=9`;
	await tab(page, "Functions");
	assert.deepEqual(await rows(page), report(page, `${chosen} | fg-report`));
	await press(page, "4", "+");
	assert.deepEqual(await rows(page), report(page, `${chosen} | fg-report --tree`));
	const total = `all | total ${page.shell(`${chosen} -c`).trim()} (100.00%)`;
	for (const key of ["1", "3"]) {
		await press(page, key, "0");
		assert.ok((await status(page)).startsWith(total));
	}

	await tab(page, "Timeline");
	await page.mouse.click(...(await timelinePoint(page, 3, 0.01)));
	assert.deepEqual(await texts(page, ".chip"), []);
});

test("the timeline: marks by process, the call chain on hover, zoom and pan", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#view=timeline&tracks=id" });
	const sample = [
		"app 7/8",
		"weight 50 at 4.900000 s (time 504.900000)",
		"app`lex",
		"app`parse",
		"app`parse",
		"app`main",
	];
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.5)), sample);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 3, 0.01)), []);
	const marks = [];
	for (let row = 0; row < 4; row++) {
		const [x, y] = await timelinePoint(page, row, 0.955);
		marks.push(await colorAt(page, [x, y]));
	}
	assert.ok(
		marks.every(Boolean) && marks[0] === marks[1] && marks[2] === marks[3] && marks[0] !== marks[2],
		String(marks),
	);

	const spanIs = (start, end) =>
		page.waitForFunction(
			(wanted) =>
				new URLSearchParams(location.hash)
					.get("span")
					?.split(",")
					.every((time, i) => Math.abs(time - wanted[i]) < 0.02),
			[start, end],
		);
	await page.mouse.move(...(await timelinePoint(page, 1, 0.4)));
	await page.mouse.wheel(0, -240);
	await spanIs(502, 507);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.62)), sample);
	await drag(page, timelinePoint(page, -0.75, 0.6), timelinePoint(page, -0.75, 0.2));
	await spanIs(504, 509);
	await press(page, "ArrowLeft", "+", "Enter");
	await spanIs(504.25, 506.75);
	assert.deepEqual(await threadsShown(page), threadRows(page, "fg-filter --time 504.25,506.75"));
	await press(page, "0", "Escape");
	assert.deepEqual(await fragmentOf(page), { view: "timeline", tracks: "id" });
});

test("scrolling the timeline keeps the scale of its bars, and renews the tooltip", async (t) => {
	const lines = Array.from({ length: 60 }, (_, tid) => `@tid=${tid};@time=5;a ${tid ? 1 : 4}`);
	lines.push("@tid=0;@time=0;a 1", "@tid=0;@time=10;a 1");
	const page = await explore(t, lines, { fragment: "#view=timeline" });
	// The pixels of full colour down a row, in the column that has most.
	const barHeight = async (row) =>
		page.$eval(
			"#panel canvas",
			(canvas, [x, y]) => {
				const { left, top } = canvas.getBoundingClientRect();
				const copy = new OffscreenCanvas(9, 24).getContext("2d");
				copy.drawImage(canvas, Math.round(left - x) + 4, Math.round(top - y) + 12);
				const solid = (column) =>
					copy.getImageData(column, 0, 1, 24).data.filter((v, i) => i % 4 === 3 && v === 255);
				return Math.max(...Array.from({ length: 9 }, (_, column) => solid(column).length));
			},
			await timelinePoint(page, row, 0.5, 24),
		);
	assert.deepEqual([await barHeight(0), await barHeight(5)], [18, Math.ceil(18 / 4)]);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, -0.1, 24)), ["1"]);
	await scrollTip(page, 4 * 24, "5");
	assert.equal(await barHeight(1), Math.ceil(18 / 4));
});

test("the summary says how much has no time", async (t) => {
	const lines = ["@tid=1;@time=1;main;a 10", "@tid=2;@time=2;main;b 10", "@tid=1;main;c 980"];
	const page = await explore(t, lines);
	const summary = () => page.textContent("#summary");
	assert.equal(await summary(), "weight 1,000 · 3 stacks · 98.00% has no time");
	await tab(page, "Timeline");
	assert.match(await summary(), /98.00% has no time$/);
	await drag(page, timelinePoint(page, 0, 0.5), timelinePoint(page, 1, -0.01));
	assert.equal(await summary(), "weight 10 · 1.00% of all · 1 stack · 980 without a time left out");
	await press(page, "Escape");
	await page.mouse.click(...(await timelinePoint(page, 1, -0.1)));
	assert.equal(await summary(), "weight 10 · 1.00% of all · 1 stack");
});

test("a drag in the strip selects a time", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#view=functions" });
	const { x, y, width } = await page.locator("#strip").boundingBox();
	await drag(page, [x + 0.105 * width, y + 20], [x + 0.305 * width, y + 20]);
	assert.deepEqual(await rows(page), report(page, "fg-filter --time 501.05,503.05 | fg-report"));
});

test("without times the table of threads still works, from the keyboard too", async (t) => {
	const page = await explore(
		t,
		TIMED.map((line) => line.replace(/@time=.*?;/, "")),
	);
	await tab(page, "Threads");
	assert.deepEqual(await threadsShown(page), threadRows(page, "cat"));
	await press(page, "j", "Space", "5");
	assert.deepEqual(await rows(page), report(page, "fg-filter --label tid=10 | fg-report"));
});

test("the timeline's buttons, Shift, and a filter that reaches it", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#view=timeline&tracks=id&time=502,504&hide-stack=zap" });
	await button(page, "Zoom to selection");
	assert.equal((await tipAt(page, timelinePoint(page, 1, 0.3)))[1], "weight 26 at 2.500000 s (time 502.500000)");
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.5)), []);
	await page.keyboard.down("Shift");
	await drag(page, timelinePoint(page, 1, 0.25), timelinePoint(page, 1, 0.75));
	await page.keyboard.up("Shift");
	assert.equal((await tipAt(page, timelinePoint(page, 1, 0.8)))[1], "weight 26 at 2.500000 s (time 502.500000)");
	await button(page, "Show all");

	await button(page, "Thread");
	await page.click("#row-1");
	await page.click("#row-3", { modifiers: ["Shift"] });
	await press(page, "5");
	const filter = "fg-filter --time 502,504 --hide-stack zap --hide-label tid=7";
	assert.deepEqual(await rows(page), report(page, `${filter} | fg-report`));
});
