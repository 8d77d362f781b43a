# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs
load ../support/recorder

# What the recorder samples of a command, and what it leaves alone.

SPLIT=(-e cpu-clock -F 2999 "${SHARES:-}" split 300)

lost_samples() {
	sed -n 's/.* lost \([0-9]*\) samples\? ([0-9.]*%).*/\1/p' err | grep . || echo 0
}

@test "the shares of two threads and a child, with dwarf and with fp" {
	exits 0 fg-record "${SPLIT[@]}"
	shares_are_right
	exits 0 fg-record --call-graph fp "${SPLIT[@]}"
	shares_are_right
}

@test "with fp, a function that has no frame keeps its callers" {
	cc -O2 -fno-omit-frame-pointer "$DATA/programs/frameless.c" -o app
	exits 0 fg-record --call-graph fp -e cpu-clock:u ./app
	local leaf all
	for leaf in 'app`by_leaf;app`leaf' 'app`by_pair;app`upper;app`lower' 'app`by_frame;app`framed'; do
		all=$(weight_of "${leaf##*;} ")
		((all > 0))
		within "$(weight_of "_main;app\`main;$leaf ")" "$all" "$all"
	done
}

@test "an ordinary user gets the same shares, and is told what is missing" {
	needs_paranoid_2
	local mode
	for mode in fp dwarf; do
		exits 0 as_user "$PUBLIC/fg-record" --call-graph $mode "${SPLIT[@]}"
		shares_are_right
		err_has 'only user code is sampled, so time in the kernel is missing: run as root, or set sysctl kernel.perf_event_paranoid=1'
		[[ $(weight_of '^@metric=cpu-clock:u;') == "$(weight_of .)" ]]
	done
}

@test "kernel frames have names, under their callers" {
	needs_kernel_side
	exits 0 fg-record -e context-switches sleep 0.01
	grep -q 'libc[^;]*nanosleep.*\[kernel.kallsyms\]`do_nanosleep' out
}

@test "perf report reads the file, and agrees on each event's total" {
	needs perf
	exits 0 fg-record -e cpu-clock:u -e faults:u -e cpu-clock:u -o x.data "$SHARES" split 60
	perf report -i x.data --stdio --no-children -g none --sort sym -F period,sym >listing 2>err
	err_is
	exits 0 fg-collapse --labels metric --no-inline x.data
	awk '/^# Samples/ { gsub("\047", "", $NF); event = $NF } /^# Event count/ { print event, $NF }' listing |
		diff -u - <(lines "cpu-clock:u $(weight_of metric=cpu-clock:u)" "faults:u $(weight_of metric=faults:u)")
	[[ $(awk '$NF == "heavy" { print $1; exit }' listing) == "$(weight_of '=cpu-clock:u.*;heavy ')" ]]
	perf buildid-list -i x.data >ids
	grep -qx "$(build_id "$SHARES") $SHARES" ids
}

@test "a tracepoint is sampled each time, and perf reads that too" {
	needs perf
	needs_kernel_side
	needs_mounts
	local mounted=(unshare -m sh -c 'mount -t tracefs nodev /sys/kernel/tracing 2>/dev/null; exec "$@"' -)
	"${mounted[@]}" test -d /sys/kernel/tracing/events/sched || skip "there are no tracepoints here"
	exits 0 "${mounted[@]}" fg-record -e sched:sched_process_fork -o x.data "$SHARES" split 1
	exits 0 fg-collapse --labels metric x.data
	[[ $(weight_of '^@metric=sched:sched_process_fork;') == 3 && $(weight_of ';split;.*fork') -ge 1 ]]
	perf report -i x.data --stdio >listing
	grep -q "^# Samples: 3 .*'sched:sched_process_fork'" listing
	exits 125 "${mounted[@]}" fg-record -e sched:nothing true
	err_has "no such event: 'sched:nothing'; /sys/kernel/tracing/available_events lists"
}

@test "no sample is lost while the reader is held up" {
	fg-record -e cpu-clock:u -F 1999 --weight samples sh -c '"$SHARES" deep 500; touch ended' 2>err |
		{ eventually test -e ended && cat >out; }
	# A virtual machine's timer may miss a few, which the kernel calls lost too.
	within "$(lost_samples)" 0 20
	within "$(weight_of descend)" 900 1500
}

@test "what does not fit in the kernel's buffer is counted as lost" {
	exits 0 fg-record -e cpu-clock:u -F 1999 --call-graph dwarf,65528 --weight samples "$SHARES" unread 250
	err_has 'or with less of each stack (--call-graph'
	local lost
	lost=$(lost_samples)
	within "$lost" 100 750
	within $((lost + $(weight_of .))) 450 750
}

@test "a perf.data says that fg-record made it" {
	needs perf
	fg-record --no-warnings -o x.data true
	perf report --header-only -i x.data >out
	grep -qxF "# perf version : fg-record $(fg-record --version | awk '{ print $NF }')" out
}

@test "the command has the signals, limits and descriptors that it would have had" {
	local state='grep -h "^Sig[BI]\|^Max" /proc/self/status /proc/self/limits'
	local start=(env --ignore-signal=HUP --ignore-signal=CHLD --block-signal=USR1)
	ulimit -Sn 200 -Sl 64
	for state in "$state" 'ls /proc/self/fd'; do
		eval '"${start[@]}"' "$state" >alone
		eval '"${start[@]}" fg-record -o profile' "$state" >recorded
		diff -u alone recorded
	done
	exits 7 "${start[@]}" fg-record -o profile sh -c 'exit 7'
}

@test "the command runs on when the recorder is killed" {
	exits 137 fg-record -o profile sh -c 'kill -KILL $PPID; "$SHARES" split 20 && touch ended'
	eventually test -e ended
}

@test "the recording ends with the command, though a child of it lives on" {
	mkfifo gate
	exits 0 fg-record -o profile sh -c 'cat gate >/dev/null 3>&- &'
	: >gate
}

@test "with --wall, a buffer full of stacks costs no thread its state" {
	needs_kernel_side
	exits 0 fg-record --wall -F 1999 --call-graph dwarf,65528 --labels state "$SHARES" unread 150
	err_has ' lost '
	within "$(weight_of '@state=running')" 140000000 450000000
	[[ $(weight_of '@state=') == "$(weight_of .)" ]]
}
