package forge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"mergelog/model"
)

// detailsLife is how long, in seconds, reviewers are trusted. A reviewer's new name does not move a date of change.
const detailsLife = 30 * 24 * 60 * 60

// write runs a change to the tables and the place in one transaction. Where another
// sync has moved on meanwhile it makes no change, and this one goes on from that one's place.
func (s *syncer) write(change func(t tables, at *place) error) error {
	if s.saved.Kind == "" {
		if err := s.store.create(); err != nil {
			return err
		}
	}
	at, forgotten := s.at(), false
	err := s.store.update(func(t tables) error {
		stored, err := t.place()
		if err != nil || !bytes.Equal(stored.encode(), s.saved.encode()) {
			at, forgotten = stored, stored.Kind == ""
			return err
		}
		// The first release erased nothing, so its free pages and caches may hold text that was edited out.
		if stored.Kind != "" && stored.Lap == 0 {
			if err := t.renew(eraseKey); err != nil {
				return err
			}
		}
		if err := change(t, &at); err != nil {
			return err
		}
		return t.meta.Put(placeKey, at.encode())
	})
	if err != nil {
		return err
	}
	s.saved = at
	if forgotten {
		return errForgotten
	}
	return nil
}

// save stores a page, and the place that next gives for after it.
func (s *syncer) save(ctx context.Context, p page, next func(at place, changed bool) place) error {
	if err := s.identify(p); err != nil {
		return err
	}
	entries := slices.DeleteFunc(slices.Clone(p.entries), func(e entry) bool { return e.Number <= 0 || e.Number > math.MaxInt32 })
	if err := s.countCommits(ctx, entries); err != nil {
		return err
	}
	return s.write(func(t tables, at *place) error {
		anyChanged := false
		for _, e := range entries {
			changed, err := s.take(t, at, e)
			if err != nil {
				return err
			}
			anyChanged = anyChanged || changed
		}
		at.Repository = cmp.Or(p.repository, at.Repository)
		*at = next(*at, anyChanged)
		return nil
	})
}

// take stores one entry, and notes in the place what it shows about the other records.
func (s *syncer) take(t tables, at *place, e entry) (changed bool, err error) {
	before := t.sighting(e.Number)
	seen := sighting{Lap: at.Lap, Updated: e.updated, Account: cmp.Or(e.account, before.Account), Imported: e.imported, Detailed: before.Detailed}
	old, isStored := t.get(e.Number)
	if !e.merged {
		// The number was another repository's.
		if isStored {
			s.removed++
			err = t.remove(e.Number)
		}
		return isStored, errors.Join(err, t.putSighting(e.Number, seen))
	}
	e.Pull = tidy(e.Pull)
	if isStored && contradicts(old, e.Pull) {
		at.Doubt = at.Doubt || at.Stage == catchUp
		seen.Detailed = 0
	} else if isStored {
		e.imported = e.imported || before.Imported
		e.Pull, seen.Imported = e.over(old, before), e.imported
		at.noteRenames(old, before, e)
	}
	now := time.Now().Unix()
	if e.detailed {
		seen.Detailed = now
	} else {
		seen.Due = before.Due || before.Updated != e.updated || now-seen.Detailed > detailsLife || s.All
	}
	at.DetailsDue = at.DetailsDue || seen.Due
	changed, err = s.put(t, e.Pull)
	return changed, errors.Join(err, t.putSighting(e.Number, seen))
}

// put stores a record, and counts it if it is new or different.
func (s *syncer) put(t tables, p model.Pull) (bool, error) {
	changed, err := t.put(p)
	if changed {
		s.changed[p.Number] = true
	}
	return changed, err
}

// contradicts reports whether two records with one number are of different merges.
func contradicts(old, now model.Pull) bool {
	bothKnown := old.Commit != model.Hash{} && now.Commit != model.Hash{}
	return bothKnown && old.Commit != now.Commit
}

// over returns the entry's record, with what only the stored one knows.
func (e entry) over(old model.Pull, before sighting) model.Pull {
	p := e.Pull
	p.HeadSubject, p.HeadAuthored = old.HeadSubject, old.HeadAuthored
	if !e.detailed {
		p.Reviewers = old.Reviewers
	}
	if e.imported && before.Imported {
		p.Login = old.Login
	}
	if e.partial {
		p.Title, p.Body = cmp.Or(p.Title, old.Title), cmp.Or(p.Body, old.Body)
		p.Login, p.Milestone = cmp.Or(p.Login, old.Login), cmp.Or(p.Milestone, old.Milestone)
		p.Commit, p.Commits, p.MergedAt = cmp.Or(p.Commit, old.Commit), cmp.Or(p.Commits, old.Commits), cmp.Or(p.MergedAt, old.MergedAt)
		if len(p.Labels) == 0 {
			p.Labels = old.Labels
		}
		if len(p.Fixes) == 0 {
			p.Fixes = old.Fixes
		}
	}
	return p
}

// countCommits fills in Commits where a page lacks it: from the store, or else from the forge.
func (s *syncer) countCommits(ctx context.Context, entries []entry) error {
	forge, ok := s.lister.(counter)
	if !ok {
		return nil
	}
	stored := map[int]int{}
	err := s.store.view(func(t tables) error {
		for _, e := range entries {
			if old, ok := t.get(e.Number); ok && old.Commit == e.Commit {
				stored[e.Number] = old.Commits
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var unknown []*model.Pull
	for i, e := range entries {
		if commits, ok := stored[e.Number]; ok {
			entries[i].Commits = commits
		} else if e.merged && e.Commit != (model.Hash{}) && (s.IsWhole == nil || !s.IsWhole(e.Pull)) {
			unknown = append(unknown, &entries[i].Pull)
		}
	}
	return forge.count(ctx, unknown)
}
