load helpers

# What the inputs that fuzzing found should give. `make fuzz-brief` replays them under the
# sanitizers too.

FOUND=$BATS_TEST_DIRNAME/fuzz/found

@test "a first frame that starts as compressed data does is guarded, and reads back" {
	exits 0 fg-collapse "$FOUND/folded/like-compressed"
	out_is $';\x1f\x8b 1' $';(\xb5/\xfd;a 2' $';\xff\xfe 3'
}
