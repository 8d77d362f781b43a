// The flame graph and the tables of the HTML page, by mouse and keyboard.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const {
	button,
	colorAt,
	explore,
	flamePoint,
	fragmentOf,
	groupBy,
	pipeline,
	press,
	report,
	rowNames,
	rows,
	settled,
	status,
	tab,
	texts,
	tipAt,
} = require("./explorer.js");
const { STACKS, TIMED, fillInSvg, scrollTip } = require("./explorer-samples.js");

test("the flame graph: order, direction, zoom and breadcrumbs", async (t) => {
	const page = await explore(t, STACKS);
	assert.deepEqual(await tipAt(page, flamePoint(page, 2, 0.54)), ["gl`zap", "total 55 (55.00%)", "self 55 (55.00%)"]);
	assert.deepEqual(await tipAt(page, flamePoint(page, 2, 0.56)), [
		"app`parse",
		"total 40 (40.00%)",
		"self 0 (0.00%)",
	]);
	assert.deepEqual(await tipAt(page, flamePoint(page, 2, 0.96)), []);

	await page.getByLabel("Order").selectOption("By name");
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.39)))[0], "app`parse");
	await page.mouse.click(...(await flamePoint(page, 2, 0.39)));
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "parse"]);
	assert.deepEqual(await tipAt(page, flamePoint(page, 3, 0.76)), [
		"libc`read",
		"total 10 (10.00%)",
		"self 10 (10.00%)",
	]);
	await button(page, "main");
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.76)))[0], "gl`zap");

	await button(page, "Bottom-up");
	assert.deepEqual(await tipAt(page, flamePoint(page, 1, 0.29)), [
		"app`lex",
		"total 30 (30.00%)",
		"self 30 (30.00%)",
	]);
	assert.equal((await tipAt(page, flamePoint(page, 4, 0.29)))[0], "app`main");
});

test("the flame graph by time merges only neighbours", async (t) => {
	const page = await explore(t, ["m;a 1", "m;a 1", "m 2", "m;b 2", "m;a 4"], { flags: ["--flamechart"] });
	const tips = [];
	for (const share of [0.1, 0.3, 0.5, 0.9])
		tips.push((await tipAt(page, flamePoint(page, 2, share))).slice(0, 2).join());
	assert.deepEqual(tips, ["a,total 2 (20.00%)", "", "b,total 2 (20.00%)", "a,total 4 (40.00%)"]);
	await page.mouse.click(...(await flamePoint(page, 2, 0.9)));
	assert.ok((await fragmentOf(page)).zoom);
	await page.reload();
	await page.waitForSelector("#trail button");
	assert.match(await status(page), /^a \| total 4 /);
});

test("by time is by time, whatever the order of the input, and so is its pipeline", async (t) => {
	const lines = ["m;none", "@comm=a;@time=10;m;late", "@comm=z;@time=9;m;z", "@time=9.0;m;a", "@time=-1;m;early"];
	const page = await explore(t, [...lines.map((line) => `${line} 1`), "@metric=untimed;m 1"], {
		fragment: "#sort=input&metric=[none]",
	});
	const expected = ["early", "z", "a", "late", "none"];
	const names = [];
	for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) names.push((await tipAt(page, flamePoint(page, 2, share)))[0]);
	assert.deepEqual(names, expected);
	const svg = page.shell(`${await pipeline(page)} && cat flame.svg`);
	const xOf = (name) => Number(new RegExp(`<title>${name} \\(.*? x="([\\d.]+)"`, "s").exec(svg)[1]);
	assert.deepEqual(
		[...expected].sort().sort((a, b) => xOf(a) - xOf(b)),
		expected,
	);
	assert.deepEqual(await texts(page, "select[aria-label=Order] :checked"), ["By time"]);
	await page.getByLabel("Metric").selectOption("untimed");
	assert.deepEqual(await texts(page, "select[aria-label=Order] :checked"), ["As read"]);
});

test("the flame graph has the SVG's colours", async (t) => {
	const page = await explore(t, ["app`main;[kernel]`read_[k] 1"], { flags: ["--colors", "java"] });
	for (const key of ["name", "module", "kind"]) {
		await page.getByLabel("Colour").selectOption(key);
		assert.equal(
			await colorAt(page, flamePoint(page, 2, 0.9)),
			fillInSvg(page, `--colors java --color-by ${key}`, "\\[kernel]`read"),
		);
	}
	assert.deepEqual(await texts(page, "#legend li"), ["native", "kernel"]);
});

test("the keys of fg-view walk the flame graph", async (t) => {
	const page = await explore(t, STACKS);
	assert.deepEqual(await press(page, "j", "ArrowDown", "l", "l", "j", "ArrowRight", "h", "k"), [
		...["app`main", "gl`zap", "app`parse", "app`parse", "app`parse", "libc`read", "app`parse", "app`parse"],
	]);
	await press(page, "Enter", "j", "Enter");
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "parse", "parse"]);
	await press(page, "Escape");
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "parse"]);
	assert.deepEqual(await press(page, "k", "ArrowLeft"), ["app`parse", "gl`zap"]);
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main"]);
	await press(page, "0", "/");
	await page.keyboard.type("read|lex");
	assert.deepEqual(await press(page, "Enter", "n", "n", "n", "N"), [
		"all",
		"app`lex",
		"libc`read",
		"app`lex",
		"libc`read",
	]);
	await press(page, "x");
	assert.deepEqual(await texts(page, ".chip span"), ["^read$"]);
	await press(page, "u");
	await page.waitForSelector("#chips", { state: "hidden" });
});

test("a butterfly has callers above its pivot and callees below", async (t) => {
	const page = await explore(t, STACKS);
	await press(page, "j", "j", "l", "p");
	assert.equal(await status(page), "app`parse | total 40 (100.00%) | self 0 (0.00%)");
	assert.deepEqual(await press(page, "j", "l", "k", "k", "l", "j", "j"), [
		"app`lex",
		"libc`read",
		"app`parse",
		"app`parse",
		"app`main",
		"app`parse",
		"app`lex",
	]);
	const centre = Math.floor((await page.locator(".surface").boundingBox()).height / 40);
	assert.deepEqual((await tipAt(page, flamePoint(page, centre - 1, 0.8))).slice(0, 2), [
		"app`main",
		"total 10 (25.00%)",
	]);
	assert.deepEqual((await tipAt(page, flamePoint(page, centre + 1, 0.8))).slice(0, 2), [
		"libc`read",
		"total 10 (25.00%)",
	]);
	await tab(page, "Tree");
	for (const [name, flags] of [
		["Callees", "--callees"],
		["Callers", "--callers --mark-side"],
	]) {
		await button(page, name);
		await button(page, "Open all");
		assert.deepEqual(await rows(page), report(page, `fg-pivot ${flags} parse | fg-report --tree`));
	}
});

// The names down the flame graph at a share of its width, from two rows above a butterfly's centre to two below.
async function butterflyColumn(page, share) {
	const centre = Math.floor((await page.locator(".surface").boundingBox()).height / 40);
	const names = [];
	for (let row = centre - 2; row <= centre + 2; row++)
		names.push(...(await tipAt(page, flamePoint(page, row, share))).slice(0, 1));
	return names.join(" ");
}

test("a zoom into one side of a butterfly hides the other", async (t) => {
	const page = await explore(t, ["A;p;x 90", "B;p;y 10"], { fragment: "#pivot=p" });
	assert.equal(await butterflyColumn(page, 0.5), "A p x");
	await press(page, "j", "l", "Enter");
	assert.equal(await butterflyColumn(page, 0.5), "p y");
	assert.deepEqual(await press(page, "k", "k", "l"), ["p", "A", "B"]);
	assert.equal(await butterflyColumn(page, 0.5), "A p x");
	await press(page, "Enter");
	assert.equal(await butterflyColumn(page, 0.5), "B p");

	const apart = await explore(t, ["@side=callees;p;x 9", "@side=callees;q 1", "@side=callers;r;A 10"]);
	assert.equal(await butterflyColumn(apart, 0.5), "r callers callees p x");
	await press(apart, "j", "l", "Enter");
	assert.equal(await butterflyColumn(apart, 0.5), "callees q");
});

test("a pivot that comes twice in the order of the input has its own callers each time", async (t) => {
	const page = await explore(t, ["A;p;x 3", "B;q;y 2", "C;p;z 1"], { fragment: "#pivot=p|q&sort=input" });
	await press(page, "l", "l", "Enter");
	assert.equal(await butterflyColumn(page, 0.5), "C p z");
	assert.deepEqual(await press(page, "k"), ["C"]);
});

test("a frame without a symbol goes by its module", async (t) => {
	const page = await explore(t, ["app`main;libz.so`[unknown];[vdso]`[unknown] 1"]);
	await page.mouse.click(...(await flamePoint(page, 3, 0.5)));
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "[libz.so]", "[vdso]"]);
});

test("the tree opens, closes and regroups as fg-report and fg-group do", async (t) => {
	const page = await explore(t, TIMED);
	await press(page, "4", "+");
	const all = report(page, "fg-report --tree");
	assert.deepEqual(await rows(page), all);
	const shades = await page.$$eval(".body [role=row]", (elements) =>
		elements.map((row) => getComputedStyle(row).backgroundColor),
	);
	assert.ok(shades[1] !== shades[2] && shades[1] === shades[3]);

	await button(page, "Close all");
	assert.deepEqual(await rows(page), all.slice(0, 1));
	await page.click("#row-0 .twisty");
	assert.deepEqual(await rows(page), report(page, "fg-report --tree --depth 2"));
	await page.dblclick("#row-1 .name");
	assert.deepEqual(await rows(page), report(page, "fg-report --tree --depth 3"));
	assert.deepEqual(await press(page, "ArrowLeft", "h", "Enter", "*"), [
		"app`parse",
		"app`main",
		"app`main",
		"app`lex",
	]);

	await groupBy(page, "comm › module › function › callers");
	await button(page, "Open all");
	// fg-group's lines cannot say that their last levels are callers, which have no self weight.
	const withoutSelf = (all) => all.map((row) => row.replace(/^(\S+ \S+) \S+ \S+/, "$1"));
	const grouped = await rows(page);
	assert.deepEqual(
		withoutSelf(grouped),
		withoutSelf(report(page, "fg-group comm,module,function,callers | fg-report --tree")),
	);
	assert.deepEqual(
		grouped.filter((row) => !row.includes(">>>")),
		report(page, "fg-group comm,module,function | fg-report --tree"),
	);
	assert.deepEqual(
		grouped.filter((row) => row.includes(">>>") && !row.includes(" 0 0.00% ")),
		[],
	);
	await button(page, "Remove callers");
	await button(page, "Move module up");
	await groupBy(page, "thread");
	await button(page, "Open all");
	assert.deepEqual(await rows(page), report(page, "fg-group module,comm,function,thread | fg-report --tree"));
});

test("the functions sort, and a search leaves those that match", async (t) => {
	const page = await explore(t, TIMED);
	await tab(page, "Functions");
	const bySelf = report(page, "fg-report");
	assert.deepEqual(await rows(page), bySelf);
	await button(page, "Total %");
	assert.deepEqual(await rows(page), report(page, "fg-report --sort total"));
	await button(page, "Function");
	assert.deepEqual(await rows(page), report(page, "fg-report --sort name"));
	await page.getByRole("button", { name: /^Function/ }).click();
	assert.deepEqual(await rows(page), report(page, "fg-report --sort name").reverse());
	await button(page, "Self %");
	await press(page, "/");
	await page.keyboard.type("^(libc|lex)$");
	assert.deepEqual(
		await rows(page),
		bySelf.filter((row) => /(read|lex)$/.test(row)),
	);
});

test("a long table has only the rows in sight, and reaches its last", async (t) => {
	const page = await explore(
		t,
		Array.from({ length: 5000 }, (_, i) => `f${i} ${i + 1}`),
		{ fragment: "#view=functions" },
	);
	assert.ok((await rows(page)).length < 50);
	assert.deepEqual(await press(page, "End", "k"), ["f0", "f1"]);
	assert.deepEqual((await rows(page)).slice(-3), report(page, "fg-report").slice(-3));
});

test("scrolling the flame graph renews the tooltip", async (t) => {
	const page = await explore(t, [`${Array.from({ length: 99 }, (_, i) => `f${i + 1}`).join(";")} 1`]);
	// The first layouts scroll back to the selected frame.
	await settled(page);
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.5)))[0], "f2");
	await scrollTip(page, 5 * 20, "f7");
});

test("a grouped row is searched, filtered by and pivoted on as a frame is", async (t) => {
	const page = await explore(t, STACKS, { fragment: "#view=tree&group=module,function" });
	const row = (name) => page.locator(".body .pieces").getByText(name, { exact: true });
	await press(page, "+", "/");
	await page.keyboard.type("^lex$");
	assert.deepEqual(await texts(page, ".match .pieces"), ["lex"]);
	await press(page, "Escape");
	await row("gl").click({ button: "right" });
	assert.ok(!(await texts(page, "[role=menuitem]")).includes("Pivot"));
	await page.getByRole("menuitem", { name: "Hide stack" }).click();
	assert.deepEqual(
		await rows(page),
		report(page, "fg-filter --hide-stack '^gl$' | fg-group module,function | fg-report --tree"),
	);
	await row("read").click();
	await press(page, "p");
	assert.deepEqual(
		await rows(page),
		report(page, "fg-pivot --callees read | fg-group module,function | fg-report --tree"),
	);
});

test("the hot path ends where the weight is spent, or scatters", async (t) => {
	const scattered = Array.from({ length: 50 }, (_, i) => `b;c;s${i};deep 1`);
	const page = await explore(t, ["a;busy 500", "a;busy;x;y;z 1", ...scattered], { fragment: "#view=tree" });
	assert.deepEqual(await press(page, "-", "*", "End", "*"), ["a", "busy", "b", "c"]);
});

test("the pipeline of the functions has their order, whichever column sorts them", async (t) => {
	for (const lines of [
		["m;a,b 3", "m;c;d 9", "m;c 1", "e 3"],
		["m;a,b 3 7", "m;c;d 9 2", "m;c 1 1", "e 3 8", "f 5 0"],
	]) {
		const page = await explore(t, lines, { fragment: "#view=functions", viewport: { width: 1400, height: 600 } });
		for (const title of await texts(page, ".head button")) {
			if (title.endsWith("%")) continue;
			for (let click = 0; click < 2; click++) {
				await page.locator(".head button").getByText(title, { exact: true }).click();
				const printed = page.shell((await pipeline(page)).replace(/--sort \w+$/, "$& --format csv"));
				const names = printed
					.trim()
					.split("\n")
					.slice(1)
					.map((row) => row.replace(/"|(,[-\d]+)+$/g, ""));
				assert.deepEqual(names, await rowNames(page), `${title}, click ${click}`);
			}
		}
	}
});

test("Shift-click after sorting runs from the same thread", async (t) => {
	const lines = [1, 2, 3, 4, 5].map((tid) => `@tid=${tid};f${tid} ${tid}`);
	const page = await explore(t, lines, { fragment: "#view=timeline" });
	await page.click("#row-0");
	await button(page, "Thread");
	await page.click("#row-3", { modifiers: ["Shift"] });
	await press(page, "5");
	assert.deepEqual(await rowNames(page), ["f5", "f4"]);
});

test("keys still reach the view after a click on a control, and arrows choose no group", async (t) => {
	const page = await explore(t, STACKS);
	await button(page, "Bottom-up");
	assert.deepEqual(await press(page, "j", "l"), ["gl`zap", "app`lex"]);
	await page.click("h1");
	assert.deepEqual(await press(page, "h", "4"), ["gl`zap", "gl`zap"]);
	await button(page, "Close all");
	assert.deepEqual(await press(page, "ArrowDown"), ["app`lex"]);
	await page.getByLabel("Group by").focus();
	await press(page, "ArrowDown", "ArrowDown");
	assert.equal((await fragmentOf(page)).group, undefined);
	await press(page, "Enter", "ArrowDown", "Enter");
	assert.equal((await fragmentOf(page)).group, "module");
});
