# shellcheck disable=SC2016 # for the inner shell
load ../support/helpers
load ../support/programs
load ../support/recorder

# Each way in which the kernel says no. The command must then not run.

EPERM=1 EACCES=13 ENOSYS=38

# refused TEXT COMMAND...: which ends in fg-record and its options.
refused() {
	exits 125 "${@:2}" sh -c 'echo it ran >&2'
	err_has "$1"
	[[ $(wc -l <err) == 1 ]]
}

build_filtered() {
	cc "$DATA/programs/filtered.c" -o filtered
}

@test "a seccomp filter" {
	build_filtered
	local number
	for number in $EPERM $ENOSYS; do
		refused 'a seccomp filter forbids perf_event_open' ./filtered "$number" perf_event_open fg-record
	done
}

@test "make demo draws a stored profile where the kernel refuses, and else a recording" {
	build_filtered
	mkdir build
	ln -s "$FG_BUILD/bin" build
	local demo=(env -u MAKEFLAGS make -C "$TESTS_DIR/.." demo BUILD="$PWD/build" COMMANDS=)
	exits 0 ./filtered $EPERM perf_event_open "${demo[@]}"
	err_has 'a seccomp filter forbids perf_event_open'
	grep -qx 'Drawing a stored profile instead.' out
	grep -q '<title>fg_import_perf_script (' build/demo.svg
	exits 0 "${demo[@]}" DEMO_COPIES=10
	run ! grep -x 'Drawing a stored profile instead.' out
	grep -q '<title>fg_collapse_file (' build/demo.svg
}

@test "a command that is held when the recorder is killed goes away, and never runs" {
	build_filtered
	ulimit -c 0
	# cat ends only when no process has the pipe.
	{ ./filtered kill perf_event_open fg-record -o profile touch ran || echo $? >status; } | cat
	[[ $(kill -l "$(<status)") == SYS && ! -e ran ]]
}

@test "without pidfd_open it still sees the command end" {
	build_filtered
	exits 3 ./filtered $ENOSYS pidfd_open fg-record -o profile sh -c 'exit 3'
}

# A test may change no sysctl, so the level is mounted over, and a filter gives its errno.
@test "a paranoid level that forbids all" {
	needs_mounts
	build_filtered
	echo 3 >level
	refused 'kernel.perf_event_paranoid is 3, which forbids all recording: run as root, or set sysctl kernel.perf_event_paranoid=2' \
		unshare -m sh -c 'mount --bind level /proc/sys/kernel/perf_event_paranoid && exec "$@"' - \
		./filtered $EACCES perf_event_open fg-record
}

@test "an event in the kernel, for an ordinary user" {
	needs_paranoid_2
	local event
	for event in cpu-clock:k context-switches; do
		refused "$event: this event is in the kernel, which this user may not sample" \
			as_user "$PUBLIC/fg-record" -e $event
	done
}

@test "too little locked memory, and the limit that it asks for is enough" {
	needs_root
	needs_paranoid_2
	# The outer recording takes what each user is granted beyond the limit.
	local nested=(as_user "$PUBLIC/fg-record" --no-warnings -o /dev/null sh -c 'ulimit -l $0; exec "$@"')
	AS_UID=65533 refused 'too little locked memory' "${nested[@]}" 0 "$PUBLIC/fg-record"
	AS_UID=65533 exits 0 "${nested[@]}" "$(awk '{ print $NF }' err)" "$PUBLIC/fg-record" true
}

@test "too high a rate" {
	local most
	most=$(</proc/sys/kernel/perf_event_max_sample_rate)
	refused 'samples a second: use -F ' fg-record -F $((most + 1))
}

@test "too few descriptors, and the limit that it asks for is enough" {
	mkfifo gate
	exec 8<>gate
	"$SHARES" swarm 200 <gate >said 3>&- 8>&- &
	eventually grep -q ready said
	local limited=(sh -c 'ulimit $0; exec "$@"') record=(fg-record -p $! --duration 0.01 -o profile)
	eventually grep -q '^Threads:.201' /proc/$!/status
	exits 125 "${limited[@]}" "-n $((60 + $(nproc --all)))" "${record[@]}"
	err_has 'too few descriptors: each event needs one for each thread and CPU'
	exits 0 "${limited[@]}" "$(grep -o -- '-n [0-9]*' err)" "${record[@]}"
	exits 0 "${limited[@]}" '-Sn 60' "${record[@]}"
}

@test "no such event" {
	local event
	for event in cylces cylces:u '' ../x:y; do
		refused "no such event: '$event'; give -e one of cycles, instructions," fg-record -e "$event"
	done
	refused 'cpu-clock:x: the modifiers are u for user code' fg-record -e cpu-clock:x
}

@test "a hardware event where there is none" {
	! compgen -G '/sys/bus/event_source/devices/*/events/*cycles' || skip "this machine has them"
	refused 'cycles: this machine cannot sample that event, as most virtual machines cannot: use -e cpu-clock' \
		fg-record -e cycles
}

@test "tracefs is not mounted" {
	needs_mounts
	refused 'tracepoints need tracefs: as root, mount -t tracefs nodev /sys/kernel/tracing' \
		unshare -m sh -c 'mount -t tmpfs none /sys/kernel && exec "$@"' - fg-record -e sched:sched_switch
}

@test "no such process" {
	exits 125 fg-record -p 2147483647
	err_has 'no such process: 2147483647'
}

@test "someone else's process" {
	needs_root
	needs_paranoid_2
	exits 125 as_user "$PUBLIC/fg-record" -p $$
	err_has "process $$ belongs to user 0: record it as that user, or as root"
}
