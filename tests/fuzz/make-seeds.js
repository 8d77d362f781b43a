// make-seeds.js FOLDER: writes the seeds that are not text, each as FOLDER/TARGET/NAME.
"use strict";
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");

const here = (name) => path.join(__dirname, name);
const join = (...parts) => Buffer.concat(parts.flat(Infinity).map((part) => Buffer.from(part)));
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const u64 = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
const filesIn = (folder) => fs.readdirSync(here(folder)).map((name) => [name, fs.readFileSync(here(`${folder}/${name}`))]);

function save(target, name, bytes) {
	fs.mkdirSync(path.join(process.argv[2], target), { recursive: true });
	fs.writeFileSync(path.join(process.argv[2], target, name), bytes);
}

function recordings(folder, formats) {
	for (const [name, recipe] of filesIn(folder))
		for (const format of formats)
			save("perf-data", `${name} ${format || "file"}`.replace(/\W+/g, "-"),
				execFileSync(process.execPath, [here("../support/make-perf-data.js")], { input: `format ${format}\n${recipe}` }));
}

function pages() {
	const render = (input) => execFileSync("fg-render", ["--no-warnings", "--format", "html"], { input });
	const all = filesIn("seeds/folded").map(([name, input]) => [name, render(input)]);
	all.push(["source", zlib.gunzipSync(fs.readFileSync(here("../data/html/version-2.html.gz")))]);
	for (const [name, page] of all) {
		const [element, packed] = String(page).match(/<script id="fg-profile"[^>]*>([^<]*)<\/script>/);
		save("html", name, element);
		save("unpack", name, zlib.inflateSync(Buffer.from(packed, "base64")));
	}
}

// With the numbers of profile.proto. No value or message here needs a second byte.
function pprof() {
	const of = (...pairs) => Buffer.from(pairs.map((value, i) => (i % 2 ? value : value << 3)));
	const nest = (field, ...parts) => join(Buffer.of((field << 3) | 2, join(parts).length), parts);
	const texts = ["", "cpu", "nanoseconds", "samples", "/lib/app.so", "main", "_ZN1a1bEi", "a.c", "key", "x|malloc"];
	const profile = join(nest(1, of(1, 3)), nest(1, of(1, 1, 2, 2)),
		nest(2, nest(1, hex("02 01")), nest(2, hex("01 64")), nest(3, of(1, 8, 2, 5)), nest(3, of(1, 3, 3, 9, 4, 2))),
		nest(2, of(1, 3, 2, 2, 2, 7)), nest(3, of(1, 1, 2, 16, 5, 4)),
		nest(4, of(1, 1, 2, 1), nest(4, of(1, 1, 2, 10))),
		nest(4, of(1, 2), nest(4, of(1, 2, 2, 20, 3, 4)), nest(4, of(1, 1))), nest(4, of(1, 3, 2, 1, 3, 99)),
		nest(5, of(1, 1, 2, 5, 4, 7)), nest(5, of(1, 2, 3, 6)), texts.map((text) => nest(6, text)),
		of(7, 9, 8, 5, 9, 1, 10, 100, 12, 1, 14, 1));
	save("pprof", "plain", profile);
	save("pprof", "gzip", zlib.gzipSync(profile));
}

function jitdump() {
	const record = (type, time, ...parts) => join(u32(type, 32 + join(parts).length), u64(time), u32(1, 1), u64(0), parts);
	const load = (time, start, index, name) => record(0, time, u64(start, 0x100, index), `${name}\0`);
	// An .eh_frame of one CIE and one FDE, for the 0x100 bytes before it.
	const rules = join(u32(20, 0), hex("01 7a 52 00 01 78 10 01 1b 0c 07 08 90 01 00 00"), u32(16, 28, -0x120, 0x100), hex("00 41 0e 10"));
	save("jit", "dump", join(u32(0x4a695444, 1, 40, 62, 0, 1), u64(1, 0), load(10, 0x5000, 1, "old"),
		u32(4, 40 + rules.length), u64(20, rules.length, 0, 0), rules, load(20, 0x5080, 2, "new"), record(1, 30, u64(0x5000, 0x6000, 0x100, 1))));
}

// See unwind.c. Each function is 0x40 bytes long, and the first is at 0x40.
function stacks() {
	const sized = (...parts) => join(u32(join(parts).length), parts);
	const write = (name, flags, mask, common, functions, words) => {
		const inDebugFrame = flags & 2;
		let table = sized(u32(inDebugFrame ? -1 : 0), hex(common));
		functions.forEach((rules, i) => {
			table = join(table, sized(u32(inDebugFrame ? 0 : table.length + 4), u64(0x40 * (i + 1), 0x40), hex(rules)));
		});
		save("unwind", name, join(Buffer.of(flags, table.length, 0, 0), u32(mask), table, u64(...words)));
	};
	const x86 = "01 00 01 78 10 0c 07 08 90 01", [bp, sp] = [0x7010, 0x7000];
	const calls = ["0e 10 86 02", "0d 06 0e 10 86 02 09 03 05", "07 10"];
	const expressions = ["0f 0b 77 08 80 00 3f 1a 3b 2a 33 24 22", "0f 05 77 00 06 23 08 16 03 02 12 1e 10 06 02 77 00"];
	write("calls", 0, 0x1c0, x86, calls, [bp, sp, 0x41, bp, 0x82, 0, 0xc2]);
	write("debug-frame", 2, 0x1c0, x86, calls, [bp, sp, 0x41, bp, 0x82, 0, 0xc2]);
	write("expressions", 0, 0x1c0, x86, expressions, [bp, sp, 0x41, 0x82, 0x7010, 0, 0x202]);
	write("signal", 0, 0x1c0, "01 53 00 01 78 10 0c 07 08 90 01", calls, [bp, sp, 0x41, bp, 0x82, 0, 0xc2]);
	write("arm64", 1, 7 << 29, "01 00 04 78 1e 0c 1f 00", ["", "0e 10 9d 02 9e 01"],
		[sp, 0x84, sp, 0x44, bp, 0x204, 0x7020, 0x84, 0, 0]);
	// The code that a handler returns to is the table here, which lies at 0x150.
	save("unwind", "sigreturn", join(Buffer.of(0, 9, 0, 0), u32(0x1c0), hex("48c7c00f000000 0f05"),
		u64(bp, sp, 0x14f, ...Array(22).fill(0x7041))));
}

recordings("recipes/perf", ["", "pipe", "zstd=1", "pipe zstd=2"]);
recordings("recipes/simpleperf", ["simpleperf=0", "simpleperf=1", "simpleperf=2", "simpleperf=2 zstd=1"]);
for (const [name, bytes] of filesIn("../data/recordings"))
	if (name.endsWith(".gz")) save("perf-data", name.slice(0, -3), zlib.gunzipSync(bytes));
pages();
pprof();
jitdump();
stacks();
save("sniff", "utf-16", Buffer.from("\ufeffmain;read 1\r\n", "utf16le"));
