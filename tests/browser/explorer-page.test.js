// What all views of the HTML page share: search, filters, metrics, the URL, exports, themes and safety.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { pathToFileURL } = require("node:url");
const {
	button,
	download,
	explore,
	flamePoint,
	fragmentOf,
	pipeline,
	press,
	report,
	reportedRows,
	rows,
	status,
	tab,
	texts,
	timelinePoint,
	tipAt,
	type,
	urlOf,
} = require("./explorer.js");
const { folder, open } = require("./page.js");

const STACKS = ["main;parse;read 10", "main;parse;parse;lex 30", "main;Render;read 53", "main 7"];
const TIMED = STACKS.map((line, i) => `@comm=app;@pid=7;@tid=${7 + (i % 2)};@time=${i}.000000;${line}`);
// As perf script -F comm,tid,period,event,ip,sym,dso prints them.
const TWO_EVENTS = ["app 7/7 3 page-faults:", "\t10 touch (/app)", "", "app 7/7 500 branches:", "\t20 spin (/app)", ""];
const VIEWS = ["Flame graph", "Timeline", "Sunburst", "Tree", "Functions"];

const ACTIONS = {
	"Show stack": "fg-filter --show-stack parse",
	"Hide stack": "fg-filter --hide-stack parse",
	"Show from": "fg-filter --show-from parse",
	"Hide frame": "fg-filter --hide-frame parse",
	Pivot: "fg-pivot parse",
};

test("each filter and the pivot, from the box and from a frame's menu, is a chip", async (t) => {
	const page = await explore(t, STACKS);
	const sources = {
		async pars(action) {
			await type(page, "pars");
			await button(page, action);
		},
		async "^parse$"(action) {
			await page.mouse.click(...(await flamePoint(page, 2, 0.6)), { button: "right" });
			await page.getByRole("menuitem", { name: action }).click();
		},
	};
	for (const [action, commands] of Object.entries(ACTIONS)) {
		for (const [pattern, use] of Object.entries(sources)) {
			await use(action);
			await press(page, "5");
			assert.deepEqual(await rows(page), report(page, `${commands} | fg-report`));
			await button(page, `Remove ${action} ${pattern}`);
			assert.deepEqual(await rows(page), report(page, "fg-report"));
			await press(page, "1");
		}
	}
});

test("a row has the menu too, from the keyboard, and an empty selection says so", async (t) => {
	const page = await explore(t, STACKS);
	await press(page, "5", "m", "ArrowDown", "Enter");
	assert.deepEqual(await rows(page), report(page, "fg-filter --hide-stack read | fg-report"));
	await type(page, "main");
	await button(page, "Hide stack");
	for (const key of ["1", "2", "3", "4", "5"]) {
		await press(page, key, "j", "l", "Enter", "m");
		assert.match(await page.textContent("#empty:visible"), /No stacks are left/);
	}
	await button(page, "Clear all");
	assert.deepEqual(await rows(page), report(page, "fg-report"));
});

test("an empty selection names its cause, and offers to remove it", async (t) => {
	for (const [fragment, why] of Object.entries({
		"#show-stack=prase&hide-frame=lex": "no frame of the profile matches prase",
		"#hide-stack=main": "Hide stack main keeps none",
		"#view=timeline&time=0.2,0.8": "nothing was recorded in 200 ms – 800 ms",
	})) {
		const page = await explore(t, TIMED, { fragment });
		assert.equal(
			await page.textContent("#empty:visible"),
			`No stacks are left: ${why}.Remove ${(await texts(page, ".chip b"))[0]}`,
		);
		await page.click("#empty button");
		assert.match(await page.textContent("#summary"), /^weight 100 /);
	}
});

test("the note on missing labels gives no advice that was followed", async (t) => {
	const why = "the profiler kept none, or folded text on the way left them out.";
	const collapsed = await explore(t, ["@metric=heap;@unit=bytes;app`main 1"], { fragment: "#view=timeline" });
	assert.equal(await status(collapsed), `There are no threads or times: ${why}`);
	const recorded = await explore(t, TWO_EVENTS, { fragment: "#view=timeline" });
	assert.equal(await status(recorded), `Choose rows to narrow the selection. There are no times: ${why}`);
});

test("--pivot starts on a butterfly of the whole profile, or says that the browser cannot", async (t) => {
	const page = await explore(t, STACKS, { flags: ["--pivot", "^parse$"] });
	assert.equal(await page.textContent("#summary"), "weight 40 · 40.00% of all");
	await button(page, "Remove Pivot ^parse$");
	await urlOf(page);
	await page.reload();
	assert.equal(await page.textContent("#app:visible #summary"), "weight 100");
	const refused = await explore(t, STACKS, { flags: ["--pivot", "\\Aparse"] });
	assert.equal(await refused.textContent("dialog[open] h2"), "The pivot was left out");
});

test("the page of a recording starts on the metric that fg-collapse writes", async (t) => {
	const page = await explore(t, TWO_EVENTS);
	const [, weight] = / (\d+)\n/.exec(page.shell("fg-collapse --no-warnings"));
	assert.equal(await page.textContent("#summary"), `weight ${weight}`);
	assert.equal(await page.getByLabel("Metric").inputValue(), "page-faults");
});

test("metrics are switched, never added, and shown in their units", async (t) => {
	const lines = [
		...[
			"@metric=cpu;@unit=nanoseconds;a;b 1234567",
			"@metric=cpu;@unit=nanoseconds;a;c 2500",
			"@metric=heap;@unit=bytes;a;d 5000000",
			"@metric=heap;@unit=bytes;a 1536",
		],
		...[
			"@metric=frame;@unit=ms/frame;a;b 0.1",
			"@metric=frame;@unit=ms/frame;a;b 0.2",
			"@metric=frame;@unit=ms/frame;a 1000.000000007",
		],
	];
	const page = await explore(t, lines, { fragment: "#view=functions" });
	assert.equal(await page.getByLabel("Metric").inputValue(), "cpu");
	for (const metric of ["cpu", "heap", "frame"]) {
		await page.getByLabel("Metric").selectOption(metric);
		const printed = page
			.shell(`fg-filter --metric ${metric} | fg-report`)
			.trimEnd()
			.split("\n")
			.filter((row) => /\d%/.test(row));
		assert.deepEqual(
			await rows(page),
			printed.map((row) => row.replaceAll("ms/frame", "").trim().replace(/ +/g, " ")),
		);
	}
	assert.ok((await texts(page, "[role=columnheader]")).includes("Self, ms/frame"));
});

test("lines are never counted by the word for their weight", async (t) => {
	for (const [unit, noun, heading] of [
		["samples", "stacks", "Stacks"],
		["stacks", "lines", "Lines"],
	]) {
		const page = await explore(t, TIMED, { fragment: "#view=timeline", flags: ["--countname", unit] });
		assert.equal(await page.textContent("#summary"), `100 ${unit} · 4 ${noun}`);
		assert.deepEqual((await texts(page, "[role=columnheader]")).slice(0, 2), [heading, `Weight, ${unit}`]);
	}
});

test("a weight without a unit is not said to be samples, and a single metric is named", async (t) => {
	const lines = TIMED.map((line) => `@metric=cycles;${line}`);
	const page = await explore(t, lines, { fragment: "#view=functions" });
	assert.equal(await page.textContent("#summary"), "cycles 100 · 4 stacks");
	assert.deepEqual(await texts(page, "[role=columnheader]"), ["Self", "Self %", "Total", "Total %", "Function"]);
	assert.equal(await status(page), "read | total 63 (63.00%) | self 63 (63.00%)");
	assert.equal(await (await explore(t, ["a 1"])).textContent("#summary"), "weight 1");
	assert.equal(await (await explore(t, ["@metric=samples;a 1"])).textContent("#summary"), "1 sample");
});

test("the view is in the URL: a link, Back and Forward", async (t) => {
	const page = await explore(t, TIMED);
	await page.mouse.click(...(await flamePoint(page, 2, 0.6)));
	await type(page, "lex");
	await button(page, "Hide frame");
	await type(page, "(a|#&)");
	await tab(page, "Sunburst");
	const seen = (from) =>
		Promise.all([
			texts(from, "#trail button, .chip, #matched, #summary, [role=tab][aria-selected=true]"),
			from.inputValue("#search"),
		]);
	const linked = await open(t, await urlOf(page));
	await linked.waitForSelector("#trail button");
	assert.deepEqual(await seen(linked), await seen(page));
	assert.deepEqual(await texts(linked, "#trail button"), ["all", "main", "parse"]);

	// Typing a pattern is one step.
	await page.goBack();
	await page.goBack();
	assert.deepEqual(Object.keys(await fragmentOf(page)), ["zoom", "hide-frame"]);
	await page.waitForSelector("#found", { state: "hidden" });
	await page.goBack();
	await page.waitForSelector("#chips", { state: "hidden" });
	assert.equal(await page.inputValue("#search"), "lex");
	await page.goForward();
	await page.waitForSelector(".chip");
});

test("what a link cannot mean is named, and the rest is used", async (t) => {
	const page = await explore(t, STACKS, {
		fragment: "#view=tree&metric=x&hide-frame=(&time=1,2&group=constructor&show-stack=lex&zoom=no.1",
	});
	assert.equal(
		await page.textContent("dialog[open] #dialog-body"),
		"This profile has no use for metric=x, hide-frame=(, time=1,2, group=constructor.",
	);
	assert.deepEqual(await texts(page, ".chip span"), ["lex"]);
});

test("Copy as pipeline gives commands that make the same view", async (t) => {
	const fragment = "#view=tree&threads=0&time=0,3&hide-frame=it's|Render&group=function,callers,comm";
	const page = await explore(t, TIMED, {
		fragment,
		name: "my $profile+'.html",
		permissions: ["clipboard-read", "clipboard-write"],
	});
	await button(page, "Open all");
	const commands = await pipeline(page);
	assert.equal(await page.evaluate(() => navigator.clipboard.readText()), commands);
	assert.deepEqual(await rows(page), [
		"63 100.00% 0 0.00% read",
		"53 84.13% 0 0.00% >main",
		"53 84.13% 53 84.13% >>app",
		"10 15.87% 0 0.00% >parse",
		"10 15.87% 0 0.00% >>main",
		"10 15.87% 10 15.87% >>>app",
	]);
	assert.deepEqual(reportedRows(page.shell(`${commands} --format json`)), await rows(page));

	await tab(page, "Timeline");
	assert.deepEqual(reportedRows(page.shell(`${await pipeline(page)} --format json`)), [
		"63 100.00% 63 100.00% app 7/7",
	]);
	await tab(page, "Flame graph");
	for (const order of ["By weight", "By time"]) {
		await page.getByLabel("Order").selectOption(order);
		assert.match(
			page.shell(`${await pipeline(page)} && cat flame.svg && rm flame.svg`),
			/<title>parse \(10 samples, 15.87%\)/,
		);
	}
});

test("a pipeline works where the selection lacks a grouped key, or times", async (t) => {
	const lines = ["@comm=a;@tid=1;@x=1;app`main;app`f (f.c:1) 1", "@pid=7;@none=v;bare;g 2", "bare;h 4"];
	for (const group of ["comm,none,function", "thread,x,stack", "module,file,line,root-module,callers,modules"]) {
		const page = await explore(t, lines, { fragment: `#view=tree&show-stack=bare&group=${group}` });
		await button(page, "Open all");
		assert.deepEqual(await rows(page), report(page, await pipeline(page)), group);
	}
	const threads = await explore(t, lines, { fragment: "#view=timeline&show-stack=^h$" });
	assert.deepEqual(report(threads, await pipeline(threads)), ["4 100.00% 4 100.00% [none]"]);
	const untimed = await explore(t, ["@time=1;a 1", "b 2"], { fragment: "#view=timeline&show-stack=b" });
	assert.deepEqual(report(untimed, await pipeline(untimed)), ["2 100.00% 2 100.00% b"]);
});

test("the folded text and a picture of each view can be downloaded", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#show-from=parse", name: "run.html" });
	const folded = await download(page, "Folded text");
	assert.deepEqual(
		[folded.name, folded.bytes.toString()],
		["run.folded", page.shell("fg-filter --keep-order --show-from parse")],
	);
	for (const view of VIEWS) {
		await tab(page, view);
		const { name, bytes } = await download(page, "Picture");
		assert.equal(name, `run-${view.split(" ")[0].toLowerCase()}.png`);
		// Below the heading there must be more than paper.
		const inked = await page.evaluate(async (data) => {
			const image = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))]));
			const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
			pen.drawImage(image, 0, 0);
			const pixels = new Uint32Array(pen.getImageData(0, 120, image.width, image.height - 120).data.buffer);
			return pixels.filter((pixel) => pixel !== pixels[0]).length / pixels.length;
		}, bytes.toString("base64"));
		assert.ok(inked > 0.05, `${view}: ${inked}`);
	}
});

test("names, labels and titles are text, whatever their bytes", async (t) => {
	const markup = `</script><img src=x onerror=alert(1)>"'<!--`;
	const lines = [
		`@metric=${markup};@unit=${markup};@comm=${markup};@tid=1;@time=1.5;@__proto__=x;${markup};bad\xff\x1b;constructor 3`,
		"@metric=z;__proto__ 1",
	];
	const page = await explore(t, lines, { flags: ["--title", markup, "--subtitle", `&lt;${markup}`] });
	assert.deepEqual(
		[await page.title(), await page.textContent("h1"), await page.textContent("#subtitle")],
		[markup, markup, `&lt;${markup}`],
	);
	assert.deepEqual(await texts(page, "select[aria-label=Metric] option"), [markup, "z"]);
	assert.equal((await tipAt(page, flamePoint(page, 1, 0.5)))[0], markup);
	assert.deepEqual(await press(page, "j", "j", "j", "k"), [
		markup,
		"bad\ufffd\ufffd",
		"constructor",
		"bad\ufffd\ufffd",
	]);
	await press(page, "m", "Enter", "k", "f");
	await tab(page, "Timeline");
	assert.deepEqual((await tipAt(page, timelinePoint(page, 0, 0.001))).slice(2), [
		"constructor",
		"bad\ufffd\ufffd",
		markup,
	]);
	for (const view of VIEWS) await tab(page, view);
	assert.deepEqual(await texts(page, ".body .name"), ["constructor", markup, "bad\ufffd\ufffd"]);
	assert.equal(JSON.parse(page.shell(`${await pipeline(page)} --format json`)).length, 3);
	assert.equal((await download(page, "Folded text")).bytes.toString("latin1"), `${lines[0]}\n`);
	assert.equal(await page.locator("img, body script:not([id], [type=module])").count(), 0);
});

test("the policy lets the page fetch nothing", async (t) => {
	const page = await explore(t, STACKS);
	const policy = await page.getAttribute("meta[http-equiv=Content-Security-Policy]", "content");
	assert.match(
		policy,
		/^default-src 'none'; script-src 'sha256-\S{44}'; style-src 'sha256-\S{44}'; img-src data:; base-uri 'none'; form-action 'none';/,
	);
	// The refusal is logged, and here that is no failure.
	page.removeAllListeners("console");
	assert.equal(
		await page.evaluate(() =>
			fetch("data:,x").then(
				() => "fetched",
				() => "refused",
			),
		),
		"refused",
	);
});

test("a damaged page says so", async (t) => {
	const page = await explore(t, STACKS, { name: "whole.html" });
	const file = path.join(folder, "damaged.html");
	fs.writeFileSync(file, page.shell("cat whole.html").replace(/(<script id="fg-profile".*\n.{12})..../, "$1AAAA"));
	assert.match(await (await open(t, pathToFileURL(file).href)).textContent("#failure:visible"), /damaged/);
});

test("the theme is the reader's, the flag's or the button's", async (t) => {
	const isDark = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
	const page = await explore(t, STACKS, { colorScheme: "dark" });
	assert.ok(await isDark(page));
	await button(page, "Light or dark");
	assert.ok(!(await isDark(page)));
	const flagged = await explore(t, STACKS, {
		colorScheme: "light",
		flags: ["--theme", "dark", "--reverse", "--sort", "name", "--countname", "bees"],
	});
	assert.ok(await isDark(flagged));
	assert.deepEqual((await tipAt(flagged, flamePoint(flagged, 1, 0.1))).slice(0, 2), [
		"lex",
		"total 30 bees (30.00%)",
	]);
});

test("Tab reaches every control, and ? lists the keys", async (t) => {
	const page = await explore(t, TIMED, { fragment: "#hide-frame=lex" });
	const reached = new Set();
	for (let i = 0; i < 20; i++) {
		await page.keyboard.press("Shift+Tab");
		reached.add(await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent));
	}
	for (const name of [
		"Remove Hide frame lex",
		"Colour",
		"Bottom-up",
		"Pattern",
		"Flame graph",
		"Download",
		"Copy as pipeline",
	])
		assert.ok(reached.has(name), name);
	await page.focus("[role=tab][aria-selected=true]");
	await press(page, "ArrowLeft", "?");
	assert.equal((await fragmentOf(page)).view, "functions");
	assert.equal(await page.textContent("dialog[open] h2"), "Keys");
});

test("on a phone every view fits, and a tap zooms and filters", async (t) => {
	const page = await explore(t, TIMED, {
		viewport: { width: 360, height: 700 },
		hasTouch: true,
		isMobile: true,
		flags: ["--title", "A long title ".repeat(9)],
	});
	await page.touchscreen.tap(...(await flamePoint(page, 2, 0.6)));
	assert.match(await status(page), /^parse \| total 40 /);
	await page.tap("#more");
	await page.getByRole("menuitem", { name: "Show stack" }).tap();
	for (const view of VIEWS) {
		await page.getByRole("tab", { name: view }).tap();
		const outside = await page.$$eval("#app :is(button, select, input, canvas, .name)", (all) =>
			all.filter((one) => one.getBoundingClientRect().right > 360.5).map((one) => one.outerText),
		);
		assert.deepEqual(outside, [], view);
		assert.ok((await page.locator("main").boundingBox()).height > 300, view);
	}
});

test("the deepest stack opens in every view", async (t) => {
	const page = await explore(t, [
		`@tid=1;@time=1;${Array.from({ length: 100000 }, (_, i) => `f${i % 50}`).join(";")} 1`,
	]);
	await press(page, "i", "2", "3", "4", "5");
	assert.equal((await rows(page))[0], "1 100.00% 1 100.00% f49");
});
