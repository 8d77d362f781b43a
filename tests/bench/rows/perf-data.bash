# perf.data to folded stacks, and to a picture in one command. The peers print and parse text, or
# write a profile of their own.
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

# root_weight SVG: the number in the root's title, with a time in nanoseconds.
root_weight() {
	grep -oP '<title>all \(\K[^%]*(?=, )' "$1" | tr -d , |
		LC_ALL=C awk '{ printf "%.0f", $2 == "ms" ? $1 * 1e6 : $1 }'
}

# We round a time to the microsecond.
same_root() {
	local our_root their_root
	our_root=$(root_weight ours) their_root=$(root_weight theirs)
	((our_root > 0 && our_root - their_root <= 500 && their_root - our_root <= 500))
}

# samply_has COUNT: samply's profile has this many samples.
samply_has() {
	node -e 'const { threads } = JSON.parse(require("fs").readFileSync("samply.json"));
		process.exit(threads.reduce((sum, { samples }) => sum + samples.length, 0) != process.argv[1] ? 1 : 0)' "$1"
}

same_count() {
	samply_has "$(fg-collapse --no-warnings --weight samples "$dwarf" | awk '{ sum += $NF } END { print sum }')"
}

same_count_in_page() {
	samply_has "$(fg-collapse --keep-order ours | grep -c '@time=')"
}

# It starts no server, and names the native frames, as we do.
samply='samply import --save-only --unstable-presymbolicate -o samply.json'
pipeline='inferno-collapse-perf after perf script'
versus "$pipeline" 'fp.data to folded' \
	"fg-collapse '$fp'" "perf script -i '$fp' | inferno-collapse-perf" same_total
agree 'fp.data and its text' like_text fp 99
versus "$pipeline" 'dwarf.data to folded, with inlining' \
	"fg-collapse '$dwarf'" "perf script -i '$dwarf' | inferno-collapse-perf" same_total
versus 'samply import' 'dwarf.data to folded, --no-inline' "fg-collapse --no-inline '$dwarf'" \
	"$samply '$dwarf'" same_count
agree 'dwarf.data and its text' like_text dwarf 98

versus 'inferno-flamegraph after perf script and inferno-collapse-perf' 'fp.data to SVG' \
	"fg-render '$fp'" "perf script -i '$fp' | inferno-collapse-perf | inferno-flamegraph" same_root
versus 'samply import' 'fp.data to a timed HTML page' \
	"fg-render --format html '$fp'" "$samply '$fp'" same_count_in_page
