# The HTML page: writing it, its size, and how soon it answers in a browser.
recordings
folded=$DATA/fp.folded timed=$DATA/million.folded.gz

# A million samples of 32 threads over 100 s, with the recording's stacks cut to 24 frames.
[[ -s $timed ]] || {
	fg-filter --max-depth 24 "$folded" | LC_ALL=C awk '
		{ sub(/ [^ ]*$/, ""); stack[NR] = $0 }
		END {
			for (i = 0; i < 1000000; i++) {
				thread = int(rand() * 32)
				printf "@comm=node;@pid=%d;@tid=%d;@time=%.6f;%s %d\n", 100 + thread - thread % 8,
					100 + thread, (i + rand()) / 10000, stack[1 + int(rand() * NR)], 200000 + rand() * 5000
			}
		}' | gzip -1 >"$timed.part" && mv "$timed.part" "$timed"
}

# explore [timeline|source]: the size of the page in ./ours, and its times.
explore() {
	mv ours page.html
	awk -v size="$(wc -c <page.html)" 'BEGIN { printf "%-38s %7.3f MB\n", "  size", size / 1e6 }'
	have chromium node || return 0
	node "$BENCH/explore.js" "$((RUNS < 3 ? RUNS : 3))" page.html "$@"
}

gives_back() {
	fg-collapse --keep-order ours | cmp - <(fg-collapse --keep-order "$1")
}

race 'folded to HTML' "fg-render --format html '$folded'" 'our SVG' "fg-render '$folded'"
agree 'the lines in the page' gives_back "$folded"
explore

race 'dwarf.data to HTML with its lines' "fg-render --no-warnings --format html --embed-source '$DATA/dwarf.data'"
explore source

RUNS=1 race 'a million timed samples to HTML' "fg-render --format html '$timed'"
explore timeline
