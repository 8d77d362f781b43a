// The main flows of the HTML page and of the SVG in each browser, and at the size of a phone. They share a file
// because Firefox takes longer to start than to run them.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { drag, explore, report, rows } = require("./explorer.js");
const { TIMED } = require("./explorer-samples.js");
const { PLATFORMS, click, folder, frames, open, search } = require("./page.js");
const { assertFits, isInSight, scrolled, tall } = require("./svg-window.js");

// Only what all their drivers have.
const until = (page, selector, pattern) =>
	page.waitForFunction(
		([css, source]) => new RegExp(source).test(document.querySelector(css)?.textContent),
		[selector, pattern.source],
	);
// In one step, since a table makes its rows anew as it is laid out.
const edgesOf = (page, selector) =>
	page.evaluate((css) => document.querySelector(css).getBoundingClientRect().toJSON(), selector);
const TOWER = `@comm=app;@pid=7;@tid=7;@time=505.050000;app\`main;${"app`deep;".repeat(90)}app\`end 1`;

for (const [platform, options] of Object.entries(PLATFORMS)) {
	test(`zoom, scroll, search, filter, undo, select and tabulate on ${platform}`, async (t) => {
		const page = await explore(t, [...TIMED, TOWER], options);
		const touch = (x, y) =>
			options.hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(Math.round(x), Math.round(y));
		const touchOn = async (selector) => {
			const { x, y, width, height } = await edgesOf(page, selector);
			await touch(x + width / 2, y + height / 2);
		};
		const flame = await edgesOf(page, "#panel canvas");
		await touch(flame.x + flame.width * 0.3, flame.y + 50);
		await until(page, "#crumbs", /^all›main›parse$/);

		await page.keyboard.press("/");
		await page.keyboard.type("end");
		await until(page, "#count", /^1 match$/);
		await touchOn("#next");
		await until(page, "#status", /^app`end/);
		const top = await page.$eval(".surface", ({ scrollTop }) => scrollTop);
		await page.mouse.move(Math.round(flame.x + 50), Math.round(flame.y + 150));
		await page.mouse.wheel(0, top ? -100 : 100);
		await page.waitForFunction((old) => document.querySelector(".surface").scrollTop !== old, top);

		await touchOn("#actions button");
		await until(page, "#summary", /^weight 1 /);
		await page.keyboard.press("u");
		await until(page, "#summary", /^weight 5,152 /);
		await touchOn("#actions button:nth-child(2)");
		await until(page, "#summary", /^weight 5,151 /);

		const strip = await edgesOf(page, "#strip");
		const along = (share) => [Math.round(strip.x + share * strip.width), Math.round(strip.y + 20)];
		await drag(page, along(0.105), along(0.305));
		await until(page, "#chips", /^Time/);
		await touchOn("#tabs :nth-child(2)");
		await touchOn("#row-0");
		await until(page, "#chips", /Threads db 9\/9/);
		await touchOn("#tabs :nth-child(3)");
		await until(page, "#legend", /%/);
		const filter = "fg-filter --time 501.05,503.05 --label tid=9";
		await touchOn("#tabs :nth-child(4)");
		await page.keyboard.press("+");
		assert.deepEqual(await rows(page), report(page, `${filter} | fg-report --tree`));
		await touchOn("#tabs :nth-child(5)");
		assert.deepEqual(await rows(page), report(page, `${filter} | fg-report`));
	});

	test(`source with its weights, and parted lines, on ${platform}`, async (t) => {
		fs.writeFileSync(path.join(folder, "a.c"), "code\n".repeat(500));
		const flags = ["--no-warnings", "--embed-source"];
		const page = await explore(t, ["f (a.c:400) 3", "f (a.c:20) 1"], { ...options, flags });
		const cursor = ".listing [aria-selected=true]";
		for (const [key, row] of [["a", /75\.00%400code$/], ["]", /25\.00%20code$/]]) {
			await page.keyboard.press(key);
			await until(page, cursor, row);
			const [line, pane] = [await edgesOf(page, cursor), await edgesOf(page, ".listing")];
			assert.ok(line.top > pane.top + 20 && line.bottom < pane.bottom);
		}
		for (const key of ["Escape", "j", "L"]) await page.keyboard.press(key);
		await until(page, "#status", /^f \(a\.c:400\)/);
	});

	test(`in ${platform}, a tall graph opens at its root, and scrolls, zooms, searches and goes back`, async (t) => {
		const page = await open(t, tall, options);
		assert.ok(await isInSight(page, "#frames > *"));
		await page.mouse.move(200, 300);
		assert.equal(Math.round(await scrolled(page, () => page.mouse.wheel(0, -100))), 100);
		await assertFits(page);
		await scrolled(page, () => page.mouse.wheel(0, 100));
		await assertFits(page);

		await click(page, "lib`side");
		assert.deepEqual(
			(await frames(page)).map(({ label }) => label),
			["all", "app`f0", "lib`side", "lib`leaf"],
		);
		assert.equal(await search(page, "^leaf$"), "Matched: 25.00% · 100.00% of the zoom");
		await page.waitForFunction(() => location.hash.includes("leaf%24"));
		await page.evaluate(() => history.back());
		await page.waitForFunction(() => !document.querySelector(".match"));
		await page.click("#unzoom");
		assert.equal((await frames(page)).length, 203);
	});
}
