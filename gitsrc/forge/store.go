package forge

import (
	"errors"
	"io/fs"
	"os"

	"mergelog/model"
	"mergelog/model/text"
)

// Store holds one repository's pull requests. bbolt's writer excludes every
// other process, so the file is open for one transaction at a time.
type Store struct {
	// named is the file that the repository's name leads to, unless the store has moved.
	named string
}

// Exists reports whether anything has been synced. A file that cannot be looked at counts, so that its error is shown.
func (s *Store) Exists() bool { return holdsStore(s.Path()) }

// Version changes whenever All would give something else. It is empty where nothing is stored.
func (s *Store) Version() (version string, err error) {
	err = s.view(func(t tables) error {
		version = string(t.meta.Get(versionKey))
		return nil
	})
	return version, err
}

// Notice says what an incomplete store lacks. It is empty for any other, and for one that cannot be read.
func (s *Store) Notice() string {
	at, stored, err := s.standing()
	switch {
	case err != nil:
		return ""
	case at.isUnfinished():
		return "the sync is incomplete, with " + text.Count(stored, "pull request") + " stored, so results may be missing or out of date; `mergelog --sync` goes on"
	case at.DetailsDue:
		return "the sync is incomplete: it has every pull request, but not all their reviewers and authors; `mergelog --sync` goes on"
	}
	return ""
}

// standing returns the stored place, and the number of records.
func (s *Store) standing() (at place, stored int, err error) {
	err = s.view(func(t tables) (err error) {
		stored = int(t.pulls.Sequence())
		at, err = t.place()
		return err
	})
	return at, stored, err
}

// All returns every record, by number.
func (s *Store) All() (all []model.Pull, err error) {
	err = s.view(func(t tables) error {
		return t.pulls.ForEach(func(_, value []byte) error {
			p, err := decodePull(value)
			all = append(all, p)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Put adds or replaces records without a forge.
func (s *Store) Put(records []model.Pull) error {
	if err := s.create(); err != nil {
		return err
	}
	return s.update(func(t tables) error {
		for _, p := range records {
			if _, err := t.put(p); err != nil {
				return err
			}
		}
		return nil
	})
}

// Forget removes the store under all its names, and returns its size: 0 if there was none.
func (s *Store) Forget() (int64, error) {
	path := s.Path()
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	signposts := s.signposts()
	err = os.Remove(path)
	for _, signpost := range signposts {
		err = errors.Join(err, os.Remove(signpost))
	}
	return info.Size(), err
}
