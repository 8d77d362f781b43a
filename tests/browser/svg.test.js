"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { click, draw, folder, frames, hover, open, search } = require("./page.js");

const STACKS = ["main;parse;read 10", "main;parse;parse;lex 30", "main;Render 60"];
const BUTTERFLY = ["@side=callees;p;x 3", "@side=callees;p 1", "@side=callers;p;x 1", "@side=callers;p;m 3"];

const boxes = async (page) => (await frames(page)).map((f) => `${f.name} ${Math.round(f.x)} ${Math.round(f.width)}`);

// WCAG 2's ratio of two "rgb(R, G, B)" colours.
function contrast(...colors) {
	const [a, b] = colors.map((color) => {
		const linear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		const [red, green, blue] = color.match(/\d+/g).map((channel) => linear(channel / 255));
		return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
	});
	return Math.max(a / b, b / a);
}

test("a click zooms, and reset restores the picture", async (t) => {
	const page = await open(t, draw(STACKS));
	const before = await frames(page);
	assert.equal(await page.isVisible("#unzoom"), false);
	await click(page, "parse");
	const ancestors = ["all 10 1180", "main 10 1180", "parse 10 1180"];
	assert.deepEqual(await boxes(page), [...ancestors, "parse 10 885", "read 895 295", "lex 10 885"]);
	await page.click("#unzoom");
	assert.deepEqual(await frames(page), before);
});

test("hovering shows details", async (t) => {
	const page = await open(t, draw(STACKS, ["--nametype", "Step:"]));
	await hover(page, "lex");
	assert.equal(await page.textContent("#details"), "Step: lex (30 samples, 30.00%)");
});

test("search counts a sample once, ignores case on request and survives a bad pattern", async (t) => {
	const page = await open(t, draw(STACKS));
	assert.equal(await search(page, "parse|lex"), "Matched: 40.00%");
	assert.equal(await page.locator(".match").count(), 3);
	assert.match(await search(page, "("), /Invalid regular expression/);
	assert.equal(await page.locator(".match").count(), 0);
	assert.equal(await search(page, "render|samples|all"), "Matched: 0.00%");
	await page.click("#ignorecase");
	assert.equal(await page.textContent("#matched"), "Matched: 60.00%");
});

test("search admits what it cannot see", async (t) => {
	const page = await open(t, draw(["a;x 1", "a 49", "x;y 2", "x 48"], ["--minwidth", "5%"]));
	assert.equal(await search(page, "x"), "Matched: 50.00% (up to 51.00% with undrawn frames)");
});

test("the URL keeps zoom and search, and Back undoes a step", async (t) => {
	const page = await open(t, draw(STACKS));
	await click(page, "Render");
	await search(page, "Ren");
	const copy = await open(t, page.url());
	assert.deepEqual(await boxes(copy), ["all 10 1180", "main 10 1180", "Render 10 1180"]);
	assert.equal(await copy.textContent("#matched"), "Matched: 60.00%");
	await page.goBack();
	await page.locator(".match").waitFor({ state: "detached" });
	assert.equal((await frames(page)).length, 3);
	await page.goBack();
	await page.locator("#unzoom").waitFor({ state: "hidden" });
	assert.equal((await frames(page)).length, 7);
});

test("a butterfly is searched a side at a time, and zooms about its pivot", async (t) => {
	const page = await open(t, draw(BUTTERFLY));
	assert.equal(await search(page, "x"), "Matched: callees 75.00%, callers 25.00%");
	assert.equal(await search(page, "p"), "Matched: callees 100.00%, callers 100.00%");
	await click(page, "m");
	assert.deepEqual(await boxes(page), ["p 10 1180", "m 10 1180"]);
	await click(page, "p");
	assert.deepEqual(await boxes(page), ["p 10 1180", "x 10 885", "m 10 885", "x 895 295"]);
});

test("a flame chart keeps its gaps when zoomed", async (t) => {
	const page = await open(t, draw(["a 4", "m 1", "m;x 1", "m 1", "m;y 1"], ["--flamechart"]));
	await click(page, "m");
	assert.deepEqual(await boxes(page), ["all 10 1180", "m 10 1180", "x 305 295", "y 895 295"]);
});

test("labels stay inside their frames and stay text", async (t) => {
	const names = ["WM".repeat(40), "日本語😀".repeat(30), "<img src=x onerror=alert(1)>".repeat(9)];
	const page = await open(t, draw([...names.map((name) => `m;${name}end 1`), "z 3"]));
	for (const target of ["all", "m"]) {
		await click(page, target);
		const cut = (await frames(page)).filter((frame) => frame.name.endsWith("end"));
		assert.equal(cut.length, 3);
		for (const { label, labelWidth, width } of cut) {
			assert.match(label, /^….+end$/);
			assert.ok(labelWidth < width, label);
		}
	}
});

test("without scripts there are labels and no controls", async (t) => {
	const page = await open(t, draw(STACKS), { javaScriptEnabled: false });
	const texts = await page.locator("text").allTextContents();
	assert.equal(texts.join(), "Flame Graph,100 samples,all,main,Render,parse,parse,read,lex");
	assert.equal(await page.locator("foreignObject").count(), 0);
});

test("text is readable in every palette and theme", async (t) => {
	const deep = Array.from({ length: 60 }, (_, i) => `m${i}\`f${i}_[${"kjiw01"[i % 6]}]`).join(";");
	fs.writeFileSync(path.join(folder, "palette.map"), "main->rgb(90,0,0)\n");
	const palettes = "hot mem io red green blue aqua yellow purple orange".split(" ");
	const urls = [
		...palettes.map((palette) => draw([`${deep} 1`], ["--theme=auto", `--colors=${palette}`])),
		...["module", "kind"].map((key) => draw([`${deep} 1`], ["--theme=dark", `--color-by=${key}`])),
		draw(["a 1 9", "b 9 1", "c 5 5"]),
		draw(BUTTERFLY, ["--bgcolors=#203040"]),
		draw(STACKS, ["--cp"]),
	];
	const page = await open(t, urls[0]);
	const styles = (selector, key) => page.$$eval(selector, (all, k) => all.map((e) => getComputedStyle(e)[k]), key);
	for (const url of urls) {
		await page.goto(url);
		for (const { name, fill, ink } of await frames(page)) assert.ok(contrast(fill, ink) >= 4.5, `${name} ${fill}`);
		for (const colorScheme of ["light", "dark"]) {
			await page.emulateMedia({ colorScheme });
			const papers = await styles("stop", "stopColor");
			if (url === urls[0]) assert.equal(contrast(papers[0], "rgb(0, 0, 0)") < 2, colorScheme === "dark");
			for (const ink of await styles("#title, #caption", "fill")) {
				for (const paper of papers) assert.ok(contrast(paper, ink) >= 4.5, `${ink} on ${paper}`);
			}
		}
	}
});

test("a long title stays in the picture and clear of the controls", async (t) => {
	const page = await open(t, draw(STACKS, ["--width=600", "--title", "A long title ".repeat(6)]));
	const [title, field] = [await page.locator("#title").boundingBox(), await page.locator("#search").boundingBox()];
	assert.ok(title.x + title.width <= 600);
	assert.ok(title.y >= field.y + field.height);
});

test("long texts wrap, and keep clear of each other and of the frames", async (t) => {
	const [title, subtitle] = ["A long title ".repeat(12), `perf record ${"/a/long/path".repeat(12)} -g`];
	const flags = ["--width=320", "--color-by=kind", "--minwidth=20%", "--title", title, "--subtitle", subtitle];
	const page = await open(t, draw(STACKS, flags), { javaScriptEnabled: false });
	assert.deepEqual([await page.textContent("#title"), await page.textContent("#subtitle")], [title, subtitle]);
	const areas = await page.$$eval("svg > text, #frames", (all) => all.map((e) => e.getBoundingClientRect().toJSON()));
	const height = Number(await page.getAttribute("svg", "height"));
	areas.forEach((a, i) => {
		assert.ok(a.right <= 320 && a.bottom <= height, JSON.stringify(a));
		for (const b of areas.slice(0, i)) assert.ok(b.bottom <= a.top || a.bottom <= b.top || b.right <= a.left);
	});
});

test("a nameless function keeps its file's name when zoomed, and its line if there is room", async (t) => {
	const script = (name) => `JS:* ${"/folder".repeat(30)}/${name}.js:15:21`;
	const page = await open(t, draw([`m;${script("a")} 5`, `m;${script("b")} 95`, "z 100"]));
	await click(page, "m");
	const [narrow, wide] = (await frames(page)).slice(2).map((frame) => frame.label);
	assert.match(narrow, /^….*a\.js$/);
	assert.match(wide, /^….*b\.js:15:21$/);
});

test("a tall graph opens at its root, with the controls in view", async (t) => {
	const page = await open(t, draw([`${"f;".repeat(200)}leaf 1`]));
	await page.waitForFunction(() =>
		["#frames > *", "#search", "#details"].every((selector) => {
			const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
			return top >= 0 && bottom <= innerHeight;
		}),
	);
});
