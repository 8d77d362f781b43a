// workload cpu FILE records a short CPU profile with tags.
// workload heap FILE STACKS records a heap profile with that many distinct stacks of its own.
package main

import (
	"context"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"strconv"
	"syscall"
	"time"
)

var (
	sum  uint64
	kept [1024][]byte
)

// mix is small enough to be inlined.
func mix(x uint64) uint64 { return x*6364136223846793005 + x>>7 + 1 }

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano())
}

//go:noinline
func spin(context.Context) {
	for start := cpuTime(); cpuTime()-start < 200*time.Millisecond; {
		for i := 0; i < 1000000; i++ {
			sum = mix(sum)
		}
	}
}

// descend takes a path that the base-4 digits of n spell, and allocates at its end.
//
//go:noinline
func descend(n, depth int) []byte {
	if depth == 0 {
		return make([]byte, 64)
	}
	return turns[n%4](n/4, depth-1)
}

var turns [4]func(n, depth int) []byte

func north(n, depth int) []byte { return descend(n, depth) }
func east(n, depth int) []byte  { return descend(n, depth) }
func south(n, depth int) []byte { return descend(n, depth) }
func west(n, depth int) []byte  { return descend(n, depth) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	file, err := os.Create(os.Args[2])
	check(err)
	if os.Args[1] == "cpu" {
		check(pprof.StartCPUProfile(file))
		for _, phase := range []string{"first", "second"} {
			pprof.Do(context.Background(), pprof.Labels("phase", phase), spin)
		}
		pprof.StopCPUProfile()
	} else {
		stacks, err := strconv.Atoi(os.Args[3])
		check(err)
		turns = [...]func(int, int) []byte{north, east, south, west}
		runtime.MemProfileRate = 1
		for n := 0; n < stacks; n++ {
			kept[n%len(kept)] = descend(n, 10)
		}
		runtime.GC()
		runtime.KeepAlive(&kept)
		check(pprof.WriteHeapProfile(file))
	}
	check(file.Close())
}
