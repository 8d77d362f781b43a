# Loaded by each bats file. A test runs in an empty folder of its own.
bats_require_minimum_version 1.5.0
# A reader that leaves early, such as `head`, `grep -q` or a refusal, must read from <(...) instead.
set -o pipefail

export TESTS_DIR=${BATS_TEST_DIRNAME%/*}
export DATA=$TESTS_DIR/data

# bats notes the call stack before every command, for a quarter of a test's time. Unless it is to
# --trace, have it do so only after a failure.
if ((!${BATS_TRACE_LEVEL:-0})); then
	bats_debug_trap() { trap - DEBUG; }
	bats_error_trap() {
		bats_check_status_from_trap
		bats_capture_stack_trace
		# shellcheck disable=SC2034 # bats reads it
		BATS_DEBUG_LAST_STACK_TRACE_IS_VALID=1
	}
fi

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# lines LINE...: prints each on a line. The command that they are piped to need not read them.
lines() {
	(($#)) || return 0
	if [[ -p /dev/stdout ]]; then (printf '%s\n' "$@") || :; else printf '%s\n' "$@"; fi
}

# repeat COUNT LINE: prints it so often. In `yes | head`, yes would fail the pipeline.
repeat() {
	head -n "$1" < <(yes -- "$2")
}

# exits STATUS COMMAND...: runs it with stdout in ./out and stderr in ./err.
exits() {
	local wanted=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	if ((status != wanted)); then
		echo "$*: status $status, not $wanted"
		cat err
		return 1
	fi
}

# out_is LINE...: ./out has exactly these lines.
out_is() {
	lines "$@" | diff -au - out
}

# err_is LINE...: the same for ./err.
err_is() {
	lines "$@" | diff -au - err
}

# err_has TEXT: ./err holds this text.
err_has() {
	grep -qaF -- "$1" err || {
		echo "stderr lacks: $1"
		cat err
		return 1
	}
}

# collapse_refuses INPUT MESSAGE: fg-collapse writes nothing, and says just this of the file "in".
collapse_refuses() {
	printf %s "$1" >in
	exits 2 fg-collapse in && err_is "fg-collapse: in: $2" && diff -au /dev/null out
}

# eventually COMMAND...: waits for it to succeed. The bound only ends a test that hangs.
eventually() {
	local tries
	for ((tries = 0; tries < 1200; tries++)); do
		"$@" && return
		sleep 0.05
	done
	echo "never happened: $*"
	return 1
}

needs_corpus() {
	[[ -n ${FG_CORPUS:-} ]] || skip "FG_CORPUS is not set"
}

is_sanitized() {
	[[ ${FG_CC:-} == *-fsanitize=* ]]
}

needs_no_sanitizer() {
	! is_sanitized || skip "a sanitizer cannot run so"
}

# user_perf ARGUMENT...: perf, blind to the kernel's addresses as an ordinary user's is. Root's reads
# all of /proc/kallsyms, which takes longer than a short recording.
user_perf() {
	if ((EUID)); then perf "$@"; else setpriv --bounding-set -syslog perf "$@"; fi
}

needs_perf() {
	user_perf record -qBN --no-bpf-event -o "$BATS_TEST_TMPDIR/probe.data" true 2>/dev/null ||
		skip "perf may not record here"
}

needs_recording() {
	local refusal
	refusal=$(fg-record -e cpu-clock:u -o /dev/null true 2>&1) && return
	[[ $refusal == *perf_event_paranoid* || $refusal == *seccomp* ]] || {
		echo "$refusal"
		return 1
	}
	skip "$refusal"
}

# as_saved FILE [OPTION]...: fg-collapse gives the same for FILE with a byte-order mark, a banner,
# CRLF and empty lines.
as_saved() {
	fg-collapse "${@:2}" "$1" >as-written
	{ printf '\xef\xbb\xbf%s\r\n\r\n' 'Profile of the nightly run' && sed 's/$/\r\n\r/' "$1"; } |
		fg-collapse "${@:2}" | diff -au as-written -
}

# by_command_and_module: sums --labels comm --modules by "COMM,MODULE" of the last frame.
by_command_and_module() {
	# shellcheck disable=SC2016
	sed -E 's/^@comm=([^;]*);(.*;)?([^;`]*)(`[^;]*)? ([0-9]+)$/\1,\3 \5/' | fg-collapse --counts 1
}

# kept_weight ARGUMENT...: what fg-filter keeps, of the one metric that is left.
kept_weight() {
	fg-filter --no-warnings -c "$@" | sed 's/.* //'
}
