package changelog

import (
	"bytes"
	"hash/maphash"
)

// unread empties the lines of each release that has been read before, but for its heading and its links' definitions.
func (r *Reader) unread(data []byte) []byte {
	if r.seen == nil {
		r.seen = map[section]bool{}
	}
	kept := make([]byte, 0, len(data))
	for len(data) > 0 {
		end := len(data)
		if at := nextRelease(data); at >= 0 {
			end = at
		}
		key := section{end, maphash.Bytes(seed, data[:end])}
		first := true
		for line := range bytes.Lines(data[:end]) {
			indent := len(line) - len(bytes.TrimLeft(line, " \t>-*+0123456789.)"))
			tooDeep := indent > maxIndent && bytes.ContainsAny(line, " \t>")
			alreadyRead := r.seen[key] && !first && line[0] != '['
			if tooDeep || alreadyRead {
				line = []byte("\n")
			}
			kept, first = append(kept, line...), false
		}
		r.seen[key], data = true, data[end:]
	}
	return kept
}

var seed = maphash.MakeSeed()

// nextRelease returns the start of the next line that is a top heading with a digit in it, or -1.
func nextRelease(data []byte) int {
	for at := 0; ; {
		i := bytes.Index(data[at:], []byte("\n#"))
		if i < 0 {
			return -1
		}
		at += i + 1
		line, _, _ := bytes.Cut(data[at:], []byte("\n"))
		if (bytes.HasPrefix(line, []byte("# ")) || bytes.HasPrefix(line, []byte("## "))) && bytes.ContainsAny(line, "0123456789") {
			return at
		}
	}
}

type section struct {
	size int
	sum  uint64
}
