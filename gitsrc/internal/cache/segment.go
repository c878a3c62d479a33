package cache

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"mergelog/model"
)

// Segment is the commits' messages as of some earlier write, end to end. They are much
// of a cache and never change, so they have a file of their own, which ends in
// their CRC-32. The index holds the messages that came since, until those are many.
type Segment struct {
	stamp
	data string
}

// stamp tells one segment from another.
type stamp struct {
	size int
	sum  uint32
}

// readSegment returns an empty one for a file that is missing or damaged.
func readSegment(file string) Segment {
	data, err := os.ReadFile(file)
	size := len(data) - crc32.Size
	if err != nil || size < 0 {
		return Segment{}
	}
	sum := crc32.Checksum(data[:size], castagnoli)
	if sum != binary.BigEndian.Uint32(data[size:]) {
		return Segment{}
	}
	return Segment{stamp{size, sum}, unsafe.String(unsafe.SliceData(data), size)}
}

// isIn reports whether no other instance has replaced or removed the file.
func (s stamp) isIn(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	var sum [crc32.Size]byte
	_, err = f.ReadAt(sum[:], int64(s.size))
	return err == nil && binary.BigEndian.Uint32(sum[:]) == s.sum
}

// storeMessages finds each message in s, or else in a new segment that it writes to the file.
func storeMessages(file string, s Segment, commits []model.Commit) ([]piece, stamp, error) {
	pieces, inside, outside := make([]piece, len(commits)), 0, 0
	for id := range commits {
		pieces[id] = pieceOf(s.data, commits[id].Message)
		inside, outside = inside+pieces[id].size, outside+len(pieces[id].text)
	}
	if unused := s.size - inside; (outside+unused)*8 <= s.size && s.isIn(file) {
		return pieces, s.stamp, nil
	}
	sum, size := crc32.New(castagnoli), 0
	err := replace(file, func(f io.Writer) error {
		out := bufio.NewWriterSize(io.MultiWriter(f, sum), chunkSize)
		for id := range commits {
			n, _ := out.WriteString(commits[id].Message)
			pieces[id], size = piece{at: size, size: n}, size+n
		}
		if err := out.Flush(); err != nil {
			return err
		}
		return binary.Write(f, binary.BigEndian, sum.Sum32())
	})
	return pieces, stamp{size, sum.Sum32()}, err
}
