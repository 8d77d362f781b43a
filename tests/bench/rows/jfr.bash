# Java Flight Recorder, at two sizes ten times apart. Each is one real recording of javac, over and
# over, as a file may be any number of chunks.

# record_javac NAME OPTION...: makes NAME.jfr in $DATA, with these options of the JVM.
record_javac() {
	[[ -s $DATA/$1.jfr ]] && return
	mkdir -p javac
	[[ -e javac/Loop.class ]] || "$BENCH/javac-workload" javac
	java "${@:2}" -cp javac Loop -d javac/classes javac/src/*.java >/dev/null
	mv part.jfr "$DATA/$1.jfr"
}

# same_java_stacks FILE: the converter adds the samples in native methods, marks every Java frame,
# and keeps the arguments of the JVM's stubs.
same_java_stacks() {
	fg-collapse --no-warnings --metric native "$1" >>ours 2>/dev/null || :
	sed -E 's/_\[[01ijk]\]//g; s/\(0x[0-9a-f]*\)//g' converted | fg-collapse >theirs
	same_stacks 100
}

# convert_jfr NAME JOB [OPTION]: the option is the converter's.
convert_jfr() {
	local copies=$((10000000 / $(stat -c %s "$DATA/$1.jfr") + 1)) copy file
	for ((copy = 0; copy < copies; copy++)); do cat "$DATA/$1.jfr"; done >small.jfr
	cat small.jfr{,,,,,,,,,} >large.jfr
	for file in small.jfr large.jfr; do
		versus jfrconv "$2, $(($(stat -c %s $file) / 1000000)) MB" "fg-collapse $file" \
			"jfrconv ${3:-} --dot -o collapsed $file converted" same_java_stacks $file
	done
}

if have java javac; then
	record_javac jdk -XX:FlightRecorderOptions:stackdepth=512 \
		'-XX:StartFlightRecording=filename=part.jfr,settings=profile,+jdk.ExecutionSample#period=1ms'
	convert_jfr jdk 'JFR of the JDK'
	if have jfrconv; then
		agent=$(dirname "$(realpath "$(command -v jfrconv)")")/../lib/libasyncProfiler.so
		record_javac async "-agentpath:$agent=start,event=cpu,interval=500us,wall=20ms,alloc=256k,file=part.jfr"
		convert_jfr async 'JFR of async-profiler' --cpu
	fi
fi
