# How CPU time and peak memory grow when a job is ten times as large. Each runs once, with its
# output thrown away. FG_SCALE_SHAPES picks among: reference deep recursive wide.
recordings
scale=$DATA/scale
mkdir -p "$scale"

# Each shape prints folded text at a size of 1 or 10.

# The recording under a root for each copy, so that no stack repeats.
reference() {
	local copy
	for ((copy = 0; copy < $1; copy++)); do
		LC_ALL=C sed "s/^/@time=$copy;host$copy;/" "$DATA/fp.folded"
	done
}

# chain SIZE FUNCTIONS: 20 stacks along one chain, the last of 9,000 frames for each SIZE.
chain() {
	awk -v depth=$((9000 * $1)) -v functions="$2" 'BEGIN {
		for (line = 1; line <= 20; line++) {
			printf "@time=%d", line
			for (i = 0; i < depth * line / 20; i++) {
				f = i % functions
				printf ";lib%d`fn%d (%d.c:%d)", f % 7, f, f % 2, f + 1
			}
			print "", line
		}
	}'
}
deep() { chain "$1" 90000; }
recursive() { chain "$1" 3; }

# One node with 100,000 children for each SIZE, in no order.
wide() {
	awk -v count=$((100000 * $1)) 'BEGIN {
		for (i = 0; i < count; i++) {
			f = i * 7919 % count
			printf "@time=%d;lib0`fn0 (0.c:1);lib%d`fn%d (%d.c:%d) %d\n",
				i / 100, f % 7, f + 1, f % 2, f + 1, 1 + f % 9
		}
	}'
}

# cost COMMAND: prints seconds of CPU time and KiB. It must exit with $STATUS, or 0.
cost() {
	local TIMEFORMAT='%3U %3S' status=0
	{ time command time -qf %M -o peak sh -c "exec $1" >/dev/null 2>stderr || status=$?; } 2>cpu
	if ((status != ${STATUS:-0})); then
		{ echo "exited with $status: $1" && cat stderr; } >&2
		return 1
	fi
	echo "$(tr , . <cpu) $(<peak)"
}

# grows JOB [COMMAND]: a row for COMMAND, which is JOB on $IN unless it is given. The run fails
# if it grows far more than sorting, caches and noise explain.
grows() {
	local size costs=''
	for size in 1 10; do
		costs+=" $(IN=$scale/$shape$size cost "${2:-$1 \"\$IN\"}")"
	done
	# shellcheck disable=SC2016
	JOB=$1 LC_ALL=C agree "$shape: $1 outgrows its job" awk '{
		small = $1 + $2 + 0.0005; large = $4 + $5
		printf "  %-42s %6.3f to %6.3f s %5.1fx  %4d to %4d MB %5.1fx\n", ENVIRON["JOB"],
			small, large, large / small, $3 / 1024, $6 / 1024, $6 / $3
		exit large > 25 * small && large > 0.5 || $6 > 20 * $3
	}' <<<"$costs"
}

# make_inputs SHAPE SIZE: the stacks, and beside them what some jobs need.
make_inputs() {
	local file=$scale/$1$2 copy
	[[ ! -s $file ]] || return 0
	"$1" "$2" >part
	if [[ $1 == reference ]]; then
		for ((copy = 0; copy < $2; copy++)); do
			ln -sf "$DATA/fp.txt" "$file.$copy.txt"
			ln -sf "$DATA/fp.data" "$file.$copy.data"
		done
	else
		mkdir -p "$file.source"
		seq -f 'call(%.0f);' $((100000 * $2 + 1)) | tee "$file.source/0.c" >"$file.source/1.c"
		fg-filter --scale 3 part -o "$file.after"
	fi
	mv part "$file"
}

# shellcheck disable=SC2016
for shape in ${FG_SCALE_SHAPES:-reference deep recursive wide}; do
	echo "Ten times the job: $shape"
	make_inputs "$shape" 1
	make_inputs "$shape" 10
	hot=fn2
	if [[ $shape == reference ]]; then
		hot=checkExpression
		for format in txt data; do
			grows "fg-collapse, fp.$format" \
				"fg-collapse --label-from-path 'copy=(\\d)\\.$format' \"\$IN\".?.$format"
		done
	fi
	grows fg-collapse
	grows "fg-filter $hot"
	grows 'fg-filter --fold-recursion=all'
	STATUS=1 grows 'fg-filter -x misspelt'
	grows "fg-pivot $hot"
	grows fg-invert
	grows 'fg-group function,callers'
	grows fg-diff 'fg-diff "$IN" "$IN"'
	grows fg-report
	grows 'fg-report --tree'
	grows 'fg-report --timeline'
	grows fg-render
	grows 'fg-render --format html'
	grows 'fg-render --format pprof'
	grows fg-view
	[[ $shape != reference ]] || continue
	grows 'fg-group modules'
	STATUS=1 grows 'fg-diff --fail-above 0' 'fg-diff --fail-above 0 "$IN" "$IN.after"'
	grows 'fg-report --annotate .' 'fg-report --annotate . --source-dir "$IN.source" "$IN"'
done
