package gitsrc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"mergelog/gitsrc/internal/gitdir"
	"mergelog/gitsrc/internal/pack"
	"mergelog/model"
)

// disk is a repository in the file system.
type disk struct {
	gitdir.Layout
	objectDirs []string
	packs      *pack.Store

	// known spares a run of git for as long as the config file is as it was.
	known struct {
		sync.Mutex
		file   []byte
		config *gitdir.Config
	}
}

func openDisk(layout gitdir.Layout) (d *disk, err error) {
	d = &disk{Layout: layout}
	// This comes first because a SHA-256 repository's packs would look damaged.
	if _, err := d.config(); err != nil {
		return nil, err
	}
	d.objectDirs, err = layout.ObjectDirs()
	if err != nil {
		return nil, err
	}
	d.packs, err = pack.Open(d.objectDirs)
	return d, err
}

func (d *disk) config() (gitdir.Config, error) {
	d.known.Lock()
	defer d.known.Unlock()
	file, _ := os.ReadFile(d.ConfigFile())
	if d.known.config == nil || !bytes.Equal(file, d.known.file) {
		config, err := d.Config(d.askForConfig())
		if err != nil {
			return config, err
		}
		d.known.file, d.known.config = file, &config
	}
	return *d.known.config, nil
}

func (d *disk) state(withTags bool) (*State, error) {
	config, err := d.config()
	if err != nil {
		return nil, err
	}
	s := &State{Config: config, grafts: d.Grafts()}
	if config.RefStorage.Format != gitdir.InFiles {
		err = d.askForRefs(s)
	} else {
		var refs gitdir.Refs
		refs, err = d.Refs(config.RefStorage, withTags)
		s.Refs, s.Targets, s.broken = refs.Hashes, refs.Targets, refs.Broken
		s.followTargets()
	}
	if err == nil {
		s.Shallow, err = d.Shallow()
	}
	if err != nil {
		return nil, fmt.Errorf("read the refs in %s: %w", d.Git, err)
	}
	// Packs come after refs, so that they hold whatever a fetch has just pointed a ref at.
	if err := d.packs.Rescan(); err != nil {
		return nil, err
	}
	s.Packs, s.skippedPack = d.packs.Fingerprint(), d.packs.Skipped()
	return s, nil
}

func (d *disk) reader(cacheSize int) readObject {
	packed := d.packs.NewReader(cacheSize)
	return func(h model.Hash) (plumbing.ObjectType, []byte, error) {
		kind, data, err := packed.Read(h)
		if err == nil || errors.Is(err, pack.ErrTooLarge) {
			return kind, data, err
		}
		// A loose copy also stands in for a damaged one, which is how git repairs a pack.
		if kind, data, looseErr := d.readLoose(h); !errors.Is(looseErr, plumbing.ErrObjectNotFound) {
			return kind, data, looseErr
		}
		// A `git gc` or a fetch may have put it in a new pack.
		if again, scanErr := packed.Refresh(); scanErr != nil || !again {
			return kind, nil, cmp.Or(scanErr, err)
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
	_, err = io.ReadFull(r, data)
	if err == nil && model.Hash(r.Hash()) != h {
		err = errors.New("its content does not match its name")
	}
	return kind, data, err
}

func (d *disk) withPrefix(digits string) []model.Hash {
	found := d.packs.WithPrefix(digits)
	for _, dir := range d.objectDirs {
		entries, _ := os.ReadDir(filepath.Join(dir, digits[:2]))
		for _, entry := range entries {
			if h, ok := gitdir.ParseHash(digits[:2] + entry.Name()); ok && strings.HasPrefix(entry.Name(), digits[2:]) {
				found = append(found, h)
			}
		}
	}
	return found
}

func (d *disk) diagnose() error { return cmp.Or(d.packs.Skipped(), d.packs.VerifyIndexes()) }

func (d *disk) release() { d.packs.Release() }
