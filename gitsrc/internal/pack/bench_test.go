//go:build unix

package pack

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/zlib"

	"mergelog/gitsrc/internal/gittest"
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
