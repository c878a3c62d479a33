package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"
)

// The collector leaves a heap alone below smallHeap bytes. After reading the cache, it first runs at a larger size.
const (
	smallHeap               = 96 << 20
	firstCollectionIfCached = 280 << 20
)

// prepareHeap is for a command that loads a history whose cache has that size, or 0.
func prepareHeap(cacheSize int64) {
	// Below this, asking for huge pages takes longer than they save.
	const large = 8 << 20
	// This is Go's own switch for huge pages.
	refused := strings.Contains(os.Getenv("GODEBUG"), "disablethp=1")
	if !refused && (cacheSize == 0 || cacheSize > large) {
		preferHugePages()
	}
	paceCollector(cacheSize > 0)
}

// paceCollector trades memory for time as suits each size of history, unless the user has set GOGC.
//
// A short command is a third quicker if it ends before the first collection.
// One that starts from the cache makes little garbage, and has
// room to bring it up to date. After that the heap is mostly text, which costs
// nothing to scan, so the collector can run often.
func paceCollector(cached bool) {
	if os.Getenv("GOGC") != "" {
		return
	}
	first := uint64(smallHeap)
	if cached {
		first = firstCollectionIfCached
	}
	// A large percentage would delay the first collection too. But it would then apply
	// to that collection's result, for as long as a busy runtime takes to run a cleanup.
	debug.SetGCPercent(-1)
	go func() {
		const shortRun, pause = 2 * time.Second, 5 * time.Millisecond
		for start := time.Now(); heapBytes(allocated) < first && time.Since(start) < shortRun; {
			time.Sleep(pause)
		}
		allowHeap(smallHeap)
	}()
}

// allowHeap lets the heap grow by 30%, or a large one by 24%, and at least to the largest size allowed
// so far: collecting below that would not lower the peak. It runs again after the next collection.
func allowHeap(allowed uint64) {
	const large = 320 << 20
	// A busy runtime may run the cleanup late, and this percentage then applies to the next
	// collection's result too. At 100, one Kubernetes load in six peaked 20 MB higher.
	const maxPercent = 50
	live, percent := heapBytes(marked), uint64(30)
	if live > large {
		percent = 24
	}
	allowed = max(allowed, live+live*percent/100)
	debug.SetGCPercent(int(min(maxPercent, 100*(allowed-live)/max(live, 1))))
	runtime.AddCleanup(new(string), allowHeap, allowed)
}

// The runtime's names for the heap's size now, and for what the last collection kept.
const (
	allocated = "/memory/classes/heap/objects:bytes"
	marked    = "/gc/heap/live:bytes"
)

func heapBytes(metric string) uint64 {
	samples := []metrics.Sample{{Name: metric}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
