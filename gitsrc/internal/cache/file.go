package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"mergelog/model"
)

// A file is a header line, the key, chunks, and each section's CRC-32. A chunk is
// its section's number, its size, and a part of that section. So sections can be
// written side by side, as they are read, checked and decoded.
//
// They are read rather than mapped. The index's strings point into them for as
// long as a browser is open, and a mapping would turn another program's
// truncation of the file into a crash at any line that looks at a title.

const (
	chunkHeader = 1 + 4
	// chunkSize is how much is gathered before it is written.
	chunkSize = 256 << 10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// header ties a file to the very program that wrote it. Any change to the code may
// change what is derived, and this way nobody has to remember a version number.
// It is taken at the start, since an upgrade may replace the program while it runs.
var header, errHeader = programHeader()

func programHeader() (string, error) {
	program, err := os.Executable()
	running := program
	if runtime.GOOS == "linux" {
		running = "/proc/self/exe"
	}
	info, statErr := os.Stat(running)
	err = errors.Join(err, statErr)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("mergelog cache %q %d %d\n", program, info.Size(), info.ModTime().UnixNano()), nil
}

var errUnusable = errors.New("the cache is damaged, or another program's")

func (k *Key) bytes() []byte { return slices.Concat(k.Rows[:], k.Refs[:]) }

type chunk struct{ at, size int64 }

// findChunks lists each section's chunks, which must fill the file from at to end.
func findChunks(file io.ReaderAt, at, end int64) ([][]chunk, error) {
	chunks := make([][]chunk, len(sections))
	var head [chunkHeader]byte
	for at < end {
		if _, err := file.ReadAt(head[:], at); err != nil || int(head[0]) >= len(sections) {
			return nil, errUnusable
		}
		c := chunk{at + chunkHeader, int64(binary.BigEndian.Uint32(head[1:]))}
		chunks[head[0]], at = append(chunks[head[0]], c), c.at+c.size
	}
	if at != end {
		return nil, errUnusable
	}
	return chunks, nil
}

func readSection(file io.ReaderAt, chunks []chunk, sum uint32) (string, error) {
	var size int64
	for _, c := range chunks {
		size += c.size
	}
	data := make([]byte, 0, size)
	for _, c := range chunks {
		data = data[:int64(len(data))+c.size]
		if _, err := file.ReadAt(data[int64(len(data))-c.size:], c.at); err != nil {
			return "", errUnusable
		}
	}
	if crc32.Checksum(data, castagnoli) != sum {
		return "", errUnusable
	}
	// Nothing writes to data again, so the index's strings can point into it.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// leavesOut returns the sections that are not needed of an entry with that key.
func (n Need) leavesOut(stored Key) []int {
	switch {
	case stored.Rows != n.Key.Rows:
		return []int{mergesSection}
	case stored != n.Key || !n.NoText:
		return nil
	case n.NoPaths:
		return []int{textsSection, memoSection, pathsSection}
	}
	return []int{textsSection, memoSection}
}

func decode(file io.ReaderAt, size int64, need Need, segment func() Segment) (*Entry, error) {
	start, sums := make([]byte, len(header)+2*sha256.Size), make([]byte, len(sections)*crc32.Size)
	end := size - int64(len(sums))
	_, startErr := file.ReadAt(start, 0)
	_, sumsErr := file.ReadAt(sums, end)
	key, ours := bytes.CutPrefix(start, []byte(header))
	if errors.Join(errHeader, startErr, sumsErr) != nil || !ours {
		return nil, errUnusable
	}
	chunks, err := findChunks(file, int64(len(start)), end)
	if err != nil {
		return nil, err
	}
	stored := Key{[sha256.Size]byte(key), [sha256.Size]byte(key[sha256.Size:])}
	unneeded := need.leavesOut(stored)
	entry := &Entry{Index: &model.Index{Graph: &model.Graph{}}, Brief: slices.Contains(unneeded, textsSection)}
	codecs := make([]codec, len(sections))
	var readers errgroup.Group
	if !entry.Brief {
		readers.Go(func() error {
			entry.Messages = segment()
			return nil
		})
	}
	for i := range codecs {
		if slices.Contains(unneeded, i) {
			continue
		}
		readers.Go(func() (err error) {
			c := &codecs[i]
			c.in, err = readSection(file, chunks[i], binary.BigEndian.Uint32(sums[i*crc32.Size:]))
			if err != nil {
				return err
			}
			sections[i](c, entry)
			if c.failed || c.in != "" {
				return errUnusable
			}
			return nil
		})
	}
	if readers.Wait() != nil || entry.Key != stored {
		return nil, errUnusable
	}
	if entry.Brief {
		return entry, nil
	}
	texts, hasMerges := &codecs[textsSection], !slices.Contains(unneeded, mergesSection)
	if !texts.placeMessages(entry.Index.Graph, entry.Messages) || hasMerges && !texts.placeBodies(entry.Index) {
		return nil, errUnusable
	}
	return entry, nil
}

func encode(file io.Writer, entry *Entry, messages []piece, segment stamp) error {
	if _, err := file.Write(append([]byte(header), entry.Key.bytes()...)); errors.Join(err, errHeader) != nil {
		return errors.Join(err, errHeader)
	}
	var (
		sums    = make([]uint32, len(sections))
		writing sync.Mutex
		writers errgroup.Group
	)
	for i, layout := range sections {
		writers.Go(func() (err error) {
			c := &codec{out: make([]byte, 0, chunkSize+chunkSize/8), messages: messages, segment: segment}
			c.spill = func() {
				sums[i] = crc32.Update(sums[i], castagnoli, c.out)
				writing.Lock()
				defer writing.Unlock()
				for _, part := range [][]byte{binary.BigEndian.AppendUint32([]byte{byte(i)}, uint32(len(c.out))), c.out} {
					if err == nil {
						_, err = file.Write(part)
					}
				}
				c.out = c.out[:0]
			}
			layout(c, entry)
			c.spill()
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	return binary.Write(file, binary.BigEndian, sums)
}
