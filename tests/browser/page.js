// Draws folded text with fg-render and opens it in the Chromium on PATH.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fg-browser-"));
let launched;
let drawn = 0;

function browser() {
	launched ??= chromium.launch({
		executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
		args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
	});
	return launched;
}

after(async () => {
	await (await launched)?.close();
	fs.rmSync(folder, { recursive: true });
});

// The URL of the graph of `lines`. fg-render runs in `folder`.
function draw(lines, flags = []) {
	const file = path.join(folder, `${drawn++}.svg`);
	execFileSync("fg-render", [...flags, "-o", file], { input: lines.join("\n"), cwd: folder });
	return pathToFileURL(file).href;
}

// A page that fails the test `t` if it logs an error, opens a dialog or fetches anything.
async function open(t, url, options = {}) {
	const page = await (await browser()).newPage(options);
	const problems = [];
	page.setDefaultTimeout(120_000);
	page.on("pageerror", (error) => problems.push(error.message));
	page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
	page.on("request", (request) => request.url().startsWith("file:") || problems.push(request.url()));
	page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
	t.after(async () => {
		await page.close();
		assert.deepEqual(problems, []);
	});
	await page.goto(url);
	return page;
}

// The frames that are shown, as the browser has placed them.
function frames(page) {
	return page.$$eval("#frames > *", (elements) =>
		elements
			.filter((element) => getComputedStyle(element).display !== "none")
			.map(({ children: [title, rect, text] }) => ({
				name: title.textContent.replace(/ \([^(]*$/, ""),
				...rect.getBoundingClientRect().toJSON(),
				fill: getComputedStyle(rect).fill,
				label: text?.textContent ?? "",
				labelWidth: text?.getComputedTextLength() ?? 0,
				ink: text && getComputedStyle(text).fill,
			})),
	);
}

// Moves the mouse to the first frame of that name.
async function hover(page, name) {
	const { x, y, width, height } = (await frames(page)).find((frame) => frame.name === name);
	await page.mouse.move(x + width / 2, y + height / 2);
}

async function click(page, name) {
	await hover(page, name);
	await page.mouse.down();
	await page.mouse.up();
}

// Types a search, and returns what the page says of it.
async function search(page, pattern) {
	await page.keyboard.press("Control+f");
	await page.keyboard.type(pattern);
	await page.keyboard.press("Enter");
	return page.textContent("#matched");
}

module.exports = { click, draw, folder, frames, hover, open, search };
