# The JSON formats, each at two sizes ten times apart, beside what Node needs only to parse them.

# json_input ARGUMENT...: sets $json to the file that make-json.js writes for them.
json_input() {
	local IFS=-
	json=$DATA/$*.json
	[[ -s $json ]] || { node "$BENCH/make-json.js" "$@" >part && mv part "$json"; }
}

# json_parse EXPRESSION: a command that parses $json as p, and prints the total that ours must have.
json_parse() {
	echo "node -p 'p = JSON.parse(fs.readFileSync(process.argv[1], \"utf8\")); $1' '$json'"
}

same_json_total() {
	[[ $(awk '{ sum += $NF } END { print sum }' ours) == "$(<theirs)" ]]
}

if have node; then
	# A large program that ran briefly, and a smaller one that ran for long.
	for size in '20000 20000' '200000 200000' '2000 400000' '20000 4000000'; do
		read -r nodes samples <<<"$size"
		json_input cpuprofile "$nodes" "$samples"
		versus 'node JSON.parse' "cpuprofile, $((nodes / 1000))k nodes, $((samples / 1000))k samples" \
			"fg-collapse '$json'" "$(json_parse p.samples.length)" same_json_total
	done
	for slices in 32000 320000; do
		json_input trace $slices
		versus 'node JSON.parse' "Chrome trace, $((slices / 1000))k slices" \
			"fg-collapse '$json'" "$(json_parse 'p.traceEvents.length / 8 * 100')" same_json_total
	done
fi
