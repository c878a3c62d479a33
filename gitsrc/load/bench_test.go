//go:build unix

package load

import (
	"bytes"
	"encoding/gob"
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/cache"
	"mergelog/gitsrc/internal/gittest"
	"mergelog/model"
)

// BenchmarkLoad is the whole that the other benchmarks' gains are shares of.
func BenchmarkLoad(b *testing.B) {
	r := gittest.Large(b)
	gittest.Measure(b, "uncached", func() {
		_, err := tryLoad(r.Dir, Options{})
		r.Check(err)
	})
}

// BenchmarkCache reads an index back. Gob has less to do: it gets only the commits, rows, labels and paths, and no file.
func BenchmarkCache(b *testing.B) {
	r, dir := gittest.Large(b), b.TempDir()
	repo, err := gitsrc.Open(r.Dir)
	r.Check(err)
	loader := New(repo)
	h, err := loader.Load(b.Context(), Options{CacheDir: dir})
	r.Check(err)
	type index struct {
		Commits []model.Commit
		Merges  []model.Merge
		Labels  [][]model.Label
		Paths   []string
		Changed [][]model.PathID
	}
	var encoded bytes.Buffer
	r.Check(gob.NewEncoder(&encoded).Encode(index{h.Graph.Commits, h.Merges, h.Labels, h.Paths, h.Changed}))
	gittest.Measure(b, "ours", func() {
		if cache.Read(dir, repo.GitDir(), cache.Need{Key: loader.last.Load().Key}) == nil {
			b.Fatal("the cache was not read")
		}
	})
	gittest.Measure(b, "gob", func() { r.Check(gob.NewDecoder(bytes.NewReader(encoded.Bytes())).Decode(new(index))) })
}
