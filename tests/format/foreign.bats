load ../support/helpers

# named KIND REMEDY [ESCAPES]: fg-collapse and a command for folded text say the same of ./in.
named() {
	local command
	(($# < 3)) || printf %b "$3" >in
	for command in fg-collapse fg-invert; do
		exits 2 "$command" in
		out_is
		err_has "$command: in: this is $1"
		err_has "$2"
	done
}

@test "other profilers' binary files are named, with the way to convert them" {
	named 'a .NET nettrace' 'dotnet-trace convert' 'Nettrace\x14\0\0\0!FastSerialization.1'
	named 'a .NET nettrace' 'dotnet-trace convert' 'Nettrace\0\0\0\0\6\0\0\0\0\0\0\0'
	named 'a .NET nettrace' 'dotnet-trace convert' '\x14\0\0\0!FastSerialization.1'
	named 'a Java heap dump' ParseHeapDump.sh 'JAVA PROFILE 1.0.3\0\0\0\0\4'
	named "simpleperf's protobuf" perf.data 'SIMPLEPERF\1\0'
	named 'a Perfetto trace' traceconv '\n\4\x18\1\x50\1\n\4\x40\5\x50\1'
	named 'a Go execution trace' 'go tool trace' 'go 1.22 trace\0\0\0'
	named "a profile in one of pprof's legacy" 'pprof -proto' '\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0'
	{ printf '\0\0\1\0' && head -c 68 /dev/zero && printf '\2\0\2\xc0\x70\1\0\0'; } >in
	named 'a Windows event trace' PerfView
}

@test "so is text, even if its lines end in numbers" {
	named "the text of Java's hprof" stackcollapse-hprof 'JAVA PROFILE 1.0.1, created Mon Mar  1 10:00:00 2021\n\nHeader for -agentlib:hprof\n'
	named "a profile in one of pprof's legacy" 'pprof -proto' 'goroutine profile: total 4\n4 @ 0x43a1d6 0x406f2c\n'
	named 'a V8 log' --cpu-prof 'v8-version,10,2,154\n'
	named 'an HTML page' 'made from' '<!DOCTYPE html>\n<script>\nlet a; a = 1\n'
	named 'the table of contents' --xpath '<?xml version="1.0"?>\n<trace-toc>\n'
}

@test "and archives, other compressions and programs" {
	named 'a zip archive' unzip 'PK\3\4\x14\0'
	named xz-compressed 'xz -dc' '\xfd7zXZ\0\0'
	named bzip2-compressed 'bzip2 -dc' 'BZh91AY&SY\1'
	lines 'a;b 1' >stacks
	tar -czf in stacks
	named 'a tar archive' 'tar -xf'
	cp "$(command -v fg-invert)" in
	named 'an ELF program' 'perf record'
}

@test "a name tells only where the content does not" {
	mkdir app.trace
	exits 2 fg-collapse app.trace/
	err_has 'an Instruments trace bundle'
	err_has 'xctrace export'
	head -c 100 /dev/zero >app.etl
	exits 2 fg-collapse app.etl
	err_has 'a Windows event trace'
	lines 'a 1' >app.etl
	exits 0 fg-collapse app.etl
}

@test "folded text that starts like one of them stays folded" {
	local line
	for line in 'FLR;a 1' 'Nettrace;a 1' 'SIMPLEPERF;a 1' 'BZh9;a 1' 'PK;a 1' '<svg>;a 1' '<html>;a 1' \
		'v8-version,;a 1' 'heap profile: x;a 1' 'events: a;fn=b 1' '<svg id>;a 1' '<html> 1' \
		'<!DOCTYPE html>;a 1' 'BZh91AY&SY;a 1' '{"nodes":[{}]};a 1' '[{"ph":"X"}] 1' '@x[]: y 1' \
		'Function Stack,x 1' '<trace-query-result>;a 1' 'tick 12.345678: x;a 1'; do
		lines "$line" | exits 0 fg-collapse
		out_is "$line"
		lines "$line" | exits 0 fg-filter -e ''
		out_is "$line"
	done
}
