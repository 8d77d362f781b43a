package main

var flour uint64

func sift(seed uint64) uint64 { return seed*6364136223846793005 + 1 }

func mix(seed uint64) uint64 { return sift(seed) ^ flour }

//go:noinline
//go:nosplit
func grind(seed uint64) uint64 { return mix(seed) }

func pour() { flour += grind(flour) }

//go:noinline
//go:nosplit
func turn() { pour() }

//go:nosplit
func main() { turn() }
