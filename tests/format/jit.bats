#!/usr/bin/env bats
# A JIT's code in perf.data: unwinding through it, and names that come while it runs.
# shellcheck disable=SC2016,SC2030,SC2031,SC2094
load ../support/helpers
load ../support/programs

teardown() {
	[[ ! -p input ]] || echo 1<>input
	[[ -z ${MAP-} ]] || rm -f "$MAP"
}

# stream PID LINE...: a pipe's recording of a process whose low addresses are anonymous code.
stream() {
	lines 'format pipe' 'event name=cycles fields=ip,tid,time,chain' \
		"mmap pid=$1 start=0 len=0x1000 pgoff=0 path=//anon" "${@:2}" |
		node "$TESTS_DIR/support/make-perf-data.js"
}

# many_samples PID: more than a pipe and the reader's buffers hold, so that some have been decoded
# once they are written. Markers pad them, as that is quicker than making more.
many_samples() {
	local sample="sample pid=$1 chain=user"
	stream "$1" 'repeat 1500' "$sample,0x100,0x200" "$sample,0x200" \
		"$sample,0x100,0x200$(printf ',user%.0s' {1..250})" round
}

be_the_jit() {
	PID=$BASHPID
	MAP=/tmp/perf-$PID.map
}

@test "stacks go on through JIT code by the rules in its jitdump" {
	needs_x86_64
	PROGRAM=jit-rules.c build -fomit-frame-pointer
	record --call-graph dwarf -k mono ./app
	collapse
	heaviest_is '*;main;run;script_outer;script_inner;builtin'
}

@test "stacks go on through a trampoline of CPython that has neither rules nor a frame pointer" {
	needs_x86_64
	PROGRAM=jit-rules.c build -fomit-frame-pointer
	record --call-graph dwarf ./app python
	collapse
	heaviest_is '*;main;run;\[perf-*.map\];_PyEval_EvalFrameDefault;builtin'
}

@test "Python's jitdump, whose end is written at exit, gives whole stacks with names from a pipe" {
	[[ -x ${FG_RUNTIMES-}/python3 ]] || skip "make runtimes has not fetched Python"
	needs_perf
	cat >app.py <<-'END'
		import os
		def inner(): return sum(range(5000000))
		def outer(): return inner()
		outer()
		open("pid", "w").write(str(os.getpid()))
	END
	PYTHON_PERF_JIT_SUPPORT=1 user_perf record -q -N --no-bpf-event -e cpu-clock:u -c 2000000 \
		--call-graph dwarf -k mono -o - "$FG_RUNTIMES/python3" -S app.py | fg-collapse >out 2>err
	MAP=/tmp/jit-$(<pid).dump
	heaviest_is 'python3;_start;*;py::<module>:*;py::outer:*;py::inner:*'
}

@test "a name as libperf-jvmti writes it is readable, as it is through perf inject and perf script" {
	local written='Lshop/Cart;total(Ljava/util/List;[[IZ)J'
	PROGRAM=jit.c build "-DSECOND=\"$written\""
	record -g -k mono ./app dump
	collapse
	grep -q ';shop\.Cart\.total ' out
	collapse --signatures
	grep -qF ';shop.Cart.total(java.util.List, int[][], boolean) ' out
	collapse --no-demangle
	grep -q ';shop/Cart:total ' out
	perf inject --jit -i perf.data -o injected.data
	fg-collapse injected.data >out
	grep -q ';shop\.Cart\.total ' out
	perf script -i injected.data -F ip,sym >out
	grep -q ' shop\.Cart\.total(' out
}

@test "a forked child is named by its own map, and then by its parent's" {
	lines '100 10 inherited' '200 10 of_parent' >parent
	lines '200 10 of_child' >child
	stream 1 'comm name=app' 'fork pid=2 ppid=1' 'sample chain=user,0x200,0x100' \
		'sample pid=2 chain=user,0x200,0x100' >perf.data
	collapse --perf-map 1=parent --perf-map 2=child
	lines 'app;inherited;of_child 1' 'app;inherited;of_parent 1' | diff -u - out
}

@test "an output that is written at the end waits for a map that is, and is as from a file" {
	be_the_jit
	many_samples "$PID" >perf.data
	map_at_exit() {
		rm -f "$MAP"
		cat perf.data
		printf '100 10 leaf\n200 10 root' >"$MAP"
	}
	map_at_exit | fg-collapse -j 1 >out
	lines ":$PID;root 1500" ":$PID;root;leaf 3000" | diff -u - out
	map_at_exit | fg-render -o piped.html
	fg-collapse --labels time piped.html | sort >piped
	fg-render perf.data -o file.html
	fg-collapse --labels time file.html | sort | cmp - piped
}

@test "a stream takes up names as they are written, and says which it had to do without" {
	be_the_jit
	local sample="sample pid=$PID chain=user,0x100" samples=() sent=0 text
	: >out
	for text in '' '100 10 fir' 'st\n' '100 10 second\n'; do
		[[ -z $text ]] || printf %b "$text" >>"$MAP"
		samples+=("$sample" round round)
		stream "$PID" "mmap pid=$PID start=0x8000 len=0x1000 path=/no/libjvm.so" "${samples[@]}" >all
		tail -c "+$((sent + 1))" all
		sent=$(wc -c <all)
		eventually awk -v want=$((${#samples[@]} / 3)) 'END { exit NR < want }' out
	done | fg-collapse --keep-order >>out 2>err
	printf ":$PID;%s 1\n" "[perf-$PID.map]" "[perf-$PID.map]" first second | diff -u - out
	err_has '50% of stacks lack names: a JVM names its code only at exit'
	err_has "jcmd $PID Compiler.perfmap"
}

@test "a stream says so too if the names came before its last sample" {
	be_the_jit
	local sample="sample pid=$PID chain=user,0x100"
	stream "$PID" "$sample" round round >first
	stream "$PID" "$sample" round round "$sample" round round >all
	: >out
	{
		cat first
		eventually test -s out
		echo '100 10 late' >"$MAP"
		tail -c "+$(($(wc -c <first) + 1))" all
	} | fg-collapse --keep-order >>out 2>err
	printf ":$PID;%s 1\n" "[perf-$PID.map]" late | diff -u - out
	err_has "50% of stacks lack names: process $PID named its code too late for a stream"
}

@test "a map that is written as its container ends is found" {
	unshare -pfm true || skip "namespaces may not be made here"
	mkfifo input pid
	# /proc is still ours, and so tells the pid that we know it by.
	unshare -pfm sh -c 'read -r self rest </proc/self/stat && echo "$self" >pid &&
		mount -t tmpfs none /tmp && read -r line &&
		printf "100 10 leaf\n200 10 root\n" >/tmp/perf-1.map' <>input 3>&- &
	local inside=$! pid
	pid=$(<pid)
	eventually grep -q '^none /tmp ' "/proc/$pid/mounts"
	{
		many_samples "$pid"
		echo >input
		tail --pid="$inside" -s 0.02 -f /dev/null
	} | fg-collapse -j 1 >out
	lines ":$pid;root 1500" ":$pid;root;leaf 3000" | diff -u - out
}
