package main

import (
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages for the heap's first stretch. With small
// ones, page faults are over a quarter of a cached query's time. Go offers no setting for
// it, so the stretch is allocated, advised and freed, and the heap then reuses it.
func preferHugePages() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// Go clears the whole of an allocation that starts on used pages, so only small ones leave the stretch untouched.
	const stretch, step = 200 << 20, 4 << 20
	for range stretch / step {
		// It is only advice.
		_ = unix.Madvise(make([]byte, step), unix.MADV_HUGEPAGE)
	}
	runtime.GC()
}
