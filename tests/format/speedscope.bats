load ../support/helpers

# save PROFILE...: writes ./in, with the frames last.
save() {
	local IFS=,
	echo "{\"profiles\":[$*],\"shared\":{\"frames\":[{\"name\":\"a\",\"file\":\"a.py\",\"line\":3,\"col\":null},
		{\"name\":\"b\"},{\"name\":\"c\"}]}}" >in
}

# evented TYPE,FRAME,AT...
evented() {
	local IFS=, all=() event type frame at
	for event; do
		read -r type frame at <<<"$event"
		all+=("{\"at\":$at,\"frame\":$frame,\"type\":\"$type\"}")
	done
	echo "{\"events\":[${all[*]}],\"endValue\":20,\"name\":\"main\",\"type\":\"evented\",\"unit\":\"milliseconds\"}"
}

@test "sampled profiles are added exactly, empty stacks too" {
	save '{"weights":[0.1,0.2,1e-2,4],"samples":[[0,1],[0,1],[],[2,1]],"name":"one","unit":"seconds"}' \
		'{"samples":[[0],[0,1]],"weights":[1,2],"startValue":7,"name":"two","unit":"seconds"}'
	exits 0 fg-collapse in
	out_is '[unknown] 0.01' 'a 1' 'a;b 2.3' 'c;b 4'
	err_is
	exits 0 fg-collapse --labels metric,comm,time --lines --time 5, in
	out_is '@metric=seconds;@unit=seconds;@comm=two;@time=7.000000;a (a.py:3) 1' \
		'@metric=seconds;@unit=seconds;@comm=two;@time=8.000000;a (a.py:3);b 2'
}

@test "profiles in different units are different metrics" {
	save '{"samples":[],"weights":[],"unit":"seconds"}' '{"samples":[[0]],"weights":[64],"unit":"bytes"}' \
		'{"samples":[[1]],"weights":[1],"unit":"none"}'
	exits 0 fg-collapse in
	out_is 'a 64'
	err_has 'wrote bytes and left out samples'
	exits 0 fg-collapse --metric samples in
	out_is 'b 1'
}

@test "events give self time, none while no frame is open, and --time cuts it" {
	save "$(evented O,0,1 O,1,2 C,1,4.5 C,0,5 O,2,10 C,2,11)"
	exits 0 fg-collapse in
	out_is 'a 1.5' 'a;b 2.5' 'c 1'
	exits 0 fg-collapse --time 0.003,0.0102 in
	out_is 'a 0.5' 'a;b 1.5' 'c 0.2'
}

@test "a frame that never closes lasts until the end, aloud" {
	save "$(evented O,0,5)"
	exits 0 fg-collapse in
	out_is 'a 15'
	err_has "1 frame of the profile 'main' never closed"
}

# refused PROFILE MESSAGE
refused() {
	save "$1"
	exits 2 fg-collapse in
	err_is "fg-collapse: in: $2"
}

@test "damage is an error with the byte and the cause" {
	refused '{"samples":[[0,3]]}' 'byte 29: frame 3 is used but never defined'
	refused '{"samples":[[-1]]}' "byte 28: an item is '-1', not the index of a frame"
	refused '{"samples":[[0]],"weights":[]}' 'byte 43: the profile has 1 sample and 0 weights'
	refused "$(evented O,0,1 C,1,2)" 'byte 83: frame 1 closes, but is not the innermost open one'
	refused "$(evented O,0,2 C,0,1)" 'byte 83: the event is earlier than the one before it'
	refused "$(evented Q,0,1)" "byte 52: 'type' is 'Q', not O or C"
}
