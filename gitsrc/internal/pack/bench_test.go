//go:build unix

package pack

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/zlib"

	"mergelog/gitsrc/internal/gittest"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
)

// BenchmarkInflate inflates each commit and tree of the largest pack once, which is about what a load does.
func BenchmarkInflate(b *testing.B) {
	r := gittest.Large(b)
	s, err := Open([]string{r.GitDir() + "/objects"})
	r.Check(err)
	f := s.current.Load().all[0]
	var entries []entry
	for line := range strings.Lines(r.Git("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname) %(objecttype)")) {
		digits, kind, _ := strings.Cut(strings.TrimSpace(line), " ")
		if offset, _, found := f.find(model.Hash(plumbing.NewHash(digits))); found && kind != "blob" {
			e, err := f.entryAt(offset)
			r.Check(err)
			entries = append(entries, e)
		}
	}
	out := make([]byte, slices.MaxFunc(entries, func(a, b entry) int { return a.size - b.size }).size)
	gittest.Measure(b, "ours", func() {
		var z inflater
		for _, e := range entries {
			if _, err := z.inflate(out[:e.size], f.data[e.stream:]); err != nil {
				b.Fatal(err)
			}
		}
	})
	gittest.Measure(b, "klauspost", func() {
		in := bytes.NewReader(f.data[entries[0].stream:])
		z, err := zlib.NewReader(in)
		for _, e := range entries {
			in.Reset(f.data[e.stream:])
			if err == nil {
				err = z.(zlib.Resetter).Reset(in, nil)
			}
			if err == nil {
				_, err = io.ReadFull(z, out[:e.size])
			}
		}
		r.Check(err)
	})
}

// BenchmarkSearch compares the mainline's trees, as a load does. Searches on their
// own would keep the index in the processor's cache, and so hide their cost.
func BenchmarkSearch(b *testing.B) {
	r := gittest.Large(b)
	s, err := Open([]string{r.GitDir() + "/objects"})
	r.Check(err)
	roots := strings.Fields(r.Git("log", "--first-parent", "--format=%T"))
	var changes []tree.Change
	for i := range roots[1:] {
		changes = append(changes, tree.Change{Before: model.Hash(plumbing.NewHash(roots[i+1])), After: model.Hash(plumbing.NewHash(roots[i]))})
	}
	compareAll := func() {
		const cacheSize, runLength = 2 << 20, 4096
		reader := s.NewReader(cacheSize)
		differ := tree.Differ{Read: func(h model.Hash) ([]byte, error) {
			_, data, err := reader.Read(h)
			return data, err
		}}
		for run := range slices.Chunk(changes, runLength) {
			r.Check(errors.Join(differ.Sweep(b.Context(), run, func([]byte, []int32) {})...))
		}
	}
	gittest.Measure(b, "ours", compareAll)
	defer func(usual int) { guesses = usual }(guesses)
	guesses = 0
	gittest.Measure(b, "sort.Search", compareAll)
}
