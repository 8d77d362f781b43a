"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { click, draw, folder, frames, hover, open: openAt, search } = require("./page.js");

const open = (t, url, options) => openAt(t, url, { viewport: { width: 1200, height: 720 }, ...options });

const STACKS = ["main;parse;read 10", "main;parse;parse;lex 30", "main;Render 60"];
const BUTTERFLY = ["@side=callees;p;x 3", "@side=callees;p 1", "@side=callers;p;x 1", "@side=callers;p;m 3"];

const boxes = async (page) => (await frames(page)).map((f) => `${f.name} ${Math.round(f.x)} ${Math.round(f.width)}`);
const fillOf = async (page, name) => (await frames(page)).find((frame) => frame.name === name).fill;
const swatch = (page, name) =>
	page
		.locator("#legend > *", { hasText: name })
		.locator("i")
		.evaluate((element) => element.style.background);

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

test("the details and the tooltip are rounded, and call no bare weight samples", async (t) => {
	const page = await open(t, draw(["a;lex 333.333333333", "a 666.666666667"], ["--nametype", "Step:"]));
	const title = () => page.locator("#frames title").last().textContent();
	await hover(page, "lex");
	assert.equal(await page.textContent("#details"), "Step: lex · 333.33 (33.33%)");
	assert.equal(await title(), "lex\n333.33 (33.33%)");
	await page.mouse.move(600, 700);
	assert.equal(await page.textContent("#details"), "Weight: 1,000");
	assert.equal(await title(), "lex (333.333333333 samples, 33.33%)");
});

test("the details are in the metric's unit, times the factor", async (t) => {
	const page = await open(t, draw(["@metric=cpu;@unit=nanoseconds;a 1500000"], ["--factor=2"]));
	await hover(page, "a");
	assert.equal(await page.textContent("#details"), "Function: a · 3 ms (100.00%)");
});

test("search counts a sample once, ignores case on request and survives a bad pattern", async (t) => {
	const page = await open(t, draw([...STACKS, "(*T).f 0"]));
	assert.equal(await search(page, "parse|lex"), "Matched: 40.00%");
	assert.equal(await page.locator(".match").count(), 3);
	assert.equal(await search(page, "(?i)RENDER"), "Matched: 60.00%");
	assert.equal(await search(page, "render|samples|all"), "No frame of the profile matches");
	await page.click("#ignorecase");
	assert.equal(await page.textContent("#matched"), "Matched: 60.00%");
	assert.match(await search(page, "("), /^Not a pattern: /);
	assert.equal(await page.locator(".match").count(), 0);
});

test("a name that is no pattern can be searched for as text", async (t) => {
	const page = await open(t, draw(["bytes.(*Buffer).grow 1", "b 3"]));
	assert.match(await search(page, "bytes.(*Buffer).grow"), /Press "ab" to search for it as text/);
	await page.getByRole("button", { name: '"ab"' }).click();
	assert.equal(await page.textContent("#matched"), "Matched: 25.00%");
});

test("search gives fg-filter's share for a function, module or file, drawn or not, and bounds the rest", async (t) => {
	const pool = [
		"app`invoke (a.py:1)",
		"app`invoke (a.py:2)",
		"lib`invoke",
		"lib`read_[k]",
		"é`f (b.py:3)",
		"g",
		"h_[k]",
	];
	let seed = 1;
	const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
	const stack = () => Array.from({ length: 1 + random(5) }, () => pool[random(pool.length)]).join(";");
	const lines = [...Array.from({ length: 999 }, () => `${stack()} 10`), "g;g;g;g;g;g;rare 10"];
	const page = await open(t, draw(lines, ["--minwidth=1%"]));
	const filtered = (pattern) => execFileSync("fg-filter", ["-c", pattern], { input: lines.join("\n") }) / 100;
	for (const pattern of ["^invoke$", "^lib$", "b\\.py", "^g$", "^read$", "rare"]) {
		const share = filtered(pattern).toFixed(2);
		assert.match(
			await search(page, pattern),
			new RegExp(`^Matched: ${share}% \\([\\d.]+% is wide enough to draw\\)$`),
		);
	}
	for (const pattern of ["_\\[k\\]", "^[gf]$", "rare|^lib$"]) {
		const [, least, most] = (await search(page, pattern)).match(/^Matched: ([\d.]+)% to ([\d.]+)%/);
		assert.ok(least <= filtered(pattern) && filtered(pattern) <= most, `${pattern}: ${least} to ${most}`);
	}
	assert.equal(await search(page, "invkoe"), "No frame of the profile matches");
});

test("search gives the share of the zoom too", async (t) => {
	const page = await open(t, draw(["a;x 1", "a 49", "b;x 10", "b;y 2", "b 38"], ["--minwidth", "5%"]));
	await search(page, "x");
	await click(page, "a");
	assert.equal(
		await page.textContent("#matched"),
		"Matched: 11.00% (10.00% is wide enough to draw) · 0.00% to 2.00% of the zoom",
	);
	await search(page, "y");
	await page.click("#unzoom");
	await click(page, "b");
	assert.equal(
		await page.textContent("#matched"),
		"Matched: 2.00% (0.00% is wide enough to draw) · 2.00% to 4.00% of the zoom",
	);
	assert.equal(await search(page, "^b$"), "Matched: 50.00% · 100.00% of the zoom");
});

test("search admits the names that a huge profile's file has no room for", async (t) => {
	const tiny = Array.from({ length: 3000 }, (_, i) => `${"long".repeat(250)}${i} 1`);
	const page = await open(t, draw(["big 96000", "thin 1000", ...tiny], ["--minwidth=5%"]));
	assert.equal(await search(page, "long7$"), "Matched: 0.00% to 3.00%");
	assert.match(await search(page, "thin"), /^Matched: 1.00% to 4.00%/);
});

test("the URL keeps zoom and search, and Back undoes a step", async (t) => {
	const page = await open(t, draw(STACKS));
	await click(page, "Render");
	await search(page, "Ren");
	await page.waitForURL(/search=Ren/);
	const copy = await open(t, page.url());
	assert.deepEqual(await boxes(copy), ["all 10 1180", "main 10 1180", "Render 10 1180"]);
	assert.equal(await copy.textContent("#matched"), "Matched: 60.00% · 100.00% of the zoom");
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

test("a butterfly has its callers above, names its sides, and keeps its pivot's mark and share", async (t) => {
	const page = await open(t, draw(["m;p;x 3", "n;p 1", "q 12"], ["--pivot=p"]));
	const top = async (text) => (await page.locator("#stage text", { hasText: text }).boundingBox()).y;
	const tops = await Promise.all([/^m$/, "callers", /^p$/, "callees", /^x$/].map(top));
	assert.deepEqual(
		tops,
		tops.toSorted((a, b) => a - b),
	);
	const mark = await fillOf(page, "p");
	await click(page, "m");
	assert.equal(await fillOf(page, "p"), mark);
	assert.equal(
		await page.textContent("#details"),
		"Function: m · caller · 3 (75.00% of the pivot) · 18.75% of the profile",
	);
});

test("leaf first, a differential colours the function that grew", async (t) => {
	const lines = ["main;parse;grew 100 400", "main;rest 900 900"];
	const inverted = execFileSync("fg-invert", ["--mark-side"], { input: lines.join("\n") }).toString();
	for (const url of [draw(lines, ["--reverse"]), draw([inverted])]) {
		const page = await open(t, url);
		assert.equal(await fillOf(page, "grew"), await swatch(page, "grew"));
		assert.equal(await fillOf(page, "main"), await swatch(page, "same"));
	}
});

test("a differential marks new and vanished functions, and is coloured by self or total change", async (t) => {
	const lines = ["via;grew 100 400", "old;work 200 0", "renamed;work 0 200", "rest 700 600"];
	const page = await open(t, draw(lines));
	const pressed = (shown) => shown.textContent("#legend [aria-pressed=true]");
	assert.equal(await fillOf(page, "renamed"), await swatch(page, "new function"));
	assert.equal(await fillOf(page, "old"), await swatch(page, "vanished function"));
	assert.deepEqual([await pressed(page), await fillOf(page, "via")], ["Self change", await swatch(page, "same")]);
	await page.getByRole("button", { name: "Total change" }).click();
	for (const shown of [page, await open(t, draw(lines, ["--color-by=total-change"]))])
		assert.deepEqual(
			[await pressed(shown), await fillOf(shown, "via")],
			["Total change", await swatch(page, "grew")],
		);
});

test("a change is of the whole profile before, in a butterfly too, and a search finds what vanished", async (t) => {
	const lines = ["main;grew 100 400", "main;rest 850 800", "main;old 50 0"];
	const change = "total 100 → 400 (+300, +30.00% of the whole profile before)";
	for (const flags of [["--pivot=grew"], []]) {
		const page = await open(t, draw(lines, flags));
		await hover(page, "grew");
		assert.ok((await page.textContent("#details")).includes(change));
		if (!flags.length)
			assert.match(await search(page, "old"), /^Matched: 0.00% · total 50 → 0 \(−50, −5.00% .*vanished/);
	}
});

test("the legend names each module's colour, and no two share one", async (t) => {
	const modules = Array.from({ length: 13 }, (_, i) => `lib${i}.so`);
	const page = await open(
		t,
		draw(
			modules.map((module, i) => `${module}\`f ${20 - i}`),
			["--color-by=module"],
		),
	);
	const names = [...modules.slice(0, 11), "other modules"];
	assert.deepEqual(await page.locator("#legend > *").allTextContents(), names);
	const colors = await Promise.all(names.map((name) => swatch(page, name)));
	assert.equal(new Set(colors).size, 12);
	assert.deepEqual(
		(await frames(page))
			.slice(1)
			.sort((a, b) => b.width - a.width)
			.map(({ fill }) => fill),
		[...colors, colors[11]],
	);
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
			assert.match(label, /^(WM|日本語|<img).*…$/);
			assert.ok(labelWidth < width, label);
		}
	}
});

test("without scripts there are labels and no controls", async (t) => {
	const page = await open(t, draw(STACKS), { javaScriptEnabled: false });
	const texts = await page.locator("text").allTextContents();
	assert.equal(texts.join(), "Flame Graph,Weight: 100,all,main,Render,parse,parse,read,lex");
	assert.equal(await page.locator("foreignObject").count(), 0);
});

test("text is readable in every palette and theme", async (t) => {
	const deep = Array.from({ length: 60 }, (_, i) => `m${i}\`f${i}_[${"kjiw01"[i % 6]}]`).join(";");
	fs.writeFileSync(path.join(folder, "palette.map"), "main->rgb(90,0,0)\n");
	const palettes = "hot mem io red green blue aqua yellow purple orange".split(" ");
	const urls = [
		...palettes.map((palette) => draw([`${deep} 1`], ["--theme=auto", `--colors=${palette}`])),
		...["module", "kind"].map((key) => draw([`${deep} 1`], ["--theme=dark", `--color-by=${key}`])),
		draw(["a 1 9", "b 9 1", "c 5 5", "d 0 5", "e 5 0"]),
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
			for (const ink of await styles("#title, #details", "color")) {
				for (const paper of papers) assert.ok(contrast(paper, ink) >= 4.5, `${ink} on ${paper}`);
			}
		}
	}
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

test("a nameless function keeps its file's name when zoomed, and its line", async (t) => {
	const script = (name) => `JS:* ${"/folder".repeat(30)}/${name}.js:15:21`;
	const page = await open(t, draw([`m;${script("a")} 5`, `m;${script("b")} 95`, "z 100"]));
	await click(page, "m");
	const [narrow, wide] = (await frames(page)).slice(2).map((frame) => frame.label);
	assert.match(narrow, /^a\.js.*21$/);
	assert.match(wide, /^….*b\.js:15:21$/);
});
