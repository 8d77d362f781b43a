# Tables and hierarchies. A table should cost no more than a picture of the same stacks.
recordings
folded=$DATA/fp.folded

# The self weights in ./ours add up to the root of the picture in ./theirs.
same_total() {
	local total
	total=$(awk 'NR > 1 { gsub(",", "", $1); sum += $1 } END { printf "%.0f", sum }' ours)
	grep -o '<title>all ([0-9,]*' theirs | tr -d , | grep -qx "<title>all ($total"
}
versus fg-render 'fg-report' "fg-report '$folded'" "fg-render '$folded'" same_total
versus fg-render 'fg-report --tree --min 0.1' "fg-report --tree --min 0.1 '$folded'" "fg-render '$folded'"

versus 'perf report --hierarchy' 'fp.data to a hierarchy' \
	"fg-collapse --full --no-inline '$DATA/fp.data' | fg-group comm,module,function | fg-report --tree" \
	"perf report -i '$DATA/fp.data' --stdio --hierarchy --no-children -g none -s comm,dso,sym"
