package gitsrc

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	gitcache "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"mergelog/gitsrc/internal/gitdir"
	"mergelog/gitsrc/internal/pack"
	"mergelog/model"
)

// disk is a repository in the file system.
type disk struct {
	gitdir.Layout
	objectDirs []string
	packs      *pack.Store
}

func openDisk(layout gitdir.Layout) (*disk, error) {
	// This comes first because a SHA-256 repository's packs would look damaged.
	if _, err := layout.Config(); err != nil {
		return nil, err
	}
	dirs, err := layout.ObjectDirs()
	if err != nil {
		return nil, err
	}
	packs, err := pack.Open(dirs)
	return &disk{layout, dirs, packs}, err
}

func (d *disk) state() (*state, error) {
	config, err := d.Config()
	if err != nil {
		return nil, err
	}
	files := dotgit.NewRepositoryFilesystem(osfs.New(d.Git), osfs.New(d.Common))
	storage := filesystem.NewStorage(settledFiles{files}, gitcache.NewObjectLRU(0))
	s := &state{Config: config, workTree: d.WorkTree, identity: d.Git}
	if config.Reftable {
		err = d.askForRefs(s)
	} else if err = s.readRefs(storage); err != nil {
		// A `git gc` that packs refs as they are being listed makes one listing fail.
		err = s.readRefs(storage)
	}
	if err == nil {
		err = s.readShallow(storage)
	}
	if err != nil {
		return nil, fmt.Errorf("read the refs in %s: %w", d.Git, err)
	}
	// Packs come after refs, so that they hold whatever a fetch has just pointed a ref at.
	if err := d.packs.Rescan(); err != nil {
		return nil, err
	}
	s.packs = d.packs.Fingerprint()
	return s, nil
}

// settledFiles hides what git ignores among refs and go-git chokes on: lock
// files, empty files, and the dot files that file managers leave.
type settledFiles struct{ billy.Filesystem }

func (s settledFiles) ReadDir(path string) ([]fs.FileInfo, error) {
	entries, err := s.Filesystem.ReadDir(path)
	return slices.DeleteFunc(entries, func(e fs.FileInfo) bool {
		return !e.IsDir() && (strings.HasSuffix(e.Name(), ".lock") || e.Name()[0] == '.' || e.Size() == 0)
	}), err
}

func (d *disk) reader(cacheSize int) readObject {
	packed := d.packs.NewReader(cacheSize)
	return func(h model.Hash) (plumbing.ObjectType, []byte, error) {
		kind, data, err := packed.Read(h)
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			kind, data, err = d.readLoose(h)
		}
		if !errors.Is(err, plumbing.ErrObjectNotFound) {
			return kind, data, err
		}
		// A `git gc` or a fetch may have put it in a new pack.
		if err := d.packs.Rescan(); err != nil {
			return kind, nil, err
		}
		return packed.Read(h)
	}
}

func (d *disk) readLoose(h model.Hash) (plumbing.ObjectType, []byte, error) {
	name := h.String()
	for _, dir := range d.objectDirs {
		file, err := os.Open(filepath.Join(dir, name[:2], name[2:]))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return plumbing.InvalidObject, nil, err
		}
		kind, data, err := decodeLoose(file, h)
		_ = file.Close()
		if err != nil && !errors.Is(err, pack.ErrTooLarge) {
			err = &pack.CorruptError{File: file.Name(), Cause: err}
		}
		return kind, data, err
	}
	return plumbing.InvalidObject, nil, plumbing.ErrObjectNotFound
}

func decodeLoose(file io.Reader, h model.Hash) (plumbing.ObjectType, []byte, error) {
	r, err := objfile.NewReader(file)
	if err != nil {
		return plumbing.InvalidObject, nil, err
	}
	defer r.Close()
	kind, size, err := r.Header()
	if err != nil {
		return kind, nil, err
	}
	if size < 0 || size > pack.MaxObject {
		return kind, nil, pack.ErrTooLarge
	}
	data := make([]byte, size)
	if _, err = io.ReadFull(r, data); err == nil && model.Hash(r.Hash()) != h {
		err = errors.New("its content does not match its name")
	}
	return kind, data, err
}

func (d *disk) withPrefix(digits string) []model.Hash {
	found := d.packs.WithPrefix(digits)
	for _, dir := range d.objectDirs {
		entries, _ := os.ReadDir(filepath.Join(dir, digits[:2]))
		for _, entry := range entries {
			if h, ok := parseHash(digits[:2] + entry.Name()); ok && strings.HasPrefix(entry.Name(), digits[2:]) {
				found = append(found, h)
			}
		}
	}
	return found
}

func (d *disk) diagnose() error { return d.packs.VerifyIndexes() }

func parseHash(digits string) (h model.Hash, ok bool) {
	if len(digits) != 2*len(h) {
		return h, false
	}
	_, err := hex.Decode(h[:], []byte(digits))
	return h, err == nil
}
