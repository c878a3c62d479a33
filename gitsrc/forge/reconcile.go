package forge

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// A forge moves no date of change when something is renamed, and has no catalogue of accounts. So each sync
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
	sighted, err := s.countSightings()
	// The recheck reads all of a shorter list.
	if err == nil && sighted > leastRecheck {
		err = s.compareCatalogues(ctx)
	}
	wholeListSeen := s.readAll || latest != nil && latest.next == ""
	if err == nil && !wholeListSeen {
		err = s.recheck(ctx, sighted)
	}
	if err != nil {
		return err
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
	if err := s.removeEarlierStores(); err != nil {
		return err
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
	excess, known, err := s.excess(latest)
	if err == nil && known && excess != s.saved.Unlisted {
		// One may have been merged just as they were counted, and a lap is dear.
		latest, err = s.readList(ctx)
		if err == nil {
			excess, known, err = s.excess(latest)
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
func (s *syncer) excess(latest *page) (excess int, known bool, err error) {
	if latest == nil || s.saved.hasHoles() {
		return 0, false, nil
	}
	total, known := latest.total, latest.counted
	if latest.next == "" && !known {
		total, known = len(latest.entries), true
	}
	if !known {
		return 0, false, nil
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
func (s *syncer) recheck(ctx context.Context, sighted int) error {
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
