// Each view of the HTML page, by mouse and keyboard.
"use strict";
const assert = require("node:assert/strict");
const test = require("node:test");
const {
	button,
	colorAt,
	drag,
	explore,
	flamePoint,
	fragmentOf,
	pipeline,
	press,
	report,
	rows,
	status,
} = require("./explorer.js");
const { settled, sunburstPoint, tab, texts, timelinePoint, tip, tipAt } = require("./explorer.js");

const STACKS = [
	"app`main;app`parse;libc`read 10",
	"app`main;app`parse;app`parse;app`lex 30",
	"app`main;gl`zap 55",
	"app`main 5",
];

// A sample each 0.1 s for 10 s, which the threads take in turn.
const THREADS = [
	"@comm=app;@pid=7;@tid=7",
	"@comm=app;@pid=7;@tid=8",
	"@comm=db;@pid=9;@tid=9",
	"@comm=db;@pid=9;@tid=10",
];
const TIMED = Array.from(
	{ length: 101 },
	(_, i) => `${THREADS[i % 4]};@time=${(500 + i / 10).toFixed(6)};${STACKS[i % 3].replace(/ .*/, "")} ${1 + i}`,
);

const fillInSvg = (page, flags, name) =>
	new RegExp(`<title>${name} \\(.*?fill="(#\\w+)"`, "s").exec(page.shell(`fg-render ${flags}`))[1];

test("the flame graph: order, direction, zoom and breadcrumbs", async (t) => {
	const page = await explore(t, STACKS);
	assert.deepEqual(await tipAt(page, flamePoint(page, 2, 0.54)), [
		"gl`zap",
		"total 55 samples (55.00%)",
		"self 55 samples (55.00%)",
	]);
	assert.deepEqual(await tipAt(page, flamePoint(page, 2, 0.56)), [
		"app`parse",
		"total 40 samples (40.00%)",
		"self 0 samples (0.00%)",
	]);
	assert.deepEqual(await tipAt(page, flamePoint(page, 2, 0.96)), []);

	await page.getByLabel("Order").selectOption("By name");
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.39)))[0], "app`parse");
	await page.mouse.click(...(await flamePoint(page, 2, 0.39)));
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "parse"]);
	assert.deepEqual(await tipAt(page, flamePoint(page, 3, 0.76)), [
		"libc`read",
		"total 10 samples (10.00%)",
		"self 10 samples (10.00%)",
	]);
	await button(page, "main");
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.76)))[0], "gl`zap");

	await button(page, "Bottom-up");
	assert.deepEqual(await tipAt(page, flamePoint(page, 1, 0.29)), [
		"app`lex",
		"total 30 samples (30.00%)",
		"self 30 samples (30.00%)",
	]);
	assert.equal((await tipAt(page, flamePoint(page, 4, 0.29)))[0], "app`main");
});

test("the flame graph by time merges only neighbours", async (t) => {
	const page = await explore(t, ["m;a 1", "m;a 1", "m 2", "m;b 2", "m;a 4"], { flags: ["--flamechart"] });
	const tips = [];
	for (const share of [0.1, 0.3, 0.5, 0.9])
		tips.push((await tipAt(page, flamePoint(page, 2, share))).slice(0, 2).join());
	assert.deepEqual(tips, [
		"a,total 2 samples (20.00%)",
		"",
		"b,total 2 samples (20.00%)",
		"a,total 4 samples (40.00%)",
	]);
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
	assert.equal(await status(page), "app`parse | total 40 samples (100.00%) | self 0 samples (0.00%)");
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
		"total 10 samples (25.00%)",
	]);
	assert.deepEqual((await tipAt(page, flamePoint(page, centre + 1, 0.8))).slice(0, 2), [
		"libc`read",
		"total 10 samples (25.00%)",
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

test("the sunburst: self segments, trail, legend and zoom", async (t) => {
	const page = await explore(t, STACKS);
	await tab(page, "Sunburst");
	const ring = (index, count) => 0.24 + (0.76 * (index + 0.2)) / count;
	assert.deepEqual(await texts(page, "#legend li"), ["gl55.00%", "app35.00%", "libc10.00%"]);
	assert.equal(
		await colorAt(page, sunburstPoint(page, 0.03, ring(1, 4))),
		fillInSvg(page, "--color-by module", "gl`zap"),
	);
	assert.deepEqual((await tipAt(page, sunburstPoint(page, 0.97, ring(1, 4)))).slice(0, 2), [
		"<self> of app`main",
		"total 5 samples (5.00%)",
	]);
	assert.deepEqual((await tipAt(page, sunburstPoint(page, 0.84, ring(3, 4)))).slice(0, 2), [
		"app`lex",
		"total 30 samples (30.00%)",
	]);
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main", "parse", "parse", "lex"]);

	await page.mouse.click(...(await sunburstPoint(page, 0.7, ring(1, 4))));
	assert.equal((await tipAt(page, sunburstPoint(page, 0.76, ring(0, 2))))[0], "libc`read");
	assert.deepEqual(await press(page, "j", "l"), ["app`parse", "libc`read"]);
	await page.mouse.click(...(await sunburstPoint(page, 0, 0)));
	await tab(page, "Flame graph");
	assert.deepEqual(await texts(page, "#trail button"), ["all", "main"]);
});

test("the sunburst marks where it leaves frames out, deep or thin", async (t) => {
	const chain = (name) => Array.from({ length: 60 }, (_, i) => name + i).join(";");
	const thin = Array.from({ length: 1000 }, (_, i) => `wide;t${i} 1`);
	const lines = [`${chain("deep")} 4000`, "leaf 3000", ...thin];
	const page = await explore(t, lines, { fragment: "#view=sunburst" });
	await settled(page);
	const { width, height } = await page.locator("#panel canvas").boundingBox();
	const radius = Math.min(width, height) / 2 - 8;
	const rings = Math.floor((radius * 0.76) / 15);
	// The pixel whose centre is nearest to the middle of a rim.
	const beyond = async (count, turn) => {
		const [x, y] = await sunburstPoint(page, turn, 0.24 + (0.76 * count) / rings + 4 / radius);
		return colorAt(page, [x - 0.5, y - 0.5]);
	};
	const grey = await page.$eval(":root", (root) => root.style.getPropertyValue("--muted"));
	assert.deepEqual([await beyond(rings, 0.25), await beyond(1, 0.95)], [grey, grey]);
	assert.deepEqual([await beyond(rings, 0.75), await beyond(1, 0.75)], ["", ""]);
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

	await page.getByLabel("Group by").selectOption("comm › module › function › callers");
	await button(page, "Open all");
	assert.deepEqual(await rows(page), report(page, "fg-group comm,module,function,callers | fg-report --tree"));
	await button(page, "Remove callers");
	await button(page, "Move module up");
	await page.getByLabel("Group by").selectOption("thread");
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

// Rows as the table of threads has them, from the lines that pass `filter`.
function threadRows(page, filter) {
	const table = (commands) =>
		JSON.parse(page.shell(`${filter} | ${commands} | fg-group thread | fg-report --format json`));
	const counts = table("sed 's/[0-9]*$/1/'");
	return report(page, `${filter} | fg-group thread | fg-report`).map((row) => {
		const [, weight, name] = /^(\S+ \S+) \S+ \S+ (.*)/.exec(row);
		return `${counts.find((count) => count.name === name).selfValue} ${weight} ${name}`;
	});
}

test("a box in the timeline fills the threads, whose rows narrow every other view", async (t) => {
	const page = await explore(t, TIMED);
	await tab(page, "Timeline");
	assert.deepEqual(await rows(page), threadRows(page, "cat"));
	await drag(page, timelinePoint(page, 3, 0.655), timelinePoint(page, 1, 0.245));
	const box = "fg-filter --time 502.45,506.55 --hide-label tid=7";
	assert.deepEqual(await rows(page), threadRows(page, box));

	await page.getByRole("row", { name: "db 9/10" }).click();
	await page.getByRole("row", { name: "app 7/8" }).click();
	assert.deepEqual(await texts(page, ".chip b"), ["Time", "Rows", "Threads"]);
	assert.deepEqual(await rows(page), threadRows(page, box));
	const chosen = `${box} --hide-label tid=9`;
	await tab(page, "Functions");
	assert.deepEqual(await rows(page), report(page, `${chosen} | fg-report`));
	await press(page, "4", "+");
	assert.deepEqual(await rows(page), report(page, `${chosen} | fg-report --tree`));
	const total = `all | total ${page.shell(`${chosen} -c`).trim()} samples (100.00%)`;
	for (const key of ["1", "3"]) {
		await press(page, key, "0");
		assert.ok((await status(page)).startsWith(total));
	}

	await tab(page, "Timeline");
	await page.mouse.click(...(await timelinePoint(page, 0, 0.1)));
	assert.deepEqual(await texts(page, ".chip"), []);
});

test("the timeline: marks by process, the call chain on hover, zoom and pan", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#view=timeline" });
	const sample = [
		"app 7/8",
		"50 samples at 4.900000 s (time 504.900000)",
		"app`lex",
		"app`parse",
		"app`parse",
		"app`main",
	];
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.49)), sample);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.51)), []);
	const marks = [];
	for (let row = 0; row < 4; row++) {
		const [x, y] = await timelinePoint(page, row, 0.92 + row / 100);
		const near = await Promise.all([-1, 0, 1].map((by) => colorAt(page, [x + by, y])));
		marks.push(near.find((color) => color > "#2"));
	}
	assert.ok(
		marks.every(Boolean) && marks[0] === marks[1] && marks[2] === marks[3] && marks[0] !== marks[2],
		String(marks),
	);

	const spanIs = (start, end) =>
		page.waitForFunction(
			(wanted) =>
				new URLSearchParams(location.hash)
					.get("span")
					?.split(",")
					.every((time, i) => Math.abs(time - wanted[i]) < 0.02),
			[start, end],
		);
	await page.mouse.move(...(await timelinePoint(page, 1, 0.4)));
	await page.mouse.wheel(0, -240);
	await spanIs(502, 507);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.58)), sample);
	await drag(page, timelinePoint(page, -0.75, 0.6), timelinePoint(page, -0.75, 0.2));
	await spanIs(504, 509);
	await press(page, "ArrowLeft", "+", "Enter");
	await spanIs(504.25, 506.75);
	assert.deepEqual(await rows(page), threadRows(page, "fg-filter --time 504.25,506.75"));
	await press(page, "0", "Escape");
	assert.deepEqual(await fragmentOf(page), { view: "timeline" });
});

// Turns the wheel, after which the tooltip must name what is then under the pointer.
async function scrollTip(page, pixels, name) {
	await settled(page);
	await page.mouse.wheel(0, pixels);
	await page.waitForFunction((top) => document.querySelector(".surface").scrollTop === top, pixels);
	await settled(page);
	assert.equal((await tip(page))[0], name);
}

test("scrolling the timeline keeps the scale of its bars, and renews the tooltip", async (t) => {
	const lines = Array.from({ length: 60 }, (_, tid) => `@tid=${tid};@time=5;a ${tid ? 1 : 4}`);
	lines.push("@tid=0;@time=0;a 1", "@tid=0;@time=10;a 1");
	const page = await explore(t, lines, { fragment: "#view=timeline" });
	// The pixels of full colour down a row, in the column that has most.
	const barHeight = async (row) =>
		page.$eval(
			"#panel canvas",
			(canvas, [x, y]) => {
				const { left, top } = canvas.getBoundingClientRect();
				const copy = new OffscreenCanvas(9, 24).getContext("2d");
				copy.drawImage(canvas, Math.round(left - x) + 4, Math.round(top - y) + 12);
				const solid = (column) =>
					copy.getImageData(column, 0, 1, 24).data.filter((v, i) => i % 4 === 3 && v === 255);
				return Math.max(...Array.from({ length: 9 }, (_, column) => solid(column).length));
			},
			await timelinePoint(page, row, 0.5, 24),
		);
	assert.deepEqual([await barHeight(0), await barHeight(5)], [18, Math.ceil(18 / 4)]);
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, -0.1, 24)), ["1"]);
	await scrollTip(page, 4 * 24, "5");
	assert.equal(await barHeight(1), Math.ceil(18 / 4));
});

test("scrolling the flame graph renews the tooltip", async (t) => {
	const page = await explore(t, [`${Array.from({ length: 99 }, (_, i) => `f${i + 1}`).join(";")} 1`]);
	// The first layouts scroll back to the selected frame.
	await settled(page);
	assert.equal((await tipAt(page, flamePoint(page, 2, 0.5)))[0], "f2");
	await scrollTip(page, 5 * 20, "f7");
});

test("the summary says how much has no time", async (t) => {
	const lines = ["@tid=1;@time=1;main;a 10", "@tid=2;@time=2;main;b 10", "@tid=1;main;c 980"];
	const page = await explore(t, lines);
	const summary = () => page.textContent("#summary");
	assert.equal(await summary(), "1,000 samples · 3 stacks · 98.00% has no time");
	await tab(page, "Timeline");
	assert.match(await summary(), /98.00% has no time$/);
	await drag(page, timelinePoint(page, 0, 0.5), timelinePoint(page, 1, -0.01));
	assert.equal(await summary(), "10 samples · 1.00% of all · 1 stack · 980 samples without a time left out");
	await page.mouse.click(...(await timelinePoint(page, 1, -0.1)));
	assert.equal(await summary(), "10 samples · 1.00% of all · 1 stack");
});

test("a drag in the strip selects a time", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#view=functions" });
	const { x, y, width } = await page.locator("#strip").boundingBox();
	await drag(page, [x + 0.105 * width, y + 20], [x + 0.305 * width, y + 20]);
	assert.deepEqual(await rows(page), report(page, "fg-filter --time 501.05,503.05 | fg-report"));
});

test("without times the table of threads still works, from the keyboard too", async (t) => {
	const page = await explore(
		t,
		TIMED.map((line) => line.replace(/@time=.*?;/, "")),
	);
	await tab(page, "Threads");
	assert.deepEqual(await rows(page), threadRows(page, "cat"));
	await press(page, "j", "Space", "5");
	assert.deepEqual(await rows(page), report(page, "fg-filter --label tid=10 | fg-report"));
});

test("the timeline's buttons, Shift, and a filter that reaches it", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#view=timeline&time=502,504&hide-stack=zap" });
	await button(page, "Zoom to selection");
	assert.equal((await tipAt(page, timelinePoint(page, 1, 0.25)))[1], "26 samples at 2.500000 s (time 502.500000)");
	assert.deepEqual(await tipAt(page, timelinePoint(page, 1, 0.45)), []);
	await page.keyboard.down("Shift");
	await drag(page, timelinePoint(page, 1, 0.25), timelinePoint(page, 1, 0.75));
	await page.keyboard.up("Shift");
	assert.equal((await tipAt(page, timelinePoint(page, 1, 0.75)))[1], "26 samples at 2.500000 s (time 502.500000)");
	await button(page, "Show all");

	await button(page, "Thread");
	await page.click("#row-1");
	await page.click("#row-3", { modifiers: ["Shift"] });
	await press(page, "5");
	const filter = "fg-filter --time 502,504 --hide-stack zap --hide-label tid=7";
	assert.deepEqual(await rows(page), report(page, `${filter} | fg-report`));
});
