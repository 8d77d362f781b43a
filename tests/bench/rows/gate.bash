# What fg-diff's gate says of real recordings of one program: unchanged, with a fifth more work in
# checksum(), and with half the work in format_records(). A trial is five runs a side, and no
# recording is in two trials of a row. FG_GATE_TRIALS sets how many there are.
trials=${FG_GATE_TRIALS:-2}

# record_subject NAME CHECKING FORMATTING
record_subject() {
	fg-record --no-warnings --lines -F 9999 -o "$1.folded" -- ./subject "${@:2}"
}

# The programs take turns, as the manual advises.
record_trials() {
	local trial run
	for ((trial = 0; trial < trials; trial++)); do
		for run in {1..5}; do
			record_subject "slower.$trial.$run" 120 100
			record_subject "old.$trial.$run" 100 100
			record_subject "same.$trial.$run" 100 100
			record_subject "faster.$trial.$run" 100 50
		done
	done
}

# weight_of FUNCTION: in all the recordings before.
weight_of() {
	fg-filter -c -x "$1" old.*.folded | grep -oE '[0-9]+$'
}

describe_subject() {
	local whole
	whole=$(weight_of '.*')
	printf '%-38s checksum %d%%, format_records %d%%\n' 'gate: the subject' \
		$((100 * $(weight_of checksum) / whole)) $((100 * $(weight_of format_records) / whole))
}

# gate_row AFTER [FLAG]: counts the verdicts of all trials.
gate_row() {
	local trial status failed=0 inconclusive=0 found=0
	for ((trial = 0; trial < trials; trial++)); do
		status=0
		fg-diff "${@:2}" --fail-above 2 --before="old.$trial".{1..5}.folded \
			--after="$1.$trial".{1..5}.folded >/dev/null 2>verdict || status=$?
		((status < 2)) || { cat verdict >&2 && return 1; }
		failed=$((failed + status))
		! grep -q 'the gate is inconclusive' verdict || inconclusive=$((inconclusive + 1))
		! grep -qE '^fg-diff: subject.checksum [^ ]*: ' verdict || found=$((found + 1))
	done
	printf '%-38s of %d: %d failed, %d inconclusive; %d blamed checksum\n' "gate: $*" "$trials" \
		$failed $inconclusive $found
}

if have cc; then
	cc -O2 -g -fno-inline -fno-ipa-cp -o subject "$BENCH/../data/gate-subject.c"
	record_trials
	describe_subject
	for after in slower same faster; do
		gate_row $after
		gate_row $after -n
	done
fi
