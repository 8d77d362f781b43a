// The page's modules in Node, and the commands to compare them with.
"use strict";
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const test = require("node:test");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fg-conformance-"));
test.after(() => fs.rmSync(folder, { recursive: true }));

const web = (name) => import(`../../lib/render/web/${name.includes("/") ? name : `explorer/${name}`}.js`);
const bytesOf = (lines) => Buffer.from(lines.map((line) => `${line}\n`).join(""), "latin1");
const sorted = (bytes) => bytes.toString("latin1").split("\n").filter(Boolean).sort();

// A status of 1 is an empty result.
function shell(commands, input) {
	const { status, stdout, stderr } = spawnSync("bash", ["-o", "pipefail", "-c", commands], { input, cwd: folder });
	assert.ok(status === 0 || (status === 1 && !stdout.length), `${commands}: ${stderr}`);
	return stdout;
}

// Writes page.html, and reads it as the page does.
async function load(lines) {
	const page = shell("fg-render --format html | tee page.html", bytesOf(lines)).toString();
	const data = (id) => new RegExp(`<script id="${id}"[^>]*>([^<]*)`).exec(page)[1];
	return (await web("profile")).loadProfile(data("fg-profile"), data("fg-display"));
}

async function analyse(profile, view) {
	const { fromFragment, toFragment } = await web("state");
	const keys = (await web("group")).groupKeysOf(profile);
	const { state, refused } = fromFragment(profile, String(new URLSearchParams(view)), keys);
	assert.deepEqual(refused, []);
	assert.equal(
		toFragment(profile, fromFragment(profile, toFragment(profile, state), keys).state),
		toFragment(profile, state),
	);
	return new (await web("analysis")).Analysis(profile, state);
}

const foldedByPage = async (analysis) =>
	sorted(shell("fg-collapse", Buffer.concat([...(await web("folded")).foldedChunks(analysis)])));
const foldedByPipeline = async (analysis) =>
	sorted(shell((await web("pipeline")).selectionStages(analysis, "page.html").join(" | ")));

module.exports = { analyse, bytesOf, foldedByPage, foldedByPipeline, load, shell, sorted, web };
