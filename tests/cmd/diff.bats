load ../support/helpers
load ../support/runs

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
