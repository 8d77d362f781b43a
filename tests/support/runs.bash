# Makes the several runs of a side of fg-diff.

# runs SIDE LINE WEIGHT...: writes SIDE1, SIDE2..., and adds LINE to each with one of the weights.
runs() {
	local side=$1 line=$2 run=0 weight
	for weight in "${@:3}"; do
		run=$((run + 1))
		echo "$line $weight" >>"$side$run"
	done
}
