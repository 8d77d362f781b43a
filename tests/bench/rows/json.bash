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

# Firefox itself, showing a busy page, and samply's form of the Node recording.
record_firefox() {
	echo '<script>const f = (n) => n < 2 ? n : f(n - 1) + f(n - 2);
		for (const end = Date.now() + 3000; Date.now() < end;) f(20);</script>' >page.html
	mkdir settings
	HOME=$PWD MOZ_PROFILER_STARTUP=1 MOZ_PROFILER_STARTUP_INTERVAL=0.2 MOZ_PROFILER_STARTUP_FILTERS='*' \
		MOZ_PROFILER_STARTUP_FEATURES=js,stackwalk,cpu MOZ_PROFILER_SHUTDOWN=$PWD/part \
		firefox-esr --headless --profile settings --screenshot "$PWD/page.png" "file://$PWD/page.html" &>/dev/null
	mv part "$DATA/firefox.json"
}

# parse_profile JOB COMMAND: the command reads $json.
parse_profile() {
	versus 'node JSON.parse' "$1, $(($(stat -c %s "$json") / 1000000)) MB" "$2" \
		"$(json_parse '[p, ...p.processes ?? []].flatMap((part) => part.threads)
			.reduce((sum, { samples }) => sum + (samples.data ?? samples.stack).length, 0)')" "${@:3}"
}

if have node firefox-esr; then
	json=$DATA/firefox.json
	[[ -s $json ]] || record_firefox
	parse_profile "Firefox's profile" "fg-collapse '$json'" same_json_total
	{ printf '{"meta":{"stackwalk":1},"threads":[],"processes":[' && for _ in {1..9}; do cat "$json" && echo ,; done &&
		cat "$json" && echo ']}'; } >large.json
	race 'The same ten times' 'fg-collapse large.json'
fi
if have node samply; then
	recordings
	json=$DATA/samply.json
	[[ -s $json ]] || { samply import --save-only -o part.json "$DATA/fp.data" 2>/dev/null && mv part.json "$json"; }
	parse_profile "samply's profile" "fg-collapse '$json'" same_json_total
	parse_profile 'The same, output discarded' "fg-collapse '$json' >/dev/null"
fi
