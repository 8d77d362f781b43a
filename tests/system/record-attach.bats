# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers
load ../support/programs
load ../support/recorder

# fg-record -p. A subject waits until descriptor 8 of the test is closed.

# start_subject NAME ARGUMENT...: sets $subject. What it prints goes to ./NAME.
start_subject() {
	[[ -p gate ]] || { mkfifo gate && exec 8<>gate; }
	"$SHARES" "${@:2}" <gate >"$1" 3>&- 8>&- &
	subject=$!
	eventually grep -q ready "$1"
}

# The recorder starts its second thread once it has attached.
has_attached() {
	local threads=(/proc/"$1"/task/*)
	((${#threads[@]} > 1))
}

# record_to_the_end OPTION...: to ./out and ./err.
record_to_the_end() {
	fg-record "$@" >out 2>err 3>&- 8>&- &
	eventually has_attached $!
	exec 8>&-
	wait $!
}

@test "it follows a thread that was there, a later one and a child, until the process ends" {
	start_subject said later 300
	record_to_the_end -e cpu-clock:u -F 2999 -p "$subject"
	shares_are_right
}

@test "each process is recorded once, however often and by whichever thread it is given" {
	start_subject first later 100
	local first=$subject threads=(/proc/"$subject"/task/*)
	start_subject second later 100
	record_to_the_end -e cpu-clock:u -p "$first" -p "${threads[0]##*/},${threads[1]##*/}" -p "$subject"
	within "$(weight_of "@pid=$first;.*light")" 25000000 45000000
	within "$(weight_of "@pid=$subject;.*light")" 25000000 45000000
}

@test "threads that start while it attaches are neither missed nor counted twice" {
	needs_kernel_side
	start_subject said swarm 400
	record_to_the_end -e context-switches --call-graph fp -p "$subject"
	wait "$subject"
	grep nanosleep out | fg-group tid | sed 's/.*;//' | sort >recorded
	grep -v ready said | sort >switched
	diff <(cut -d ' ' -f 1 recorded) <(cut -d ' ' -f 1 switched)
	# A thread may be woken before it has left, and be preempted in a nap or between two.
	paste recorded switched | awk '$2 < 5 || $2 > $4 { print; wrong = 1 } END { exit wrong || NR < 100 }'
}

@test "the file vouches for what was mapped before" {
	needs perf
	start_subject said later 40
	record_to_the_end -e cpu-clock:u -p "$subject" -o x.data
	perf buildid-list -i x.data >ids
	grep -qx "$(build_id "$SHARES") $SHARES" ids
	perf report -i x.data --stdio --no-children -g none --sort comm,sym >listing
	grep -q 'shares .* light' listing
}

@test "after --duration the process is as it was" {
	start_subject said later 1
	exits 0 fg-record -p "$subject" --duration 0.05 -o x.data
	grep -q '^State:.S' "/proc/$subject/status"
	exec 8>&-
	wait "$subject"
}
