package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
)

// The sizes of heap, in bytes, at which the collector first runs.
const (
	firstCollection         = 96 << 20
	firstCollectionIfCached = 240 << 20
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
	first := uint64(firstCollection)
	if cached {
		first = firstCollectionIfCached
	}
	// Go takes the percentage of what was live, or of 4 MB if that is more.
	debug.SetGCPercent(int(100 * first / max(liveHeap(), 4<<20)))
	afterEachCollection()
}

func liveHeap() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}

// afterEachCollection lets the heap grow by 30%, or a large one by 16%.
func afterEachCollection() {
	runtime.AddCleanup(new(string), func(struct{}) {
		const large = 320 << 20
		percent := 30
		if liveHeap() > large {
			percent = 16
		}
		debug.SetGCPercent(percent)
		afterEachCollection()
	}, struct{}{})
}
