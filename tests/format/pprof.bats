# shellcheck disable=SC2016 # a backtick follows a module
load ../support/helpers

# Profiles are built here field by field, as printf escapes, with the numbers of profile.proto.

varint() {
	local n=$1
	while ((n < 0 || n > 127)); do
		printf '\\x%02x' $((n & 127 | 128))
		n=$((n >> 7 & (1 << 57) - 1))
	done
	printf '\\x%02x' "$n"
}

# ints FIELD VALUE [FIELD VALUE]...
ints() {
	while (($#)); do
		varint $(($1 << 3))
		varint "$2"
		shift 2
	done
}

# nest FIELD PART...
nest() {
	local body
	printf -v body %s "${@:2}"
	varint $(($1 << 3 | 2))
	varint $((${#body} / 4))
	printf %s "$body"
}

packed() {
	nest "$1" "$(for n in $2; do varint "$n"; done)"
}

# texts TEXT...: the string table, from index 1.
texts() {
	local text
	for text in '' "$@"; do
		nest 6 "$(printf %s "$text" | od -An -v -tx1 | tr -d '\n' | sed 's/ /\\x/g')"
	done
}

sample_type() { nest 1 "$(ints 1 "$1" 2 "$2")"; }
# sample 'LOCATION...' 'VALUE...' [LABEL]...
sample() { nest 2 "$(packed 1 "$1")" "$(packed 2 "$2")" "${@:3}"; }
label() { nest 3 "$(ints "$@")"; }
line() { nest 4 "$(ints 1 "$1" 2 "${2:-0}")"; }

# save FILE: its input is escapes.
save() {
	printf %b "$(cat)" >"$1"
}

# basics [TEXT]...: the type cpu/ns, and the locations 1 to 4 in the functions a, b, c and d. The
# texts are from index 7.
basics() {
	local id
	sample_type 1 2
	for id in 1 2 3 4; do
		nest 4 "$(ints 1 $id)" "$(line $id)"
		nest 5 "$(ints 1 $id 2 $((id + 2)))"
	done
	texts cpu ns a b c d "$@"
}

@test "each sample type is a metric, and the last is the default" {
	{ sample '2 1' '5 100' && sample '3 1' '7 0' && basics space bytes && sample_type 7 8; } | save in
	exits 0 fg-collapse in
	out_is 'a;b 100'
	err_has 'wrote space and left out cpu'
	exits 0 fg-collapse --metric cpu in
	out_is 'a;b 5' 'a;c 7'
	gzip <in | exits 0 fg-collapse --labels metric
	out_is '@metric=cpu;@unit=ns;a;b 5' '@metric=cpu;@unit=ns;a;c 7' '@metric=space;@unit=bytes;a;b 100'
	printf %b "$(ints 14 1)" >>in
	exits 0 fg-collapse in
	out_is 'a;b 5' 'a;c 7'
}

@test "no other type stands in for a default that is 0, or is added to its namesake" {
	{ basics && sample_type 3 2 && sample 1 '5 0'; } | save in
	exits 0 fg-collapse in
	out_is 'a 0'
	err_has 'its default metric, a, is 0 throughout'
	{ basics && sample_type 1 2 && sample 1 '5 7'; } | save in
	exits 0 fg-collapse --labels metric in
	out_is '@metric=cpu.0;@unit=ns;a 5' '@metric=cpu;@unit=ns;a 7'
}

@test "modules, lines, inlined calls, bare addresses, odd ids and unpacked numbers" {
	{
		texts cpu ns /lib/app.so outer 'in;ner' x.go _ZN2ns4leafEi
		sample_type 1 2
		nest 3 "$(ints 1 9 5 3)"
		nest 5 "$(ints 1 -1 2 4 4 6)"
		nest 5 "$(ints 1 1 2 5 4 6)"
		nest 5 "$(ints 3 7)" # known by its position
		nest 4 "$(ints 1 70000000000 2 9)" "$(nest 4 "$(ints 1 1 2 20 3 4)")" "$(line -1 10)"
		nest 4 "$(ints 1 2 2 9 3 4096)"
		nest 4 "$(ints 1 1)" "$(line 3)"
		nest 2 "$(ints 1 2 1 70000000000 2 3)"
		sample 1 9223372036854775807
		sample '' 1
	} | save in
	exits 0 fg-collapse in
	out_is '[unknown] 1' 'ns::leaf 9223372036854775807' 'outer;in:ner;[app.so] 3'
	exits 0 fg-collapse --no-inline --no-demangle in
	out_is '[unknown] 1' '_ZN2ns4leafEi 9223372036854775807' 'outer;[app.so] 3'
	exits 0 fg-collapse --signatures in
	grep -Fx 'ns::leaf(int) 9223372036854775807' out
	exits 0 fg-collapse --modules --lines --mark-inline --addrs in
	grep -Fx 'app.so`outer (x.go:10);app.so`in:ner (x.go:20:4)_[i];app.so`[unknown <1000>] 3' out
}

@test "tags are labels: texts, numbers, repeated keys and keys that collide" {
	{
		basics 'my key' one two bytes ms pid
		sample 1 1 "$(label 1 7 2 8)" "$(label 1 10 3 64 4 10)" "$(label 1 7 2 9)"
		sample 1 2 "$(label 1 12 3 -5)" "$(label 1 3 3 0 4 11)" "$(label 1 4)"
	} | save in
	exits 0 fg-collapse in
	out_is 'a 3'
	exits 0 fg-collapse --labels all in
	out_is '@metric=cpu;@unit=ns;@a=0ms;@tag.pid=-5;a 2' '@metric=cpu;@unit=ns;@bytes=64;@my_key=one,two;a 1'
	exits 0 fg-collapse --labels bytes in
	out_is '@bytes=64;a 1' 'a 2'
}

# pruned DROP KEEP: collapses a;b;c;d, b;a;b;d, and d;a;b;c;d in which b and c are inlined into a.
pruned() {
	{
		basics "$1" "$2"
		nest 4 "$(ints 1 5)" "$(line 3)" "$(line 2)" "$(line 1)"
		sample '4 3 2 1' 1 && sample '4 2 1 2' 2 && sample '4 5 4' 4
		ints 7 7 8 8
	} | save in
	exits "${3:-0}" fg-collapse in
}

@test "drop_frames removes a function and its callees, unless keep_frames matches or it is the root" {
	pruned b ''
	out_is 'a 1' 'b;a 2' 'd;a 4'
	pruned '[bc]' b
	out_is 'a;b 1' 'b;a;b;d 2' 'd;a;b 4'
	pruned '.*' ''
	out_is 'a;b;c;d 1' 'b;a;b;d 2' 'd;a;b;c;d 4'
	pruned '(' '' 2
	err_has 'in: drop_frames'
}

@test "drop_frames matches a whole name without its arguments" {
	{
		basics 'malloc|x' 'malloc(int)' my_malloc
		nest 5 "$(ints 1 5 2 8)" && nest 4 "$(ints 1 5)" "$(line 5)"
		nest 5 "$(ints 1 6 2 9)" && nest 4 "$(ints 1 6)" "$(line 6)"
		sample '2 5 6 1' 1 && ints 7 7
	} | save in
	exits 0 fg-collapse in
	out_is 'a;my_malloc 1'
}

@test "negative values make differential lines" {
	{ basics && sample 1 5 && sample '2 1' -3 && sample 1 -2 && sample 3 -9223372036854775808; } | save in
	exits 0 fg-collapse in
	out_is 'a 2 5' 'a;b 3 0' 'c 9223372036854775808 0'
	err_has 'the lines are differential'
}

@test "--list gives the program, the date, the duration and each total" {
	{
		basics /bin/app && nest 3 "$(ints 1 1 5 7)" && sample 1 5 && sample 2 6
		ints 9 1700000000000000000 10 1500000000
	} | save in
	exits 0 fg-collapse --list in
	out_is 'file:     in' 'format:   pprof' 'command:  /bin/app' 'date:     2023-11-14 22:13:20 UTC' \
		'duration: 1.500000 s' '' 'metric  unit     samples  total' 'cpu     ns             2  11'
}

# damaged CAUSE ESCAPES: the basics and these are refused.
damaged() {
	{ basics && printf %s "$2"; } | save in
	exits 2 fg-collapse in
	out_is
	grep -E "^fg-collapse: in: byte [0-9]+: damaged pprof data: $1\$" err
}

@test "damage is named with its place" {
	damaged 'there is no location 9' "$(sample 9 1)"
	damaged 'there is no function 9' "$(nest 4 "$(ints 1 5)" "$(line 9)")$(sample 5 1)"
	damaged 'there is no string 99' "$(ints 14 99)"
	damaged 'location 2 is defined twice' "$(nest 4 "$(ints 1 2)")"
	damaged 'a sample has 2 values for 1 sample type' "$(sample 1 '1 2')"
	damaged 'field 2 has the wrong wire type' "$(ints 2 1)"
	damaged 'a field has an unknown wire type' '\x0f'
	damaged 'the profile is cut short' '\x12\x05\x08'
	err_has "byte $(($(wc -c <in) - 3)):"
}

@test "a stack or a file past the limit is refused" {
	{ printf %b "$(basics)\\x12$(varint 100007)\\x10\\x01\\x0a$(varint 100001)" && head -c 100001 /dev/zero | tr '\0' '\1'; } >in
	exits 2 fg-collapse in
	err_has 'over the limit of 100,000 frames'
	truncate -s 2049M in
	exits 2 fg-collapse in
	err_has 'over the limit of 2 GiB'
}

@test "text that parses as protobuf stays folded, and other protobufs are not pprof" {
	# Two functions of 42 bytes, full of the field 4.
	printf '**%42s**%40s 5' '' '' >in
	exits 0 fg-collapse --list in
	grep -x 'format:   folded' out
	printf '\n\n"a";b 1\n2 2\n' >in
	exits 0 fg-collapse in
	out_is '"a";b 1' '2 2'
	for _ in 1 2 3 4 5; do nest 1 "$(nest 1 "$(ints 1 1)")" && nest 2 "$(ints 1 1)"; done | save in
	exits 2 fg-collapse in
	err_has 'not a profile in any known format'
}
