# Very large debug information: libjvm's .debug_info expands to a quarter of a gigabyte.
jvm=$DATA/jvm.data
# Debian keeps hotspot's reader off PATH.
PATH=$PATH:/usr/lib/$(uname -m)-linux-gnu/libexec

# The peer writes a stream of its own, so only its count of samples can be compared.
same_samples() {
	hotspot-perfparser --input "$jvm" --print-stats 2>/dev/null | awk '$1 == "samples:" { print $2 }' >count
	fg-collapse --no-warnings --no-inline --weight samples "$jvm" | awk '{ sum += $NF } END { print sum }' | cmp - count
}

# Without its inlined frames, each stack is one of --no-inline.
same_but_for_inlining() {
	fg-collapse --no-warnings --mark-inline "$jvm" | sed -E 's/;[^;]*_\[i\]//g' >ours
	fg-collapse --no-warnings --no-inline "$jvm" >theirs
	same_stacks 100
}

if [[ -s $jvm ]] || "$BENCH/record-jvm" "$DATA"; then
	# Both readers look for the JVM's map where it was written.
	cp -n "$DATA"/perf-*.map /tmp || :
	versus hotspot-perfparser 'jvm.data to folded, with inlining' "fg-collapse '$jvm'" \
		"hotspot-perfparser --input '$jvm' --max-frames 1024" same_samples
	agree 'jvm.data with and without inlining' same_but_for_inlining
else
	missing+=(openjdk-17-dbg)
fi
