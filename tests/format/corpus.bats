# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# Real files of other people's. FG_CORPUS names a folder with a MANIFEST.tsv, whose columns 1, 2
# and 7 are a file, its kind and its total weight.

# totals_agree KIND: each file of that kind gives its total, with no --format.
totals_agree() {
	needs_corpus
	local file total checked=0
	while read -r file total; do
		fg-collapse "$FG_CORPUS/$file" >out || [[ $?,$total == 1,0 ]]
		LC_ALL=C awk -v file="$file" -v total="$total" '{ sum += $NF } END {
			if (total == "-" || (sum - total) ^ 2 < 1e-6) exit
			printf "%s: %f, not %s\n", file, sum, total
			exit 1
		}' out
		checked=$((checked + 1))
	done < <(awk -F '\t' -v kind="$1" '$2 == kind { print $1, $7 }' "$FG_CORPUS/MANIFEST.tsv")
	((checked))
}

@test "folded files give their totals" {
	totals_agree folded
}

@test "Chrome traces give their totals" {
	totals_agree chrome-events
	totals_agree chrome-profile
	totals_agree chrome-samples
}

@test "cpuprofiles give their totals" {
	totals_agree cpuprofile
}

@test "speedscope files give their totals" {
	totals_agree speedscope
}

@test "JFR, Firefox, call graphs, heap profiles and drawn graphs give their totals" {
	local kind
	for kind in jfr firefox callgrind pstats heapprofile massif heaptrack dhat svg async-html; do
		totals_agree "$kind"
	done
}

@test "the other metrics of JFR files are as the manifest notes them" {
	needs_corpus
	total_of() { kept_weight --metric "$2" "$FG_CORPUS/jfr/$1"; }
	[[ $(total_of async-4.0-wall.jfr.gz wall) == 26246 ]]
	[[ $(total_of async-2.8-cpu-alloc-lock.jfr.gz alloc_space) == $((27650544 + 139855503616)) ]]
	[[ $(total_of jdk21.jfr alloc_space) == 5135074896 ]]
	[[ $(total_of jdk21.jfr tlab_space) == $((96260944 + 4056120)) ]]
	[[ $(total_of jdk21.jfr native) == 2903 ]]
}

@test "perf script files give their totals" {
	totals_agree perf-script
}

# The input that a ref describes: some lack a last sample that has no empty line after it.
as_upstream_read_it() {
	if grep -F "/${1##*/}"$'\t' "$FG_CORPUS/MANIFEST.tsv" | grep 'lack the last sample'; then
		gzip -cdf "$1" | awk '{ sample = sample $0 "\n" } !NF { printf "%s", sample; sample = "" }'
	else
		cat "$1"
	fi
}

@test "perf script files give their refs, but for the faults in those" {
	needs_corpus
	local ref flag demangle checked=0
	for ref in "$FG_CORPUS"/perf-script/*.ref; do
		# These demangle names, add two events together, and give no address for an empty symbol.
		case $ref in *.inferno-all.ref | */single-line-stacks.* | *vertx*.addrs.ref) continue ;; esac
		flag=${ref%.ref} flag=--${flag##*.} demangle=()
		# These keep Rust's escapes.
		[[ $ref != *perf-rust* ]] || demangle=(--no-demangle)
		# The refs cut quotes and a call operator's parentheses out of names.
		as_upstream_read_it "${ref%.*.ref}" |
			fg-collapse "${demangle[@]}" "${flag/--default/--format=perf-script}" |
			sed -E "/RegExp:/ s/[\"']//g; s/operator\(\)/operator/g" | fg-collapse >ours
		# They call the vdso kernel code, and write a blank for an empty symbol.
		sed -E 's/(__vdso_gettimeofday)_\[k\]/\1/; s/;  ([0-9]+)$/;[libc-2.15.so] \1/' "$ref" |
			fg-collapse | diff -u - ours || {
			echo "in $ref"
			return 1
		}
		checked=$((checked + 1))
	done
	((checked > 70))
}

@test "perf.data files give their totals" {
	totals_agree perf-data
}

@test "perf.data files give perf report's weights and samples by command and module" {
	needs_corpus
	local ref weight checked=0
	for ref in "$FG_CORPUS"/perf-data/*.perf-report.ref; do
		for weight in 1:period 2:samples; do
			fg-collapse --labels comm --modules --weight "${weight#*:}" "${ref%.perf-report.ref}" |
				by_command_and_module >ours
			awk -F , -v column="${weight%:*}" '{ print $3 "," $4, $column }' "$ref" |
				fg-collapse --counts 1 | diff -u - ours || {
				echo "in $ref"
				return 1
			}
		done
		checked=$((checked + 1))
	done
	((checked > 15))
}

@test "simpleperf files give their totals" {
	totals_agree simpleperf
}

@test "simpleperf files give their refs, but for the last frame, which those lack" {
	needs_corpus
	local ref flags checked=0
	for ref in "$FG_CORPUS"/simpleperf/*.ref; do
		flags=${ref%.ref} flags=--${flags##*.}
		flags=${flags/--default/} flags=${flags/jit-/jit --} flags=${flags/filter-/filter=}
		# shellcheck disable=SC2086 # one word for each flag
		fg-collapse $flags "${ref%.*.ref}" |
			sed -E 's/;[^;]* ([0-9]+)$/ \1/; s/\[(\[[a-z.]+\]) <(\w+)>\]/\1[+\2]/g; s/\[\[kernel.kallsyms\]\]/unknown/g' |
			fg-collapse >ours
		sed -E 's/\([^;]*\)//g' "$ref" | fg-collapse | diff -u - ours
		checked=$((checked + 1))
	done
	((checked == 7))
}

@test "a simpleperf file gets its Java names back from its mapping" {
	needs_corpus
	local folder=$FG_CORPUS/simpleperf
	exits 0 fg-collapse --proguard "$folder/proguard_mapping.txt" "$folder/perf_need_proguard_mapping.data"
	grep -q 'ui\.ImageGridFragment\.onItemClick;.*app\.FragmentActivity\.startActivityForResult' out
	err_has 'restored 2 of'
}

@test "pprof files give their totals, and their ref" {
	totals_agree pprof
	fg-collapse "$FG_CORPUS/pprof/folded.in.pprof" >out
	LC_ALL=C sort "$FG_CORPUS/pprof/folded.in.pprof.default.ref" | diff -u - out
}

@test "xctrace files give their totals, and their ref, which counts samples" {
	totals_agree xctrace
	fg-collapse --weight samples "$FG_CORPUS/xctrace/basic.xml.gz" >out
	LC_ALL=C sort "$FG_CORPUS/xctrace/basic.xml.gz.default.ref" | diff -u - out
}

@test "the text of DTrace, bpftrace, gdb, jstack, sample, VTune and Visual Studio gives its totals" {
	local kind
	for kind in dtrace bpftrace gdb jstack macos-sample vtune vsprof; do
		totals_agree "$kind"
	done
}

# Refs keep the arguments of a function that is in no namespace.
mended() {
	sed -E 's/(`\w+)\([^;]*\)/\1/g' "$FG_CORPUS/$1" | fg-collapse
}

@test "DTrace files give their refs" {
	needs_corpus
	local file
	for file in example-dtrace-stacks.txt.gz hex-addresses.txt rust-names.txt; do
		fg-collapse "$FG_CORPUS/dtrace/$file" | diff -u <(mended "dtrace/$file.default.ref") -
	done
	# This ref also cuts a name at the last '<' that follows a path.
	without_generics() { sed -E 's/(::\w+)<[^;]*(;| [0-9]+$)/\1\2/g' | fg-collapse; }
	fg-collapse "$FG_CORPUS/dtrace/stack-ustack.txt" | without_generics |
		diff -u <(mended dtrace/stack-ustack.txt.default.ref | without_generics) -
}

@test "sample's report gives its refs, but for the waiting stacks that they drop" {
	needs_corpus
	local file=macos-sample/sample.txt
	# They also keep only the last weight of a stack that is reached from several call sites.
	comparable() {
		grep -vE '[;`](__ulock_wait|__semwait_signal|read) [0-9]+$' |
			sed -E 's/\.dylib`/`/g; /create_gitignore/ s/[0-9]+$//' | LC_ALL=C sort
	}
	fg-collapse "$FG_CORPUS/$file" | comparable | diff -u <(mended "$file.no-modules.ref" | comparable) -
	fg-collapse --modules "$FG_CORPUS/$file" | comparable | diff -u <(mended "$file.default.ref" | comparable) -
}

@test "VTune's report gives its refs, once rounded as they are" {
	needs_corpus
	local file=$FG_CORPUS/vtune/vtune.csv
	rounded() { LC_ALL=C awk '{ $NF = int($NF + 0.5); print }' | fg-collapse; }
	fg-collapse "$file" | rounded | diff -u <(fg-collapse "$file.no-modules.ref") -
	fg-collapse --modules "$file" | rounded | diff -u <(sed 's/^\[Unknown\]`//' "$file.default.ref" | fg-collapse) -
}

@test "Java dumps have the RUNNABLE threads that the manifest counts" {
	needs_corpus
	local file count
	# That count is of Thread.State lines, which one dump gives in its headings instead.
	while read -r file count; do
		[[ $(fg-collapse --labels state "$FG_CORPUS/$file" | fg-filter -c --label state=RUNNABLE) == "$count" ]]
	done < <(sed -nE 's/^(jstack[^\t]*)\t.*RUNNABLE only: ([1-9][0-9]*).*/\1 \2/p' "$FG_CORPUS/MANIFEST.tsv")
}
