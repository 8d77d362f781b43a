# pprof both ways, on heap profiles of a Go program. The second has ten times the stacks.
if have go; then
	for stacks in 20000 200000; do
		profile=$DATA/heap-$stacks.pb.gz
		[[ -s $profile ]] || GOPROXY=off go run "$BENCH/../data/pprof/workload.go" heap "$profile" $stacks

		same_objects() {
			[[ $(awk '{ sum += $NF } END { print sum }' ours) == \
				"$(awk '/^ *[0-9]+   / { sum += $1 } END { print sum }' theirs)" ]]
		}
		versus 'go tool pprof -traces' "pprof to folded, $stacks stacks" \
			"fg-collapse --metric alloc_objects '$profile'" \
			"go tool pprof -traces -sample_index=alloc_objects '$profile'" same_objects
	done

	fg-collapse --labels all --modules --lines "$profile" -o heap.folded
	race "folded to pprof, $stacks stacks" 'fg-render --format pprof heap.folded'
	reads_back() { fg-collapse --labels all --modules --lines ours | cmp - heap.folded; }
	agree 'folded to pprof' reads_back
fi
