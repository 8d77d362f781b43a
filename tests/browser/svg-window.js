// An SVG that is taller than its window, and what of it is in sight.
"use strict";
const assert = require("node:assert/strict");
const { draw, frames } = require("./page.js");

const TOWER = Array.from({ length: 200 }, (_, i) => `app\`f${i}`);
const TALL = [`${TOWER.join(";")} 3`, "app`f0;lib`side;lib`leaf 1"];
const BARS = ["#title", "#legend", "#search", "#matched", "#details"];
const tall = draw(TALL, ["--color-by=module"]);

const rootTop = (page) => page.$eval("#frames > *", (root) => root.getBoundingClientRect().top);

// How far the frames have moved down, once they have started to and then kept still for a while.
async function scrolled(page, act) {
	const before = await rootTop(page);
	await act();
	await page.waitForFunction(
		(top) => document.querySelector("#frames > *").getBoundingClientRect().top !== top,
		before,
	);
	const after = await page.$eval("#frames > *", async (root) => {
		let top;
		for (let still = 0; still < 10; still++) {
			await new Promise(requestAnimationFrame);
			if (top !== (top = root.getBoundingClientRect().top)) still = 0;
		}
		return top;
	});
	return after - before;
}

// Whether it lies in the window with nothing over it.
function isInSight(page, selector) {
	return page.$eval(selector, (element) => {
		const { left, right, top, bottom } = element.getBoundingClientRect();
		const seen = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
		return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight && element.contains(seen);
	});
}

async function assertFits(page) {
	for (const selector of BARS) assert.ok(await isInSight(page, selector), selector);
	const [root] = await frames(page);
	const width = await page.evaluate(() => innerWidth);
	assert.ok(root.right <= width && root.width > width - 40, `${root.width} of ${width}`);
	assert.equal(Math.floor(root.height + 0.01), 15); // Firefox counts the outline too.
}

module.exports = { TALL, TOWER, assertFits, isInSight, scrolled, tall };
