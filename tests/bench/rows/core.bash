# The core pipeline: perf script text to folded stacks, a filter, and SVG.
recordings
text=$DATA/fp.txt folded=$DATA/fp.folded

# inferno cuts C++ names at their first parenthesis and drops frames that start with one.
versus inferno-collapse-perf 'fp.txt to folded' \
	"fg-collapse '$text'" "inferno-collapse-perf '$text'" same_stacks 95
versus inferno-collapse-perf 'fp.txt to folded, from a pipe' \
	"cat '$text' | fg-collapse" "cat '$text' | inferno-collapse-perf" same_stacks 95

# The frames of at least 1%, as "name (weight".
wide_frames() {
	grep -oP '<title>\K[^<]* \([\d,]+(?= samples, [1-9][\d.]*%)' "$1" |
		sed "s/&apos;/'/g; s/&quot;/\"/g" | LC_ALL=C sort
}
same_frames() {
	wide_frames ours >ours.frames
	wide_frames theirs | cmp - ours.frames && [[ -s ours.frames ]]
}
versus inferno-flamegraph 'folded to SVG' \
	"fg-render '$folded'" "inferno-flamegraph '$folded'" same_frames
versus 'inferno-flamegraph --reverse' 'fg-invert | fg-render' \
	"fg-invert '$folded' | fg-render" "inferno-flamegraph --reverse '$folded'" same_frames

pattern='check\w+Expression'
versus 'grep -P' "fg-filter '$pattern'" \
	"fg-filter '$pattern' '$folded'" "grep -P '$pattern' '$folded'" cmp ours theirs
versus rg "fg-filter '$pattern'" \
	"fg-filter '$pattern' '$folded'" "rg '$pattern' '$folded'" cmp ours theirs
