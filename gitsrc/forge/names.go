package forge

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mergelog/model"
	"mergelog/model/remote"
	"mergelog/model/text"
)

// A store's file is named for the repository. When that is renamed the file moves, and leaves
// a signpost: a file that holds its new name, for the clones whose remotes still have the old one.
const (
	storeSuffix    = ".db"
	signpostSuffix = ".moved"
)

var unsafeInName = text.Pattern(`[^a-z0-9._-]+`)

// StoreFor names the store in dir for a remote's URL, whether it exists or not. It touches no file.
func StoreFor(dir, remoteURL string) (*Store, error) {
	address, ok := remote.Parse(remoteURL)
	if !ok {
		return nil, ErrNoRemote
	}
	name := address.Plain().Host() + "/" + strings.ToLower(address.Path)
	sum := sha256.Sum256([]byte(name))
	readable := text.Cut(unsafeInName().ReplaceAllString(name, "_"), 100)
	return StoreNamed(dir, fmt.Sprintf("%s-%x%s", readable, sum[:6], storeSuffix)), nil
}

// StoreNamed returns the store in dir that has, or once had, that Name.
func StoreNamed(dir, name string) *Store { return &Store{filepath.Join(dir, filepath.Base(name))} }

// Name is that of the store's file.
func (s *Store) Name() string { return filepath.Base(s.Path()) }

// Path is the store's file.
func (s *Store) Path() string {
	if holdsStore(s.named) {
		return s.named
	}
	name, err := os.ReadFile(s.named + signpostSuffix)
	if moved := filepath.Join(filepath.Dir(s.named), filepath.Base(string(name))); err == nil && strings.HasSuffix(moved, storeSuffix) && holdsStore(moved) {
		return moved
	}
	return s.named
}

// holdsStore is false for an empty file, which the first release left if it was killed at its very start.
func holdsStore(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	}
	return info.Size() > 0
}

// hostInName matches the host at the start of a store's name, with its port.
var hostInName = text.Pattern(`^[^_]*_(\d+_)?`)

// SharesHost reports whether two stores are named for repositories on one server.
func (s *Store) SharesHost(other *Store) bool {
	return hostInName().FindString(filepath.Base(s.named)) == hostInName().FindString(filepath.Base(other.named))
}

// beside returns the paths in the store's folder that have a suffix.
func (s *Store) beside(suffix string) (paths []string) {
	// A folder that cannot be listed fails at the next write, with the remedy.
	files, _ := os.ReadDir(filepath.Dir(s.named))
	for _, file := range files {
		if strings.HasSuffix(file.Name(), suffix) {
			paths = append(paths, filepath.Join(filepath.Dir(s.named), file.Name()))
		}
	}
	return paths
}

// signposts returns those that lead to this store.
func (s *Store) signposts() []string {
	own := s.Name()
	return slices.DeleteFunc(s.beside(signpostSuffix), func(path string) bool {
		name, err := os.ReadFile(path)
		return err != nil || string(name) != own
	})
}

// Neighbours returns the other stores of the same server.
func (s *Store) Neighbours() (others []*Store) {
	for _, path := range s.beside(storeSuffix) {
		if other := (&Store{path}); path != s.Path() && s.SharesHost(other) {
			others = append(others, other)
		}
	}
	return others
}

// Sample returns some records of every age, and none of a store that cannot be read.
func (s *Store) Sample() (sample []model.Pull) {
	const enough = 50
	_ = s.view(func(t tables) error {
		cursor := t.pulls.Cursor()
		last, _ := cursor.Last()
		if last == nil {
			return nil
		}
		step := 1 + numberOf(last)/enough
		for k, value := cursor.First(); k != nil; k, value = cursor.Seek(key(numberOf(k) + step)) {
			if p, err := decodePull(value); err == nil {
				sample = append(sample, p)
			}
		}
		return nil
	})
	return sample
}

// isOf reports whether the store holds the repository that a page is from: the ids agree, and so does the first
// pull request that both have. One of the two is enough where the other is not known.
func (s *Store) isOf(p page) bool {
	same := false
	_ = s.view(func(t tables) error {
		at, err := t.place()
		if err != nil || at.Repository != "" && p.repository != "" && at.Repository != p.repository {
			return err
		}
		same = at.Repository != "" && at.Repository == p.repository
		for _, e := range p.entries {
			if old, ok := t.get(e.Number); ok && e.Commit != (model.Hash{}) {
				same = old.Commit == e.Commit && old.MergedAt == e.MergedAt
				break
			}
		}
		return nil
	})
	return same
}

// takeOver moves an earlier name's store to this one. A store that is here already is kept instead.
func (s *Store) takeOver(earlier *Store) error {
	from := earlier.Path()
	for _, signpost := range append(earlier.signposts(), from+signpostSuffix) {
		if err := os.WriteFile(signpost, []byte(s.Name()), 0o600); err != nil {
			return s.explain(err)
		}
	}
	if s.Exists() {
		return s.explain(os.Remove(from))
	}
	return s.explain(os.Rename(from, s.Path()))
}

// hasMoved reports whether the name leads to the store only by a signpost.
func (s *Store) hasMoved() bool { return s.Path() != s.named }

// dropSignpost frees the name for another repository, and leaves the store to the renamed one.
func (s *Store) dropSignpost() error { return s.explain(os.Remove(s.named + signpostSuffix)) }
