# fg-view: the time to the whole picture, beside fg-render's, and the time to answer a key.
recordings

[[ -s $DATA/bushy.folded ]] || awk 'BEGIN {
	srand(1)
	for (i = 0; i < 200000; i++) {
		printf "main;a%d;b%d", i % 50, i % 1000
		for (j = 0; j < 5; j++) printf ";name%d", rand() * 5000
		print "", int(1 + rand() * 100)
	}
}' >"$DATA/bushy.folded"

[[ -s $DATA/bushy-lines.folded ]] || awk 'BEGIN { FS = OFS = ";"; srand(1) } {
	for (i = 1; i < NF; i++) $i = $i " (" $i ".c:" int(1 + rand() * 4) ")"
	print
}' "$DATA/bushy.folded" >"$DATA/bushy-lines.folded"

view_row() {
	local run
	for ((run = 0; run < RUNS; run++)); do
		echo "$("$FG_BUILD/bench-bin/view-times" "$2") $(measure "fg-render '$2'" ours)"
	done | JOB=$1 LC_ALL=C awk '
		NR == 1 || $1 < picture { picture = $1 }
		NR == 1 || $3 < slowest { median = $2; slowest = $3 }
		NR == 1 || $4 < render { render = $4 }
		END {
			printf "%-38s %7.3f s %8s  %6.2fx  %7.3f s %8s  fg-render\n",
				ENVIRON["JOB"], picture, "", render / 1e6 / picture, render / 1e6, ""
			printf "%-38s a key: median %.1f ms, slowest %.1f ms\n", "", median, slowest
		}'
}
view_row 'fg-view, whole picture' "$DATA/fp.folded"
view_row 'fg-view, a million nodes' "$DATA/bushy.folded"
view_row 'fg-view, the same with source lines' "$DATA/bushy-lines.folded"
