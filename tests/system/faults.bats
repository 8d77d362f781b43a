# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs

# Memory, threads and descriptors that run out. faults/sweep says what must then happen, and how to
# sweep more thoroughly.

SEEDS=$TESTS_DIR/fuzz/seeds

setup_file() {
	export STARVE_LIBRARY=$BATS_FILE_TMPDIR/starve.so STARVE_SEEN=$BATS_FILE_TMPDIR/seen
	export MADE=$BATS_FILE_TMPDIR/seeds
	! is_sanitized || return 0
	cc -D_GNU_SOURCE -O1 -shared -fPIC "$TESTS_DIR/faults/starve.c" -o "$STARVE_LIBRARY" -ldl
	node "$TESTS_DIR/fuzz/make-seeds.js" "$MADE"
}

setup() {
	needs_no_sanitizer
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
}

# survives COMMAND...: on one thread, unless it asks for more.
survives() {
	"$TESTS_DIR/faults/sweep" "$1" -j 1 -o result "${@:2}"
}

# Two metrics, labels, source lines, recursion and a malformed line.
write_folded() {
	lines 'int main(void)' '{' '	parse();' '}' >a.c
	lines '@metric=cycles;@comm=app;@pid=1;@tid=1;@time=1;app`main (a.c:3);parse;parse;vmlinux`read (fs.c:9)_[k] 5' \
		'@metric=cycles;@comm=app;@pid=1;@tid=2;@time=2.5;app`main (a.c:2);draw<int>;0x1f 3.5' \
		'@metric=bytes;@unit=bytes;@time=3;app`main (b.c:1);größe;malloc 4096' 'malformed' >in
	sed 's/ 5$/ 50/' in >slower
}

# More than a block for each of three threads.
write_large() {
	seq -f 'main;parse;read_some_more_of_the_input;f%03g 1' 999 >piece
	for _ in {1..20}; do cat piece; done >large
}

@test "the sweep notices a result that lacks a part" {
	cc -x c -o careless - <<-'END'
		#include <stdio.h>
		#include <stdlib.h>
		int main(void) {
			void *volatile needed = malloc(1), *volatile name = malloc(1);
			if (!needed) return fputs("out of memory\n", stderr), 2;
			FILE *result = fopen("result", "w");
			return result ? fputs(name ? "name" : "?", result) < 0 : (perror("result"), 2);
		}
	END
	FG_SWEEP=new run -1 "$TESTS_DIR/faults/sweep" ./careless
	[[ $output == 'STARVE=2 (careless): status 0: '* ]]
}

@test "each importer" {
	local file
	for file in "$SEEDS"/{bpftrace,chrome-trace,cpuprofile,dtrace,folded,gdb,jstack,macos-sample}/* \
		"$SEEDS"/{perf-script,speedscope,vsprof,vtune}/* "$MADE"/pprof/* "$DATA"/xctrace.xml \
		"$DATA"/cases/perf-{srcline-lines,several-events}.in "$DATA"/html/version-1-differential.html; do
		[[ $file == */other-maps ]] || survives fg-collapse --full --lines "$file"
	done
}

@test "the importers of Java, Firefox, call graphs, heaps and pictures" {
	local file
	node "$TESTS_DIR/support/make-jfr.js" <"$TESTS_DIR/fuzz/jfr-seed.json" >jfr
	python3 -m cProfile -o pstats /dev/null
	for file in jfr pstats "$SEEDS"/{async-html,bcc,callgrind,dhat,firefox,heapprofile,heaptrack,massif,svg}/*; do
		survives fg-collapse --full --lines --labels time "$file"
	done
}

@test "made-up recordings of perf and simpleperf" {
	local name options=(--kallsyms "$SEEDS/kallsyms/modules" --perf-map "1=$MADE/jit/dump")
	for name in stack-pipe events-zstd-1 records-simpleperf-0 symbols-simpleperf-2-zstd-1; do
		survives fg-collapse --full --mark-truncated "${options[@]}" "$MADE/perf-data/$name"
	done
	survives fg-collapse --off-cpu --perf-map 1="$SEEDS/jit/map" "$MADE/perf-data/waits-file"
	gzip <"$MADE/perf-data/tasks-file" >tasks.gz
	survives fg-collapse --list tasks.gz
}

@test "symbols, inlined frames and unwinding" {
	build -fomit-frame-pointer -gz
	make_up_spin
	survives fg-collapse --lines perf.data
	grep -q 'outer .*;spin ' result
	survives fg-report --by line perf.data
	STARVE_SEEN='' survives fg-collapse -j 3 perf.data
	FG_SWEEP=files survives fg-collapse --lines perf.data
	printf 'app 1 1.0: 1 cycles:\n\t%x outer (%s)\n\n' "$(($(return_into outer) - 1))" "$PWD/app" >text
	survives fg-collapse --inline text
	build -fno-asynchronous-unwind-tables -fno-unwind-tables
	make_up_spin
	survives fg-collapse --no-inline perf.data
}

@test "symbols in other files" {
	needs xz dwz
	build -gdwarf-4
	make_up_spin
	cp app other
	dwz -m shared.debug -M shared.debug app other
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all --add-gnu-debuglink=app.debug app
	survives fg-collapse --lines perf.data
	xz app.debug
	objcopy --add-section .gnu_debugdata=app.debug.xz app
	survives fg-collapse perf.data
}

@test "split units, sections in zstd, a module's DWARF and a tarball" {
	needs dwp bzip2
	build -gdwarf-4 -gsplit-dwarf
	objcopy --compress-debug-sections=zstd app || :
	make_up_spin
	survives fg-collapse --lines perf.data
	grep -q ';middle ' result
	dwp -o app.dwp app-chain.dwo
	rm app-chain.dwo
	survives fg-collapse --lines perf.data
	grep -q ';middle ' result
	rm app.dwp
	survives fg-collapse perf.data

	build
	install -D app "app-copy/$(build_id app)/elf"
	tar -cjf archive.tar.bz2 app-copy
	make_up_spin "mmap start=0 len=0x10000 path=/gone/app build_id=$(build_id app)"
	survives fg-collapse --symfs archive.tar.bz2 perf.data
	grep -q ';middle;' result
	FG_SWEEP=files survives fg-collapse --symfs archive.tar.bz2 perf.data

	build -c
	make_up 'format release=0.1' "mmap kernel start=0xf8000 len=0x1000 pgoff=0 path=$PWD/snd.ko" \
		"sample abi=0 chain=kernel,$((0xf8000 + $(return_into outer) - 1))"
	mv app snd.ko
	survives fg-collapse --lines perf.data
	grep -q ';middle ' result
}

@test "fg-collapse's other files and flags" {
	write_folded
	zstd <in | gzip >in.zst.gz
	iconv -f UTF-8 -t UTF-16 in >in.utf16
	lines in.zst.gz missing in.utf16 >list
	survives fg-collapse --files-from list --keep-going --set-label a=b --label-from-path 'kind=\.(\w+)'
	FG_SWEEP=files survives fg-collapse --keep-going in slower
	survives fg-collapse --signatures --proguard "$SEEDS/proguard/mapping" "$SEEDS/perf-script/android"
	survives fg-collapse --format perf-script --labels all --relative-time "$DATA/shop.perf.txt"
	survives fg-collapse --time-bucket 1 --per-frame 2 --cpu-freq 1e9 "$DATA/cases/perf-several-events.in"
	survives fg-collapse --meta "$SEEDS/option-files/meta" --labels comm "$DATA/shop.perf.txt" --cpu-freq 1e9
}

@test "the transforms" {
	write_folded
	survives fg-filter -f "$SEEDS/option-files/patterns" -e ö --label metric=.+ --rename 's/(a)/\1\1/g' \
		--strip templates,hex --hide-frame x --show-from m --prune r --fold-recursion=all --min-weight 1% in
	survives fg-filter -c main in
	survives fg-filter mian in
	survives fg-filter --keep-frame mian in
	survives fg-pivot parse in
	survives fg-invert --keep-order in
	survives fg-group --roles "$SEEDS/option-files/roles" role,thread,module,line,modules,callers in
	survives fg-diff -ns in slower
	survives fg-diff --before=in{,,} --after=slower{,,} --fail-above 1 --summary summary
	lines 'main (/old/m.c:1);'{a,b,c,d,e}' (/old/m.c:5) 100' >built
	sed 's|/old/|/new/|g; /;a /s/100/200/; /;b /s/100/50/' built >rebuilt
	survives fg-diff -n --before=built{,,} --after=rebuilt{,,} --fail-above 1 --summary summary
}

@test "the views" {
	write_folded
	fg-diff --no-warnings in slower >differential
	fg-pivot --no-warnings parse in >butterfly
	survives fg-report --ratio bytes/cycles --budget main=1% in
	survives fg-report --tree --format json butterfly
	survives fg-report --format markdown differential
	survives fg-report --timeline=1 in
	survives fg-report --annotate main in
	survives fg-report --by line in
	cp "$SEEDS/option-files/palette-map" palette.map
	fg-render --no-warnings --cp in >/dev/null
	survives fg-render --cp --minwidth 1% --nameattr "$SEEDS/option-files/nameattr" in
	survives fg-render --reverse differential
	survives fg-render --sort weight butterfly
	survives fg-render --format html in
	lines 'main (in:1);f (/etc/passwd:1);g (none.c:1);h (differential:9999) 1' >positions
	survives fg-render --format html --embed-source --source-dir . positions
	survives fg-render --format pprof in
	survives fg-view --search parse in
	survives fg-view --merge-lines --search main positions
	survives fg-view --tab top differential
	survives fg-view --help
}

@test "a table of instructions" {
	needs_x86_64
	PROGRAM=hot-loop.c build -O2 -fno-plt
	make_up "mmap start=0 len=0x10000 path=$PWD/app" "sample abi=0 chain=user,$(address_of app churn),$(return_into main)"
	survives fg-report --annotate app --asm perf.data
}

@test "the library" {
	write_folded
	"$TESTS_DIR/faults/sweep" "$FG_BUILD/faults/library" in result
}

@test "threads that cannot start, or that have no memory" {
	write_large
	survives fg-invert -j 3 large
	survives fg-collapse -j 3 large piece piece
}

@test "under ulimit -v" {
	write_large
	local command
	for command in fg-collapse 'fg-filter main' fg-render 'fg-render --format html' fg-report; do
		# shellcheck disable=SC2086
		FG_SWEEP=caps survives $command -j 3 large
	done
	build -fomit-frame-pointer
	make_up_spin
	FG_SWEEP=caps survives fg-collapse --lines perf.data
}

# The event never happens, so that each run gives the same.
@test "recording a command and a process" {
	needs_recording
	survives fg-record -e emulation-faults:u true
	FG_SWEEP=files survives fg-record -e emulation-faults:u true
	mkfifo gate
	exec 8<>gate
	cat <gate >/dev/null 3>&- 8>&- &
	eventually grep -qx cat /proc/$!/comm
	survives fg-record -e emulation-faults:u --duration 0.001 -p $!
}
