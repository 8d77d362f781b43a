// Profiles and checks that the tests of several views share.
"use strict";
const assert = require("node:assert/strict");
const { settled, tip } = require("./explorer.js");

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

// Turns the wheel, after which the tooltip must name what is then under the pointer.
async function scrollTip(page, pixels, name) {
	await settled(page);
	await page.mouse.wheel(0, pixels);
	await page.waitForFunction((top) => document.querySelector(".surface").scrollTop === top, pixels);
	await settled(page);
	assert.equal((await tip(page))[0], name);
}

module.exports = { STACKS, TIMED, fillInSvg, scrollTip };
