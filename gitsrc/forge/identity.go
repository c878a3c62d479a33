package forge

import "cmp"

// identify makes sure that the store is that of the repository that a page is from.
func (s *syncer) identify(p page) error {
	known := s.at().Repository
	hasOtherID := known != "" && p.repository != "" && known != p.repository
	// An empty list has no id in it, and must not empty a renamed repository's store.
	isEmptyNamesake := p.repository == "" && p.counted && p.total == 0 && s.store.hasMoved()
	if hasOtherID || isEmptyNamesake {
		return s.leaveStore()
	}
	if s.identified || known != "" {
		return nil
	}
	s.identified = true
	for _, earlier := range s.store.Neighbours() {
		if !earlier.isOf(p) {
			continue
		}
		if err := s.takeOver(earlier); err != nil {
			return err
		}
		s.identified = false
		return cmp.Or(s.load(), errStartOver)
	}
	return nil
}

// leaveStore starts afresh, since the name has passed to another repository.
func (s *syncer) leaveStore() (err error) {
	if s.store.hasMoved() {
		err = s.store.dropSignpost()
	} else {
		err = s.eraseCopies(s.store)
		if err == nil {
			_, err = s.store.Forget()
		}
	}
	s.identified = false
	return cmp.Or(err, s.load(), errStartOver)
}

func (s *syncer) takeOver(earlier *Store) error {
	if err := s.eraseCopies(earlier); err != nil {
		return err
	}
	return s.store.takeOver(earlier)
}

// removeEarlierStores finds, once the whole list is stored, the earlier names whose stores were too old to match its first page.
func (s *syncer) removeEarlierStores() error {
	for _, earlier := range s.store.Neighbours() {
		sample, shared := earlier.Sample(), page{repository: s.saved.Repository}
		err := s.store.view(func(t tables) error {
			for _, theirs := range sample {
				if ours, ok := t.get(theirs.Number); ok {
					shared.entries = append(shared.entries, entry{Pull: ours})
				}
			}
			return nil
		})
		if err == nil && earlier.isOf(shared) {
			err = s.takeOver(earlier)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
