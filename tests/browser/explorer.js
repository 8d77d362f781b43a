// Drives the HTML page as a user does, and asks the commands what it should show.
"use strict";
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { folder, open } = require("./page.js");

const FLAME_ROW = 20;
const AXIS = 24;
const GUTTER = 180;
let written = 0;

// From a file, as writing to a pipe fails now and then if the commands do not read it.
const shell = (commands, file) =>
	execFileSync("bash", ["-o", "pipefail", "-c", `exec <${file}\n${commands}`], { cwd: folder }).toString();

// Lines are Latin-1, so that a character is a byte. `page.shell` runs commands on them.
async function explore(t, lines, { flags = [], fragment = "", name = `${written}.html`, ...options } = {}) {
	const input = `${written++}.in`;
	fs.writeFileSync(path.join(folder, input), lines.map((line) => `${line}\n`).join(""), "latin1");
	execFileSync("fg-render", [...flags, "-o", name, input], { cwd: folder });
	const url = pathToFileURL(path.join(folder, name)).href + fragment;
	const page = await open(t, url, { viewport: { width: 1200, height: 900 }, ...options });
	await page.waitForSelector("#app:not([hidden])");
	return Object.assign(page, { shell: (commands) => shell(commands, input) });
}

const button = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const texts = (page, selector) => page.locator(selector).allTextContents();
const status = async (page) => (await texts(page, "#status > *")).join(" | ");
const tip = (page) => page.locator("#tip:visible :is(h3, p, li)").allTextContents();
const canvas = (page) => page.locator("#panel canvas").boundingBox();

const rowNames = (page) => texts(page, ".body .name:not(.detail)");

async function groupBy(page, keys) {
	await button(page, "Group by");
	await page.getByRole("menuitem", { name: keys, exact: true }).click();
}

// Types a search in place of the last, and gives what the page says of it.
async function type(page, pattern) {
	await page.keyboard.press("Control+f");
	await page.keyboard.type(pattern);
	return page.textContent("#matched");
}

// Presses keys, and gives the name in the status line after each.
async function press(page, ...keys) {
	const names = [];
	for (const key of keys) {
		await page.keyboard.press(key);
		names.push(await page.textContent("#status .name"));
	}
	return names;
}

// Points on the canvas of each view, from shares of its width, of a turn or of the radius.
async function flamePoint(page, row, share) {
	const { x, y, width } = await canvas(page);
	return [x + share * width, y + (row + 0.5) * FLAME_ROW];
}

async function timelinePoint(page, row, share, rowHeight = 48) {
	const { x, y, width } = await canvas(page);
	return [x + GUTTER + share * (width - GUTTER), y + AXIS + (row + 0.5) * rowHeight];
}

async function sunburstPoint(page, turn, share) {
	const { x, y, width, height } = await canvas(page);
	const radius = share * (Math.min(width, height) / 2 - 8);
	return [
		x + width / 2 + radius * Math.sin(turn * 2 * Math.PI),
		y + height / 2 - radius * Math.cos(turn * 2 * Math.PI),
	];
}

async function tipAt(page, point) {
	await page.mouse.move(...(await point));
	return tip(page);
}

// As "#rrggbb", and "" where nothing is drawn.
async function colorAt(page, point) {
	return page.$eval(
		"#panel canvas",
		(element, [x, y]) => {
			const { left, top } = element.getBoundingClientRect();
			const copy = new OffscreenCanvas(1, 1).getContext("2d");
			copy.drawImage(element, Math.round(left - x), Math.round(top - y));
			const [red, green, blue, alpha] = copy.getImageData(0, 0, 1, 1).data;
			return alpha ? `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}` : "";
		},
		await point,
	);
}

async function drag(page, from, to) {
	await page.mouse.move(...(await from));
	await page.mouse.down();
	await page.mouse.move(...(await to), { steps: 2 });
	await page.mouse.up();
}

// The table's rows, as their figures and then their name, indented by their level.
function rows(page) {
	return page.$$eval("#panel .body [role=row]", (elements) =>
		elements.map((row) => {
			const figures = [...row.querySelectorAll(".number")].map((cell) => cell.textContent);
			return `${figures.join(" ")} ${">".repeat((row.ariaLevel ?? 1) - 1)}${row.querySelector(".name").textContent}`;
		}),
	);
}

// The same rows from the JSON of commands that end in fg-report, for plain counts.
function reportedRows(json) {
	const all = JSON.parse(json);
	const whole = all.reduce(
		(sum, row) => sum + (row.parentId === -1 ? row.cumulativeValue : row.depth ? 0 : row.selfValue),
		0,
	);
	const figure = (weight) => `${weight.toLocaleString("en-US")} ${((100 * weight) / whole).toFixed(2)}%`;
	return all.map(({ name, depth, selfValue, cumulativeValue }) => {
		const bare = name.replace(/^.*`/, "");
		if (!depth) return `${figure(selfValue)} ${figure(cumulativeValue)} ${bare}`;
		return `${figure(cumulativeValue)} ${figure(selfValue)} ${">".repeat(Math.abs(depth) - 1)}${bare}`;
	});
}

const report = (page, commands) => reportedRows(page.shell(`${commands} --format json`));

async function pipeline(page) {
	await button(page, "Copy as pipeline");
	const text = await page.textContent("dialog[open] pre");
	await page.keyboard.press("Escape");
	return text;
}

async function download(page, item) {
	await button(page, "Download");
	const [file] = await Promise.all([
		page.waitForEvent("download"),
		page.getByRole("menuitem", { name: item }).click(),
	]);
	return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
}

// A picture is laid out again in the frame after the one that gave it a size.
async function settled(page) {
	for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

// The page writes its URL after the next paint.
const urlOf = (page) =>
	page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(location.href)))));

const fragmentOf = async (page) => Object.fromEntries(new URLSearchParams(new URL(await urlOf(page)).hash.slice(1)));

module.exports = {
	button,
	colorAt,
	download,
	drag,
	explore,
	flamePoint,
	fragmentOf,
	groupBy,
	pipeline,
	press,
	report,
	reportedRows,
	rowNames,
	rows,
	settled,
	status,
	sunburstPoint,
	tab,
	texts,
	timelinePoint,
	tip,
	tipAt,
	type,
	urlOf,
};
