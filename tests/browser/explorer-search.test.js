// Searching in the HTML page: shares, going through the matches, and literal text.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const {
	button,
	colorAt,
	explore,
	flamePoint,
	groupBy,
	pipeline,
	press,
	report,
	status,
	texts,
	type,
} = require("./explorer.js");

const STACKS = ["main;parse;read 10", "main;parse;parse;lex 30", "main;Render;read 53", "main 7"];
const chain = (name, length) => Array.from({ length }, (_, i) => name + i).join(";");
// Each needle is far less than a pixel wide, and one is far below the window.
const HAY = [
	"main;hay 900000",
	"main;straw 100000",
	`main;straw;${chain("d", 80)};needle 2`,
	"main;hay;stack;needle 1",
];

test("a search gives the share matched, counting a stack once", async (t) => {
	const page = await explore(t, STACKS);
	assert.equal(await type(page, "parse|lex"), `Matched 40.00% (${page.shell("fg-filter -c 'parse|lex'").trim()})`);
	assert.equal(await colorAt(page, flamePoint(page, 2, 0.9)), "#e58cff");
	assert.equal(await type(page, "render"), "No frame of the profile matches.");
	await button(page, "Ignore case");
	assert.equal(await page.textContent("#matched"), "Matched 53.00% (53)");
	assert.match(await type(page, "a("), /^Not a pattern: /);
	assert.ok(await page.getByRole("button", { name: "Hide frame" }).isDisabled());
	await press(page, "Escape");
	assert.ok(await page.isHidden("#found"));
});

test("n and the buttons go to matches that are thin, deep or outside the zoom, and count them", async (t) => {
	const page = await explore(t, HAY);
	await page.mouse.click(...(await flamePoint(page, 2, 0.5)));
	await type(page, "needle");
	await press(page, "Enter");
	const goTo = async (step, weight, count) => {
		await step;
		assert.match(await status(page), new RegExp(`^needle \\| total ${weight} `));
		assert.equal(await page.textContent("#count"), count);
		const [box, window] = await Promise.all(
			[".outline.cursor", ".surface"].map((one) => page.locator(one).boundingBox()),
		);
		assert.ok(box.width > 20 && box.y >= window.y && box.y + box.height <= window.y + window.height);
	};
	await goTo(press(page, "n"), 2, "1 of 2");
	await goTo(button(page, "Next match"), 1, "2 of 2");
	await goTo(press(page, "N"), 2, "1 of 2");
	for (const keys of [["i"], ["i", "3"]]) {
		await press(page, ...keys);
		assert.equal(await page.textContent("#count"), keys.length === 1 ? "1 match" : "2 matches");
		assert.deepEqual(await press(page, "n"), ["needle"]);
	}
});

test("of very many matches the heavy ones are all counted, and come first", async (t) => {
	const light = Array.from({ length: 500 }, (_, i) => `a;c${i};hit 1`);
	const page = await explore(t, ["a 9000", ...light, "b;hit 400"]);
	await type(page, "hit");
	await press(page, "Enter", "n");
	assert.match(await status(page), /^hit \| total 400 /);
	assert.equal(await page.textContent("#count"), "1 of 201+");
});

test("a closed row that holds a match is marked, and n opens it", async (t) => {
	const page = await explore(t, STACKS, { fragment: "#view=tree" });
	const marked = () => texts(page, "[role=row]:has([aria-label='Holds a match']) .name");
	await press(page, "-", "Enter");
	await type(page, "lex");
	assert.deepEqual(await marked(), ["parse"]);
	assert.equal((await press(page, "Enter", "n"))[1], "lex");
	assert.deepEqual(await marked(), []);
	await type(page, "Render");
	await press(page, "Enter", "i", "-");
	assert.deepEqual(await marked(), ["read"]);
	await groupBy(page, "function › callers");
	await press(page, "-");
	assert.deepEqual(await marked(), ["read"]);
});

test("a name that is no pattern, or another one, can be searched for literally", async (t) => {
	const page = await explore(t, ["main;bytes.(*Buffer).grow 3", "main;Map[int].get 2", "main 5"]);
	assert.match(await type(page, "bytes.(*Buffer).grow"), /^Not a pattern/);
	await button(page, "Search for it literally");
	assert.equal(await page.textContent("#matched"), "Matched 30.00% (3)");
	assert.equal(await page.inputValue("#search"), "bytes.(*Buffer).grow");
	assert.equal(await type(page, "Map[int]"), "Matched 20.00% (2)");
	await button(page, "Literal text");
	assert.equal(await page.textContent("#matched"), "No frame of the profile matches.");
	await button(page, "Search for it literally");
	await button(page, "Show stack");
	await press(page, "5");
	assert.deepEqual(report(page, await pipeline(page)), [
		"2 100.00% 2 100.00% Map[int].get",
		"0 0.00% 2 100.00% main",
	]);
	assert.equal(await type(page, "Buffer"), "It matches only frames outside this selection.");
});
