load ../support/helpers

# Real recordings of programs/tasks.c, made on the spot and compared with what perf makes of them.

PERIOD=500000

build() {
	needs_perf
	export HOME=$BATS_TEST_TMPDIR # for perf's cache of binaries
	cc -O0 -g -pthread -o tasks "$DATA/programs/tasks.c" "$@"
}

record() {
	perf record -q --no-bpf-event -e cpu-clock:u -c $PERIOD "$@"
}

# knows_tasks FILE: each thread and process has its name and its call chain, and that is nearly all.
knows_tasks() {
	local chain
	for chain in 'worker_1;.*in_thread' 'tasks;.*main;in_child' 'second;.*main;leave;after_exec'; do
		grep -qE "^$chain;spin [0-9]+$" "$1"
	done
	awk '/;(in_thread|in_child|after_exec);spin /{ known += $NF } { all += $NF } END { exit known < 0.8 * all }' "$1"
}

# in_spin: the lines of stdin that end in spin, from its caller on, as perf errs above that.
in_spin() {
	sed -nE 's/;.*;(in_thread|in_child|after_exec)(;spin [0-9]+)$/;\1\2/; /;spin /p' | fg-collapse
}

# agrees_with_text [OPTION]...: perf.data and the text of it give the same lines.
agrees_with_text() {
	perf script --no-inline -F +pid --ns | fg-collapse "$@" | in_spin >theirs
	fg-collapse --no-inline "$@" perf.data | in_spin | diff -u theirs -
	[[ -s theirs ]]
}

@test "threads, fork and exec have their names and chains, and nothing is warned of" {
	build
	local how
	for how in fp dwarf; do
		record --call-graph $how -m 1024 ./tasks 80
		exits 0 fg-collapse perf.data
		knows_tasks out
		err_is
		agrees_with_text
		agrees_with_text --tid
		fg-collapse -j 1 perf.data | cmp - out
		fg-collapse -j 7 perf.data | cmp - out
	done
}

@test "each sample has the labels that perf script prints" {
	build
	record -g --sample-cpu ./tasks 30
	perf script -F comm,pid,tid,cpu,time,period,event,ip,sym --ns | fg-collapse --labels all |
		grep -o '^.*@time=[^;]*' >theirs
	fg-collapse --labels all perf.data | grep -o '^.*@time=[^;]*' | diff -u theirs -
}

@test "with a terminal for stdin and no file, it reads ./perf.data" {
	build
	record -g ./tasks 30
	script -qec 'fg-collapse -o out' /dev/null
	knows_tasks out
}

@test "zstd, pipe mode and folders give what perf script does" {
	build
	local flags
	for flags in -z '-o -' '-z -o -' --threads '--threads -z'; do
		rm -rf perf.data
		# shellcheck disable=SC2086
		record -g -m 4 $flags ./tasks 40 >stream
		[[ ! -s stream ]] || mv stream perf.data
		exits 0 fg-collapse perf.data
		knows_tasks out
		# perf script cannot read a stream of compressed records.
		[[ $flags == '-z -o -' ]] || agrees_with_text --tid
	done
	cp perf.data/data alone
	exits 2 fg-collapse alone
	err_has 'give their folder'
}

@test "several events are several metrics" {
	build
	record -g -e page-faults/period=1/u ./tasks 30
	perf script -F event,period | awk '{ sum[$2] += $1 } END { for (e in sum) print e, sum[e] }' |
		sed 's/: / /' | sort >theirs
	fg-collapse --labels metric perf.data | sed -E 's/^@metric=([^;]*);.* /\1 /' | fg-collapse | diff -u theirs -
	[[ $(wc -l <theirs) == 2 ]]
}

@test "a group's members weigh what perf script says" {
	build
	perf record -q --no-bpf-event -g -c $PERIOD -e '{cpu-clock,task-clock}:Su' ./tasks 40 again
	agrees_with_text --metric cpu-clock
	agrees_with_text --metric task-clock
}

@test "missing frame pointers, a deep stack and no -g each get their remedy" {
	build -fomit-frame-pointer
	record -g ./tasks 60 again
	exits 0 fg-collapse --mark-truncated perf.data
	grep -qE '[0-9]{2}% of stacks stop early, mostly in tasks: record with --call-graph dwarf, or build with -fno-omit-frame-pointer$' err
	grep -qE '^second;\[truncated\];(.*;)?spin ' out

	build
	record --call-graph fp,2 ./tasks 60 again
	exits 0 fg-collapse --mark-truncated perf.data
	err_has kernel.perf_event_max_stack
	grep -qE '^second;\[truncated\];after_exec;spin ' out

	record --call-graph dwarf,8 ./tasks 60 again
	exits 0 fg-collapse perf.data
	err_has 'mostly in tasks: too little of the stack was copied'

	record ./tasks 60 again
	exits 0 fg-collapse perf.data
	err_has '100% of stacks stop early: no callers were recorded; record with -g'
}

@test "a caller that ends in a call that never returns is named, and not what follows it" {
	build
	record -g ./tasks 60 again
	exits 0 fg-collapse perf.data
	grep -qE ';main;leave;after_exec;spin ' out
}

@test "a binary that was rebuilt is named, and gives no names" {
	build
	record -g --no-buildid-cache ./tasks 60 again
	build -O1
	exits 0 fg-collapse perf.data
	err_has 'tasks is not what was recorded (its build id differs), and was not used'
	run ! grep -F 'install its debug' err
	run ! grep -F spin out
}

@test "without a build id, a binary that is newer than the recording is named" {
	build
	record -g --no-buildid ./tasks 60 again
	exits 0 fg-collapse perf.data
	run ! grep -F 'is newer' err
	touch -d tomorrow tasks
	exits 0 fg-collapse perf.data
	err_has 'tasks is newer than the recording, which has no build id for it'
}

# naps_agree: the four sleeps of 50 ms weigh what the times in perf script say.
naps_agree() {
	exits 0 fg-collapse --off-cpu perf.data
	perf script --ns -G -F time,event --show-switch-events | tr -d .: |
		awk '/SWITCH IN/ && out { sum += $1 - out; out = 0 } !/PERF_RECORD/ { out = $1 }
			END { printf "%.0f\n", sum }' >theirs
	awk '{ sum += $NF } END { printf "%.0f\n", sum }' out | diff -u theirs -
	awk '/;main;nap;/ { sum += $NF } END { exit sum < 190e6 }' out
}

@test "--off-cpu gives the time asleep" {
	build
	perf record -q --no-bpf-event -e sched:sched_switch true || skip 'perf may not use tracepoints here'
	perf record -q --no-bpf-event --call-graph dwarf -e sched:sched_switch --switch-events ./tasks nap
	naps_agree
	perf record -q --no-bpf-event --call-graph dwarf -e context-switches -c 1 --switch-events ./tasks nap
	naps_agree
	perf record -q --no-bpf-event -g -e sched:sched_switch ./tasks nap
	exits 2 fg-collapse --off-cpu perf.data
	err_has 'add --switch-events'
}

@test "a recording that perf did not finish gives what was written" {
	build
	setsid perf record -q --no-bpf-event -e cpu-clock:u -c $PERIOD -g -m 1 ./tasks forever 3>&- &
	has_samples() { fg-collapse perf.data 2>/dev/null | grep 'main;forever;spin '; }
	eventually has_samples
	kill -KILL -- -$!
	wait $! || :
	exits 0 fg-collapse perf.data
	err_has 'perf record did not finish it'
	grep -q 'main;forever;spin ' out
}

# start_pipeline [OPTION]...: perf record | fg-collapse, as a job that $! names and Ctrl-C reaches.
start_pipeline() {
	# shellcheck disable=SC2016
	setsid env --default-signal=INT bash -c 'trap : INT
		perf record -q --no-bpf-event -e cpu-clock:u -c "$0" -g -m 1 -o - ./tasks forever | fg-collapse "$@" >out 2>err
		echo $? >status' $PERIOD "$@" 3>&- &
}

@test "Ctrl-C on a pipe keeps the profile" {
	build
	start_pipeline
	eventually test -e started
	kill -INT -- -$!
	wait $!
	[[ $(<status) == 0 ]]
	grep -q 'main;forever;spin ' out
}

@test "--labels time writes samples while perf is still recording" {
	build
	start_pipeline --labels time
	eventually grep -qsE "^@time=[0-9.]+;tasks;.*main;forever;spin $PERIOD$" out
	kill -INT -- -$!
	wait $!
	grep -o '^@time=[0-9.]*' out | cut -d = -f 2 | LC_ALL=C sort -c -n
}
