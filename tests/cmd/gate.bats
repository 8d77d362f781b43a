load ../support/helpers
load ../support/runs

# fg-diff --fail-above. tests/unit/gate.c has its rates.

THREE=(--before=old{1..3} --after=new{1..3})

# shellcheck disable=SC2016
@test "to the gate, a function of V8 is one whatever its tier and line" {
	lines 'perf-1.map`JS:^f a.js:1:13 50' 'perf-1.map`JS:*f a.js:1:13 10' 'JS:~f b.js:1:1 40' >old
	lines "perf-2.map\`JS:*'f a.js:7:13 60" 'JS:+f b.js:1:1 40' >new
	exits 0 fg-diff --fail-above 0 old new
	grep -xF 'perf.map`JS:^f a.js:1:13 50 0' out
	lines 'perf-2.map`JS:*f a.js:7:13 71' 'JS:~f b.js:1:1 29' >new
	exits 1 fg-diff --fail-above 10 old new
	err_has 'perf.map`JS:f a.js: +11.00%, from 60 to 71'
}

@test "the gate fails only above the limit, names the function, and still writes the lines" {
	lines 'main;work;parse 100' 'main;rest 900' >old
	lines 'main;work;parse 110' 'main;rest 900' >new
	exits 0 fg-diff --fail-above 1 old new
	err_is
	exits 1 fg-diff --fail-above 0.999999999% --no-warnings old new -o both
	err_is 'fg-diff: parse: +1.00%, from 100 to 110; +10.00% of itself, through work' \
		'fg-diff: the whole went from 1,000 to 1,010, by +1.00%' \
		'fg-diff: the gate failed: 1 function grew by more than 0.999999999% of the whole profile before, not counting 2 that only grew through it'
	lines 'main;rest 900 900' 'main;work;parse 100 110' | cmp - both
	exits 0 fg-diff --fail-above 0 new old
}

# named NAME...: the gate named exactly these functions, in this order.
named() {
	sed -nE 's/^fg-diff: (.*): (\+[0-9]|new).*/\1/p' err >out
	out_is "$@"
}

@test "a caller is named when it grew itself, or through callees that each pass" {
	lines 'main;own 10' 'main;own;leaf 10' 'main;wide;x 10' 'main;wide;y 10' 'main;rest 60' >old
	lines 'main;own 17' 'main;own;leaf 18' 'main;wide;x 13' 'main;wide;y 13' 'main;rest 60' >new
	exits 1 fg-diff --fail-above 5 old new
	named own leaf wide
}

# shellcheck disable=SC2016 # the backticks are those of modules
@test "a function counts once in recursion, whatever its line and mark" {
	lines 'm`f (f.c:1);m`f (f.c:2)_[i] 10' 'rest 90' >old
	lines 'm`f (f.c:7);m`f (f.c:8) 14' 'rest 90' >new
	exits 0 fg-diff --fail-above 4 old new
	exits 1 fg-diff --fail-above 3 old new
	named 'm`f (f.c)'
}

@test "of functions that call each other, one is named" {
	lines 'main;rest 100' >old
	lines 'main;rest 100' 'main;odd;even 4' 'main;even;odd 3' >new
	exits 1 fg-diff --fail-above 5 old new
	named even
}

@test "and so is one of each of many such pairs, but not what calls them" {
	lines 'main;rest 100' >old
	seq 3000 | awk '{ print "main;odd" $1 ";even" $1, 3 + $1 % 2 * 2; print "main;even" $1 ";odd" $1, 4 }' >new
	exits 1 fg-diff --fail-above 6 old new
	sed -nE 's/^fg-diff: ([a-z]+[0-9]*): .*/\1/p' err | sort >found
	seq 3000 | awk '{ print ($1 % 2 ? "even" : "odd") $1 }' | sort | cmp - found
}

@test "with @side=callers, the callee comes first" {
	lines '@side=callers;leaf;main 10' >old
	lines '@side=callers;leaf;main 20' >new
	exits 1 fg-diff --fail-above 5 old new
	named leaf
}

@test "each metric is gated against its own total, unless one side lacks it" {
	lines '@metric=cpu;main;f 1000' '@metric=heap;@unit=bytes;main;g 1024' >old
	lines '@metric=cpu;main;f 1040' '@metric=heap;@unit=bytes;main;g 2048' '@metric=x;h 9' >new
	exits 1 fg-diff --fail-above 5 old new
	err_has 'g: +100.00% in heap (bytes), from 1 KiB to 2 KiB'
	err_has 'no run before has the metric x'
	named g
	exits 0 fg-diff --before old --after new --after old
	err_has 'the metric x is missing from 1 of the 2 runs after'
}

# steady FILE FACTOR WEIGHT: five functions on a machine that takes FACTOR times as long, and f.
steady() {
	lines main\;{"a $((200 * $2))","b $((150 * $2))","c $((150 * $2))","d $((100 * $2))","e $((100 * $2))"} \
		"main;f $(($3 * $2))" >"$1"
}

@test "-n divides out the machine's speed, run by run, and says by how much" {
	local run
	for run in 1 2 3; do
		steady "old$run" $run 300
		steady "new$run" $((3 * run)) 350
	done
	exits 0 fg-diff --fail-above 4 "${THREE[@]}"
	exits 0 fg-diff -n --fail-above 5 "${THREE[@]}"
	exits 1 fg-diff -n --fail-above 4.999 "${THREE[@]}"
	err_has 'f: +5.00%, from 600 to 700, p <0.0001; +16.67% of itself'
	err_has 'the whole, unscaled, went from 2,000 to 6,300, by +215.00%'
	err_has "a factor of 3 is put down to the machine's speed"
	[[ $(<err) != *'too few'* ]]
	named f
}

@test "with -n a function that got faster fails no other, however heavy it is" {
	local weight
	for weight in 300 9000; do
		steady old 1 $weight
		steady new 1 $((weight / 2))
		exits 0 fg-diff -n --fail-above 0 old new
		err_has 'f improved, -'
		err_has '-50.00% of itself'
		err_has 'a factor of 1 is'
		exits 1 fg-diff -n --fail-above 2 new old
		named f
	done
}

@test "nor does one whose callees are most of the functions" {
	lines main\;{a,b,c}\ 100 main\;parse\;{1..6}x\ 100 >old
	lines main\;{a,b,c}\ 100 main\;parse\;{1..6}x\ 90 >new
	exits 0 fg-diff -n --fail-above 2 old new
	err_has 'parse improved, -6.67%'
	exits 1 fg-diff -n --fail-above 2 new old
	named parse
}

@test "light callees count as their caller, and so cannot outvote the rest on another machine" {
	lines main\;{a,b,c,d}\ 1400 main\;parse\;{1..30}x\ 140 >old
	lines main\;{a,b,c,d}\ 2100 main\;parse\;{1..30}x\ 105 >new
	exits 0 fg-diff -n --fail-above 2 old new
	err_has 'a factor of 1.5 is'
	err_has 'parse improved'
}

@test "-n says when too few functions can tell the machine, and then blames it the least" {
	lines 'main;f 50' 'main;g 50' >old
	lines 'main;f 25' 'main;g 50' >new
	exits 0 fg-diff -n --fail-above 2 --summary verdict.md old new
	err_has 'too few functions agree on that factor to tell a slower function from a slower machine'
	grep -F 'Too few functions' verdict.md
	exits 1 fg-diff -n --fail-above 2 new old
	named f
	lines 'main;renamed 300' >new
	exits 1 fg-diff -n --fail-above 2 old new
	err_has 'a factor of 3 is'
	err_has 'too few functions'
}

@test "-n says so when it hides that everything is slower" {
	local run
	for run in 1 2 3; do
		steady "old$run" $((100 + run)) 300
		steady "new$run" $((120 + run)) 300
	done
	exits 0 fg-diff -n --fail-above 0 "${THREE[@]}"
	err_has 'the whole program is slower, which -n hides'
	exits 0 fg-diff -n --fail-above 0 --before=old{1..3} --after=old{1..3}
	[[ $(<err) != *hides* ]]
}

@test "from three runs a side, growth within the noise is inconclusive, and passes" {
	runs old 'main;f' 100 140 90
	runs new 'main;f' 150 110 130
	exits 0 fg-diff --fail-above 1 --summary verdict.md "${THREE[@]}"
	# The variances are 700 and 400, so for a one-sided 0.05 and a power of 0.8 the textbook
	# gives (1.645 + 0.842)^2 * 1100 / 20^2 = 17.0 runs, and Student's t adds one.
	err_has 'f is inconclusive, +18.18%, from 110 to 130'
	err_has 'the gate is inconclusive: 1 function grew by more than 1% of the whole profile before, but within the noise; about 18 runs a side would settle it'
	grep -F '**The gate is inconclusive:** 1 function' verdict.md
	grep -xF '| f | 110 | 130 | +18.18% | +18.18% | main | about 18 |' verdict.md
	exits 0 fg-diff --no-warnings --fail-above 1 "${THREE[@]}"
	err_is
	exits 1 fg-diff --fail-above 1 --before=old{1..3} --after=new{1,2}
	err_has 'does not test for noise'
}

@test "the whole's change has its interval" {
	# With one steady side there are two degrees of freedom: 10 +- 4.303 / sqrt(3).
	runs old f 100 100 100
	runs new f 109 110 111
	exits 1 fg-diff --fail-above 1 "${THREE[@]}"
	err_has 'the whole went from 100 to 110, by +10.00% (95% interval +7.52% to +12.48%)'
}

@test "the gate keeps thousands of metrics apart" {
	seq 3000 | awk '{ print "@metric=m" $1 ";main;f" $1, 100 }' >old
	seq 3000 | awk '{ print "@metric=m" $1 ";main;f" $1, $1 % 1000 ? 101 : 102 + $1 / 1000 }' >new
	exits 1 fg-diff --fail-above 1 old new
	named f3000 f2000 f1000
}

@test "runs that do not vary fail on any growth over the limit" {
	runs old f 1e20 1e20 1e20
	runs new f 100000000000000000001{,,}
	exits 1 fg-diff --fail-above 0 "${THREE[@]}"
	err_has 'p <0.0001'
	exits 0 fg-diff --fail-above 0.001 "${THREE[@]}"
	exits 0 fg-diff --fail-above 0 --before=old{1..3} --after=old{1..3}
}

@test "Holm's correction counts the heavy functions of every metric, and equal ones once" {
	# t is 2 sqrt(3) with 2 degrees of freedom: p = (1 - sqrt(12/14)) / 2 = 0.0371.
	runs old 'start;main;f' 1000 1000 1000
	runs new 'start;main;f' 1100 1200 1300
	runs old light 9 9 9
	runs new light 8 9 10
	exits 1 fg-diff --fail-above 1 "${THREE[@]}"
	err_has 'f: +19.82%, from 1,000 to 1,200, p 0.0371'
	exits 0 fg-diff --fail-above 0.5 "${THREE[@]}"
	err_has 'p 0.0742'
	runs old '@metric=other;steady' 5 5 5
	runs new '@metric=other;steady' 5 5 5
	exits 0 fg-diff --fail-above 1 "${THREE[@]}"
}

@test "a caller is not inconclusive for a callee that regressed, and noise is no improvement" {
	runs old 'main;f' 100 100 100
	runs new 'main;f' 150 150 150
	runs old 'main;noisy' 100 500 900
	runs new 'main;noisy' 880 80 480
	exits 1 fg-diff --fail-above 1 "${THREE[@]}"
	named f
	[[ $(<err) != *inconclusive* && $(<err) != *improved* ]]
}

@test "a function's place is the caller through which it grew, and its hottest line after" {
	lines 'main (m.c:1);big (m.c:5);f (f.c:10) 500' 'main (m.c:2);small (m.c:9);f (f.c:11) 10' >old
	lines 'main (m.c:1);big (m.c:5);f (f.c:20) 300' 'main (m.c:1);big (m.c:5);f (f.c:21:4) 220' \
		'main (m.c:2);small (m.c:9);f (f.c:25);f (f.c:21:9);g (f.c:3) 40' \
		'main (m.c:2);small (m.c:9);f (f.c:21) 50' >new
	exits 1 fg-diff --fail-above 10 --summary verdict.md old new
	err_has 'f (f.c): +19.61%, from 510 to 610; +19.61% of itself, through small (m.c) (80% of it), hottest at f.c:21'
	grep -xF '| f | 510 | 610 | +19.61% | +19.61% | small (80% of it) | f.c:21 |' verdict.md
}

@test "weights are in units that people read" {
	lines '@metric=cpu;@unit=nanoseconds;f 1234567890' '@metric=cycles;@unit=count;g 4000000000' >old
	lines '@metric=cpu;@unit=nanoseconds;f 1534567890' '@metric=cycles;@unit=count;g 4012345678' >new
	exits 1 fg-diff --fail-above 0 old new
	err_has 'from 1,235 ms to 1,535 ms'
	err_has 'from 4 billion cycles to 4.012 billion cycles'
}

# built_in FOLDER [EXTRA]: a profile with lines, in which two files have one name and function.
built_in() {
	lines "main ($1src/main.c:3);"{"init ($1a/util.c:7) $((100 + ${2:-0}))","init ($1b/util.c:7) 300","puts (/usr/io.c:1) 50"}
}

@test "builds in two folders are one to the gate, and their lines stay apart" {
	local folders
	for folders in /ci/old/:/ci/new/ /ci/base/:/ci/ /w/1/app/:/home/me/src/app2/ old/: /ci/xa/:/ci/ya/; do
		built_in "${folders%:*}" >old
		built_in "${folders#*:}" >new
		exits 0 fg-diff --fail-above 0 old new
		[[ $(wc -l <out) == 6 ]]
		built_in "${folders#*:}" 50 >new
		exits 1 fg-diff --fail-above 1 old new
		named 'init (a/util.c)'
		err_has 'from 100 to 150'
	done
}

@test "so are sources and generated files in a folder each, and the paths in V8's and Python's names" {
	lines 'f (/src/1/f.c:1);g (/out/x/g.c:1) 5' 'JS:*h /src/1/h.js:1:2 5' 'py::i:/src/1/i.py 5' >old
	lines 'f (/src/2/f.c:1);g (/out/y/g.c:1) 5' 'JS:^h /src/2/h.js:4:2 5' 'py::i:/src/2/i.py 5' >new
	exits 0 fg-diff --fail-above 0 old new
}

@test "work that moves between files of one build is not taken for another folder" {
	lines 'init (/src/a/util.c:1) 50' 'init (/src/b/util.c:1) 1' 'f (/src/c/x.c:1) 50' >old
	lines 'init (/src/a/util.c:1) 1' 'init (/src/b/util.c:1) 50' 'g (/src/d/x.c:1) 50' >new
	exits 1 fg-diff --fail-above 5 old new
	named 'g (/src/d/x.c)' 'init (/src/b/util.c)'
}

@test "--summary writes the verdict as Markdown, in which names stay text" {
	lines 'main;operator|<b> 10' 'main;operator|<b>;leaf 10' 'main;rest 80' >old
	lines 'main;operator|<b> 22' 'main;operator|<b>;leaf 8' 'main;rest 80' >new
	exits 1 fg-diff --fail-above 5 --summary verdict.md old new
	grep -x '\*\*The gate failed:\*\* 1 function grew by more than 5% of the whole profile before, .*' verdict.md
	grep -x '| Regressed | Before | After | Change | Of the whole | Through |' verdict.md
	grep -xF '| operator\|&lt;b&gt; | 20 | 30 | +50.00% | +10.00% | main |' verdict.md
	[[ $(grep -c '^|' verdict.md) == 3 ]]
	exits 0 fg-diff --fail-above 10 --summary verdict.md old new
	grep -xF '**The gate passed:** no function grew by more than 10% of the whole profile before.' verdict.md
	cp verdict.md earlier
	exits 2 fg-diff --fail-above 5 --summary verdict.md old missing
	cmp verdict.md earlier
	exits 2 fg-diff --fail-above 5 --summary /dev/full old new -o both
	[[ ! -e both ]]
}

@test "so do the names of callers, files, metrics and units" {
	lines '@metric=<i>;@unit=*u*;[a](b);f (<x>|y.c:1) 10' >old
	lines '@metric=<i>;@unit=*u*;[a](b);f (<x>|y.c:1) 20' >new
	exits 1 fg-diff --fail-above 5 --summary verdict.md old new
	grep -xF 'The whole of &lt;i&gt; (\*u\*) went from 10 \*u\* to 20 \*u\*, by +100.00%.' verdict.md
	grep -F '| \[a\](b) | &lt;x&gt;\|y.c:1 |' verdict.md
}

@test "--summary stays short, whatever the number of findings and the length of their names" {
	local long
	long=$(printf 'namespace::%.0s' {1..100})
	seq 300 | awk -v long="$long" '{ print "@metric=m" $1 ";" long "caller;" long "f (/" long "/f.c:1) 100" }' >old
	awk '{ $NF = NR % 2 ? 50 : 200 } 1' old >new
	exits 1 fg-diff --fail-above 1 --summary verdict.md old new
	grep -xF 'And 140 more, in the log.' verdict.md
	grep -xF 'And 145 more, in the log.' verdict.md
	grep -xF 'The gate checked 300 metrics in all.' verdict.md
	(($(wc -c <verdict.md) < 5000))
}

@test "--summary tells of a metric that the gate could not check" {
	lines '@metric=cpu;a 5' >old
	lines '@metric=cpu;a 5' '@metric=space;a 9' >new
	exits 0 fg-diff --fail-above 1 --summary verdict.md old new
	grep -xF '1 metric that only one side has went unchecked.' verdict.md
}

@test "two recordings of one Node program have its functions in common, and pass the gate" {
	needs_perf
	echo 'function spin(n) { return n < 2 ? n : spin(n - 1) + spin(n - 2); } spin(35);' >app.js
	local run
	for run in old new; do
		perf record -qBN --no-bpf-event -g -o $run.data node --perf-basic-prof app.js
	done
	exits 0 fg-diff old.data new.data -o both
	fg-filter --strip generated both | fg-report --format csv >rows
	grep -E '^perf\.map`JS:spin [^,]*(,[1-9][0-9]*){4},' rows

	# Cut down to spin, each run gives it all the weight, however the samples fell: only a
	# name that differs between the runs can fail this.
	for run in old new; do
		fg-filter --show-from 'JS:.*spin' --max-depth 1 $run.data -o $run
	done
	exits 0 fg-diff -n --fail-above 10 old new
}
