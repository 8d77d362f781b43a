# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

teardown() {
	[[ -z ${parked:-} ]] || kill "$parked"
}

@test "names stay whole, and wrapped frames and variables are told apart" {
	cat >in <<-'END'
		#0  0x00007f01 in poll () from /lib/libc.so.6

		Thread 2 (Thread 0x7f12 (LWP 34) "pool (1)"):
		#0  0x00007f01 in ?? () from /lib/libc.so.6
		No symbol table info available.
		#1  <signal handler called>
		#2  (anonymous namespace)::wait (s=0x1 ") at x.c:1") at a.cc:5
		        text = "#9 here"
		#3  std::function<void ()>::operator() (this=0x2,
		    n=3)
		    at /usr/include/functional:7
		#4  0x00007f02 in call<void (*)(int)>(int) const ()
		   from /opt/lib (2)/libx.so

		Thread 3 (LWP 35):
		Thread 1 (process 33):
		#0  main () at a.cc:20
	END
	exits 0 fg-collapse in
	out_is 'call<void (*)(int)>;std::function<void ()>::operator();(anonymous namespace)::wait;<signal handler called>;[libc.so.6] 1' 'main 1'
	exits 0 fg-collapse --labels comm,tid --modules --lines --mark-inline in
	out_is '@comm=pool (1);@tid=34;libx.so`call<void (*)(int)>;std::function<void ()>::operator() (/usr/include/functional:7);(anonymous namespace)::wait (a.cc:5)_[i];<signal handler called>;libc.so.6`[unknown] 1' \
		'@tid=33;main (a.cc:20) 1'
	as_saved in --full --lines
}

@test "pstack's backtraces of one thread have no heading, and each counts" {
	lines '#0  0x01 in read () from /lib/libc.so.6' '#1  0x02 in main ()' >once
	cat once once | exits 0 fg-collapse
	out_is 'main;read 2'
	{ head -1 once && cat once; } | exits 0 fg-collapse
	out_is 'main;read 1'
	{ cat once && echo 'Thread 1 (LWP 5):' && cat once; } | exits 0 fg-collapse
	out_is 'main;read 1'
	err_has "left out 1 backtrace under no thread's heading"
}

@test "a backtrace copied from a web page, or rewritten without arguments, is read" {
	lines 'Thread 5 (LWP 5):' '#0 0x01 in ns::f(int) at a.cc:29:10' '#1 0x02 in _start from /bin/app' |
		exits 0 fg-collapse --modules --lines
	out_is 'app`_start;ns::f (a.cc:29:10) 1'
}

@test "missing frames are reported" {
	lines 'Thread 1 (LWP 5):' '#0  f () at a.c:1' '#2  0x02 in g ()' '(More stack frames follow...)' >in
	exits 0 fg-collapse in
	err_has 'in:3: frames are missing before this one'
	err_has 'in:4: gdb left out the outer frames'
	exits 2 fg-collapse --strict in
}

# Starts a program whose two workers and main thread all wait.
park() {
	cc -g -O0 -pthread -D_GNU_SOURCE -o parked "$DATA/parked.c"
	./parked >ready 3>&- &
	parked=$!
	eventually test -s ready
}

# weight_is N PATTERN: of the lines of ./out that match.
weight_is() {
	[[ $(grep -E -- "$2" out | awk '{ sum += $NF } END { print sum + 0 }') == "$1" ]] || {
		cat out
		return 1
	}
}

@test "the real gdb: plain, full and wrapped backtraces agree" {
	command -v gdb >/dev/null || skip "gdb is not installed"
	park
	backtraces() { DEBUGINFOD_URLS='' gdb -nx -batch -p "$parked" "$@" 2>&1 || true; }
	backtraces -ex 'thread apply all bt' >plain
	grep -q '^#0' plain || skip "gdb may not attach here"
	backtraces -ex 'set width 40' -ex 'thread apply all bt full' >full
	for dump in plain full; do
		exits 0 fg-collapse --strict --full --lines --mark-inline "$dump"
		weight_is 3 .
		weight_is 2 '@comm=worker;.*;work \([^;]*parked.c:[0-9]+\);rest \([^;]*\)_\[i\];park '
		weight_is 1 "@tid=$parked;main \([^;]*parked.c:[0-9]+\);park "
	done
}

@test "the real eu-stack, with and without its details" {
	command -v eu-stack >/dev/null || skip "eu-stack is not installed"
	park
	DEBUGINFOD_URLS='' eu-stack -p "$parked" >plain || skip "eu-stack may not attach here"
	exits 0 fg-collapse --strict plain
	weight_is 2 ';work;park[; ]'
	weight_is 1 ';main;park[; ]'
	DEBUGINFOD_URLS='' eu-stack -v -b -p "$parked" >verbose
	exits 0 fg-collapse --strict --full --lines --mark-inline verbose
	weight_is 2 ';parked`work \([^;]*parked.c:[0-9:]+\);parked`rest \([^;]*\)_\[i\];parked`park '
	weight_is 1 "@pid=$parked;@tid=$parked;.*;parked\`main "
}
