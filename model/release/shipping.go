// Package release knows a project's releases: which tags are its own, which
// branches take backports, and which of both have a change.
package release

import (
	"cmp"
	"slices"
	"sync"

	"mergelog/model"
)

// Shipping says which branches and releases have a change. It works out each
// answer when first asked, and is safe for concurrent use.
type Shipping struct {
	index *model.Index
	refs  model.Refs
	// Refs returns the branches and tags, those that a short name means first.
	Refs func() []model.Ref
	// Branches returns the release branches, newest version first.
	Branches func() []Branch
	series   func() *series
}

// ShippingOf returns the Shipping of a snapshot.
var ShippingOf = model.Derive(func(h *model.Snapshot) *Shipping {
	s := &Shipping{index: h.Index, refs: h.Refs}
	s.Refs, s.Branches = sync.OnceValue(s.listRefs), sync.OnceValue(s.findBranches)
	s.series = sync.OnceValue(func() *series { return newSeries(h.Index) })
	return s
})

// Standing says whether a branch or tag has a change.
type Standing uint8

// The standings.
const (
	Missing Standing = iota
	Present
	// Undone is for a change that was there, and has been reverted.
	Undone
)

// Presence is a change's standing, with the row that decided it: the change
// itself, a backport, its source, a revert or a second landing. By is NoRow for Missing.
type Presence struct {
	Standing Standing
	By       model.Row
}

// turn is a row that adds a change to its branch, or takes it away.
type turn struct {
	row model.Row
	// origin is what row is a backport of, or else row.
	origin model.Row
	adds   bool
}

// turns returns all that has happened to a row's change on any branch, newest first.
func (s *Shipping) turns(row model.Row) []turn {
	turns := []turn{{row, row, true}}
	add := func(t turn) {
		if t.row != model.NoRow && !slices.Contains(turns, t) {
			turns = append(turns, t)
		}
	}
	if source := s.begunAs(row); source != model.NoRow {
		add(turn{source, source, true})
	}
	for i := 0; i < len(turns); i++ {
		t := turns[i]
		// What happens to a pull request happens to those that it brought in.
		for _, holder := range append(s.carriers(t, row), t.row) {
			for _, link := range s.index.Merges[holder].Links {
				switch {
				// The backport of a bundle may have taken only a part; one that took all has a link of its own.
				case link.Relation == model.CherryPickedAs && t.row == t.origin:
					if !link.Partial && (holder == t.row || s.takesNested(link.Row, holder, t.row)) {
						add(turn{link.Row, t.row, t.adds})
					}
				case link.Relation == model.RevertedBy:
					add(turn{link.Row, link.Row, !t.adds})
				case link.Relation == model.RelandedBy:
					add(turn{link.Row, link.Row, t.adds})
				}
			}
		}
	}
	// One backport may bundle a change and its revert, in the order of their sources.
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.origin, b.origin)) })
	return turns
}

// begunAs returns the row with which a release branch had all of a change that
// was picked from there to the main line, or NoRow.
func (s *Shipping) begunAs(row model.Row) model.Row {
	last := model.NoRow
	for _, link := range s.index.Merges[row].Links {
		switch {
		case link.Relation != model.CherryPickOf:
		case s.index.Merges[row].OnReleaseBranch || link.Row == model.NoRow || !s.index.Merges[link.Row].OnReleaseBranch,
			last != model.NoRow && s.index.Merges[last].Into != s.index.Merges[link.Row].Into:
			return model.NoRow
		case last == model.NoRow || link.Row < last:
			last = link.Row
		}
	}
	return last
}

// lastTurn lets the newest of the turns that a history holds decide.
func (s *Shipping) lastTurn(turns []turn, holds func(model.CommitID) bool) Presence {
	for _, t := range turns {
		if holds(s.index.Merges[t.row].Commit) {
			if t.adds {
				return Presence{Present, t.row}
			}
			return Presence{Undone, t.row}
		}
	}
	return Presence{Missing, model.NoRow}
}

// PresenceIn says how a change stands in the history of the marked commits. A
// backport is also wherever all its sources are.
func (s *Shipping) PresenceIn(held []bool, row model.Row) Presence {
	holds := func(id model.CommitID) bool { return held[id] }
	own := s.lastTurn(s.turns(row), holds)
	if own.Standing != Missing {
		return own
	}
	bySource := own
	for _, link := range s.index.Merges[row].Links {
		switch {
		case link.Relation != model.CherryPickOf:
		case link.Row == model.NoRow:
			return own
		// Beside a link to a backport there is one to its origin, unless only a part was taken.
		case s.index.Merges[link.Row].Has(model.CherryPickOf) && len(s.index.Linked(row, model.CherryPickOf)) > 1:
		default:
			if bySource = s.lastTurn(s.turns(link.Row), holds); bySource.Standing != Present {
				return bySource
			}
		}
	}
	return bySource
}
