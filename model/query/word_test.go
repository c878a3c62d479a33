package query

import (
	"strings"
	"testing"
)

// BenchmarkIndex looks for each prefix of some words in 30 MB of prose, as typing them over 30,000 bodies does.
func BenchmarkIndex(b *testing.B) {
	body := strings.Repeat("the scheduler then tests that each node lets its leases expire, so the kubelet starts again. ", 11)
	for name, index := range map[string]func(s, word string) int{"by-ends": indexByEnds, "strings.Index": strings.Index} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, word := range []string{"evi", "evict", "eviction", "load", "load balancer", "sto", "storage"} {
					for range 30_000 {
						index(body, word)
					}
				}
			}
		})
	}
}
