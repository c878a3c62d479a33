package forge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mergelog/model"
)

// A forge moves no date of change when a label, a milestone or an account is renamed, so each sync
// reads again a share of the older pull requests: enough to go round in recheckPeriod, within these bounds.
const (
	recheckPeriod             = 30 * 24 * time.Hour
	leastRecheck, mostRecheck = 300, 3000
)

// reconcile looks for what catching up cannot show: deletions and renames. latest is as readList returns it.
func (s *syncer) reconcile(ctx context.Context, latest *page) error {
	if s.saved.Lap == 0 || s.All && !s.readAll {
		return s.startOver(0)
	}
	if err := s.prune(); err != nil {
		return err
	}
	if err := s.compareCounts(ctx, latest); err != nil {
		return err
	}
	wholeListSeen := s.readAll || latest != nil && latest.next == ""
	if !wholeListSeen {
		if err := s.recheck(ctx); err != nil {
			return err
		}
	}
	if err := s.applyRenames(); err != nil {
		return err
	}
	if s.saved.Doubt {
		return s.startOver(0)
	}
	return nil
}

// startOver begins a new lap, and returns errStartOver. suspected is as in place.
func (s *syncer) startOver(suspected int) error {
	err := s.write(func(_ tables, at *place) error {
		*at = at.newLap(at.Kind)
		at.Suspected = suspected
		return nil
	})
	return cmp.Or(err, errStartOver)
}

// prune removes what a whole lap did not meet. It waits while the forge withholds anything, which might be one of those.
func (s *syncer) prune() error {
	if !s.saved.Prune || s.saved.hasHoles() {
		return nil
	}
	lap, removedBefore := s.saved.Lap, s.removed
	err := s.eachRecord(func(t tables, number int) error {
		if t.sighting(number).Lap >= lap {
			return nil
		}
		s.removed++
		return t.remove(number)
	})
	if err != nil {
		return err
	}
	return s.write(func(t tables, at *place) (err error) {
		gone := t.sighted(func(seen sighting) bool { return seen.Lap < lap })
		for _, number := range gone {
			err = errors.Join(err, t.sightings.Delete(key(number)))
		}
		if len(gone) > 0 || s.removed > removedBefore {
			at.Suspected = 0
		}
		at.Prune = false
		return err
	})
}

// eachRecord visits every record in several transactions, so that little of the file is in memory at once.
func (s *syncer) eachRecord(visit func(t tables, number int) error) error {
	const perTransaction = 2000
	for from, more := 0, true; more; {
		err := s.store.update(func(t tables) error {
			var numbers []int
			cursor := t.pulls.Cursor()
			for k, _ := cursor.Seek(key(from)); k != nil && len(numbers) < perTransaction; k, _ = cursor.Next() {
				numbers = append(numbers, numberOf(k))
			}
			more = len(numbers) == perTransaction
			for _, number := range numbers {
				from = number + 1
				if err := visit(t, number); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// compareCounts starts a lap if the forge lists more or fewer pull requests than the store has seen.
func (s *syncer) compareCounts(ctx context.Context, latest *page) error {
	excess, known, err := s.excess(ctx, latest)
	if err == nil && known && excess != s.saved.Unlisted {
		// One may have been merged just as they were counted, and a lap is dear.
		if latest, err = s.readList(ctx); err == nil {
			excess, known, err = s.excess(ctx, latest)
		}
	}
	switch {
	case err != nil || !known || excess == s.saved.Unlisted && s.saved.Suspected == 0:
		return err
	case excess != 0 && excess != s.saved.Unlisted && excess != s.saved.Suspected:
		return s.startOver(excess)
	}
	// A difference that a lap leaves as it was is the forge's own: it may count what it hides.
	return s.write(func(_ tables, at *place) error {
		at.Unlisted, at.Suspected = excess, 0
		return nil
	})
}

// excess is the forge's count less the store's.
func (s *syncer) excess(ctx context.Context, latest *page) (excess int, known bool, err error) {
	if latest == nil || s.saved.hasHoles() {
		return 0, false, nil
	}
	total, known := latest.total, latest.counted
	if latest.next == "" && !known {
		total, known = len(latest.entries), true
	}
	if forge, ok := s.lister.(totaller); ok && !known {
		total, known, err = forge.total(ctx)
	}
	if err != nil || !known {
		return 0, false, err
	}
	sighted, err := s.countSightings()
	return total - sighted, true, err
}

func (s *syncer) countSightings() (n int, err error) {
	err = s.store.view(func(t tables) error {
		if t.sightings != nil {
			n = t.sightings.Stats().KeyN
		}
		return nil
	})
	return n, err
}

// recheck reads this sync's share of the older pull requests, from where the last one stopped.
func (s *syncer) recheck(ctx context.Context) error {
	sighted, err := s.countSightings()
	if err != nil {
		return err
	}
	last := time.Unix(0, s.saved.Lap)
	if s.saved.Rechecked != 0 {
		last = time.Unix(s.saved.Rechecked, 0)
	}
	share := int(float64(sighted) * min(1, time.Since(last).Seconds()/recheckPeriod.Seconds()))
	share = min(max(share, leastRecheck), mostRecheck, sighted)
	for read := 0; read < share && !s.saved.Doubt; {
		p, err := s.read(ctx, pageRequest{cursor: s.saved.Recheck})
		if err != nil {
			return err
		}
		read += max(1, len(p.entries)+p.withheld)
		err = s.save(ctx, p, func(at place, _ bool) place {
			at.Recheck, at.Rechecked = p.next, time.Now().Unix()
			return at
		})
		if err != nil {
			return err
		}
		s.report(Progress{Done: read})
	}
	return nil
}

// rename is an account's change of login. To is empty where the account was deleted, and Account where its id is not known.
type rename struct {
	Account string `json:"account,omitempty"`
	From    string `json:"from"`
	To      string `json:"to,omitempty"`
}

// noteRenames compares a stored record with the entry that replaces it. A lap needs no notes, since it reads every record.
func (at *place) noteRenames(old model.Pull, before sighting, e entry) {
	if at.Stage != catchUp || e.partial {
		return
	}
	// A pull request never changes its author, so a new login is the same account's.
	r := rename{before.Account, old.Login, e.Login}
	if !e.imported && r.From != "" && r.From != r.To && !slices.Contains(at.Renames, r) {
		at.Renames = append(slices.Clip(at.Renames), r)
	}
	lostLabel := slices.ContainsFunc(old.Labels, func(label string) bool { return !slices.Contains(e.Labels, label) })
	lostMilestone := old.Milestone != "" && old.Milestone != e.Milestone
	if before.Updated == e.updated && (lostLabel || lostMilestone) {
		at.Doubt = true
	}
}

// applyRenames gives accounts their new logins in every record, with no request.
func (s *syncer) applyRenames() error {
	renames := s.saved.Renames
	if len(renames) == 0 {
		return nil
	}
	err := s.eachRecord(func(t tables, number int) error {
		p, ok := t.get(number)
		if !ok {
			return nil
		}
		seen := t.sighting(number)
		if !seen.Imported {
			p.Login = renamed(renames, seen.Account, p.Login)
		}
		for i, login := range p.Reviewers {
			p.Reviewers[i] = renamed(renames, "", login)
		}
		_, err := s.put(t, tidy(p))
		return err
	})
	if err != nil {
		return err
	}
	return s.write(func(_ tables, at *place) error {
		at.Renames = nil
		return nil
	})
}

// renamed returns an account's present login. Its id, where known, tells it from another that took over the old one.
func renamed(renames []rename, account, login string) string {
	for _, r := range renames {
		if r.From == login && (account == "" || r.Account == "" || r.Account == account) {
			return r.To
		}
	}
	return login
}
