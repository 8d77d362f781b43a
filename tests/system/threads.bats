# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs
load ../support/terminal

# All that runs on several threads, with enough input to keep four at work. `make races` runs this
# file under ThreadSanitizer.

has_thread_sanitizer() {
	[[ ${FG_CC:-} == *-fsanitize=thread* ]]
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	if has_thread_sanitizer && (($(cat /proc/sys/vm/mmap_rnd_bits 2>/dev/null || echo 32) > 28)); then
		setarch -R true || skip "addresses are too random for ThreadSanitizer, and must stay so here"
	fi
}

# alike STATUS FILE COMMAND...: four threads give what one does, from the file and from a pipe.
alike() {
	exits "$1" "${@:3}" -j 1 <"$2"
	cat out err >alone
	exits "$1" "${@:3}" -j 4 <"$2"
	cat out err | cmp alone -
	exits "$1" "${@:3}" -j 4 < <(cat "$2")
	cat out err | cmp alone -
}

# folded COUNT: lines of about 100 bytes that weigh 1, with new frames all the way through.
folded() {
	awk -v count="$1" 'BEGIN { for (i = 0; i < count; i++)
		printf "@tid=%d;@time=%d;app`main;libwork.so`dispatch_the_next_request_%d;handle_a_request_of_kind_%d;read_[k] 1\n",
			i % 3, i / 1000, i % 7, i / 20 }'
}

total_is() {
	[[ $(awk '{ total += $NF } END { print total }' out) == "$1" ]]
}

@test "ThreadSanitizer notices a race" {
	has_thread_sanitizer || skip "this is for make races"
	$FG_CC -pthread -x c -o racy - <<-'END'
		#include <pthread.h>
		#include <stdatomic.h>
		int shared;
		atomic_int written;
		void *run(void *unused) { shared = 1; atomic_store_explicit(&written, 1, memory_order_relaxed); return unused; }
		int main(void) {
			pthread_t thread;
			pthread_create(&thread, 0, run, 0);
			while (!atomic_load_explicit(&written, memory_order_relaxed));
			shared = 2;
			return pthread_join(thread, 0);
		}
	END
	TSAN_OPTIONS=atexit_sleep_ms=0 exits 66 ./racy
	err_has 'data race'
}

@test "each command reads folded text" {
	local command
	{ folded 10000 && echo malformed && folded 10000; } >in
	folded 100 >before
	for command in 'fg-filter -e kind_1 --rename s/_/-/g' 'fg-pivot dispatch' 'fg-invert --keep-order' \
		'fg-group tid,modules,callers' 'fg-diff before -' 'fg-report --tree' 'fg-report --timeline' \
		fg-render 'fg-render --format html' 'fg-render --format pprof' fg-view fg-collapse; do
		# shellcheck disable=SC2086
		alike 0 in $command
	done
	total_is 20000
}

@test "folded text that is mapped, compressed, or in error" {
	folded 100000 >in
	alike 0 in fg-invert
	total_is 100000
	head -n 20000 in | gzip -1 >in.gz
	alike 0 in.gz fg-collapse
	total_is 20000
	head -c -9 in.gz >cut.gz
	alike 2 cut.gz fg-invert
	sed -i '15000s/1$/x/' in
	alike 2 in fg-invert --strict
	err_has 'stdin:15000:'
	exits 2 fg-filter -j 4 main in -o /dev/full
	(ulimit -f 1024 && exits 2 fg-invert -j 4 in -o result)
	err_has 'cannot write result: File too large'
	exits 0 fg-filter -j 4 -q kind_500 in
}

@test "many files" {
	folded 20000 | split -l 100 - part
	gzip parta?
	cp "$DATA/shop.perf.txt" partm.perf
	lines malformed >partn.bad
	alike 0 /dev/null fg-collapse --keep-going --label-from-path 'host=part(.)' part* missing
	err_has 'skipped 2 of 203 files'
	alike 2 /dev/null fg-collapse part*
}

@test "the text of perf script and of DTrace" {
	build
	awk -v app="$PWD/app" -v spin="$(address_of app spin)" 'BEGIN { for (i = 0; i < 20000; i++)
		printf "app %d 1.%06d: 1 cycles:\n\t%s spin (%s)\n\t1 f%d (/lib/x.so)\n\n", i % 5, i, substr(spin, 3), app, i / 20 }' >in
	alike 0 in fg-collapse --inline --lines
	total_is 20000
	grep -qF chain.c out
	alike 0 in fg-collapse --labels all
	awk 'BEGIN { for (i = 0; i < 30000; i++)
		printf "\n              app`f%d+0x1\n              app`main+0x2\n                1\n", i / 20 }' >in
	alike 0 in fg-collapse
	total_is 30000
}

# Eight programs come into use one after the other, among the kernel, a module and a JIT.
@test "perf.data is unwound and named while its programs load" {
	needs_x86_64
	build -fomit-frame-pointer
	local pid format spin back
	spin=$(address_of app spin) back=$(return_into outer)
	lines 'f0000 T _text' 'f0100 T schedule' 'f0200 T _etext' $'f8000 t play\t[snd]' >kallsyms
	lines '50000 100 jitted' >map
	lines 'mmap kernel start=0xf0000 pgoff=0xf0000 path=[kernel.kallsyms]_text' \
		'mmap kernel start=0xf8000 path=/snd.ko' 'mmap start=0x50000 path=//anon' >script
	for pid in {1..8}; do
		cp app "app$pid"
		lines "comm pid=$pid name=app" "mmap pid=$pid start=0 len=0x10000 path=$PWD/app$pid"
		awk -v pid="$pid" -v spin=$((spin)) -v back="$back" 'BEGIN { for (i = 0; i < 500; i++) {
			printf "sample pid=%d r7=0x7f000 r8=%d s0=%s\n", i % pid + 1, spin + i % 64, back
			printf "sample abi=0 chain=kernel,%d,0xf0110,user,%d\n", 1015808 + i, 327680 + i % 256
			if (i % 100 == 0) print "round" } }'
	done >>script
	for format in format 'format pipe zstd=1'; do
		make_up "$format" "$(<script)"
		alike 0 perf.data fg-collapse --lines --kallsyms kallsyms --perf-map 1=map
		total_is 8000
		grep -q 'outer .*;spin ' out
		grep -q '^app;jitted;schedule;play ' out
	done
	alike 0 perf.data fg-collapse --labels all --kallsyms kallsyms --perf-map 1=map
	head -c -100 perf.data >cut.data
	alike 2 cut.data fg-collapse --strict --kallsyms kallsyms --perf-map 1=map
}

# The enumerators make .debug_info large enough to be expanded beside the other sections.
@test "large DWARF is expanded, and its units are read, side by side" {
	needs_x86_64
	local unit flags
	for unit in {1..6}; do
		{ echo "enum { $(seq -s, -f 'e%g' 32000) } used$unit;" &&
			sed "s/outer/outer$unit/" "$DATA/programs/first-byte.c"; } >"$unit.c"
	done
	for flags in -gz -gsplit-dwarf; do
		cc -O1 -g "$flags" -shared -fPIC ./[1-6].c -o app
		make_up 'comm name=app' "mmap start=0 len=0x10000 path=$PWD/app" "$(nm -St d app | awk '
			$4 ~ /^outer/ { start[units++] = $1; size = $2 }
			END { for (i = 0; i < 12000; i++) printf "sample abi=0 chain=user,%d\n%s",
				start[i % units] + int(i / 200) % size, i % 200 ? "" : "round\n" }')"
		alike 0 perf.data fg-collapse --lines
		total_is 12000
		[[ $(grep -o 'outer[1-6] .*;middle .*;inner ' out | cut -c 6 | sort -u | xargs) == '1 2 3 4 5 6' ]]
	done
}

@test "a real recording of several processes" {
	build -fomit-frame-pointer
	record --call-graph dwarf sh -c './app & ./app thread & ./app vdso & ./app signal; wait'
	alike 0 perf.data fg-collapse --lines
	grep -q ';outer ' out
}

@test "fg-view takes keys while it reads and builds" {
	local keys
	mkfifo in
	in_terminal 'fg-view -j 4 --window 15 in'
	exec 5>in
	for keys in j i Tab Tab Tab i; do
		folded 10000 >&5
		press "$keys"
	done
	lines '@time=20;last_of_all 1000000' >&5
	shows last_of_all
	exec 5>&-
	eventually screen_lacks reading
	press q
	shows 'finished 0'
}

@test "fg-view quits while it reads" {
	folded 10000 >in
	in_terminal 'while cat in; do :; done | fg-view -j 4'
	shows 'all  total'
	press q
	shows 'finished 0'
}

@test "the recorder beside its reader, until the command ends and until it is stopped" {
	needs_recording
	PROGRAM=shares.c build
	exits 0 fg-record -j 4 --wall ./app split 100
	grep -q 'app`heavy' out
	exits 0 fg-record -o x.data sh -c './app split 50; kill -INT $PPID'
	exits 0 fg-collapse x.data
	grep -q heavy out
}

@test "the chunks of a JFR recording" {
	node "$TESTS_DIR/support/make-jfr.js" <"$TESTS_DIR/fuzz/jfr-seed.json" >chunk
	for _ in {1..200}; do cat chunk; done >in
	alike 0 in fg-collapse --metric wall
	total_is 800
	alike 0 in fg-collapse --labels all
}
