// What the HTML page lets a user take away: a picture that explains itself, and folded text of any size.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const { button, download, explore, flamePoint, press, tab, timelinePoint } = require("./explorer.js");
const { STACKS } = require("./explorer-samples.js");
const { PHONE } = require("./page.js");

// The texts that are drawn for a download, which is on a canvas outside the page.
async function textsOfPicture(page) {
	await page.evaluate(() => {
		const { prototype } = CanvasRenderingContext2D;
		const fillText = (window.fillText ??= prototype.fillText);
		window.drawn = [];
		prototype.fillText = function (text, ...place) {
			if (!this.canvas.isConnected) window.drawn.push(text);
			fillText.call(this, text, ...place);
		};
	});
	await download(page, "Picture");
	return (await page.evaluate(() => window.drawn)).join(" ");
}

for (const [size, options] of Object.entries({ wide: {}, narrow: PHONE }))
	test(`a ${size} picture names its metric, zoom and search`, async (t) => {
		const lines = STACKS.flatMap((stack, i) =>
			["cycles", "faults"].map((name) => `@metric=${name};@time=${i};${stack}`),
		);
		const page = await explore(t, lines, options);
		await page.getByLabel("Metric").selectOption("faults");
		await page.mouse.click(...(await flamePoint(page, 2, 0.7)));
		await press(page, "/");
		await page.keyboard.type("lex|read");
		const drawn = await textsOfPicture(page);
		for (const note of ["faults", "Zoom main › parse (40.00%)", "Search lex|read (40.00%)"])
			assert.ok(drawn.includes(note), `${note} in ${drawn}`);

		await tab(page, "Timeline");
		await page.mouse.move(...(await timelinePoint(page, 0, 0.5)));
		await press(page, "+");
		assert.match(await textsOfPicture(page), /Zoom 750 ms – 2.25 s/);
	});

test("a large download shows its progress, can be cancelled, and is whole", async (t) => {
	const stack = Array.from({ length: 100 }, (_, i) => `frame${i}`).join(";");
	const lines = Array.from({ length: 6000 }, (_, i) => `@time=${i};${stack} 1`);
	const page = await explore(t, lines);
	// The page's clock runs fast and its tasks wait for the test, so that 5 MB stand for far more on any machine.
	await page.evaluate(() => {
		let now = 0;
		performance.now = () => (now += 100);
		const { postMessage } = MessagePort.prototype;
		const held = [];
		MessagePort.prototype.postMessage = function (message) {
			if (document.querySelector("dialog[open]") && !window.released)
				held.push(() => postMessage.call(this, message));
			else postMessage.call(this, message);
		};
		window.release = () => {
			window.released = true;
			for (const post of held.splice(0)) post();
		};
	});
	let downloads = 0;
	page.on("download", () => downloads++);
	await button(page, "Download");
	await page.getByRole("menuitem", { name: "Folded text" }).click();
	const share = await page.locator("dialog[open] progress").evaluate((bar) => bar.value);
	assert.ok(share > 0 && share < 1, String(share));
	await page.keyboard.press("Escape");
	await page.evaluate(() => window.release());

	const { bytes } = await download(page, "Folded text");
	assert.ok(bytes.toString() === `${lines.join("\n")}\n`);
	assert.equal(await page.locator("dialog[open]").count(), 0);
	assert.equal(downloads, 1);
});
