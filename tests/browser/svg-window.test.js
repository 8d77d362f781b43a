// An SVG in its window: scrolling, fitting, keys and touch, alone and inside other pages.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { setTimeout: delay } = require("node:timers/promises");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { PHONE, click, draw, folder, frames, middleOf, open, search } = require("./page.js");
const { TALL, TOWER, assertFits, isInSight, scrolled, tall } = require("./svg-window.js");

const hostPage = (name, body) => {
	fs.writeFileSync(path.join(folder, name), `<!doctype html><meta charset=utf-8><body style="margin:0">${body}`);
	return pathToFileURL(path.join(folder, name)).href;
};

test("an arrow key scrolls by a step", async (t) => {
	const page = await open(t, tall);
	const step = await scrolled(page, () => page.keyboard.press("ArrowUp"));
	assert.ok(step > 0 && step < 100, String(step));
});

test("on a phone, a finger scrolls and a tap zooms", async (t) => {
	const page = await open(t, tall, PHONE);
	assert.equal(await page.evaluate(() => innerWidth), 390);
	const session = await page.context().newCDPSession(page);
	const touch = (type, y) =>
		session.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 200, y }] : [] });
	await page.touchscreen.tap(...(await middleOf(page, "app`f9")));
	await page.waitForSelector("#unzoom");
	assert.match(await page.textContent("#details"), /app`f9 · 3 \(75.00%\)/);
	const distance = await scrolled(page, async () => {
		await touch("touchStart", 200);
		for (const y of [250, 300, 400]) {
			await delay(100); // Chromium scrolls to where it predicts a fast finger to be.
			await touch("touchMove", y);
		}
	});
	assert.ok(distance > 150 && distance < 250, String(distance));
	await assertFits(page);
});

test("a link to a deep zoom opens there, with what it calls in sight", async (t) => {
	const page = await open(t, `${tall}#zoom=100`);
	for (const child of [100, 101, 130]) assert.ok(await isInSight(page, `#frames > :nth-child(${child})`));
});

test("the graph follows its window, unless it was given a width", async (t) => {
	const page = await open(t, tall);
	await page.setViewportSize({ width: 800, height: 500 });
	await page.waitForFunction(() => document.querySelector("#frames rect").getBoundingClientRect().width < 800);
	await assertFits(page);
	await page.goto(draw(TALL, ["--width=1000"]));
	assert.equal((await frames(page))[0].width, 980);
	assert.ok(await isInSight(page, "#search"));
});

test("in an <object> in a narrow column, the graph fits and takes the height that it needs", async (t) => {
	const short = draw(["m`a;m`b 1"], ["--color-by=module"]);
	const objects = [tall, short].map((url) => `<object data="${url}" style="display:block;width:100%"></object>`);
	const page = await open(t, hostPage("object.html", `<div style="width:400px">${objects.join("")}</div>`));
	for (const url of [tall, short]) {
		const frame = page.frame({ url });
		await frame.waitForFunction(() => innerHeight > 150 && innerHeight < 720);
		await assertFits(frame);
		await frame.waitForFunction(
			() => document.querySelector("#frames > *").getBoundingClientRect().bottom < innerHeight,
		);
	}
});

test("in an <img>, thin towers leave no blank screenful, and a browser still shows them", async (t) => {
	const url = draw([`${TOWER.join(";")} 1`, "wide;top 9999"]);
	const page = await open(t, hostPage("image.html", `<img src="${url}">`));
	const { width, height } = await page.locator("img").boundingBox();
	assert.ok(width === 1200 && height < 200, `${width} by ${height}`);
	await page.goto(url);
	await search(page, "f199");
	await page.keyboard.press("Shift+Tab");
	const leaf = (await frames(page)).at(-1);
	assert.ok(leaf.name === "app`f199" && leaf.top > 0 && leaf.height === 15, JSON.stringify(leaf));
});

test("the keyboard reaches every frame, zooms, and scrolls along", async (t) => {
	const page = await open(t, tall);
	const press = async (key) => {
		await page.keyboard.press(key);
		return (await page.textContent("#details")).split(" ")[1];
	};
	const names = [];
	for (const key of ["Tab", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"])
		names.push(await press(key));
	assert.deepEqual(names, ["all", "app`f0", "app`f1", "lib`side", "lib`side", "lib`leaf", "app`f2", "app`f1"]);
	assert.ok(await page.isVisible("#cursor"));
	await press("Enter");
	assert.equal((await frames(page)).length, 201);
	for (let i = 0; i < 48; i++) await page.keyboard.press("ArrowUp");
	assert.equal(await press("ArrowUp"), "app`f50");
	assert.ok(await isInSight(page, "#frames > :nth-child(54)"));
	await press("Escape");
	assert.equal((await frames(page)).length, 203);
});

test("two graphs in one page keep their own styles and state, and leave the page's alone", async (t) => {
	const source = (theme) => fs.readFileSync(fileURLToPath(draw(["a;b 1", "c 1"], [`--theme=${theme}`])), "utf8");
	const page = await open(t, hostPage("inline.html", `<p id=title>Host</p>${source("light")}${source("dark")}`));
	const styles = (selector, key) => page.$$eval(selector, (all, k) => all.map((e) => getComputedStyle(e)[k]), key);
	assert.equal(new Set(await styles(".fg-graph #title", "color")).size, 2);
	assert.equal(new Set(await styles(".fg-graph > rect", "fill")).size, 2);
	assert.equal(new Set(await styles(".fg-top", "stopColor")).size, 2);
	assert.deepEqual(await styles("p", "fontWeight"), ["400"]);
	await click(page, "b");
	await page.keyboard.press("/");
	await page.keyboard.type("b");
	assert.equal((await frames(page)).length, 3 + 4);
	assert.deepEqual(await page.locator("#matched").allTextContents(), ["Matched: 50.00% · 100.00% of the zoom", ""]);
	assert.equal(new URL(page.url()).hash, "");
});
