// explore.js RUNS PAGE [timeline|source]: times an HTML page in headless Chromium, and prints a row for each job,
// the best of RUNS. A time runs from the input event to the end of the frame that shows its effect.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [runs, file, part] = process.argv.slice(2);
const SETTLE_MS = 300;
const best = new Map();

const record = (job, milliseconds) => best.set(job, Math.min(best.get(job) ?? Infinity, milliseconds));

// Runs in the page, before its script.
function instrument() {
	const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
	window.shown = new Promise((done) => {
		new MutationObserver((_, observer) => {
			if (!document.querySelector("#panel canvas")) return;
			observer.disconnect();
			done(painted());
		}).observe(document, { childList: true, subtree: true });
	});
	window.timeNext = (type) => {
		window.shown = new Promise((done) => {
			const stop = async ({ timeStamp }) => done((await painted()) - timeStamp);
			addEventListener(type, stop, { capture: true, once: true, passive: true });
		});
	};
}

// The slowest of `count` actions, each of which must change the view's state or its picture.
// `aim` first brings the pointer to its place, as a hand does.
async function time(page, job, type, act, count = 1, aim = () => {}) {
	const picture = () => page.evaluate(() => location.hash + document.querySelector("#panel canvas")?.toDataURL());
	let slowest = 0;
	for (let i = 0; i < count; i++) {
		await aim(i);
		const before = await picture();
		// Encoding that picture keeps the browser busy for a while.
		await page.waitForTimeout(SETTLE_MS);
		await page.evaluate((name) => window.timeNext(name), type);
		await act(i);
		slowest = Math.max(slowest, await page.evaluate(() => window.shown));
		assert.notEqual(await picture(), before, job);
	}
	record(job, slowest);
}

async function flame(page) {
	const { x, y, width } = await page.locator("#panel canvas").boundingBox();
	const point = (i) => [x + width / 20, y + 70 + 40 * i];
	const aim = (i) => page.mouse.move(...point(i));
	await time(page, "zoom the flame graph", "click", (i) => page.mouse.click(...point(i)), 3, aim);
	await time(page, "turn it bottom-up", "keydown", () => page.keyboard.press("i"));
	await page.keyboard.press("i");
}

async function timeline(page) {
	await time(page, "open the timeline", "keydown", () => page.keyboard.press("2"));
	const { x, y, width, height } = await page.locator("#panel canvas").boundingBox();
	await page.mouse.move(x + width / 2, y + height / 2);
	await time(page, "zoom the timeline", "wheel", () => page.mouse.wheel(0, -120), 5);
	await page.keyboard.press("0");
	await page.mouse.move(x + width * 0.2, y + 30);
	await page.mouse.down();
	await page.mouse.move(x + width * 0.95, y + height * 0.9);
	await time(page, "select a box", "pointerup", () => page.mouse.up());
	await time(page, "draw its flame graph", "keydown", () => page.keyboard.press("1"));
}

async function source(page) {
	await time(page, "part its lines", "keydown", () => page.keyboard.press("L"));
	await time(page, "open the source pane", "keydown", () => page.keyboard.press("a"));
}

async function main() {
	const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
	const browser = await chromium.launch({
		executablePath,
		args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
	});
	for (let run = 0; run < runs; run++) {
		const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
		await page.addInitScript(instrument);
		await page.goto(pathToFileURL(path.resolve(file)).href);
		record("first picture", await page.evaluate(() => window.shown));
		await flame(page);
		if (part) await { timeline, source }[part](page);
		await page.close();
	}
	await browser.close();
	for (const [job, milliseconds] of best)
		console.log(`${`  ${job}`.padEnd(38)} ${(milliseconds / 1000).toFixed(3).padStart(7)} s`);
}

main();
