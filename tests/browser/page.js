// Draws folded text with fg-render and opens it in a browser on PATH.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after } = require("node:test");
const { pathToFileURL } = require("node:url");
const playwright = require("playwright-core");
const { launchWebKit } = require("./webkit.js");

const PHONE = { viewport: { width: 390, height: 720 }, isMobile: true, hasTouch: true };

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fg-browser-"));
const launched = {};
let drawn = 0;

// Of the first of these that is installed.
const pathOf = (...commands) =>
	execFileSync("sh", ["-c", commands.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();

const launchers = {
	chromium: () =>
		playwright.chromium.launch({
			// The shell is the same engine without a window and toolbar for each page. Ubuntu lacks it.
			executablePath: pathOf("chromium-headless-shell", "chromium"),
			args: ["--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu", "--disable-quic"],
		}),
	// Playwright's `firefox` needs its own patched build. This one speaks WebDriver BiDi to Debian's.
	firefox: () =>
		playwright._bidiFirefox.launch({
			executablePath: pathOf("firefox-esr"),
			// No process but those of the window and the page.
			firefoxUserPrefs: {
				"browser.newtab.preload": false,
				"dom.ipc.processPrelaunch.enabled": false,
				"extensions.webextensions.remote": false,
				"network.process.enabled": false,
			},
		}),
	webkit: () => launchWebKit(folder),
};

// The options of `open` for each place where the main flows must work. The commands are given the same for each, so
// one is enough under a sanitizer.
const PLATFORMS = {
	Chromium: { viewport: { width: 1280, height: 800 } },
	...(!process.env.FG_CC?.includes("-fsanitize=") && {
		"a phone": PHONE,
		Firefox: { browser: "firefox", viewport: { width: 1280, height: 800 } },
		WebKit: { browser: "webkit", viewport: { width: 1280, height: 800 } },
	}),
};

after(async () => {
	for (const browser of Object.values(launched)) await (await browser).close();
	fs.rmSync(folder, { recursive: true });
});

// The URL of the graph of `lines`. fg-render runs in `folder`.
function draw(lines, flags = []) {
	const file = path.join(folder, `${drawn++}.svg`);
	execFileSync("fg-render", [...flags, "-o", file], { input: lines.join("\n"), cwd: folder });
	return pathToFileURL(file).href;
}

// A page that fails the test `t` if it logs an error, opens a dialog or fetches anything.
async function open(t, url, { browser = "chromium", ...options } = {}) {
	const page = await (await (launched[browser] ??= launchers[browser]())).newPage(options);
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
				name: title.textContent.replace(/\n.*| \([^(]*$/s, ""),
				...rect.getBoundingClientRect().toJSON(),
				fill: getComputedStyle(rect).fill,
				label: text?.textContent ?? "",
				labelWidth: text?.getComputedTextLength() ?? 0,
				ink: text && getComputedStyle(text).fill,
			})),
	);
}

// The middle of the first frame of that name.
async function middleOf(page, name) {
	const { x, y, width, height } = (await frames(page)).find((frame) => frame.name === name);
	return [x + width / 2, y + height / 2];
}

const hover = async (page, name) => page.mouse.move(...(await middleOf(page, name)));
const click = async (page, name) => page.mouse.click(...(await middleOf(page, name)));

// Types a search, and returns what the page says of it.
async function search(page, pattern) {
	await page.keyboard.press("Control+f");
	await page.keyboard.type(pattern);
	await page.keyboard.press("Enter");
	return page.textContent("#matched");
}

module.exports = { PHONE, PLATFORMS, click, draw, folder, frames, hover, middleOf, open, search };
