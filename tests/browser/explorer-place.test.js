// The HTML page keeps the reader's place through filters, searches, other views and reloads.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const {
	button,
	explore,
	flamePoint,
	press,
	rowNames,
	rows,
	settled,
	status,
	texts,
	tipAt,
	type,
	urlOf,
} = require("./explorer.js");
const { STACKS, TIMED } = require("./explorer-samples.js");
const { open } = require("./page.js");

const chain = (length) => Array.from({ length }, (_, i) => `f${i + 1}`).join(";");
// Taller than the window in the flame graph and in both tables.
const TALL = [`${chain(150)} 900`, ...Array.from({ length: 200 }, (_, i) => `g${i};leaf 1`)];

const trail = async (page) => (await texts(page, "#trail button")).join(" ");
const scrolled = (page) => page.$eval("#panel :is(.surface, .grid)", ({ scrollTop }) => scrollTop);

async function wheel(page, pixels) {
	await settled(page);
	await page.mouse.move(300, 600);
	await page.mouse.wheel(0, pixels);
	await page.waitForFunction(
		(top) => document.querySelector("#panel :is(.surface, .grid)").scrollTop === top,
		pixels,
	);
}

async function reload(page) {
	await urlOf(page);
	await page.reload();
	await page.waitForSelector("#app:not([hidden])");
	await settled(page);
}

test("the zoom outlasts a caller's menu, and filters that take frames out or put them back", async (t) => {
	const page = await explore(t, ["main;run;parse;lex;read 6", "main;run;draw 3", "main;idle 1"]);
	await page.mouse.click(...(await flamePoint(page, 4, 0.3)));
	await page.mouse.click(...(await flamePoint(page, 2, 0.5)), { button: "right" });
	assert.equal(await trail(page), "all main run parse lex");
	await page.getByRole("menuitem", { name: "Hide frame" }).click();
	assert.equal(await trail(page), "all main parse lex");
	await page.mouse.click(...(await flamePoint(page, 2, 0.5)), { button: "right" });
	await page.getByRole("menuitem", { name: "Show from" }).click();
	assert.equal(await trail(page), "all parse lex");
	await button(page, "Remove Show from ^parse$");
	assert.equal(await trail(page), "all main parse lex");
	await button(page, "Remove Hide frame ^run$");
	assert.equal(await trail(page), "all main run parse lex");
});

test("rows stay open when a frame above them is hidden", async (t) => {
	const page = await explore(t, [`${chain(8)} 1`], { fragment: "#view=tree" });
	await press(page, "+", "j", "x");
	assert.deepEqual(await rowNames(page), ["f1", "f3", "f4", "f5", "f6", "f7", "f8"]);
});

test("undo goes back to each earlier search", async (t) => {
	const page = await explore(t, STACKS);
	for (const pattern of ["lex", "zap"]) {
		await type(page, pattern);
		await press(page, "Enter");
	}
	await Promise.all([
		page.waitForFunction(() => document.querySelector("#search").value !== "zap"),
		press(page, "u"),
	]);
	assert.equal(await page.inputValue("#search"), "lex");
});

test("each view stays scrolled through a search, another view and a reload", async (t) => {
	const page = await explore(t, TALL);
	const views = { 1: 900, 4: 520, 5: 780 };
	for (const [key, pixels] of Object.entries(views)) {
		await press(page, key, "+");
		await wheel(page, pixels);
		await type(page, "f1");
		await press(page, "Escape");
		assert.equal(await scrolled(page), pixels, `view ${key}, after a search`);
	}
	for (const before of [() => {}, reload]) {
		await before(page);
		for (const [key, pixels] of Object.entries(views).reverse()) {
			await press(page, key);
			await settled(page);
			assert.equal(await scrolled(page), pixels, `view ${key} ${before.name}`);
		}
	}
});

test("open rows outlast another direction and a reload, and so does the theme", async (t) => {
	const page = await explore(t, STACKS, { fragment: "#view=tree", colorScheme: "light" });
	await button(page, "Light or dark");
	await press(page, "-", "Enter", "End", "Enter");
	const seen = async () => [
		await rows(page),
		await status(page),
		await page.$eval(":root", ({ style }) => style.colorScheme),
	];
	const chosen = await seen();
	assert.deepEqual(await rowNames(page), ["main", "zap", "parse", "parse", "read"]);
	await press(page, "i", "i");
	assert.deepEqual(await seen(), chosen);
	await reload(page);
	assert.deepEqual(await seen(), chosen);
	assert.equal(chosen[2], "dark");
});

test("a link to a deep zoom shows what the frame called", async (t) => {
	const page = await explore(t, TALL);
	await wheel(page, 1500);
	await page.mouse.click(...(await flamePoint(page, 20, 0.5)));
	assert.equal(await scrolled(page), 1500);
	const linked = await open(t, await urlOf(page), { viewport: { width: 1200, height: 600 } });
	await linked.waitForSelector("#trail button");
	await settled(linked);
	assert.equal((await tipAt(linked, flamePoint(linked, 3, 0.5)))[0], "f95");
	assert.equal((await tipAt(linked, flamePoint(linked, 12, 0.5)))[0], "f104");
});

test("a chip moves nothing, so a double click stays on one thread", async (t) => {
	for (const viewport of [
		{ width: 1200, height: 900 },
		{ width: 390, height: 720 },
	]) {
		const page = await explore(t, TIMED, { fragment: "#view=timeline", viewport });
		await settled(page);
		const row = await page.locator("#row-1").boundingBox();
		await page.mouse.click(row.x + 60, row.y + 10);
		await settled(page);
		assert.equal((await texts(page, "#chips .chip")).length, 1);
		assert.deepEqual(await page.locator("#row-1").boundingBox(), row);
	}
});
