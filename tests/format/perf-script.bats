# shellcheck disable=SC2016 # backticks are part of frames
load ../support/helpers

# What perf script prints, from real recordings and from text made up after its faults.

record_spin() {
	needs_perf
	cc -O0 -g -o spin "$DATA/programs/spin.c"
	perf record -q -e cpu-clock:u -c 500000 --sample-cpu -d --user-regs=sp "$@" ./spin
	# The plain model: count the lines of the samples whose own function is inner.
	samples=$(perf script -G -F ip,sym | grep -c ' inner$')
	((samples > 10))
}

# selection_gives FIELDS STACK: with these fields, the samples in inner have a stack like this.
selection_gives() {
	perf script -F "$1" >text
	fg-collapse --strict text >out || :
	local weight=$samples
	[[ $1 != *period* && $1 != +* ]] || weight=$((samples * 500000))
	[[ $1 == *comm* || $1 == +* ]] && local root='io:_Worker_1;'
	grep -qxE "${root:-}$2 $weight" out || {
		echo "-F $1: no ${root:-}$2 $weight in:"
		head out text
		return 1
	}
}

each_selection_gives() {
	local comm ids rest
	for comm in '' 'comm,'; do
		for ids in '' 'tid,' 'pid,tid,cpu,'; do
			for rest in ip,sym period,ip,sym,dso event,ip,sym time,ip,sym,symoff \
				misc,period,event,addr,ip,sym,dso,uregs; do
				[[ $ids || $rest != misc* ]] || rest=${rest#misc,}
				selection_gives "$comm$ids$rest" "$1"
			done
		done
	done
	for rest in +srcline +srccode +insn,+insnlen +pid,+misc,+flags comm,ip,sym,dso,srcline; do
		selection_gives "$rest" "$1"
	done
}

@test "any selection of fields gives the same call chains" {
	record_spin -g
	each_selection_gives '([^;:]*;)?main;outer;inner'
}

@test "any selection of fields gives the same samples without call chains" {
	record_spin
	each_selection_gives inner
}

@test "the width of an id or a name makes no sample a source line" {
	local id head
	for id in 7 42 537 4321 54321 4000000; do
		for head in "$(printf '%5d/%-5d [000] ' $id $id)" "$(printf '%5d [000] ' $id)" "$(printf '%5d ' $id)"; do
			printf '%s\n\t%16x inner\n\t%16x main\n\n' "$head" 4400 4500 "$head" 4400 4500 >text
			exits 0 fg-collapse --strict text
			out_is 'main;inner 2'
			printf '%s %16x %s\n' "$head" 4400 'JS:f /a.js:12' "$head" 4500 'slice[3]' >text
			exits 0 fg-collapse --strict text
			out_is 'JS:f /a.js:12 1' 'slice[3] 1'
		done
	done
	printf '%16s  %16x %s\n' fourteen-chars 4400 'JS:f /a.js:12' | exits 0 fg-collapse --strict
	out_is 'fourteen-chars;JS:f /a.js:12 1'
}

@test "headers, records and nanoseconds change nothing" {
	record_spin -g --switch-events
	perf script | fg-collapse >expected
	perf script --Latency | fg-collapse --labels tid,cpu,comm | fg-group cpu,tid,stack >latency
	perf script | fg-collapse --labels tid,cpu,comm | fg-group cpu,tid,stack | diff -u - latency
	perf script --header -I --ns --show-task-events --show-mmap-events --show-switch-events |
		fg-collapse --strict | diff -u expected -
	# With rounds perf leaves its records unsorted, and may itself lose the names.
	perf script --show-round-events | exits 0 fg-collapse --strict
	[[ $(fg-filter -c '' out) == "$(fg-filter -c '' expected)" ]]
}

@test "source lines are those of the program" {
	record_spin -g
	perf script | exits 0 fg-collapse --lines
	err_has '--lines found no source line: print them with perf script -F +srcline'
	perf script -F +srcline | exits 0 fg-collapse --lines
	grep -qE ';main \(spin.c:2[45]\);outer \(spin.c:1[56]\);inner \(spin.c:(9|10)\) ' out
}

@test "many blocks give the same on any number of threads, from a file or a pipe" {
	local name
	for name in perf-srcline-lines perf-no-callchain perf-fields-no-dso; do
		repeat $((3000 * $(grep -c '' <<<"$(<"$DATA/cases/$name.in")"))) "$(<"$DATA/cases/$name.in")" >in
		awk '{ $NF *= 3000; print }' "$DATA/cases/$name.expected" >expected
		fg-collapse --strict -j 1 in | diff -u expected -
		fg-collapse --strict -j 8 <(cat in) | diff -u expected -
	done
}

# frame_is TEXT NAME: a frame that perf prints so gets this name.
frame_is() {
	printf 'app  1234 1.000000: cycles: \n\t          4005b1 %s\n' "$1" | exits 0 fg-collapse
	out_is "app;$2 1"
}

@test "only a final argument list and its qualifiers leave a name" {
	frame_is 'A::f(int) const &+0x1 (/a)' 'A::f'
	frame_is 'f(void (*)(int)) [clone .isra.0] [clone .cold] (/a)' 'f'
	frame_is 'f()::{lambda(int)#1}::operator()(int) const (/a)' 'f()::{lambda(int)#1}::operator()'
	frame_is 'A::operator<<(int) (/a)' 'A::operator<<'
	frame_is 'A::operator->() const (/a)' 'A::operator->'
	frame_is 'my_operator() (/a)' 'my_operator'
	frame_is 'net/http.(*Client).Do+0x20 (/a)' 'net/http.(*Client).Do'
	frame_is 'StubRoutines (1)+0x20 (/tmp/perf-1.map)' 'StubRoutines (1)'
	frame_is 'f(int)' 'f'
}

@test "a module may hold blanks and parentheses, or be all that is known" {
	frame_is '[unknown] (/opt/My App (x86)/lib,a.so (deleted))' '[lib,a.so]'
	frame_is '[unknown] (/opt/a)b/lib.so)' '[lib.so]'
	frame_is '[unknown] (/lib/libc.so.6+0x1234)' '[libc.so.6]'
	frame_is '(/bin/ls)' '[ls]'
	frame_is '[unknown] ([vdso])' '[[vdso]]'
}

@test "only a JIT map's frames are split at arrows" {
	frame_is 'La/B;::f->La/C;.g(La/D;)V+0x8 (/tmp/perf-1.map)' 'a/B:::f;a/C:.g_[i]'
	frame_is 'LazyCompile:*f /a/b.js:1 (/tmp/perf-1.map)' 'LazyCompile:*f /a/b.js:1'
	frame_is 'P::operator->*+0x8 (/tmp/perf-1.map)' 'P::operator->*'
	frame_is 'f<{a->b}> (/a)' 'f<{a->b}>'
}

@test "names that only look like Java's or like inlining stay whole" {
	frame_is 'Ledger/store.Open (/a)' 'Ledger/store.Open'
	frame_is 'RegExp:-->|x (/tmp/perf-1.map)' 'RegExp:-->|x'
	frame_is 'RegExp::exec->f (/tmp/perf-1.map)' 'RegExp::exec;f_[i]'
}

@test "a banner and perf's own messages are skipped aloud, and name no event" {
	{ lines '$ perf script' 'Warning:' 'Processed 9 events and lost 1 chunks!' '' &&
		cat "$DATA/cases/perf-comm-one-letter.in"; } | exits 0 fg-collapse
	diff -u "$DATA/cases/perf-comm-one-letter.expected" out
	err_has 'stdin:2: neither a sample nor a frame'
}

@test "text cut at either end gives what is whole, aloud" {
	tail -n +3 "$DATA/cases/perf-comm-one-letter.in" | head -c -25 | exits 0 fg-collapse
	out_is '7;unpack 250000' 'z;main;sift 250000'
	err_has 'stdin:1: a frame outside any sample'
	err_has 'stdin:9: the text is cut short within a frame'
}

@test "lost samples are reported with their share" {
	lines 'app 1 1.000000: 5 cycles:' '' 'app 1 1.500000: PERF_RECORD_LOST lost 3' | exits 0 fg-collapse
	out_is 'app 5'
	err_has 'the profiler lost 3 samples (75.0%)'
}

@test "weight in code with no symbol is reported by module" {
	exits 0 fg-collapse "$DATA/cases/perf-unknown-symbols.in"
	err_has '97% of the weight is in code with no symbol (libroute.so.3 73%, ferry 24%)'
}

@test "simpleperf's text has tabs in its header and blanks before its frames" {
	printf 'Render 2\t25/26 [007] 1.500000:\t\t1000 task-clock:u:\n        b3ce\tA::f() (/a.so)\n        a0\tmain (/a.so)\n\n' >in
	exits 0 fg-collapse --tid in in
	out_is 'Render_2-25/26;main;A::f 2000'
}

@test "simpleperf's tracing data are no frames" {
	printf '%b\n' 'app\t25/26 [007] 1.500000: 1 syscalls:sys_enter_read:' '\t            b3ce read (/a.so)' \
		'\ttracing data:' '\t\tfd : 3' '\t\tcount : 512' '' | exits 0 fg-collapse --strict
	out_is 'app;read 1'
}

@test "a branch counts where it was taken" {
	printf 'app  1234 1.000000: 1 branches:u:  %16s from+0x1 (/a) => %16s to+0x0 (/b)\n' 4005b1 4006c0 |
		exits 0 fg-collapse --modules
	out_is 'app;a`from 1'
}

@test "physical addresses and page sizes are no part of a name" {
	printf 'app  1234 1.000000: 1 cycles:  %16s f+0x1%16s%s\n' 4005b1 1f3a000 '' 4005b1 0 ' N/A 4K' 4005b1 '' '' |
		exits 0 fg-collapse
	out_is 'app;f 3'
}

@test "a name that ends like a thread id does not hide the other threads" {
	printf '%s cycles: \n\t          4005b1 f (/a)\n\n' app 'pool 12345' app | exits 0 fg-collapse --strict
	out_is 'app;f 2' 'pool;f 1'
}

@test "the sums of perf record --off-cpu have no time or CPU, and a long wait starts before its stamp" {
	lines 'app 7/8 [001] 10.900000: 700000000 offcpu-time: ' $'\t1 nap (/a)' '' \
		'app 7/8 [000] 18446744069.414584: 5 offcpu-time: ' $'\t2 read (/a)' '' >in
	exits 0 fg-collapse --off-cpu --labels tid,cpu,time in
	out_is '@tid=8;@cpu=1;@time=10.200000;app;nap 700000000' '@tid=8;app;read 5'
	exits 0 fg-collapse --time 10.1,10.5 in
	out_is 'app;nap 300000000'
}

@test "a long wait's process is the id that other samples have as theirs, or else the lower" {
	lines 'app 90/90 1.000000: 1 cycles: ' '' 'app 5/90 2.000000: 1 offcpu-time: ' '' \
		'app 90/6 2.000000: 2 offcpu-time: ' '' 'app 8/7 2.000000: 3 offcpu-time: ' '' \
		'app 7/9 2.000000: 4 offcpu-time: ' '' >in
	exits 0 fg-collapse --off-cpu --labels pid,tid in
	out_is '@pid=7;@tid=8;app 3' '@pid=7;@tid=9;app 4' '@pid=90;@tid=5;app 1' '@pid=90;@tid=6;app 2'
}

@test "an event is one metric on all kinds of core, but not on other PMUs" {
	local pmu
	for pmu in cpu_lowpower armv7_cortex_a7 armv8_pmuv3_0 armv9_cortex_x2 apple_icestorm_pmu arm_dsu_0; do
		lines "a 1 1.000000: 1 $pmu/cycles/: " ''
	done >in
	exits 0 fg-collapse --labels metric in
	out_is '@metric=arm_dsu_0/cycles/;a 1' '@metric=cycles;a 5'
}

# shellcheck disable=SC2016 # Rust's escapes
@test "Rust names lose their escapes and v0 mangling, and keep their hash" {
	local hash=::h0123456789abcdef
	local names=('_$LT$$u5b$T$u5d$$u20$as$u20$a..B$GT$::c'"$hash" 'a::f::_$u7b$$u7b$closure$u7d$$u7d$'"$hash.llvm.7"
		_RINvNtCs54Zmyhi3LOG_4kiln5glaze3mixhEB4_ _RNvCs54Zmyhi3LOG_4kiln4main.llvm.7 _Rinse 'Outer$LT$..x')
	{ lines 'app 1 1.000000: 1 cycles: ' && printf '\t1 %s+0x1 (/a)\n' "${names[@]}" && echo; } >in
	exits 0 fg-collapse in
	out_is 'app;Outer$LT$..x;_Rinse;kiln::main;kiln::glaze::mix::<u8>;a::f::{{closure}}'"$hash.llvm.7;<[T] as a::B>::c$hash 1"
	exits 0 fg-filter --strip generated in
	grep -F 'a::f::{{closure}};' out | grep -F '<[T] as a::B>::c 1'
	exits 0 fg-collapse --no-demangle in
	out_is "app;${names[5]};${names[4]};${names[3]};${names[2]};${names[1]};${names[0]} 1"
}

@test "a deferred call chain completes the samples that end in its cookie" {
	local kernel=$'\tffffffff81000010 schedule+0x1 ([kernel.kallsyms])' cookie=$'\t       b00000006 (cookie) ([unknown])'
	lines 'app 7 1.000001: 1 cycles: ' "$kernel" "$cookie" '' 'app 8 1.000002: 2 cycles: ' "$kernel" "${cookie/6/9}" '' \
		'app 7 1.000003: 4 cycles: ' "$cookie" '' 'app 7 1.000004: DEFERRED CALLCHAIN [cookie: b00000006]' \
		$'\t    7f18fe337fa7 read+0x7 (/lib/libc.so)' $'\t          401010 main+0x7 (/app)' '' >in
	local expected=('app;main;read 4' 'app;main;read;schedule 1' 'app;schedule 2')
	exits 0 fg-collapse in
	out_is "${expected[@]}"
	err_is 'fg-collapse: in: 1 sample has no callers in user code, as the deferred call chain was lost or the recording ended first: record without defer'
	sed -E 's/ 1\.0+[0-9]:/         /; s/ \([[\/].*\)$//' in >fewer-fields
	exits 0 fg-collapse fewer-fields
	out_is "${expected[@]}"
}
