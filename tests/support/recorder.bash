# shellcheck disable=SC2016 # a backtick follows a module
# For tests of the recorder. Its subjects and a copy of fg-record lie where any user can run them.

setup_file() {
	PUBLIC=$(mktemp -d /tmp/fg-test.XXXXXX)
	export PUBLIC SHARES=$PUBLIC/shares
	chmod 755 "$PUBLIC"
	cp "$(command -v fg-record)" "$PUBLIC"
	cc -O1 -g -fno-omit-frame-pointer -pthread -Wl,--build-id "$DATA/programs/shares.c" -o "$SHARES"
	chmod a+rx "$PUBLIC"/*
}

teardown_file() {
	rm -rf "$PUBLIC"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
	needs_recording
}

# as_user COMMAND...: as an ordinary user, who is AS_UID or nobody if we are root.
as_user() {
	local id=${AS_UID:-65534} become=()
	((EUID)) || become=(setpriv --reuid "$id" --regid "$id" --clear-groups)
	(cd / && HOME=/ "${become[@]}" "$@")
}

needs_root() {
	((EUID == 0)) || skip "this needs root"
}

needs_kernel_side() {
	fg-record -e cpu-clock:k -o /dev/null true 2>/dev/null || skip "the kernel may not be sampled here"
}

needs_paranoid_2() {
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "perf_event_paranoid is not 2"
}

needs_mounts() {
	unshare -m true 2>/dev/null || skip "a test may not have mounts of its own here"
}

# weight_of REGEX: of the lines of ./out that match.
weight_of() {
	awk -v wanted="$1" '$0 ~ wanted { sum += $NF } END { printf "%.0f\n", sum }' out
}

# within VALUE LOW HIGH
within() {
	(($1 >= $2 && $1 <= $3)) || {
		echo "$1 is not from $2 to $3"
		cat err
		return 1
	}
}

# shares_are_right: ./out is of "shares split", or "shares later".
shares_are_right() {
	local all
	all=$(weight_of .)
	within $((1000 * $(weight_of '`light[; ]') / all)) 280 320
	within $((1000 * $(weight_of '`heavy[; ]') / all)) 680 720
	# The child's half has its callers.
	within $((1000 * $(weight_of '`main;shares`split;shares`heavy[; ]') / all)) 330 370
}
