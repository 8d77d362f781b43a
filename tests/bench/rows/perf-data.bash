# perf.data to folded stacks. The peers print and parse text, or write a profile of their own.
recordings
fp=$DATA/fp.data dwarf=$DATA/dwarf.data

# like_text RECORDING PERCENT: without inlined frames, that share is in the stacks of perf's text.
like_text() {
	fg-collapse --no-warnings --no-inline "$DATA/$1.data" >ours
	fg-collapse --no-warnings "$DATA/$1.txt" >theirs
	same_stacks "$2"
}

same_total() {
	[[ $(awk '{ sum += $NF } END { printf "%.0f", sum }' ours) == $(awk '{ sum += $NF } END { printf "%.0f", sum }' theirs) ]]
}

# samply writes the number of each thread's samples.
same_count() {
	local count
	count=$(fg-collapse --no-warnings --weight samples "$dwarf" | awk '{ sum += $NF } END { print sum }')
	node -e 'const { threads } = JSON.parse(require("fs").readFileSync("samply.json"));
		process.exit(threads.reduce((sum, { samples }) => sum + samples.length, 0) != process.argv[1] ? 1 : 0)' "$count"
}

pipeline='inferno-collapse-perf after perf script'
versus "$pipeline" 'fp.data to folded' \
	"fg-collapse '$fp'" "perf script -i '$fp' | inferno-collapse-perf" same_total
agree 'fp.data and its text' like_text fp 99
versus "$pipeline" 'dwarf.data to folded, with inlining' \
	"fg-collapse '$dwarf'" "perf script -i '$dwarf' | inferno-collapse-perf" same_total
versus 'samply import' 'dwarf.data to folded, --no-inline' "fg-collapse --no-inline '$dwarf'" \
	"samply import --save-only --unstable-presymbolicate -o samply.json '$dwarf'" same_count
agree 'dwarf.data and its text' like_text dwarf 98
