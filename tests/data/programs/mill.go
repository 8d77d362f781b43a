// Spends its time in a Go function that has no frame, and then in C.
package main

// #cgo CFLAGS: -O0
// __attribute__((noinline)) static void knead(void) { for (volatile int i = 0; i < 40000000; i++); }
import "C"

var flour uint64

func sift(seed uint64) uint64 { return seed*6364136223846793005 + seed>>7 + 1 }

//go:noinline
func grind(seed uint64) uint64 {
	for i := 0; i < 100000; i++ {
		seed = sift(seed)
	}
	return seed
}

//go:noinline
func turn() { flour += grind(flour) }

func main() {
	for i := 0; i < 500; i++ {
		turn()
	}
	C.knead()
}
