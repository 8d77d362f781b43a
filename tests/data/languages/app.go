package main

var sum uint

//go:noinline
func add(i uint) { sum += i }

//go:noinline
func inner() {
	for i := uint(0); i < 50000000; i++ {
		add(i)
	}
}

//go:noinline
func outer() { inner() }

func main() { outer() }
