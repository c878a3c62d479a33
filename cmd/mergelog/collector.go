package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
)

// The collector leaves a heap alone below smallHeap bytes. After reading the cache, it first runs at a larger size.
const (
	smallHeap               = 96 << 20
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
	first := uint64(smallHeap)
	if cached {
		first = firstCollectionIfCached
	}
	debug.SetGCPercent(percentFor(first))
	afterEachCollection()
}

// percentFor has the next collection run at a size. Go takes the percentage of what was live, or of 4 MB if that is more.
func percentFor(size uint64) int {
	live := liveHeap()
	return int(100 * (size - min(size, live)) / max(live, 4<<20))
}

func liveHeap() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}

// afterEachCollection lets the heap grow by 30%, or a large one by 16%, and at least to smallHeap.
func afterEachCollection() {
	runtime.AddCleanup(new(string), func(struct{}) {
		const large = 320 << 20
		percent := 30
		if liveHeap() > large {
			percent = 16
		}
		debug.SetGCPercent(max(percent, percentFor(smallHeap)))
		afterEachCollection()
	}, struct{}{})
}
