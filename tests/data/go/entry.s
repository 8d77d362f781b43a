// The entry point.
TEXT main(SB), 4, $0
	JMP main·main(SB)
