# What each command costs on a file of one line, beside cat: mostly the loading of its libraries.
echo 'main;work 1' >one.folded
starts=100

# batch COMMAND...: prints the microseconds of a start. `measure` would add a shell's and time's own.
batch() {
	local i start=${EPOCHREALTIME/[.,]/}
	for ((i = 0; i < starts; i++)); do
		"$@" || return
	done >ours
	echo $(((${EPOCHREALTIME/[.,]/} - start) / starts))
}

# startup_row COMMAND...: on one.folded.
startup_row() {
	local run
	for ((run = 0; run < RUNS; run++)); do
		batch "$@" one.folded
	done >ours.times
	agree "$1 on one line" grep -q work ours
	sort -n ours.times | JOB="$1, one line" LC_ALL=C awk \
		'NR == 1 { printf "%-38s %7.2f ms\n", ENVIRON["JOB"], $1 / 1000 }'
}

startup_row cat
startup_row fg-collapse
startup_row fg-filter work
startup_row fg-pivot work
startup_row fg-invert
startup_row fg-group function
startup_row fg-diff one.folded
startup_row fg-report
startup_row fg-render
startup_row fg-view
