// The labels that fg-render writes into an SVG, against those that its script would give.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const test = require("node:test");

// Each with the end of it that tells least.
const NAMES = [
	["github.com/grafana/loki/pkg/chunkenc.(*MemChunk).Append", ""],
	["node`v8::internal::Heap<a::b>::Initialize", "(int, char)"],
	["io/netty/channel/Socket:.doWrite", ""],
	["libc.so.6`malloc.part.0", ""],
	["main.serve.func12", ""],
	["core::fmt::write::h0123456789abcdef", ""],
	["pool-worker-thread-7 100/425", ""],
	["perf-1.map`JS:*checkSourceFile", " /app/tsc.js:10:20"],
	["JS:^ /app/lib/tsc.js", ":120941:7"],
	["handle_request", " (server.py:12)"],
];

test("a name is shortened alike in C and in JavaScript, for any room", async () => {
	const { shorten } = await import("../../lib/render/web/shared/shorten.js");
	for (const [useful, rest] of NAMES) {
		const name = useful + rest;
		// Characters are 10 pixels wide, a unit of weight is 1, and a frame's padding is 6.
		const rooms = Array.from({ length: name.length }, (_, i) => i + 1);
		const input = rooms.map((room) => `${name} ${10 * room + 7}\n- 1\n`).join("");
		const width = rooms.reduce((sum, room) => sum + 10 * room + 8, 20);
		const flags = ["--flamechart", `--width=${width}`, "--fonttype=mono", "--fontsize=10", "--fontwidth=1"];
		const frames = execFileSync("fg-render", flags, { input })
			.toString()
			.match(/^<g><title>(?!all |- ).*/gm);
		assert.deepEqual(
			frames.map((frame) =>
				(/<text[^>]*>(.*)<\/text>/.exec(frame)?.[1] ?? "").replace("&lt;", "<").replace("&gt;", ">"),
			),
			rooms.map((room) => shorten(name, (text) => text.length <= room, useful.length)),
		);
	}
});
