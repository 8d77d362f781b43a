// simpleperf's part of make-perf-data.js. "format simpleperf=N" puts the symbols of "file" lines
// into the first or second kind of section (1, 2), or into the obsolete records (0).
// Names and paths are percent-encoded.
"use strict";

const TYPES = { kernel: 0, module: 1, elf: 2, dex: 3, map: 4 };

module.exports = ({ join, list, u32, u64, text, sized, record, kernelRecord, compress, format, write }) => {
	const files = [], meta = [], firstMaps = [];
	const string = (value) => Buffer.from(`${decodeURIComponent(value)}\0`);
	const symbolsOf = (file) => list(file.symbols).map((symbol) => list(symbol, ":"));
	const keep = (array, item) => array.push(item) && null;

	function own(type, ...parts) {
		const body = join(parts), size = body.length + 8;
		return join(u32(type, (size >>> 16) + (size & 0xffff) * 65536), body);
	}

	function varint(number) {
		const value = BigInt(number);
		return value < 128n ? Buffer.of(Number(value)) : join(Buffer.of(Number(value & 127n) | 128), varint(value >> 7n));
	}

	const integer = (field, value = 0) => BigInt(value) !== 0n && join(varint(field << 3), varint(value));
	const bytes = (field, ...parts) => join(varint((field << 3) | 2), varint(join(parts).length), parts);

	function plainEntry(file) {
		const symbols = symbolsOf(file);
		return sized(join(string(file.path), u32(TYPES[file.type]), u64(file.min ?? 0), u32(symbols.length),
			symbols.map(([address, size, name]) => [u64(address), u32(size), string(name)]),
			file.type === "dex" ? [u32(1), u64(0x28)] : file.offset && u64(file.offset)));
	}

	function protobufEntry(file) {
		const detail = { dex: 5, elf: 6, module: 7 }[file.type];
		return sized(join(bytes(1, string(file.path).subarray(0, -1)), integer(2, TYPES[file.type]), integer(3, file.min),
			symbolsOf(file).map(([address, size, name]) =>
				bytes(4, integer(1, address), integer(2, size), bytes(3, string(name).subarray(0, -1)))),
			detail && bytes(detail, integer(1, file.offset))));
	}

	function obsoleteRecords(file) {
		const id = files.push(file);
		return join(own(32770, u64(TYPES[file.type], id, file.min ?? 0), string(file.path)),
			symbolsOf(file).map(([address, size, name]) => own(32771, u64(address, size, id), string(name))));
	}

	function split(whole, size) {
		const pieces = [];
		for (let at = 0; at < whole.length; at += size) pieces.push(own(32772, whole.subarray(at, at + size)));
		return join(pieces, own(32773));
	}

	const writers = {
		file: (line) => (format.simpleperf === "0" ? obsoleteRecords(line) : keep(files, line)),
		meta: (line) => keep(meta, [string(line.key), string(line.value)]),
		map: (line) => kernelRecord(10, line, u32(line.pid, line.tid), u64(line.start, line.len ?? 0x1000, line.pgoff ?? 0),
			u64(0, 0, 0), u32(line.prot ?? 5, 0), text(decodeURIComponent(line.path))),
		kallsyms: (line) => own(32769, sized(Buffer.from("0 t hidden\n".repeat(line.filler ?? 0) +
			symbolsOf(line).map(([address, name]) => `${address} T ${name}\n`).join("")))),
		event_id: (line) => own(32774, u64(1, line.index, line.new)),
		own: (line) => own(line.type, Buffer.alloc(Number(line.len ?? 0), 0xff)),
		split: (line) => split(write({ ...line, kind: line.of }), Number(line.size)),
		first: (line) => keep(firstMaps, write({ ...line, kind: line.of })),
	};

	function buildId(file) {
		const id = Buffer.alloc(24);
		id.write(file.build_id, "hex");
		return record(0, 2, u32(-1), id, text(decodeURIComponent(file.path)));
	}

	function features(events) {
		const names = events.map((event) => `${event.name},${event.type ?? 0},${event.config ?? 0}`).join("\n");
		const all = [
			[2, join(files.filter((file) => file.build_id).map(buildId))],
			[6, sized(text(format.arch ?? "aarch64"))],
			[11, join(u32(2), sized(text(format.program ?? "/system/bin/simpleperf")), sized(text("record")))],
			[128, format.simpleperf === "1" && join(files.map(plainEntry))],
			[129, format.simpleperf !== "0" && join(string("event_type_info"), string(names), meta)],
			[132, format.simpleperf === "2" && join(files.map(protobufEntry))],
			[134, firstMaps.length && (format.zstd ? compress(join(firstMaps)) : join(firstMaps))],
		];
		return new Map(all.filter(([, content]) => content.length));
	}

	return { writers, features };
};
