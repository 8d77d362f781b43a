# Real runs of callgrind: Python, whose calls are mostly in cycles, and gcc, by instruction.

# record_callgrind NAME ARGUMENT...: makes NAME.callgrind in $DATA.
record_callgrind() {
	[[ -s $DATA/$1.callgrind ]] && return
	valgrind -q --tool=callgrind --callgrind-out-file=part "${@:2}" >/dev/null
	mv part "$DATA/$1.callgrind"
}

same_instructions() {
	[[ $(awk '{ sum += $NF } END { printf "%.0f", sum }' ours) == "$(awk '/PROGRAM TOTALS/ { print $1 }' theirs | tr -d ,)" ]]
}

# annotate JOB FILE
annotate() {
	versus callgrind_annotate "$1, $(($(stat -c %s "$2") / 1000)) kB" "fg-collapse '$2'" \
		"callgrind_annotate --auto=no '$2'" same_instructions
}

if have valgrind; then
	record_callgrind python "$(python3 -c 'import sys; print(sys.executable)')" -c 'import json, re'
	annotate 'callgrind of Python' "$DATA/python.callgrind"
	echo 'int f(int n) { int sum = 0; while (n--) sum += n * n; return sum; }' >sum.c
	record_callgrind gcc --dump-instr=yes --collect-jumps=yes "$(gcc -print-prog-name=cc1)" -quiet -O1 sum.c
	annotate 'callgrind of gcc' "$DATA/gcc.callgrind"
	# Ten times the functions: each copy names its own.
	{
		sed '/^events:/q' "$DATA/gcc.callgrind"
		for copy in {0..9}; do
			sed -E "1,/^summary:/d; /^totals:/d; s/^(c?fn=\([0-9]+\) )/\1c${copy}_/" "$DATA/gcc.callgrind"
		done
		echo 'totals: 0'
	} >large.callgrind
	race 'The same ten times' 'fg-collapse large.callgrind'
fi
