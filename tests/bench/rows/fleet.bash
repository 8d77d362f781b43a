# A fleet: 5,000 small folded files in one fg-collapse, with few file descriptors. Each host has
# about 200 of the recording's stacks, cut to 30 frames, in folded order and with its own weights.
# One line in fifty ends in a frame that no other has.
recordings
hosts=5000 fleet=$DATA/fleet few=$((RUNS < 3 ? RUNS : 3))

if [[ ! -d $fleet ]]; then
	mkdir -p fleet/{plain,gzip,zstd}
	fg-filter --max-depth 30 "$DATA/fp.folded" | LC_ALL=C awk -v hosts=$hosts '
		{ sub(/ [^ ]*$/, ""); stack[NR] = $0 }
		END {
			srand(1)
			for (host = 1; host <= hosts; host++) {
				file = "fleet/plain/web" host ".folded"
				stride = NR / (50 + 300 * rand())
				for (i = 1 + int(rand() * stride); i <= NR; i += 1 + int(rand() * 2 * stride))
					print stack[i] (rand() < 0.02 ? ";job" ++jobs : ""), 1 + int(rand() * 1000) >file
				close(file)
			}
		}'
	zstd -q --output-dir-flat fleet/zstd fleet/plain/*
	zstd -q --format=gzip --output-dir-flat fleet/gzip fleet/plain/*
	mv fleet "$fleet"
fi
text_bytes=$(cat "$fleet"/plain/* | wc -c)
echo "A fleet of $hosts hosts, with $((text_bytes / hosts / 1000)) kB of text each"

# The rates of the last race's best run, in bytes of text, and what they make of a larger fleet.
rates() {
	sort -n ours.times | LC_ALL=C awk -v files=$hosts -v bytes="$text_bytes" 'NR == 1 {
		printf "%-38s %7.0f files and %.0f MB a second; 10,000 hosts would take %.1f s\n",
			"", files / $1 * 1e6, bytes / $1, 10000 / files * $1 / 1e6
	}'
}

same_lines() {
	LC_ALL=C sort ours | tr -d ';' | cmp - <(LC_ALL=C sort theirs | tr -d ';')
}

# shellcheck disable=SC2016
sum='{ weight = $NF; sum[substr($0, 1, length($0) - length(weight))] += weight }
	END { for (stack in sum) printf "%s%.0f\n", stack, sum[stack] }'
for kind in plain:cat gzip:zcat zstd:zstdcat; do
	printf '%s\n' "$fleet/${kind%:*}"/* >list
	merge='ulimit -n 64; fg-collapse --keep-going --files-from list'
	RUNS=$few race "5,000 ${kind%:*} files, -j1" "$merge -j1"
	rates
	mv ours alone
	RUNS=$few versus "${kind#*:} | awk" "5,000 ${kind%:*} files" "$merge" \
		"xargs -d '\n' ${kind#*:} <list | LC_ALL=C awk '$sum'" same_lines
	rates
	agree "${kind%:*} files with -j1" cmp alone ours
done
RUNS=$few race '5,000 zstd files, a label for each' \
	"$merge --set-label dc=west --label-from-path 'host=(web\d+)'"
rates
