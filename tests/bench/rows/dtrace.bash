# DTrace's text, made from the stacks of the perf recording: a record for each sample.
recordings
large=$DATA/dtrace.txt small=$DATA/dtrace-tenth.txt
if [[ ! -s $small ]]; then
	# Names are cut to letters, as inferno would shorten the C++ ones.
	LC_ALL=C awk '
		BEGIN { print "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s\n" }
		/^\t/ {
			if (!($0 in frame)) {
				module = $NF; gsub(/.*\/|[][()]/, "", module)
				name = $2; sub(/\+0x.*/, "", name); gsub(/[^A-Za-z0-9_]+/, "_", name)
				frame[$0] = sprintf("%14s%s`%s+0x%s", "", module, name, substr($1, length($1) - 2))
			}
			if (!depth++) print ""
			print frame[$0]
		}
		!NF && depth { printf "%17d\n", ++records % 9 + 1; depth = 0 }' "$DATA/fp.txt" >"$large"
	awk -v lines="$(($(wc -l <"$large") / 10))" '{ print } NR >= lines && /^ +[0-9]+$/ { exit }' "$large" >"$small"
fi

versus inferno-collapse-dtrace 'DTrace text to folded' \
	"fg-collapse '$large'" "inferno-collapse-dtrace '$large'" same_stacks 100
versus inferno-collapse-dtrace 'DTrace text to folded, a tenth of it' \
	"fg-collapse '$small'" "inferno-collapse-dtrace '$small'" same_stacks 100
