# fg-record beside other recorders, on the Python workload at 1,999 Hz with DWARF stacks.
# FG_RECORD_SECONDS is the long run of the test for growth; 0 leaves that out.
python=$(python3 -c 'import sys; print(sys.executable)')
workload=("$python" "$BENCH/workload.py")
long_run=${FG_RECORD_SECONDS:-100}
fg_record=(fg-record -F 1999 --call-graph 'dwarf,16384')

# under NAME RECORDER...: adds to NAME.runs the program's seconds, those from its end to the
# recorder's, and the peak KiB of the larger of the two.
under() {
	command time -f %M -o peak "${@:2}" "${workload[@]}" modules 120 >/dev/null 2>"$1.err" || {
		cat "$1.err" >&2
		return 1
	}
	local ended=${EPOCHREALTIME/,/.}
	LC_ALL=C awk -v ended="$ended" -v peak="$(<peak)" '{ print $1, ended - $2, peak }' worked >>"$1.runs"
}

# median NAME COLUMN
median() {
	cut -d ' ' -f "$2" "$1.runs" | LC_ALL=C sort -g | sed -n "$(((RUNS + 1) / 2))p"
}

# recorder_row NAME WHAT OUTPUT LOST
recorder_row() {
	LC_ALL=C awk -v what="$2" -v size="$(wc -c <"$3")" -v lost="$4" '{
		printf "%-38s %7.3f s %5d MB  %+5.1f%%, done %.3f s later, %.1f MB written, %s lost\n",
			what, $1, $3 / 1024, 100 * ($1 / $4 - 1), $2, size / 1e6, lost
	}' <<<"$(median "$1" 1) $(median "$1" 2) $(median "$1" 3) $(median alone 1)"
}

# lost_in FILE...: the samples that our warnings there call lost.
lost_in() {
	cat "$@" | awk '{ if (match($0, /lost [0-9]+ sample/)) sum += substr($0, RSTART + 5) } END { print sum + 0 }'
}

# The page holds as many samples as the rate gives in the program's time, to a tenth.
page_is_whole() {
	fg-collapse --keep-order record.html | wc -l |
		awk -v seconds="$(tail -n 1 ours.runs | cut -d ' ' -f 1)" '{ exit $1 < 0.9 * 1999 * seconds }'
}

recorders=()
! have perf || recorders+=(perf)
if have samply; then
	if samply record --save-only -o record.samply -- true >/dev/null 2>&1; then
		recorders+=(samply)
	else
		echo "samply will not record here; even as root it wants kernel.perf_event_paranoid below 2"
	fi
fi
for ((turn = 0; turn < RUNS; turn++)); do
	under alone env
	under ours "${fg_record[@]}" -o record.html --
	cat ours.err >>ours.warnings
	for peer in "${recorders[@]}"; do
		rm -f "record.$peer"
		case $peer in
		perf) under perf perf record -qN -F 1999 --call-graph dwarf,16384 -m 4096 -o record.perf -- ;;
		samply) under samply samply record --save-only --rate 1999 -o record.samply -- ;;
		esac
	done
done
LC_ALL=C printf '%-38s %7.3f s %5d MB\n' 'Python alone (medians)' "$(median alone 1)" $(($(median alone 3) / 1024))
recorder_row ours '  under fg-record, to a page' record.html "$(lost_in ours.warnings)"
agree 'the samples in the page' page_is_whole
for peer in "${recorders[@]}"; do
	case $peer in
	perf) recorder_row perf '  under perf record' record.perf "$(lost_in <(fg-collapse record.perf 2>&1 >/dev/null))" ;;
	samply) recorder_row samply '  under samply record --save-only' record.samply "$(grep -oiP 'lost \K[0-9]+' samply.err || echo 0)" ;;
	esac
done
rm -f record.perf

# peak_after SECONDS: KiB, of a recording to folded text.
peak_after() {
	command time -f %M -o peak "${fg_record[@]}" --no-warnings -o record.folded -- "${workload[@]}" seconds "$1"
	cat peak
}

if ((long_run)); then
	short_peak=$(peak_after 10) long_peak=$(peak_after "$long_run")
	printf '%-38s %15d MB  %+d MB from 10 s\n' "fg-record to folded, $long_run s" \
		$((long_peak / 1024)) $(((long_peak - short_peak) / 1024))
fi
