// The HTML page's source pane, and the merging and parting of a function's lines.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { pathToFileURL } = require("node:url");
const zlib = require("node:zlib");
const {
	button,
	download,
	drag,
	explore,
	flamePoint,
	fragmentOf,
	groupBy,
	pipeline,
	press,
	rows,
	settled,
	status,
	texts,
	type,
	urlOf,
} = require("./explorer.js");
const { PHONE, folder, open } = require("./page.js");

const data = (name) => path.join(__dirname, "../data", name);
const write = (name, text) => fs.writeFileSync(path.join(folder, name), text, "latin1");
const run = (commands) => execFileSync("bash", ["-o", "pipefail", "-c", commands], { cwd: folder }).toString();
const trail = async (page) => (await texts(page, "#trail button")).join(" › ");
const heading = async (page) => (await texts(page, "#source-name > *, #source-sum > *")).join(" | ");
const cursorLine = (page) => page.textContent(".listing [aria-selected=true] [role=rowheader]");
const keys = async (page, ...names) => void (await press(page, ...names));
const EMBED = { flags: ["--no-warnings", "--embed-source"] };

// The lines in sight, each as its figures, its number and its text.
const listed = (page) =>
	page.$$eval(".listing .text [role=row]", (all) =>
		all.map((row) => [...row.querySelectorAll("span, code")].map((cell) => cell.textContent)),
	);
const weighted = async (page) => (await listed(page)).filter(([self]) => self);
const figures = async (page) => (await weighted(page)).map((cells) => cells.slice(0, -1).join(" "));

write("a.c", Array.from({ length: 30 }, (_, i) => `line ${i + 1}\n`).join(""));
const LINES = [
	"main (a.c:3);f (a.c:11) 1",
	"main (a.c:3);f (a.c:12);g (a.c:21) 4",
	"main (a.c:4);f (a.c:11) 2",
	"main (a.c:4);f (a.c:13);f (a.c:13);f (a.c:11) 1",
	"main (a.c:5);f (b.c:1) 1",
	"main (a.c:5);bare 1",
];

test("on a recording of one hot loop, the pane is fg-report --annotate, also of a selection", async (t) => {
	fs.copyFileSync(data("programs/two-callers.c"), path.join(folder, "two-callers.c"));
	run("cc -g -O0 -o two-callers two-callers.c");
	const flags = ["-e", "cpu-clock:u", "-F", "4000", "--embed-source", "-o", "hot.html", "./two-callers"];
	const { status: failed, stderr } = spawnSync("fg-record", flags, { cwd: folder, encoding: "utf8" });
	if (failed && /perf_event_paranoid|seccomp/.test(stderr)) return t.skip(stderr.trim());
	assert.match(stderr, /embedded 1 of \d+ source file/);
	const page = await open(t, `${pathToFileURL(path.join(folder, "hot.html"))}`, {
		viewport: { width: 1280, height: 1000 },
	});
	await page.waitForSelector("#app:not([hidden])");
	const source = fs.readFileSync(data("programs/two-callers.c"), "utf8").split("\n");
	// Rows of the command's own table: self, its share, total, its share, and the line.
	const ROW = /^ *([\d,.]+ \S+) +([\d.]+%) +([\d,.]+ \S+) +([\d.]+%) +(\d+) /gm;
	const inNanoseconds = (cell) => {
		const [number, unit = "ns"] = cell.replaceAll(",", "").split(" ");
		return Math.round(number * { ns: 1, µs: 1e3, ms: 1e6 }[unit]);
	};
	const exact = ([self, selfShare, total, totalShare, ...rest]) =>
		[inNanoseconds(self), selfShare, inNanoseconds(total), totalShare, ...rest];
	const agrees = async (name, stages = "fg-collapse hot.html") => {
		const table = run(`${stages} | fg-report --annotate '^${name}$'`).replaceAll(/ 0 (?= )/g, " 0 ns");
		const expected = [...table.matchAll(ROW)].map(([, ...cells]) => exact([...cells, source[cells[4] - 1]]));
		assert.ok(expected.length >= 2, table);
		assert.deepEqual((await weighted(page)).map(exact), expected);
		return expected;
	};

	await keys(page, "a");
	const whole = await agrees("churn");
	assert.match(source[(await cursorLine(page)) - 1], /hottest/);

	await type(page, "^late$");
	await button(page, "Hide stack");
	assert.notDeepEqual(await agrees("churn", "fg-filter -v '^late$' hot.html"), whole);
	await button(page, "Remove Hide stack ^late$");

	const strip = await page.locator("#strip").boundingBox();
	await drag(page, [strip.x + strip.width * 0.3, strip.y + 20], [strip.x + strip.width * 0.9, strip.y + 20]);
	const selection = `fg-filter --time ${(await fragmentOf(page)).time} hot.html`;
	assert.notDeepEqual(await agrees("churn", selection), whole);
	await button(page, "Remove Time " + (await page.getAttribute(".chip", "title")));

	await type(page, "^main$");
	await keys(page, "Enter", "n");
	await agrees("main");
});

test("a function's lines are one frame, and L parts them; history, links and pipelines know which", async (t) => {
	const page = await explore(t, LINES, { fragment: "#view=tree" });
	const treeOf = async () => JSON.parse(run(`${await pipeline(page)} --format json`));
	const shown = async () => (await rows(page)).map((row) => row.replace(/ [\d.]+%/g, ""));
	await keys(page, "+");
	assert.deepEqual(await shown(), ["10 0 main", "8 3 >f", "4 4 >>g", "1 0 >>f", "1 1 >>>f", "1 1 >bare", "1 1 >f"]);
	assert.deepEqual(
		(await treeOf()).map(({ name, cumulativeValue }) => `${name} ${cumulativeValue}`),
		["main (a.c) 10", "f (a.c) 8", "g (a.c) 4", "f (a.c) 1", "f (a.c) 1", "bare 1", "f (b.c) 1"],
	);
	assert.equal((await download(page, "Folded text")).bytes.toString(), `${LINES.join("\n")}\n`);

	await keys(page, "4", "j", "j");
	assert.deepEqual(await press(page, "L"), ["g (a.c:21)"]);
	assert.equal((await fragmentOf(page)).lines, "parted");
	assert.equal(await page.getAttribute("text=Part lines", "aria-pressed"), "true");
	const written = JSON.parse(page.shell("fg-report --tree --format json"));
	assert.deepEqual(await treeOf(), written);
	assert.equal((await shown()).length, written.length);
	await page.goBack();
	assert.match(await status(page), /^g \(a\.c\) /);
});

test("parting and merging keep the zoom, and a released page's link opens as it was", async (t) => {
	const page = await explore(t, LINES);
	await page.mouse.click(...(await flamePoint(page, 2, 0.2)));
	assert.equal(await status(page), "f (a.c) | total 8 (80.00%) | self 3 (30.00%)");
	const merged = await urlOf(page);
	await button(page, "Part lines");
	// Both lines of f under the heaviest call are in sight.
	assert.equal(await trail(page), "all › main (a.c:3)");
	assert.match(await status(page), /^f \(a\.c:12\) \| total 4 /);
	await keys(page, "L");
	assert.equal(await urlOf(page), merged);
	await keys(page, "L", "j", "Enter", "L");
	assert.equal(await trail(page), "all › main › f › g");

	// Frames 4 and 1 of the input.
	await page.goto(merged.replace(/#.*/, "#zoom=all.4.1"));
	await page.waitForFunction(() => /a\.c:4/.test(document.querySelector("#trail").textContent));
	assert.equal(await status(page), "f (a.c:11) | total 2 (20.00%) | self 2 (20.00%)");
	await page.goto(merged);
	await page.waitForFunction(() => /^f \(a\.c\)total 8/.test(document.querySelector("#status").textContent));
});

test("a search for one line weighs that line, and finds the merged frames that hold it", async (t) => {
	const page = await explore(t, LINES);
	assert.equal(await type(page, "a.c:12"), "Matched 40.00% (4)");
	assert.deepEqual((await press(page, "Enter", "n")).at(-1), "f (a.c)");
});

test("the pane opens at the hottest line, goes along with the selected frame, and keeps to the zoom", async (t) => {
	const page = await explore(t, LINES, EMBED);
	await keys(page, "j", "j", "a");
	assert.equal(await heading(page), "f | a.c | total 8 (80.00%) | self 4 (40.00%) | in all calls");
	// The stack that recurs through line 13 counts once.
	const all = ["4 40.00% 4 40.00% 11", "0 0.00% 4 40.00% 12", "0 0.00% 1 10.00% 13"];
	assert.deepEqual(await figures(page), all);
	const visited = [await cursorLine(page)];
	for (const key of ["]", "]", "]", "[", "j", "End", "]"]) {
		await keys(page, key);
		visited.push(await cursorLine(page));
	}
	assert.deepEqual(visited, ["11", "12", "13", "11", "13", "14", "30", "11"]);

	await page.mouse.click(...(await flamePoint(page, 3, 0.45)));
	assert.equal(await heading(page), "f | a.c | total 1 (10.00%) | self 1 (10.00%) | within f");
	assert.deepEqual(await figures(page), ["1 10.00% 1 10.00% 11", "0 0.00% 1 10.00% 13"]);
	await keys(page, "0", "j");
	assert.deepEqual(await figures(page), ["0 0.00% 5 50.00% 3", "0 0.00% 3 30.00% 4", "0 0.00% 2 20.00% 5"]);

	// Bottom-up, the zoom to g leaves the line that calls it; a pivot leaves callers their lines, and no self weight.
	await keys(page, "i", "j", "l", "Enter", "j");
	assert.deepEqual(await figures(page), ["0 0.00% 4 40.00% 12"]);
	await keys(page, "p");
	assert.deepEqual(await figures(page), ["4 50.00% 4 50.00% 11", "0 0.00% 4 50.00% 12", "0 0.00% 1 12.50% 13"]);

	const link = await urlOf(page);
	const before = await heading(page);
	await keys(page, "a");
	assert.ok(await page.isHidden("#source"));
	await urlOf(page);
	await page.goto(link);
	await page.reload();
	await page.waitForSelector("#source:not([hidden])");
	assert.equal(await heading(page), before);
});

test("any row opens the pane, which says what it lacks and how to get that", async (t) => {
	const page = await explore(t, LINES, { ...EMBED, fragment: "#view=functions" });
	const note = () => page.textContent("#source-note");
	await page.click("text=b.c", { button: "right" });
	await page.getByRole("menuitem", { name: "Show source" }).click();
	assert.deepEqual(await listed(page), [["1", "10.00%", "1", "10.00%", "1", ""]]);
	assert.match(await note(), /left out.*--source-dir/);
	await page.click(".body >> text=bare");
	assert.match(await note(), /^This function has no source lines.*debug information/);
	await keys(page, "a", "4");
	await groupBy(page, "line");
	await page.click(".body >> text=a.c:21");
	await button(page, "Source");
	assert.deepEqual([(await heading(page))[0], await cursorLine(page), await note()], ["g", "21", ""]);
	await keys(page, "Escape");
	assert.ok(await page.isHidden("#source"));
	assert.deepEqual(await press(page, "k"), ["a.c:11"]);

	const plain = await explore(t, LINES);
	await keys(plain, "j", "a");
	assert.deepEqual((await listed(plain)).map((cells) => cells.slice(-2).join()), ["3,", "4,", "5,"]);
	assert.match(await plain.textContent("#source-note"), /no source text.*--embed-source/);
	const bare = await explore(t, ["main;f 1"]);
	await keys(bare, "a");
	assert.match(await bare.textContent("#source-note"), /^This profile has no source lines.*--lines/);
	assert.equal(await bare.locator("text=Part lines").count(), 0);
});

test("the pane warns of source that changed after the profile was made", async (t) => {
	write("later.c", "edited\n");
	run("touch -d tomorrow later.c");
	const page = await explore(t, ["f (later.c:1) 1"], EMBED);
	await keys(page, "a");
	assert.match(await page.textContent("#source-note.warning:visible"), /^later\.c is newer than .* wrong lines/);
	assert.equal((await listed(page))[0].at(-1), "edited");
});

test("the pane follows the metric and the threads, and gives a difference line by line", async (t) => {
	const lines = [
		"@metric=a;@tid=1;f (a.c:2) 10 30",
		"@metric=a;@tid=2;f (a.c:3) 30 0",
		"@metric=b;@tid=1;f (a.c:4) 1 1",
	];
	const page = await explore(t, lines, { ...EMBED, viewport: { width: 1900, height: 900 } });
	const twice = (cells, line) => `${cells} ${cells} ${line}`;
	await keys(page, "a");
	assert.deepEqual(await figures(page), [twice("10 30 +20 +50.00%", 2), twice("30 0 −30 −75.00%", 3)]);
	await keys(page, "2");
	await page.click("#row-1");
	assert.equal((await figures(page)).length, 1);
	await page.click("#chips button");
	await page.selectOption("select[aria-label=Metric]", "b");
	assert.deepEqual(await figures(page), [twice("1 1 0 0.00%", 4)]);
});

test("source is text, whatever it holds, and a long file has only the lines in sight", async (t) => {
	const hostile = '</script><img src=x onerror="alert(1)">&amp;';
	const start = `\xef\xbb\xbf${hostile}\r\n\tcaf\xc3\xa9 \xff\x1b[31m\r\n${"x".repeat(100_000)}\n`;
	write("long.c", `${start}${"filler\n".repeat(200_000)}last`);
	const page = await explore(t, ["f (long.c:200004) 2", "f (long.c:0) 1"], EMBED);
	await keys(page, "a");
	const end = await listed(page);
	assert.ok(end.length < 50);
	assert.deepEqual(end.at(-1).slice(-2), ["200004", "last"]);
	await keys(page, "Home");
	const [noLine, ...text] = (await listed(page)).map((cells) => cells.at(-1));
	assert.match(noLine, /no line/);
	assert.deepEqual(text.slice(0, 3), [hostile, "\tcafé \ufffd\ufffd[31m", `${"x".repeat(2000)}…`]);
	await page.hover(".listing");
	await page.mouse.wheel(0, 19_000);
	await page.waitForSelector("#line-1001");
});

test("on a phone the pane takes the view's place, and leaves the text half the width", async (t) => {
	const page = await explore(t, LINES, { ...EMBED, ...PHONE });
	await page.touchscreen.tap(...(await flamePoint(page, 2, 0.2)));
	await page.tap("#annotate");
	await settled(page);
	assert.deepEqual((await weighted(page))[0].slice(-2), ["11", "line 11"]);
	const { x, y, height } = await page.locator("[aria-selected=true] code").boundingBox();
	assert.ok(x < 195 && y + height < 720 - 62, `${x} ${y}`);
	assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
	await page.getByRole("tab", { name: "Tree" }).tap();
	assert.ok(await page.isHidden("#source"));
});

test("today's page reads the source in the sample of version 2", async () => {
	const page = zlib.gunzipSync(fs.readFileSync(data("html/version-2.html.gz"))).toString();
	const [[, profile], [, display]] = page.matchAll(/<script id="fg-\w+"[^>]*>([^<]*)/g);
	const { loadProfile } = await import("../../lib/render/web/explorer/profile.js");
	const { text, path: found } = (await loadProfile(profile, display)).sources.get("/build/a.c");
	assert.deepEqual([Buffer.from(text).toString(), found], ["int main(void)\n{\n\treturn f();\n}\n", "src/a.c"]);
});
