# shellcheck disable=SC2016 # backticks are part of frames
load ../support/helpers
load ../support/manual

# fg-record --wall on programs/waits.c, against the times that the program measured itself.

setup_file() {
	cc -O0 -g -pthread -o "$BATS_FILE_TMPDIR/app" "$DATA/programs/waits.c"
}

start() {
	needs_recording
	cp "$BATS_FILE_TMPDIR/app" .
}

needs_kernel_stacks() {
	((EUID == 0 || $(</proc/sys/kernel/perf_event_paranoid) < 2)) || skip 'the kernel may not be sampled here'
}

# as_user: fg-record --wall on ./app without privileges, to ./lines; ./err has its times.
as_user() {
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip 'perf_event_paranoid is not 2'
	local drop=()
	((EUID)) || drop=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	# By descriptors, as that user may not search the folders above.
	"${drop[@]}" /proc/self/fd/5 --wall -- /proc/self/fd/6 5<"$(command -v fg-record)" 6<app >lines 2>err
}

# measured NAMES: the sum of the program's own figures of those names, in ./measures.
measured() {
	awk -v names="^($1)\$" '$1 ~ names { sum += $3 } END { printf "%.0f\n", sum }' measures
}

# unqueued NAMES: their time but for that spent waiting for a CPU.
unqueued() {
	echo $(($(measured "$1") - $(measured "($1)-queued")))
}

# recorded NAME PATTERN: the weight in ./lines that matches, of the thread that measured NAME.
recorded() {
	grep "@tid=$(awk -v name="$1" '$1 == name { print $2 }' measures);" lines |
		awk -v pattern="$2" '$0 ~ pattern { sum += $NF } END { printf "%.0f\n", sum }'
}

# near GOT WANTED [UP_TO]: within 10%.
near() {
	echo "got $1, wanted $2${3:+ to $3}"
	(($2 > 0 && $1 * 10 >= $2 * 9 && $1 * 10 <= ${3:-$2} * 11))
}

# tiles: in ./lines, each span of a thread starts where the one before ends.
tiles() {
	sed -E 's/.*@tid=([0-9]+);.*@time=([0-9]+)\.([0-9]{6});.* ([0-9]+)000$/\1 \2\3 \4/' lines | sort -k1,1n -k2,2n |
		awk '$1 == tid && $2 != end { print "gap or overlap at", $0; bad = 1 } { tid = $1; end = $2 + $3 }
			END { exit bad || NR < 100 }'
}

@test "spinning, sleeping and a lock get their times, stacks and states; recipe: where did it wait?" {
	start
	needs_kernel_stacks
	follow 'Where did it wait?'
	cp out measures
	grep -A 1 '%.*app`nap$' out | grep -q 'app`\(take_lock\|hold_lock\)$'
	grep -q 'app`nap (.*fill="#92bff2"' wall.svg

	fg-collapse --labels tid,time wall.data >lines
	tiles
	# Stolen time has no samples, so it may not get the stack.
	near "$(recorded spin '=running;.*;main;measure;spin[; ]')" "$(measured spin-cpu)" "$(unqueued spin)"
	near "$(recorded spin '=(running|preempted);.*;main;measure;spin[; ]')" \
		"$(measured 'spin-(cpu|queued)')" "$(measured spin)"
	near "$(recorded nap '=blocked;.*;main;measure;nap;')" "$(measured nap)"
	near "$(recorded take_lock '=blocked;.*;main;measure;take_lock;')" "$(measured take_lock)"
	fg-collapse --metric cpu-clock wall.data | grep -q ';spin '
}

@test "an ordinary user gets the times by thread and state, and is told of the setting" {
	start
	as_user
	cp err measures
	tiles
	near "$(recorded spin '=running;')" "$(unqueued spin)"
	near "$(recorded nap '=blocked;.blocked. ')" "$(measured 'nap|meet|take_lock')"
	grep 'waits with no stack.*kernel.perf_event_paranoid' err
}

@test "two spinners on one core are preempted for half of their time, or more on a busy machine" {
	start
	fg-record --wall --call-graph fp -- ./app rivals >lines 2>measures
	local name
	for name in first second; do
		near "$(recorded $name =preempted)" "$(measured $name-queued)"
		near "$(recorded $name =running)" "$(unqueued $name)"
		(($(recorded $name =preempted) * 10 >= $(measured "$name-(cpu|queued)") * 4))
	done
}

@test "a wait shows before it ends, also one that began before the recording" {
	start
	mkfifo input
	./app stuck <input 3>&- &
	local app=$!
	exec 7>input
	fg-record --wall -p $app >lines 2>err 3>&- 7>&- &
	local recorder=$!
	eventually grep -q "@tid=$app;.*@state=blocked;" lines
	exec 7>&-
	wait $app
	wait $recorder
}

@test "recipe: charge kernel time to your own code" {
	start
	needs_kernel_stacks
	fg-record -e cpu-clock -o perf.data -- ./app kernel >measures
	fg-collapse --modules perf.data | grep -q 'read_zeros;.*;\[kernel'
	follow 'Charge kernel time to your own code'
	run ! grep -F '[kernel' user.folded
	fg-report -n 1 user.folded | grep 'libc.*read'
	grep -m 1 'app`' out | grep read_zeros
}
