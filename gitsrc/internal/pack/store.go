// Package pack reads objects from git's pack files, fast and from many
// goroutines. It trusts nothing in them: every offset and size is checked, every
// stream against its Adler-32, and every object asked for against its index's CRC-32.
package pack

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mergelog/model"
)

// Store is the packs of a repository and its alternates.
type Store struct {
	objectDirs []string
	// scanning serialises Rescan; readers only load files.
	scanning sync.Mutex
	files    atomic.Pointer[[]*file]
}

// Open maps the packs of the given object directories.
func Open(objectDirs []string) (*Store, error) {
	s := &Store{objectDirs: objectDirs}
	s.files.Store(new([]*file))
	return s, s.Rescan()
}

// Rescan adds the packs that have appeared since the last look. It drops none:
// one that a `git gc` has deleted may hold the history being browsed.
func (s *Store) Rescan() error {
	s.scanning.Lock()
	defer s.scanning.Unlock()
	files := slices.Clone(*s.files.Load())
	for _, dir := range s.objectDirs {
		entries, err := os.ReadDir(filepath.Join(dir, "pack"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			name, isIndex := strings.CutSuffix(entry.Name(), ".idx")
			base := filepath.Join(dir, "pack", name)
			if !isIndex || strings.HasPrefix(name, ".") || slices.ContainsFunc(files, func(f *file) bool { return f.path == base+".pack" }) {
				continue
			}
			// A pack that is gone by now was replaced by a `git gc`.
			if f, err := openFile(base); err == nil {
				files = append(files, f)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	slices.SortStableFunc(files, func(a, b *file) int { return b.count - a.count })
	s.files.Store(&files)
	return nil
}

// Fingerprint changes when a pack is added, replaced or rewritten.
func (s *Store) Fingerprint() string {
	var out strings.Builder
	for _, f := range *s.files.Load() {
		if info, err := os.Stat(f.path); err == nil {
			fmt.Fprintln(&out, f.path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return out.String()
}

// WithPrefix returns the packed objects whose hash starts with the lower-case hex digits.
func (s *Store) WithPrefix(digits string) []model.Hash {
	var lowest model.Hash
	if _, err := hex.Decode(lowest[:], []byte((digits + strings.Repeat("0", 2*hashSize))[:2*hashSize])); err != nil {
		return nil
	}
	var found []model.Hash
	for _, f := range *s.files.Load() {
		for i := f.search(lowest); i < f.count && strings.HasPrefix(hex.EncodeToString(f.hashAt(i)), digits); i++ {
			found = append(found, model.Hash(f.hashAt(i)))
		}
	}
	return found
}

// VerifyIndexes checks each index against its own checksum. That reads all of
// it, so it is for when an object that should be there is not.
func (s *Store) VerifyIndexes() error {
	for _, f := range *s.files.Load() {
		body := f.idx[:len(f.idx)-hashSize]
		if sum := sha1.Sum(body); !bytes.Equal(sum[:], f.idx[len(body):]) {
			return &CorruptError{f.idxPath, errors.New("its checksum is wrong")}
		}
	}
	return nil
}
