package rename

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"
)

// Summary says how many of a file's bytes are in each distinct line, or piece of a long one.
type Summary struct {
	size   int
	pieces []piece
}

type piece struct{ hash, bytes uint32 }

var seed = maphash.MakeSeed()

// NewSummary takes a text's CRLF for LF.
func NewSummary(content []byte) Summary {
	const maxPiece = 64
	size := len(content)
	if !IsBinary(content) && bytes.Contains(content, []byte("\r\n")) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	var all []piece
	for line := range bytes.Lines(content) {
		for part := range slices.Chunk(line, maxPiece) {
			all = append(all, piece{uint32(maphash.Bytes(seed, part)), uint32(len(part))})
		}
	}
	slices.SortFunc(all, func(a, b piece) int { return cmp.Compare(a.hash, b.hash) })
	distinct := all[:0]
	for _, p := range all {
		if n := len(distinct); n > 0 && distinct[n-1].hash == p.hash {
			distinct[n-1].bytes += p.bytes
		} else {
			distinct = append(distinct, p)
		}
	}
	return Summary{size, distinct}
}

// IsBinary applies git's test: a NUL near the start.
func IsBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

// index scores a file against many at once, looking only at the lines that they share.
type index struct {
	sizes   []int
	holders map[uint32][]holder
}

type holder struct{ file, bytes uint32 }

func newIndex(files []Summary) *index {
	x := &index{sizes: make([]int, len(files)), holders: map[uint32][]holder{}}
	for i, s := range files {
		x.sizes[i] = s.size
		for _, p := range s.pieces {
			x.holders[p.hash] = append(x.holders[p.hash], holder{uint32(i), p.bytes})
		}
	}
	return x
}

func alikeInSize(a, b int) bool { return 2*min(a, b) >= max(a, b) }

// scores says how alike the file is to each of the index's.
func (x *index) scores(s Summary) []int {
	scores := make([]int, len(x.sizes))
	for _, p := range s.pieces {
		for _, h := range x.holders[p.hash] {
			scores[h.file] += int(min(h.bytes, p.bytes))
		}
	}
	for i, shared := range scores {
		scores[i] = 0
		if alikeInSize(x.sizes[i], s.size) {
			scores[i] = int(int64(shared) * identical / int64(max(1, x.sizes[i], s.size)))
		}
	}
	return scores
}
