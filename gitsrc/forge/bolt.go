package forge

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A sync holds the lock for one page's write, and a reader for one pass over the records.
const (
	readPatience  = 3 * time.Second
	writePatience = time.Minute
)

var (
	errDamaged   = errors.New("it is damaged")
	errNewer     = errors.New("a newer mergelog wrote it")
	errForgotten = errors.New("the store was removed during the sync; run --sync again to start over")
)

// view does nothing where nothing is stored.
func (s *Store) view(read func(tables) error) error {
	if !s.Exists() {
		return nil
	}
	err := withDB(s.Path(), false, func(db *bbolt.DB) error {
		return db.View(func(tx *bbolt.Tx) error {
			if isBlank(tx) {
				return nil
			}
			return withTables(tx, read)
		})
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.explain(err)
}

// update never makes the file, so that a sync cannot bring back a store that was just forgotten.
func (s *Store) update(write func(tables) error) error {
	err := withDB(s.Path(), true, func(db *bbolt.DB) error {
		return db.Update(func(tx *bbolt.Tx) error { return withTables(tx, write) })
	})
	if errors.Is(err, fs.ErrNotExist) {
		return errForgotten
	}
	return s.explain(err)
}

// create makes an empty store, unless there is one. bbolt writes its first pages
// without a transaction, so they go to another file until they are whole.
func (s *Store) create() error {
	if s.Exists() {
		return nil
	}
	dir := filepath.Dir(s.Path())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return s.explain(err)
	}
	temp, err := os.CreateTemp(dir, "partial-*")
	if err != nil {
		return s.explain(err)
	}
	defer os.Remove(temp.Name())
	err = errors.Join(temp.Close(), withDB(temp.Name(), true, func(*bbolt.DB) error { return nil }))
	if err == nil && !s.Exists() {
		err = os.Rename(temp.Name(), s.Path())
	}
	return s.explain(err)
}

// scrub overwrites with zeros the pages that bbolt has freed, which keep their old text until they are used again.
func (s *Store) scrub() error {
	// Each step opens the file anew, which lets readers in and bounds how much of it is in memory.
	const pagesPerStep = 4096
	for from, more := 0, true; more; from += pagesPerStep {
		err := withDB(s.Path(), true, func(db *bbolt.DB) (err error) {
			more, err = zeroFreePages(db, from, from+pagesPerStep)
			return err
		})
		if err != nil {
			return s.explain(err)
		}
	}
	return nil
}

// zeroFreePages reports whether the file goes on past those pages.
func zeroFreePages(db *bbolt.DB, from, to int) (more bool, err error) {
	file, err := os.OpenFile(db.Path(), os.O_WRONLY, 0)
	if err != nil {
		return false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	zeros := make([]byte, db.Info().PageSize)
	pages := int(info.Size() / int64(len(zeros)))
	err = db.View(func(tx *bbolt.Tx) error {
		for n := from; n < min(to, pages); n++ {
			// A page past the last in use is nil. A write that was killed may have left text there.
			page, err := tx.Page(n)
			if err == nil && (page == nil || page.Type == "free") {
				_, err = file.WriteAt(zeros, int64(n)*int64(len(zeros)))
			}
			if err != nil {
				return err
			}
		}
		return file.Sync()
	})
	return to < pages, err
}

// withDB holds the file's lock for as long as use runs.
func withDB(path string, writable bool, use func(*bbolt.DB) error) (err error) {
	// bbolt panics on a damaged page, and faults on a file that has been cut short.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	options := bbolt.Options{ReadOnly: !writable, Timeout: readPatience, NoStatistics: true, OpenFile: openExisting}
	if writable {
		options.Timeout = writePatience
	}
	db, err := bbolt.Open(path, 0o600, &options)
	if err != nil {
		fromSystem := errors.As(err, new(*fs.PathError)) || errors.As(err, new(syscall.Errno))
		if !fromSystem && !errors.Is(err, bolterrors.ErrTimeout) {
			return errDamaged
		}
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.AllocSize = 1 << 20
	return use(db)
}

func openExisting(path string, flag int, mode os.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag&^os.O_CREATE, mode)
}

func (s *Store) explain(err error) error {
	remedy := "check its permissions and the free space, or set XDG_DATA_HOME"
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errDamaged):
		remedy = "run --sync-forget, and then --sync"
	case errors.Is(err, errNewer):
		remedy = "upgrade, or run --sync-forget"
	case errors.Is(err, bolterrors.ErrTimeout):
		err, remedy = errors.New("another mergelog keeps it locked"), "resume or end that one"
	}
	return fmt.Errorf("cannot use the sync store %s: %w; %s", s.Path(), err, remedy)
}
