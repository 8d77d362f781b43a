# For recordings of data/programs/frameless.c.

# from_main: the folded stacks on stdin that end in its busy functions, from main on.
from_main() {
	fg-filter --no-warnings --show-from '^main$' --leaf '^(leaf|lower|framed)$'
}

# same_as_perf TEXT: they are those of this output of perf script.
same_as_perf() {
	from_main >ours
	fg-collapse "$1" | from_main | diff -u - ours
}

# has_its_chains RECORDING: they are the three of its source. With frame pointers perf records only
# the link register, which tells of one caller.
has_its_chains() {
	local pair='main;by_pair;upper;lower'
	[[ $1 != *-fp ]] || pair='main;upper;lower'
	from_main | cut -d ' ' -f 1 | diff -u <(lines 'main;by_frame;framed' 'main;by_leaf;leaf' "$pair") -
}
