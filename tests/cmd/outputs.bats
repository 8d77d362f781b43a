load ../support/helpers

# No command leaves half a result: on a full disk, at a closed pipe, or when it is killed.

# Each way of writing. The last two write a second file.
WRITERS=(fg-collapse 'fg-collapse --keep-order' 'fg-filter main' 'fg-pivot main' fg-invert
	'fg-group stack' 'fg-diff ../in' 'fg-report -n 99999' 'fg-report --tree --min 0 --format json'
	fg-render 'fg-render --format html' 'fg-render --format pprof' 'fg-view --width 10000'
	'fg-render --cp' 'fg-diff --fail-above 1 --summary summary ../in')

# Each writer makes more of ../in than a pipe holds.
setup() {
	mkdir "$BATS_TEST_TMPDIR/kept" && cd "$BATS_TEST_TMPDIR/kept" || return
	awk 'BEGIN { for (i = 0; i < 500; i++) { printf "main"
		for (j = 0; j < 40; j++) printf ";f%.0f", rand() * 1e9; print " 1" } }' >../in
	old_files
}

old_files() {
	echo old >result
	echo old >summary
	echo 'old->rgb(1,2,3)' >palette.map
}

untouched() {
	[[ $(ls -A) == $'palette.map\nresult\nsummary' && $(cat ./*) == $'old->rgb(1,2,3)\nold\nold' ]] || {
		echo "$writer left:"
		ls -lA
		return 1
	}
}

# fails MESSAGE COMMAND...: with status 2, and the old files untouched.
fails() {
	local status=0
	"${@:2}" 2>../err || status=$?
	[[ $status == 2 && $(tail -n 1 ../err) == *": $1" ]] || {
		echo "${*:2}: status $status: $(<../err)" >&2
		return 1
	}
	untouched >&2
}

# shellcheck disable=SC2086
@test "a full device is an error, and a second file stays as it was" {
	for writer in "${WRITERS[@]}"; do
		fails 'cannot write /dev/full: No space left on device' $writer ../in -o /dev/full
		fails 'cannot write to stdout: No space left on device' $writer <(lines 'main 1') >/dev/full
	done
	fails 'cannot write to stdout: No space left on device' fg-invert --help >/dev/full
	fails 'cannot write /dev/full: No space left on device' \
		fg-diff --fail-above 1 --summary /dev/full ../in ../in -o result
}

# shellcheck disable=SC2086
@test "a limit on the size of files leaves the old ones" {
	for writer in "${WRITERS[@]}"; do
		(ulimit -f 4 && fails 'cannot write result: File too large' $writer ../in -o result)
	done
	(ulimit -f 4 && fails 'cannot write palette.map: File too large' fg-render --cp --width 20000 ../in -o /dev/null)
}

@test "a full disk leaves the old files" {
	unshare -rm mount -t tmpfs none . 2>/dev/null || skip "no file system may be mounted here"
	export -f old_files untouched fails
	# shellcheck disable=SC2016
	unshare -rm bash -ec 'mount -t tmpfs -o size=16k none . && cd "$PWD" && old_files
		for writer; do fails "No space left on device" $writer ../in -o result; done' - "${WRITERS[@]}"
}

# shellcheck disable=SC2086
@test "a closed pipe ends each command quietly, whether or not SIGPIPE is ignored" {
	local signal
	for writer in "${WRITERS[@]}"; do
		for signal in --default-signal=PIPE:141 --ignore-signal=PIPE:2; do
			{ env ${signal%:*} $writer --no-warnings ../in 2>../err || echo $? >../status; } | :
			[[ $(<../status) == "${signal#*:}" && ! -s ../err ]]
			rm ../status
			untouched
		done
	done
}

# shellcheck disable=SC2086
@test "a signal leaves the old files and no draft" {
	local signal signals=(HUP INT TERM) pid status
	# These are known to have files without names.
	[[ $(stat -fc %T .) != @(ext*|xfs|btrfs|tmpfs) ]] || signals+=(KILL)
	mkfifo ../pipe
	for writer in "${WRITERS[@]}"; do
		for signal in "${signals[@]}"; do
			env --default-signal $writer ../pipe -o result 3>&- &
			pid=$! status=0
			exec 5>../pipe # returns once the command reads, which is after it opened its outputs
			cat ../in >&5
			# The first SIGINT only asks it to finish.
			while kill -"$signal" "$pid" && [[ $signal == INT ]]; do sleep 0.01; done 2>/dev/null
			wait "$pid" || status=$?
			exec 5>&-
			((status == 128 + $(kill -l "$signal")))
			untouched
		done
	done
}

@test "without /proc a draft has a name, and still goes" {
	needs_no_sanitizer
	unshare -rm mount -t tmpfs none /proc 2>/dev/null || skip "no file system may be mounted here"
	local hidden=(unshare -rm sh -c 'mount -t tmpfs none /proc && exec "$@"' -) pid
	mkfifo ../pipe
	"${hidden[@]}" fg-invert ../pipe -o result 3>&- &
	pid=$!
	exec 5>../pipe
	compgen -G '.fg-*'
	kill "$pid"
	wait "$pid" || :
	untouched
	lines 'a;b 1' | "${hidden[@]}" fg-invert -o result
	[[ $(<result) == 'b;a 1' ]]
}

@test "a closed stderr does not put warnings into the result, and a closed stdout is an error" {
	lines 'a;b 1' 'bad' | fg-invert -o ../result 2>&-
	[[ $(<../result) == 'b;a 1' ]]
	fails 'cannot write to stdout: Bad file descriptor' bash -c 'exec fg-invert ../in >&-'
	fails 'stdin: Bad file descriptor' bash -c 'exec fg-invert -o result <&-'
}
