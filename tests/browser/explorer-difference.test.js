// A differential profile in the HTML page: its colours, the base of its changes, and what is new or vanished.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const {
	button,
	colorAt,
	explore,
	flamePoint,
	groupBy,
	pipeline,
	press,
	rows,
	status,
	tab,
	texts,
	tipAt,
	type,
} = require("./explorer.js");

test("a differential profile: colours of change, before and after", async (t) => {
	const page = await explore(t, ["m;grew 10 50", "m;shrank 70 30", "m;same 20 20", "m;gone 25 0"], {
		viewport: { width: 1400, height: 900 },
	});
	const svg = page.shell("fg-render");
	for (const [name, share] of [
		["grew", 0.4],
		["shrank", 0.75],
		["same", 0.95],
	])
		assert.equal(
			await colorAt(page, flamePoint(page, 2, share)),
			new RegExp(`<title>${name} \\(.*?fill="(#\\w+)"`, "s").exec(svg)[1],
		);
	assert.equal(await page.textContent("#summary"), "weight 125 → 100 (−25, −20.00%) · 20.00% of Before vanished");
	await button(page, "Before");
	assert.deepEqual((await tipAt(page, flamePoint(page, 2, 0.6))).slice(0, 2), [
		"gone",
		"total 25 → 0 (−25, −20.00% of the whole profile before)",
	]);
	page.shell(await pipeline(page));
	assert.match(page.shell("cat flame.svg"), /<title>gone \(25 samples, 20.00%/);

	await tab(page, "Functions");
	const change = (amount) => (amount > 0 ? `+${amount}` : String(amount).replace("-", "−"));
	const expected = JSON.parse(page.shell("fg-report --format json")).map((row) =>
		[
			row.selfBefore,
			row.selfValue,
			change(row.selfChange),
			`${change(row.selfChange * 0.8)}.00%`,
			row.cumulativeBefore,
			row.cumulativeValue,
			change(row.cumulativeChange),
			`${change(row.cumulativeChange * 0.8)}.00%`,
			row.name,
		].join(" "),
	);
	assert.deepEqual((await rows(page)).sort(), expected.sort());
	await button(page, "Self change");
	assert.deepEqual(await texts(page, ".body .name"), ["grew", "m", "same", "gone", "shrank"]);
});

test("the tables of a differential profile keep what vanished in sight", async (t) => {
	const lines = ["@tid=1;main;old;inner;hot 900 0", "@tid=2;main;keep 50 50", "@tid=2;main;keep2 50 60"];
	const names = (page) => texts(page, ".body .name");
	const reported = (page, commands) => JSON.parse(page.shell(`${commands} --format json`)).map(({ name }) => name);
	const page = await explore(t, lines, { fragment: "#view=functions", viewport: { width: 1400, height: 900 } });
	assert.deepEqual(await names(page), reported(page, "fg-report"));
	await button(page, "Self after");
	assert.deepEqual((await names(page)).slice(0, 2), ["keep2", "keep"]);
	await tab(page, "Threads");
	assert.deepEqual(await names(page), ["1", "2"]);
	await tab(page, "Tree");
	await button(page, "Open all");
	assert.deepEqual(await names(page), reported(page, "fg-report --tree"));
	assert.equal(await page.locator("[aria-sort]").count(), 0);
	await groupBy(page, "function");
	assert.deepEqual(await names(page), reported(page, "fg-group function | fg-report --tree"));

	const gone = await explore(t, lines, { fragment: "#pivot=old&direction=down" });
	assert.match(await gone.textContent("#empty:visible"), /all vanished.Show Before/);
	for (const [view, flag] of Object.entries({ Functions: "", Tree: "--tree" })) {
		await tab(gone, view);
		assert.ok(await gone.isHidden("#empty"));
		assert.deepEqual(await names(gone), reported(gone, `fg-pivot --callees old | fg-report ${flag}`));
	}
});

test("what vanished is what fg-view says, in each direction", async (t) => {
	const lines = ["m 1 0", "m;f 2 50", "m;g 4 0", "f 8 0", "g;m;f 16 0", "m;f;g 32 0", "a;a;m;f;g 0 7", "f;g 64 0"];
	const page = await explore(t, lines);
	const share = async (pattern) => pattern.exec(await page.textContent("#summary"))?.[1];
	const viewed = (commands) => /vanished (\S+%)/.exec(page.shell(`${commands} | fg-view`))[1];
	const swap = "awk '{ print $1, $3, $2 }'";
	for (const [direction, commands] of Object.entries({ "Top-down": "cat", "Bottom-up": "fg-invert --mark-side" })) {
		await button(page, direction);
		await button(page, "After");
		assert.equal(await share(/(\S+) of Before vanished/), viewed(commands), direction);
		await button(page, "Before");
		assert.equal(await share(/(\S+) of After is new/), viewed(`${swap} | ${commands}`), direction);
	}
	const moved = await explore(t, ["main 50 0", "main;f 50 100"]);
	assert.equal(await moved.textContent("#summary"), "weight 100 → 100 (unchanged)");
});

const GREW = [
	"main;parse;grew 100 400",
	"main;parse;old 200 0",
	"main;parse;renamed 0 200",
	"main;same 600 600",
	"main;less 100 50",
];

// By name, as "#rrggbb".
const legendColors = (page) =>
	page.$$eval("#legend li:has(.swatch)", (items) =>
		Object.fromEntries(
			items.map((item) => {
				const channels = item.firstChild.style.background.match(/\d+/g);
				return [
					item.textContent,
					`#${channels.map((value) => Number(value).toString(16).padStart(2, "0")).join("")}`,
				];
			}),
		),
	);

test("bottom-up, it is the function that grew which has the colour", async (t) => {
	const page = await explore(t, ["main;parse;grew 100 400"], { flags: ["--reverse"] });
	const { grew, unchanged } = await legendColors(page);
	const column = await Promise.all([1, 2, 3].map((row) => colorAt(page, flamePoint(page, row, 0.5))));
	assert.deepEqual(column, [grew, unchanged, unchanged]);
});

test("new and vanished functions are marked, and the legend says which change is coloured", async (t) => {
	const page = await explore(t, GREW);
	const legend = await legendColors(page);
	assert.deepEqual(Object.keys(legend), ["shrank", "unchanged", "grew", "new", "vanished"]);
	assert.equal(new Set(Object.values(legend)).size, 5);
	const [parse, renamed] = [flamePoint(page, 2, 0.4), flamePoint(page, 3, 0.45)];
	assert.equal((await tipAt(page, renamed)).at(-1), "This function is new.");
	const shown = async () => [
		(await texts(page, "#legend li"))[0],
		await colorAt(page, parse),
		await colorAt(page, renamed),
	];
	assert.deepEqual(await shown(), ["Self change:", legend.unchanged, legend.new]);
	await page.getByLabel("Colour").selectOption("Total change");
	assert.deepEqual(await shown(), ["Total change:", legend.grew, legend.new]);
	await button(page, "Before");
	assert.equal(await colorAt(page, flamePoint(page, 3, 0.75)), legend.vanished);
});

test("a change is a share of the whole profile before, in a butterfly and a table too", async (t) => {
	const page = await explore(t, GREW);
	const said = "total 100 → 400 (+300, +30.00% of the whole profile before)";
	assert.equal((await tipAt(page, flamePoint(page, 3, 0.2)))[1], said);
	await press(page, "j", "j", "j", "p");
	const centre = Math.floor((await page.locator(".surface").boundingBox()).height / 40);
	assert.equal((await tipAt(page, flamePoint(page, centre, 0.5)))[1], said);
	await press(page, "5");
	assert.match((await rows(page))[0], /\+300 \+30.00% grew$/);
	assert.match(page.shell("fg-report"), /\+30.00% +grew/);

	const piped = await explore(t, page.shell("fg-pivot grew").trim().split("\n"));
	assert.equal(await status(piped), "grew | total 100 → 400 (+300) | self 100 → 400 (+300)");
});

test("the tables colour a function by its change", async (t) => {
	const page = await explore(t, ["main;less 900 100", "main;more 100 300"], { fragment: "#view=functions" });
	for (const view of ["Functions", "Tree"]) {
		await tab(page, view);
		const isBlue = async (name) => {
			const color = await page.locator(`[title=${name}] .swatch`).evaluate(({ style }) => style.background);
			const [red, , blue] = color.match(/\d+/g).map(Number);
			return blue > red;
		};
		assert.deepEqual([await isBlue("less"), await isBlue("more")], [true, false], view);
	}
});

test("a search for what vanished says so, and leads to it", async (t) => {
	const page = await explore(t, GREW);
	assert.equal(await type(page, "old"), "Matched 200 → 0 (−200, −20.00% of the whole profile before): it vanished.");
	await button(page, "Show Before");
	assert.deepEqual(await press(page, "n"), ["old"]);
});
