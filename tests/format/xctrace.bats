# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# export_of XML...: writes ./in around these.
export_of() {
	lines '<?xml version="1.0"?>' '<trace-query-result><node>' "$@" '</node></trace-query-result>' >in
}

schema() {
	printf '<schema name="%s">' "$1"
	printf '<col><engineering-type>%s</engineering-type></col>' "${@:2}"
	printf '</schema>'
}

@test "rows weigh their nanoseconds, through ids and refs" {
	exits 0 fg-collapse "$DATA/xctrace.xml"
	out_is '[unknown] 500' 'main;<a::B as c::D>::run 500' 'main;Box<int>::fill(int&) 2000000'
	err_is
	cp out plain
	sed 's/$/\r/; 1s/?>/ encoding="UTF-16"?>/' "$DATA/xctrace.xml" | iconv -t UTF-16 | fg-collapse | cmp - plain
	fg-collapse --no-demangle "$DATA/xctrace.xml" | grep -F '$GT$::run::h0123456789abcdef 500'
}

@test "threads, processes, cores, times and states are labels, with modules and lines" {
	exits 0 fg-collapse --labels all --modules --lines --time 0.002,0.004 "$DATA/xctrace.xml"
	out_is '@metric=cpu;@unit=nanoseconds;@comm=Main Thread;@pid=7;@tid=16;@cpu=2;@time=0.002500;@process_name=my app;@state=Running;app`main (/src/main.cc:3);app`Box<int>::fill(int&) (/src/box.h:12) 1000000' \
		'@metric=cpu;@unit=nanoseconds;@comm=io;@pid=7;@tid=17;@time=0.003500;@process_name=my app;@state=Blocked;app`main (/src/main.cc:3);<a::B as c::D>::run 500'
}

@test "an old export has addresses, and the name of its leaf" {
	export_of '<row><weight>5</weight><backtrace fmt="read ← (2 other frames)">' \
		'<text-addresses>16</text-addresses><text-addresses>32 255 0</text-addresses></backtrace></row>'
	exits 0 fg-collapse in
	out_is '0xff;0x20;read 5'
	err_has '100% of the samples have bare addresses'
}

@test "each kind of table has its metric, and one with no backtraces is left out aloud" {
	local stack='<backtrace><frame name="f"/></backtrace>'
	export_of "$(schema cpu-profile cycle-weight tagged-backtrace)<row><cycle-weight>9</cycle-weight>$stack</row>" \
		"$(schema syscall backtrace)<row>$stack</row>" "$(schema thermal duration)<row/>"
	exits 0 fg-collapse --labels metric in
	out_is '@metric=cycles;@unit=cycles;f 9' '@metric=syscall;f 1'
	err_has "left out 1 row of tables with no backtraces, such as 'thermal'"
	export_of "$(schema time-sample kperf-bt)<row/>"
	exits 2 fg-collapse in
	err_has "the table 'time-sample' has no backtraces"
}

# refused MESSAGE XML...
refused() {
	export_of "${@:2}"
	exits 2 fg-collapse in
	out_is
	err_is "fg-collapse: in:3: $1"
}

@test "damage is named with its line" {
	refused 'ref="1" names no earlier element of its kind' '<row><weight ref="1"/></row>'
	refused 'ref="1" names no earlier element of its kind' '<backtrace id="1"><backtrace ref="1"/></backtrace>'
	refused 'ref="1" names no earlier element of its kind' '<core id="1">1</core><weight ref="1"/>'
	refused "'-1' is no whole number below 2^63" '<row><weight>-1</weight></row>'
	refused 'damaged XML: mismatched tag' '<row></col>'
	refused 'damaged XML: undefined entity' '<row>&x;</row>'
	refused 'elements nest over the limit of 64 deep' "$(printf '<a>%.0s' {1..70})"
	head -n 17 "$DATA/xctrace.xml" | exits 2 fg-collapse
	err_has 'the XML is cut short'
}

@test "backtraces that double by refs meet the limit of a stack" {
	local id doubling='<backtrace id="0"><frame name="f"/></backtrace>'
	for id in {1..40}; do
		doubling+="<backtrace id='$id'><backtrace ref='$((id - 1))'/><backtrace ref='$((id - 1))'/></backtrace>"
	done
	refused 'the stack is over the limit of 100,000 frames' "$doubling"
}

@test "no entity is read or expanded" {
	local entity
	echo 5 >outside
	for entity in '"5"' 'SYSTEM "outside"'; do
		export_of '<row><weight>&x;</weight></row>'
		sed -i "1a<!DOCTYPE trace-query-result [<!ENTITY x $entity>]>" in
		exits 2 fg-collapse in
		err_is 'fg-collapse: in:2: a document type is refused, as it could declare entities'
	done
}
