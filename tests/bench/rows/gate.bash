# How often fg-diff's gate fails on real recordings of one program: unchanged, and with a
# regression planted in checksum(). A trial is five runs a side, and no recording is in two trials
# of a row. FG_GATE_TRIALS sets how many there are.
trials=${FG_GATE_TRIALS:-2}
sizes=(0.5 1 2 4) # in percent of the profile
limit=0.25

# record_subject NAME PERMILLE
record_subject() {
	perf record -q -N -B --no-bpf-event -g -F 9999 -o subject.data ./subject "$2"
	fg-collapse --no-warnings subject.data -o "$1.folded"
}

# weight_of FUNCTION NAME: in all the recordings of NAME.
weight_of() {
	fg-filter -c -x "$1" "$2".*.folded
}

# The programs take turns, as the manual advises.
record_trials() {
	local share trial run size
	for run in {1..5}; do record_subject "probe.$run" 0; done
	share=$((10000 * $(weight_of checksum probe) / $(weight_of '.*' probe)))
	for ((trial = 0; trial < trials; trial++)); do
		for run in {1..5}; do
			record_subject "old.$trial.$run" 0
			record_subject "same.$trial.$run" 0
			for size in "${sizes[@]}"; do
				record_subject "$size.$trial.$run" \
					"$(LC_ALL=C awk "BEGIN { print int($size * 1e5 / $share) }")"
			done
		done
	done
}

# gate_trials FLAGS AFTER [LAG]: runs the gate on each trial, against the runs of AFTER from LAG
# trials later. Prints how often it failed, named checksum, and named one of its callers.
gate_trials() {
	local trial status lag=${3:-0} failed=0 found=0 callers=0
	for ((trial = 0; trial + lag < trials; trial++)); do
		status=0
		# shellcheck disable=SC2086 # FLAGS is several words
		fg-diff $1 --before="old.$trial".{1..5}.folded \
			--after="$2.$((trial + lag))".{1..5}.folded >/dev/null 2>verdict || status=$?
		((status < 2)) || { cat verdict >&2 && return 1; }
		failed=$((failed + status))
		! grep -q '^fg-diff: checksum: ' verdict || found=$((found + 1))
		! grep -qE '^fg-diff: (store_records|main|subject): ' verdict || callers=$((callers + 1))
	done
	printf 'failed %d of %d' $failed $((trials - lag))
	[[ $2 == same ]] || printf ', named it %d, a caller %d' $found $callers
	echo
}

# Says what the planted regressions came to.
describe_trials() {
	local size whole before planted=()
	whole=$(weight_of '.*' old) before=$(weight_of checksum old)
	for size in "${sizes[@]}"; do
		planted+=("$((10000 * ($(weight_of checksum "$size") - before) / whole))e-2")
	done
	printf '%-38s %d ms a run, checksum %d%%, planted' 'gate: the subject' \
		$((whole / trials / 5000000)) $((100 * before / whole))
	LC_ALL=C printf ' %.2f%%' "${planted[@]}"
	echo
}

gate_row() {
	local result
	result=$(gate_trials "${@:2}")
	printf '%-38s %s\n' "$1" "$result"
}

if have cc perf; then
	# Unoptimized, every function of the program has a frame.
	cc -O0 -o subject "$BENCH/../data/gate-subject.c"
	record_trials
	describe_trials
	for scaling in '' -n; do
		for percent in 0 $limit 1; do
			gate_row "gate $scaling at $percent%, unchanged" "$scaling --fail-above $percent" same
		done
		gate_row "gate $scaling at $limit%, unchanged, later" "$scaling --fail-above $limit" same 1
		for size in "${sizes[@]}"; do
			gate_row "gate $scaling at $limit%, $size% planted" "$scaling --fail-above $limit" "$size"
		done
	done
fi
