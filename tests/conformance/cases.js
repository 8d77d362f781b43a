// Cases that the commands and the HTML page must both pass. Each has input lines, the commands, the
// same as the fragment of the page's URL, and the lines that must come out, in any order. Text is
// Latin-1, so a character is a byte, except in commands and fragments.
"use strict";

const ABC = ["a;b;c;b;d 1", "a;c 2", "b 4", "e;d 8"];
const PARTS = ["app`main;libc.so.6`read_[k] 1", "app`main;app`reader (io.c:12) 2", "List`1.Add;f - x.py:3 4"];
const THREADS = [
	"@comm=sh;@pid=7;@tid=7;@time=1.000000;a 1",
	"@comm=app;@pid=7;@tid=7;@time=2.000000;a 2",
	"@comm=app;@pid=7;@tid=8;@time=3.000000;a 4",
	"b 8",
];
const METRICS = ["@metric=a;x 1", "@metric=cycles:u;x 2", "@metric=a;@unit=bytes;x 4", "x 8"];
const SIDES = ["@side=callees;p;x 1", "@side=callers;p;m 1", "q 4"];
const WORDS = [
	"operator[] 1",
	"{closure} 2",
	"a-b 4",
	"caf\xc3\xa9 8",
	"a\xc2\xa0b 16",
	"a b 32",
	"A-B 64",
	"a\xffb 128",
];

const one = (name, input, commands, view, expected) => ({ name, input, commands, view, expected });
const filter = (name, input, filters, expected) =>
	one(
		name,
		input,
		`fg-filter ${filters.map(([kind, pattern]) => `--${kind} '${pattern}'`).join(" ")}`,
		filters,
		expected,
	);
const matches = (pattern, input, indexes) =>
	filter(
		`the pattern ${pattern}`,
		input,
		[["show-stack", pattern]],
		indexes.map((i) => input[i]),
	);

module.exports = [
	filter("hide frame, and a stack left with none", ABC, [["hide-frame", "b"]], ["a;c;d 1", "a;c 2", "e;d 8"]),
	filter(
		"hide frame merges what becomes equal",
		ABC,
		[
			["hide-frame", "b"],
			["hide-frame", "d"],
		],
		["a;c 3", "e 8"],
	),
	filter("show from the first match", ABC, [["show-from", "b"]], ["b;c;b;d 1", "b 4"]),
	filter(
		"show from where all have matched",
		ABC,
		[
			["show-from", "c"],
			["show-from", "b"],
		],
		["c;b;d 1"],
	),
	filter(
		"show stack needs every pattern",
		ABC,
		[
			["show-stack", "a"],
			["show-stack", "d"],
		],
		["a;b;c;b;d 1"],
	),
	filter(
		"hide stack takes any pattern",
		ABC,
		[
			["hide-stack", "b"],
			["hide-stack", "e"],
		],
		["a;c 2"],
	),
	filter(
		"a hidden frame cannot be shown",
		ABC,
		[
			["show-stack", "b"],
			["hide-frame", "b"],
		],
		[],
	),
	filter(
		"a frame that was cut off hides no stack",
		ABC,
		[
			["hide-stack", "a"],
			["show-from", "c"],
		],
		["c;b;d 1", "c 2"],
	),

	one("callees from the last match", ABC, "fg-pivot --callees b", "pivot=b&direction=down", ["b;d 1", "b 4"]),
	one("callers from the last match", ABC, "fg-pivot --callers --mark-side b", "pivot=b&direction=up", [
		"@side=callers;b;c;b;a 1",
		"@side=callers;b 4",
	]),
	one("a butterfly", ["@metric=m;@pid=1;a;b;c 1"], "fg-pivot b", "pivot=b", [
		"@metric=m;@side=callees;@pid=1;b;c 1",
		"@metric=m;@side=callers;@pid=1;b;a 1",
	]),
	one(
		"a pivot is a function, not a module",
		PARTS,
		"fg-pivot --callees 'app$|^read$'",
		"pivot=app$|^read$&direction=down",
		["libc.so.6`read_[k] 1"],
	),
	one(
		"filters come before the pivot",
		ABC,
		"fg-filter --hide-frame c | fg-pivot --callees a",
		"pivot=a&hide-frame=c&direction=down",
		["a;b;b;d 1", "a 2"],
	),
	one("bottom-up", ["a;b 1", "@pid=1;c 2"], "fg-invert --mark-side", "direction=up", [
		"@side=callers;b;a 1",
		"@side=callers;@pid=1;c 2",
	]),
	one("guards follow the frames", ["T 1;x;@k=v 1"], "fg-invert --mark-side", "direction=up", [
		"@side=callers;;@k=v;x;T 1; 1",
	]),
	one("two weights stay apart", ["a;b 1 0", "a;c 0.5 2"], "fg-filter --hide-frame 'b|c'", "hide-frame=b|c", [
		"a 1.5 2",
	]),
	one("weights stay exact", ["a;b 90071992547409931.000000001"], "fg-filter --show-from b", "show-from=b", [
		"b 90071992547409931.000000001",
	]),

	one("a time has its start and not its end", THREADS, "fg-filter --time 1,3", "time=1,3", THREADS.slice(0, 2)),
	one(
		"times however spelled",
		["@time=1e1;a 1", "@time=-0.5;b 2", "@time=011.0;c 4", "@time=9.999999999;d 8"],
		"fg-filter --time 10,12",
		"time=10,12",
		["@time=1e1;a 1", "@time=011.0;c 4"],
	),
	one(
		"times since 1970",
		["@time=1700000000.000000001;a 1", "@time=1700000000.000000002;a 2"],
		"fg-filter --time 1700000000.000000002,1700000001",
		"time=1700000000.000000002,1700000001",
		["@time=1700000000.000000002;a 2"],
	),
	one("threads of one name", THREADS, "fg-filter --label comm=app", "threads=1,3", THREADS.slice(1, 3)),
	one("threads that share no label", THREADS, "grep -E 'comm=sh|tid=8'", "threads=2-3", [THREADS[0], THREADS[2]]),
	one("lines without a thread", THREADS, "fg-filter --hide-label 'tid=.*'", "threads=0", ["b 8"]),
	one("the default metric", METRICS, "fg-filter --metric cycles:u", "", [METRICS[1]]),
	one("a metric in two units", METRICS, "fg-filter --metric a --label unit=bytes", "metric=a (bytes)", [METRICS[2]]),
	one("lines without a metric", METRICS, "fg-filter --hide-label 'metric=.*'", "metric=[none]", [METRICS[3]]),
	one("sides that came with the input", SIDES, "fg-filter --label 'side=.*'", "", SIDES.slice(0, 2)),
	one("one of them", SIDES, "fg-filter --label side=callers", "direction=up", [SIDES[1]]),

	matches("^read$", PARTS, [0]),
	matches("^libc.so.6$", PARTS, [0]),
	matches("^io.c$", PARTS, [1]),
	matches("^(f|x.py)$", PARTS, [2]),
	matches("_\\[k]$", PARTS, [0]),
	matches("^List$", PARTS, []),
	matches("main.*read", PARTS, []),
	matches("^$", PARTS, []),
	matches("comm|app", THREADS, []),
	matches("r\\[]", WORDS, [0]),
	matches("{closure}", WORDS, [1]),
	matches("[]{]", WORDS, [0, 1]),
	matches("^[a-z\\[\\]]{10}$", WORDS, [0]),
	matches("a\\-b", WORDS, [2]),
	matches("(?i)a-b", WORDS, [2, 6]),
	matches("(?i)É", WORDS, [3]),
	matches("^caf.$", WORDS, [3]),
	matches("\\x{e9}|\\x41", WORDS, [3, 6]),
	matches("^\\p{L}+$", WORDS, [3]),
	matches("^\\w+$", WORDS, []),
	matches("a\\sb", WORDS, [5]),
	matches("^a[\\S]b", WORDS.slice(0, 7), [2, 4]),
	matches("(?<=a-)b|o(?!p)", WORDS, [0, 1, 2]),
	matches("b$", WORDS, [2, 4, 5, 7]),
];
