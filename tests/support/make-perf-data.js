// Writes a made-up perf.data to stdout from lines of "KIND [key=value | flag]..." on stdin.
// A record has pid 1, a tid equal to its pid, the first event's id, and a time one microsecond
// after the last, unless it says otherwise. "repeat N" writes all that follows N times. A sample
// may give perf's register N as rN=VALUE, and the word at an offset of its stack as sOFFSET=VALUE.
// For "format simpleperf", see make-simpleperf.js.
"use strict";
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");

const FIELDS = { ip: 0, tid: 1, time: 2, read: 4, chain: 5, id: 6, cpu: 7, period: 8, raw: 10, calls: 11,
	regs: 12, stack: 13, identifier: 16 };
const FLAGS = { inherit: 1, exclude_kernel: 5, freq: 10, sample_id_all: 18, context_switch: 26, defer: 38 };
const MARKERS = { kernel: -128, user: -512, deferred: -640, guest: -2560 };
const MISC = { kernel: 1, user: 2, data: 1 << 13, exec: 1 << 13, out: 1 << 13, preempt: 1 << 14,
	build_id: 1 << 14 };

const join = (...parts) => Buffer.concat(parts.flat(Infinity).filter(Boolean));
const list = (text, separator = ",") => (text ? text.split(separator) : []);
const bits = (table, names) => names.reduce((mask, name) => mask | (1n << BigInt(table[name])), 0n);
const padded = (bytes) => join(bytes, Buffer.alloc(-bytes.length & 7));
const text = (string) => padded(Buffer.from(`${string}\0`));
const sized = (bytes) => join(u32(bytes.length), bytes);

function u64(...values) {
	return Buffer.from(BigUint64Array.from(values, (value) => BigInt(MARKERS[value] ?? value)).buffer);
}

function u32(...values) {
	return Buffer.from(Uint32Array.from(values, Number).buffer);
}

function record(type, misc, ...parts) {
	const body = join(parts);
	return join(u32(type, misc + (body.length + 8) * 65536), body);
}

const events = [];
const format = {};
let now = 0n;

function attr(event) {
	const flags = list(event.flags ?? "sample_id_all");
	const groupWithIds = 12, callStack = 1 << 11;
	return join(u32(event.type ?? 0, 112), u64(event.config ?? 0, event.period ?? 1),
		u64(bits(FIELDS, event.fields), groupWithIds, bits(FLAGS, flags), event.wakeup ?? 0, 0, 0),
		u64(event.branches ? 0 : callStack, event.registers ?? 0, 0, 0), u32(0, event.max_stack ?? 0));
}

function fields(line, names, encoders) {
	const event = events.find(({ id }) => id === line.id) ?? events[0];
	const all = {
		identifier: () => u64(line.id),
		tid: () => u32(line.pid, line.tid),
		time: () => u64(line.time),
		id: () => u64(line.id),
		cpu: () => u32(line.cpu ?? 0, 0),
		...encoders,
	};
	return names.filter((name) => event.fields.includes(name)).map((name) => all[name]());
}

function kernelRecord(type, line, ...parts) {
	const misc = Object.keys(MISC).reduce((mask, name) => mask | (line[name] ? MISC[name] : 0), 0);
	const trailer = events[0].flags === "" ? [] : ["tid", "time", "id", "cpu", "identifier"];
	return record(type, line.kernel ? misc : misc | (line.mode ?? MISC.user), parts, fields(line, trailer));
}

function sample(line) {
	const counted = (items, words) => u64(items.length, ...words);
	const addresses = list(line.chain), chain = counted(addresses, addresses);
	const pairs = (name) => list(line[name]).map((pair) => list(pair, ":"));
	const words = (prefix, count, step) => Array.from({ length: count }, (_, i) => line[prefix + i * step] ?? 0);
	const order = ["identifier", "ip", "tid", "time", "id", "cpu", "period", "read", "chain", "raw", "calls",
		"regs", "stack"];
	return record(9, line.kernel || addresses[0] === "kernel" ? MISC.kernel : MISC.user, fields(line, order, {
		ip: () => u64(line.ip ?? addresses[1] ?? 0),
		period: () => u64(line.period ?? 1),
		read: () => counted(pairs("read"), pairs("read").flatMap(([id, value]) => [value, id])),
		chain: () => chain,
		raw: () => sized(join(u32(line.pid, line.waiter), u64(line.period), chain, u32(0))),
		calls: () => counted(pairs("calls"), pairs("calls").flatMap(([from, to]) => [from, to, 0])),
		regs: () => (line.abi ? u64(line.abi, ...list(line.regs)) : u64(2, ...words("r", 33, 1))),
		stack: () => u64(1024, ...words("s", 128, 8), 1024),
	}));
}

const task = (type) => (line) =>
	kernelRecord(type, line, u32(line.pid, line.ppid ?? line.pid, line.tid, line.ppid ?? line.pid), u64(line.time));

// What MMAP2 has beyond MMAP.
const buildId = ({ build_id: hex, shared }) =>
	join(u32(hex.length / 2), Buffer.from(hex.padEnd(40, "0"), "hex"), u32(5, shared ? 1 : 2));

const writers = {
	sample,
	mmap: (line) => kernelRecord(line.build_id ? 10 : 1, line, u32(line.kernel ? -1 : line.pid, line.tid),
		u64(line.start, line.len ?? 0x1000, line.pgoff ?? 0), line.build_id && buildId(line), text(line.path)),
	comm: (line) => kernelRecord(3, line, u32(line.pid, line.tid), text(line.name)),
	fork: task(7),
	exit: task(4),
	switch: (line) => kernelRecord(14, line),
	lost: (line) => kernelRecord(2, line, u64(line.id, line.count)),
	lost_samples: (line) => kernelRecord(13, line, u64(line.count)),
	ksymbol: (line) => kernelRecord(17, line, u64(line.start), u32(0x100, 1), text(line.name)),
	callers: (line) => kernelRecord(22, line, u64(line.cookie, list(line.chain).length, ...list(line.chain))),
	round: () => record(68, 0),
	trace: (line) => join(record(71, 0, u64(line.len, 0, 0, 0, 0)), Buffer.alloc(Number(line.len), 0xff)),
	record: (line) => record(line.type, 0, Buffer.alloc(Number(line.len ?? 0))),
	bytes: (line) => Buffer.from(line.hex, "hex"),
};

const simpleperf = require("./make-simpleperf.js")({ join, list, u32, u64, text, sized, record, kernelRecord,
	compress, format, write: (line) => write(line) });
Object.assign(writers, simpleperf.writers);

function parse(source) {
	const [kind, ...words] = source.trim().split(/\s+/);
	return { kind, ...Object.fromEntries(words.map((word) => (word.includes("=") ? word.split("=") : [word, true]))) };
}

function write(line) {
	if (line.time === undefined) now += 1000n;
	const pid = line.pid ?? 1;
	return writers[line.kind]({ pid, tid: pid, time: now, id: events[0].id, ...line });
}

// One zstd stream in pieces so small that most records straddle two.
function compress(data) {
	const stream = execFileSync("zstd", ["-c"], { input: data }), pieces = [];
	for (let at = 0; at < stream.length; at += 37) {
		const piece = stream.subarray(at, at + 37);
		pieces.push(format.zstd === "2" ? record(83, 0, u64(piece.length), padded(piece)) : record(81, 0, piece));
	}
	return join(pieces);
}

function features() {
	if (format.simpleperf) return simpleperf.features(events);
	const named = events.map((event) => [attr(event), u32(1), sized(text(event.name ?? "")), u64(event.id)]);
	return new Map([
		[3, sized(text("example"))],
		...(format.release ? [[4, sized(text(format.release))]] : []),
		...(format.version ? [[5, sized(text(`fg-record ${format.version}`))]] : []),
		[6, sized(text(format.arch ?? "x86_64"))],
		[11, join(u32(2), sized(text("perf")), sized(text("record")))],
		[12, join(u32(events.length, 112), named)],
		[29, u64(1, 86400e9, 0)],
	]);
}

function pipeHeader() {
	return join(Buffer.from("PERFILE2"), u64(16), events.map((event) => record(64, 0, attr(event), u64(event.id))),
		[...features()].map(([number, content]) => record(80, 0, u64(number), padded(content))));
}

function file(data) {
	const ids = 104, attrs = ids + events.length * 8, start = attrs + events.length * 128;
	const contents = [...features().values()];
	const present = [...features().keys()].reduce((mask, number) => mask | (1n << BigInt(number)), 0n);
	let end = start + data.length + contents.length * 16;
	return join(Buffer.from("PERFILE2"), u64(104, 128, attrs, start - attrs, start, data.length, 0, 0),
		u64(...[0n, 64n, 128n, 192n].map((shift) => present >> shift)),
		events.map((event) => u64(event.id)), events.map((event, i) => [attr(event), u64(ids + i * 8, 8)]), data,
		contents.map((content) => u64((end += content.length) - content.length, content.length)), contents);
}

const once = [], repeated = [];
let repeats = 0;
for (const line of fs.readFileSync(0, "utf8").split("\n").filter((source) => source.trim()).map(parse)) {
	if (line.kind === "format") Object.assign(format, line);
	else if (line.kind === "repeat") repeats = Number(Object.keys(line).find(Number));
	else if (line.kind !== "event") (repeats ? repeated : once).push(line);
	else events.push({ id: `${events.length + 1}`, ...line, fields: list(line.fields ?? "ip,tid,time,id,period,chain") });
}
if (!events.length) events.push({ id: "1", name: "cycles", fields: list("ip,tid,time,period,chain") });

const records = once.map(write);
for (let i = 0; i < repeats; i++) records.push(...repeated.map(write));
const data = format.zstd ? compress(join(records)) : join(records);
process.stdout.write(format.pipe ? join(pipeHeader(), data) : file(data));
