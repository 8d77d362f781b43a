# fg-diff on the reference folded file against itself.
recordings
folded=$DATA/fp.folded

# inferno neither sorts nor guards a last frame that ends in a number.
same_differential_lines() {
	sed -E 's/;( [0-9]+ [0-9]+)$/\1/' ours | LC_ALL=C sort >ours.sorted
	sed -E 's/;( [0-9]+ [0-9]+)$/\1/' theirs | LC_ALL=C sort | cmp - ours.sorted
}
versus inferno-diff-folded 'fg-diff' \
	"fg-diff '$folded' '$folded'" "inferno-diff-folded '$folded' '$folded'" same_differential_lines
race 'fg-diff --fail-above' "fg-diff --fail-above 1 '$folded' '$folded'"
