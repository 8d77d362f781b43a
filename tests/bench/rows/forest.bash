# The library's fg_trees_new, in CPU time. Linear time shows as one rate at both sizes.
for shape in bushy shuffled chain; do
	for frames in 1000000 10000000; do
		: >forest.times
		for ((run = 0; run < (RUNS < 3 ? RUNS : 3); run++)); do
			"$FG_BUILD/bench-bin/forest-speed" $shape $frames >>forest.times
		done
		sort -n forest.times | LC_ALL=C awk -v shape=$shape -v frames=$frames 'NR == 1 {
			printf "%-38s %7.3f s  %4.1f million frames a second, %d nodes\n",
				"forest of " frames / 1e6 "M frames, " shape, $1, frames / $1 / 1e6, $2
		}'
	done
done
