//go:build unix

package gittest

import (
	"syscall"
	"testing"
)

// Measure runs a benchmark that also reports user CPU time, which other work on the machine disturbs less.
func Measure(b *testing.B, name string, work func()) {
	userMilliseconds := func() float64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return float64(usage.Utime.Nano()) / 1e6
	}
	b.Run(name, func(b *testing.B) {
		start := userMilliseconds()
		for b.Loop() {
			work()
		}
		b.ReportMetric((userMilliseconds()-start)/float64(b.N), "cpu-ms/op")
	})
}
