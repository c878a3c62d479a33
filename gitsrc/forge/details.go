package forge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mergelog/model"
)

// readDetails gets the reviewers that are due, newest first. It comes last, so that they never hold up a body.
func (s *syncer) readDetails(ctx context.Context) error {
	if !s.saved.DetailsDue {
		return nil
	}
	var due []int
	err := s.store.view(func(t tables) error {
		due = t.sighted(func(seen sighting) bool { return seen.Due })
		return nil
	})
	if err != nil {
		return err
	}
	s.meter = meter{}
	withheld := false
	if forge, ok := s.lister.(detailer); ok {
		withheld, err = s.askForDetails(ctx, forge, due)
	} else {
		withheld, err = s.listReviewers(ctx, due)
	}
	if err != nil {
		return err
	}
	return s.write(func(_ tables, at *place) error {
		at.DetailsDue, at.Reviews = withheld, ""
		return nil
	})
}

// askForDetails reports whether the forge withheld any.
func (s *syncer) askForDetails(ctx context.Context, forge detailer, due []int) (withheld bool, err error) {
	done := 0
	for numbers := range slices.Chunk(due, forge.batch()) {
		started := time.Now()
		entries, err := s.storedEntries(numbers)
		if err != nil {
			return false, err
		}
		// What was read before a failure is kept.
		readErr := forge.details(ctx, entries)
		err = s.store.update(func(t tables) (err error) {
			for _, e := range entries {
				withheld = withheld || !e.detailed
				err = errors.Join(err, s.takeDetails(t, *e))
			}
			return err
		})
		if err != nil || readErr != nil {
			return false, cmp.Or(readErr, err)
		}
		done += len(numbers)
		s.measureDetails(done, len(due), time.Since(started))
	}
	return withheld, nil
}

func (s *syncer) storedEntries(numbers []int) (entries []*entry, err error) {
	err = s.store.view(func(t tables) error {
		for _, number := range numbers {
			if p, ok := t.get(number); ok {
				entries = append(entries, &entry{Pull: p, imported: t.sighting(number).Imported})
			}
		}
		return nil
	})
	for _, e := range entries {
		fastForward := e.Commit == e.Head && e.Head != model.Hash{} && e.Base == model.Hash{}
		if !fastForward || e.HeadSubject != "" || s.ReadCommit == nil {
			continue
		}
		// Even a clone that has the commit may have it only on the branch that was rebased.
		head, err := s.ReadCommit(e.Head)
		e.rebased = err != nil
		if err == nil {
			e.HeadSubject, e.HeadAuthored = head.Subject(), head.Authored
		}
	}
	return entries, err
}

// listReviewers pages through the list until none is due. It reports whether the forge withheld any that are.
func (s *syncer) listReviewers(ctx context.Context, numbers []int) (withheld bool, err error) {
	due := map[int]bool{}
	for _, number := range numbers {
		due[number] = true
	}
	// An earlier run may have been refused some before the place where it stopped.
	resumed := s.saved.Reviews != ""
	var guard circleGuard
	for len(due) > 0 {
		started := time.Now()
		p, err := s.read(ctx, pageRequest{content: reviewersOnly, cursor: s.saved.Reviews})
		if err != nil {
			return false, err
		}
		err = s.write(func(t tables, at *place) (err error) {
			for _, e := range p.entries {
				if e.detailed && due[e.Number] {
					delete(due, e.Number)
					err = errors.Join(err, s.takeDetails(t, e))
				}
			}
			at.Reviews = p.next
			return err
		})
		if err == nil {
			err = guard.check(p, s.client)
		}
		if err != nil {
			return false, err
		}
		s.measureDetails(len(numbers)-len(due), len(numbers), time.Since(started))
		withheld = withheld || p.withheld > 0
		if s.saved.Reviews != "" {
			continue
		}
		if !resumed {
			break
		}
		resumed, guard = false, circleGuard{}
	}
	return withheld && len(due) > 0, nil
}

// takeDetails adds an entry's details, if it has them, to the stored record.
func (s *syncer) takeDetails(t tables, e entry) error {
	p, ok := t.get(e.Number)
	if !ok || !e.detailed {
		return nil
	}
	p.Reviewers, p.HeadSubject, p.HeadAuthored = e.Reviewers, e.HeadSubject, e.HeadAuthored
	if e.imported {
		p.Login = e.Login
	}
	seen := t.sighting(e.Number)
	seen.Due, seen.Detailed = false, time.Now().Unix()
	_, err := s.put(t, tidy(p))
	return errors.Join(err, t.putSighting(e.Number, seen))
}

func (s *syncer) measureDetails(done, total int, took time.Duration) {
	s.meter.read = done
	s.meter.spent += took
	s.report(Progress{Reviewers: true, Done: done, Total: total, Left: s.meter.left(done, total)})
}
