load ../support/helpers

# runs SIDE LINE WEIGHT...: writes SIDE1, SIDE2..., and adds LINE to each with one of the weights.
runs() {
	local side=$1 line=$2 run=0 weight
	for weight in "${@:3}"; do
		run=$((run + 1))
		echo "$line $weight" >>"$side$run"
	done
}

THREE=(--before=old{1..3} --after=new{1..3})

@test "fg-diff writes both weights of every stack, merged and sorted" {
	lines 'b 1' 'a;gone 2' '@pid=1;b 0.5' 'a;Thread 1; 3' >old
	lines '@pid=2;@time=1;b 4' 'a;new 5' >new
	exits 0 fg-diff old new
	out_is 'a;Thread 1; 3 0' 'a;gone 2 0' 'a;new 0 5' 'b 1.5 4'
	err_is
	mv out expected
	gzip <new | exits 0 fg-diff old -
	cmp expected out
}

@test "-n scales before to the total after, and truncates only whole weights" {
	lines 'a 1' 'b 2' >old
	lines 'a 10' >new
	exits 0 fg-diff -n old new
	out_is 'a 3 10' 'b 6 0'
	lines 'a 9.5' 'a 0.5' >new
	exits 0 fg-diff -n old new
	out_is 'a 3.333333333 10' 'b 6.666666667 0'
	# Rounding to nine places first would make this 1.
	lines 'a 1' 'b 99999999999' >old
	lines 'b 99999999999' >new
	exits 0 fg-diff -n old new
	out_is 'a 0 0' 'b 99999999998 99999999999'
}

@test "-n says when truncating loses much, and its remedy works" {
	lines 'a 1' 'b 1' 'c 1' 'd 1' 'e 1' >old
	lines 'a 1' 'b 1' 'c 1' 'd 1' >new
	exits 0 fg-diff -n old new
	err_has '-n cut off 100% of the weight before'
	err_has '--keep-fractions prevents it'
	exits 0 fg-diff -n --keep-fractions old new
	out_is 'a 0.8 1' 'b 0.8 1' 'c 0.8 1' 'd 0.8 1' 'e 0.8 0'
	err_is
}

@test "-n scales each metric by its own totals" {
	lines '@metric=x;a 1' '@metric=y;a 100' '@metric=y;b 300' >old
	lines '@metric=x;a 7' '@metric=y;a 4' >new
	exits 0 fg-diff -n old new
	out_is '@metric=x;a 7 7' '@metric=y;a 1 4' '@metric=y;b 3 0'
}

@test "-s merges stacks that differ in hexadecimal numbers, also inside a word" {
	lines 'a;0x1F 1' 'a;0xabc 2' 'stub0x10+0x2 4' >old
	lines 'a;0x0 5' 'stub0xff+0x3 6' >new
	exits 0 fg-diff -s old new
	out_is 'a;0x... 3 5' 'stub0x...+0x... 4 6'
}

# shellcheck disable=SC2016 # the backticks are those of modules
@test "the modules of JIT code lose their process's numbers, as with --strip generated" {
	local same=('myperf-1.map`f' 'perf-1.mapper`f' 'open perf-1.map' 'm`perf-1.map')
	lines 'perf-1.map`f;jit-1.dump`g;jitted-1-70.so`h;[perf-1.map] 3' "${same[@]/%/ 1}" >old
	lines 'perf-22.map`f;jit-22.dump`g;jitted-22-8.so`h;[perf-22.map] 4' >new
	exits 0 fg-diff old new
	local merged='perf.map`f;jit.dump`g;jitted.so`h;[perf.map]'
	lines "$merged 3 4" "${same[@]/%/ 1 0}" | LC_ALL=C sort | diff -u - out
	exits 0 fg-filter --strip generated old
	lines "$merged 3" "${same[@]/%/ 1}" | LC_ALL=C sort | diff -u - out
}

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

@test "several runs give their means, rounded once" {
	runs old a 1 1 2
	runs new a 3 4
	echo 'b 1' >>new2
	exits 0 fg-diff --before=old{1..3} --after=new{1,2}
	out_is 'a 1.333333333 3.5' 'b 0 0.5'
	exits 0 fg-diff -n --before=old{1..3} --after=new{1,2}
	out_is 'a 4 3.5' 'b 0 0.5'
}

@test "fg-render and fg-report show what vanished, and both self and total change" {
	lines 'main;kept 50' 'main;kept;leaf 20' 'main;gone 30' >old
	lines 'main;kept 40' 'main;kept;leaf 60' >new
	fg-diff old new >both
	exits 0 fg-render both
	grep -F '<title>gone (' out
	grep -E '<title>kept \(100 samples.*self -10.*total \+30' out
	exits 0 fg-report --format csv both
	grep -x 'kept,40,100,50,70,-10,30' out
	grep -x 'gone,0,0,30,30,-30,-30' out
}

@test "an empty run, differential input and sides with no metric in common are errors" {
	lines 'a 1' >plain
	: >empty
	exits 2 fg-diff --before plain --before empty --after plain
	err_is 'fg-diff: empty: no stacks, so there is nothing to compare'
	lines 'a 1 2' | exits 2 fg-diff plain -
	err_has 'stdin:1: differential lines cannot be compared again'
	lines 'a 1 2' | exits 0 fg-diff --counts 1 plain -
	out_is 'a 1 0' 'a 1; 0 2'
	lines '@metric=cpu;@unit=ms;a 1' | exits 2 fg-diff plain -
	err_has 'share no metric: before has [none]; after has cpu (ms)'
	out_is
}

@test "mistakes on the command line are named" {
	exits 2 fg-diff old
	err_has 'missing AFTER'
	exits 2 fg-diff --before old1 old2 --after new1
	err_has 'old2 is on neither side'
	exits 2 fg-diff --before old
	err_has 'missing --after'
	exits 2 fg-diff - -
	err_has 'only one run can be read from stdin'
	exits 2 fg-diff --summary verdict.md old new
	err_has 'needs --fail-above'
	exits 2 fg-diff --fail-above -1 old new
	err_has 'a percentage from 0'
}

@test "the gate fails only above the limit, names the function, and still writes the lines" {
	lines 'main;work;parse 100' 'main;rest 900' >old
	lines 'main;work;parse 110' 'main;rest 900' >new
	exits 0 fg-diff --fail-above 1 old new
	err_is
	exits 1 fg-diff --fail-above 0.999999999% --no-warnings old new -o both
	err_is 'fg-diff: parse: +1.00%, from 100 to 110' \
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

@test "with -n the gate compares shares, run by run" {
	runs old 'main;f' 10 50 200
	runs old 'main;g' 90 450 1800
	runs new 'main;f' 30 300 900
	runs new 'main;g' 170 1700 5100
	exits 0 fg-diff --fail-above 4 "${THREE[@]}"
	exits 1 fg-diff -n --fail-above 4 "${THREE[@]}"
	named f
	exits 0 fg-diff -n --fail-above 5 "${THREE[@]}"
}

@test "from three runs a side, growth within the noise passes aloud" {
	runs old f 100 140 90
	runs new f 150 110 130
	exits 0 fg-diff --fail-above 1 "${THREE[@]}"
	err_is 'fg-diff: 1 function grew by more than 1% of the whole profile before, but within the noise; more runs would tell'
	exits 1 fg-diff --fail-above 1 --before=old{1..3} --after=new{1,2}
	err_has 'does not test for noise'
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

@test "Holm's correction counts every function of every metric" {
	# t is 2 sqrt(3) with 2 degrees of freedom: p = (1 - sqrt(12/14)) / 2 = 0.0371.
	runs old f 10 10 10
	runs new f 11 12 13
	exits 1 fg-diff --fail-above 1 "${THREE[@]}"
	err_has 'f: +20.00%, from 10 to 12, p 0.0371'
	runs old '@metric=other;steady' 5 5 5
	runs new '@metric=other;steady' 5 5 5
	exits 0 fg-diff --fail-above 1 "${THREE[@]}"
}

@test "--summary writes the verdict as Markdown, in which names stay text" {
	lines 'main;operator|<b> 10' 'main;operator|<b>;leaf 10' 'main;rest 80' >old
	lines 'main;operator|<b> 22' 'main;operator|<b>;leaf 8' 'main;rest 80' >new
	exits 1 fg-diff --fail-above 5 --summary verdict.md old new
	grep -x '\*\*The gate failed:\*\* 1 function grew by more than 5% of the whole profile before, .*' verdict.md
	grep -x '| Function | Total before | Total after | Total change | Self change |' verdict.md
	grep -xF '| operator\|&lt;b&gt; | 20 | 30 | +10.00% | +12.00% |' verdict.md
	[[ $(grep -c '^|' verdict.md) == 3 ]]
	exits 0 fg-diff --fail-above 10 --summary verdict.md old new
	grep -xF '**The gate passed:** no function grew by more than 10% of the whole profile before.' verdict.md
	cp verdict.md earlier
	exits 2 fg-diff --fail-above 5 --summary verdict.md old missing
	cmp verdict.md earlier
	exits 2 fg-diff --fail-above 5 --summary /dev/full old new -o both
	[[ ! -e both ]]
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
