load ../support/helpers
load ../support/terminal

# fg-record as a command: its outputs, statuses, signals and terminal.

setup_file() {
	export SPIN=$BATS_FILE_TMPDIR/spin
	cc -O1 -g -o "$SPIN" "$DATA/programs/spin.c"
}

teardown() {
	close_terminal
	[[ ! -s pid ]] || kill "$(<pid)" 2>/dev/null || :
}

# record ARGUMENT...: without the kernel's frames, whose names take long to read.
record() {
	fg-record -e cpu-clock:u "$@"
}

# waiter [SETUP]: writes ./waiter, which spins, leaves its id in ./pid, and sleeps until it is ended.
waiter() {
	lines '#!/bin/bash' "${1:-}" "$SPIN" 'echo $$ >pid' 'exec sleep 600 >/dev/null 2>&1' >waiter
	chmod +x waiter
}

@test "record: the ending of -o chooses the format" {
	needs_recording
	local name
	for name in a.html a.svg a.pb.gz a.data a.txt; do
		exits 0 record -o $name -- "$SPIN" 'x<y'
		out_is
		[[ $name == a.svg ]] || fg-collapse --list $name | sed -n 's/^format: *//p' >>formats
		[[ $name == a.svg ]] || fg-filter -q -x inner $name
	done
	lines html pprof perf-data folded | diff -u - formats
	grep -qF "<title>$SPIN x&lt;y</title>" a.html
	grep -qF ">$SPIN x&lt;y</text>" a.svg
	grep -q '<title>spin.inner (' a.svg
	fg-collapse a.html >out
	grep -q @time= out
	grep -qE '^@metric=cpu-clock:u;.*@comm=io: Worker 1;@pid=[0-9]+;@tid=[0-9]+;spin._start;.*spin.main;spin.outer;spin.inner [0-9]+$' a.txt
}

@test "record: without -o it streams timed lines, takes fg-collapse's flags, and leaves stdin to the command" {
	needs_recording
	echo hello | exits 0 record --lines --weight samples --set-label run=7 sh -c "cat; $SPIN"
	grep -qx hello err
	grep -qE '@time=[0-9.]+;@run=7;.*spin.inner \(.*spin.c:[0-9]+\) 1$' out
	run ! grep -v '^@metric=' out
	[[ ! -e profile.html ]]
	exits 0 record -o a.txt echo -o hello
	out_is '-o hello'
}

@test "record: the status is the command's, and the profile is written whatever it is" {
	needs_recording
	exits 3 record -o failed -- sh -c "$SPIN; exit 3"
	grep -q inner failed
	exits 137 record -o killed -- sh -c "$SPIN; kill -KILL \$\$"
	grep -q inner killed
	exits 127 record -o none -- ./missing
	err_has missing
	exits 126 record -o none -- ./failed
	[[ ! -e none ]]
}

@test "record: a picture of no samples says so, in place of an earlier one" {
	needs_recording
	local name
	for name in a.svg a.html a.pb.gz; do
		echo earlier >$name
		exits 1 fg-record -e alignment-faults:u -o $name -- false
		err_has 'no samples'
	done
	grep -qF '<title>[no samples]' a.svg
	fg-collapse a.html >out
	out_is '[no samples] 0'
}

@test "record: a mistake or an output that cannot be written keeps the command from starting" {
	local arguments
	mkdir folder.html
	while IFS='|' read -r arguments message; do
		# shellcheck disable=SC2086
		exits 125 fg-record $arguments touch started
		err_has "$message"
	done <<-'END'
		-o missing/a.html|cannot write missing/a.html: No such file
		-o folder.html|cannot write folder.html: Is a directory
		-o a.png|cannot write a .png file
		-p 1|either a command or -p
		-p 0|--pid: expected process ids
		-F 0|expected a whole number from 1
		--call-graph dwarf,65529|dwarf,BYTES up to 65528
		--call-graph lbr|expected fp, dwarf
		--open -o a.txt|--open needs a picture
	END
	exits 125 fg-record
	err_has 'missing a command'
	[[ ! -e started ]]
}

@test "record: a write that fails is its own failure, and the command still finishes" {
	needs_recording
	exits 125 record -o /dev/full -- sh -c "$SPIN; touch finished"
	err_has 'No space left'
	[[ -e finished ]]
}

@test "record: the command ignores and blocks the signals that it would without it, and has no more files" {
	needs_recording
	local look='grep -E "^Sig(Ign|Blk)" /proc/self/status; ls /proc/self/fd'
	(trap '' HUP && bash -c "$look") >without
	(trap '' HUP && record -o a.txt bash -c "$look") >with
	diff -u without with
}

@test "record: SIGTERM keeps the profile, and leaves the command running" {
	needs_recording
	waiter
	fg-record -e cpu-clock:u -o a.txt ./waiter 2>err 3>&- &
	eventually test -s pid
	kill -TERM $!
	local status=0
	wait $! || status=$?
	((status == 143))
	grep -q inner a.txt
	err_has "the command runs on, as process $(<pid)"
	grep -q '^State:.S' "/proc/$(<pid)/status"
}

@test "record: a closed pipe ends the recording of an idle process quietly" {
	needs_recording
	sleep 600 3>&- &
	echo $! >pid
	record --no-warnings -p $! 2>err | true
	err_is
	kill -0 $!
}

@test "record: after --duration the reader gets its end, and the status is still the command's" {
	needs_recording
	local status=0
	# Not the function, whose shell would hold the pipe open.
	fg-record -e cpu-clock:u --duration 0.05 -- sh -c "$SPIN; until [ -e ended ]; do sleep 0.05; done; exit 4" |
		{ cat >out && touch ended; } || status=$?
	((status == 4))
}

@test "record: on a terminal it writes profile.html, keeps the last, sums up and opens it" {
	needs_recording
	echo earlier >profile.html
	in_terminal "BROWSER='cp -t shown' ; export BROWSER; mkdir shown; fg-record -e cpu-clock:u --open $SPIN"
	shows 'finished 0'
	grep -A 1 ' function$' screen | grep -E '%.* spin.inner$'
	fg-report -n 5 profile.html | grep -o '[^ ]*$' | tail -n +3 >hottest
	grep '[0-9]%' screen | grep -o '[^ ]*$' | diff -u hottest -
	local samples
	samples=$(fg-collapse --keep-order profile.html | wc -l)
	grep -x "fg-record: $samples samples, 0 lost; wrote profile.html" screen
	echo earlier | cmp - profile.html.old
	eventually cmp profile.html shown/profile.html
}

@test "record: Ctrl-C is the command's, and keeps the profile" {
	needs_recording
	waiter
	in_terminal 'fg-record -e cpu-clock:u ./waiter'
	eventually test -s pid
	press C-c
	shows 'finished 130'
	grep -q 'wrote profile.html' screen
	fg-filter -q -x inner profile.html
}

@test "record: Ctrl-C ends the recording of a command that ignores it, which keeps the terminal" {
	needs_recording
	waiter "trap '' INT"
	in_terminal 'fg-record -e cpu-clock:u ./waiter'
	eventually test -s pid
	press C-c
	shows 'wrote profile.html'
	press C-c
	kill "$(<pid)"
	shows 'finished 143'
}

@test "record: Ctrl-C ends the recording of a process, which runs on under its name" {
	needs_recording
	sleep 600 3>&- &
	echo $! >pid
	eventually grep -qx sleep /proc/$!/comm
	in_terminal "sh -c 'echo \$\$ >recorder; exec fg-record -e cpu-clock:u -p $!'"
	# shellcheck disable=SC2016
	eventually sh -c 'ls -l /proc/$(cat recorder)/fd | grep -q perf_event'
	press C-c
	shows 'finished 0'
	grep -qF "<title>sleep ($!)</title>" profile.html
	kill -0 $!
}
