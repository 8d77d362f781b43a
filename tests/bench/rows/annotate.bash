# The lines and the instructions of Python's main loop. perf annotate reads only the sampled
# addresses, while we also unwind each stack, for the totals.
recordings
recording=$DATA/dwarf.data function=_PyEval_EvalFrameDefault
annotate="fg-report --annotate '^$function\$' '$recording'"
peer="perf annotate --stdio -s $function -i '$recording' </dev/null"

# ./periods gets "0xADDRESS WEIGHT" for each instruction that perf has samples of, and ./binary the
# path of their file.
their_weights() {
	eval "$peer --show-total-period --full-paths" 2>/dev/null >listing
	sed -n '1s/.*Disassembly of \(.*\) for .*/\1/p' listing >binary
	awk '$2 == ":" && $1 > 0 { sub(":", "", $3); print "0x" $3, $1 }' listing | sort >periods
	[[ -s periods ]]
}

# our_weights COLUMN [FLAG]: "KEY WEIGHT" for each row of the function that has self weight.
our_weights() {
	eval "$annotate --no-warnings --format json ${2:-}" | node -e '
		for (const row of JSON.parse(require("fs").readFileSync(0)))
			if (row.selfValue && !row.name.includes(" in "))
				console.log(row[process.argv[1]], row.selfValue)' "$1" | sort
}

same_instructions() {
	their_weights && our_weights address --asm | cmp -s - periods
}

# Inlined code is no part of a line's self weight. perf's own listing mistakes line numbers.
same_lines() {
	their_weights || return
	cut -d' ' -f1 periods | addr2line -fe "$(<binary)" | paste - - periods |
		awk -F '\t' -v name="$function" '$1 == name {
			sub(/ \(.*/, "", $2); sub(/.*:/, "", $2); split($3, row, " "); sum[$2] += row[2]
		} END { for (line in sum) printf "%s %.0f\n", line, sum[line] }' | sort >by-line
	[[ -s by-line ]] && our_weights line | cmp -s - by-line
}

versus 'perf annotate' 'dwarf.data, --annotate' "$annotate" "$peer" same_lines
versus 'perf annotate' 'dwarf.data, --annotate --asm' "$annotate --asm" "$peer" same_instructions
