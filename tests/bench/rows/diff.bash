# fg-diff on the reference folded file against itself.
recordings
folded=$DATA/fp.folded

# inferno neither sorts, nor guards a last frame that ends in a number, nor drops a JIT map's pid.
comparable() { sed -E 's/;( [0-9]+ [0-9]+)$/\1/; s/\[perf-[0-9]+\.map]/[perf.map]/g' "$1" | LC_ALL=C sort; }
same_differential_lines() {
	comparable ours >ours.sorted
	comparable theirs | cmp - ours.sorted
}
versus inferno-diff-folded 'fg-diff' \
	"fg-diff '$folded' '$folded'" "inferno-diff-folded '$folded' '$folded'" same_differential_lines
race 'fg-diff --fail-above' "fg-diff --fail-above 1 '$folded' '$folded'"
