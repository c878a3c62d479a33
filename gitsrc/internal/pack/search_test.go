//go:build unix

package pack_test

import (
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
	"mergelog/gitsrc/internal/pack"
	"mergelog/gitsrc/load"
)

// BenchmarkSearch times a whole load. Searches on their own would keep the index in the processor's cache, and so hide their cost.
func BenchmarkSearch(b *testing.B) {
	r := gittest.Large(b)
	loadAll := func() {
		repo, err := gitsrc.Open(r.Dir)
		r.Check(err)
		_, err = load.New(repo).Load(b.Context(), load.Options{})
		r.Check(err)
	}
	gittest.Measure(b, "ours", loadAll)
	defer func(usual int) { *pack.Guesses = usual }(*pack.Guesses)
	*pack.Guesses = 0
	gittest.Measure(b, "sort.Search", loadAll)
}
