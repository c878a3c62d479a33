package model

import (
	"cmp"
	"slices"
	"sync"
)

// Shipping says which branches and releases have a change. It works out each
// answer when first asked, and is safe for concurrent use.
type Shipping struct {
	index *Index
	refs  Refs
	// Refs returns the branches and tags, those that a short name means first.
	Refs func() []Ref
	// Branches returns the release branches, newest version first.
	Branches func() []Branch
	series   func() *series
}

// SetRefs tells a snapshot its repository's refs, before it is published.
func (h *Snapshot) SetRefs(refs Refs) { h.shipping = newShipping(h.Index, refs) }

// Shipping knows only the release tags unless SetRefs has been called.
func (h *Snapshot) Shipping() *Shipping {
	if h.shipping == nil {
		return newShipping(h.Index, nil)
	}
	return h.shipping
}

func newShipping(x *Index, refs Refs) *Shipping {
	s := &Shipping{index: x, refs: refs}
	s.Refs, s.Branches = sync.OnceValue(s.listRefs), sync.OnceValue(s.findBranches)
	s.series = sync.OnceValue(func() *series { return newSeries(x) })
	return s
}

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
	By       Row
}

// turn is a row that adds a change to its branch, or takes it away.
type turn struct {
	row Row
	// origin is what row is a backport of, or else row.
	origin Row
	adds   bool
}

// turns returns all that has happened to a row's change on any branch, newest first.
func (x *Index) turns(row Row) []turn {
	turns := []turn{{row, row, true}}
	add := func(t turn) {
		if t.row != NoRow && !slices.Contains(turns, t) {
			turns = append(turns, t)
		}
	}
	if source := x.begunAs(row); source != NoRow {
		add(turn{source, source, true})
	}
	for i := 0; i < len(turns); i++ {
		t := turns[i]
		// What happens to a pull request happens to those that it brought in.
		for _, holder := range append(x.carriers(t, row), t.row) {
			for _, link := range x.Merges[holder].Links {
				switch {
				// The backport of a bundle may have taken only a part; one that took all has a link of its own.
				case link.Relation == CherryPickedAs && t.row == t.origin:
					if !link.Partial && (holder == t.row || x.takesNested(link.Row, holder, t.row)) {
						add(turn{link.Row, t.row, t.adds})
					}
				case link.Relation == RevertedBy:
					add(turn{link.Row, link.Row, !t.adds})
				case link.Relation == RelandedBy:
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
func (x *Index) begunAs(row Row) Row {
	last := NoRow
	for _, link := range x.Merges[row].Links {
		switch {
		case link.Relation != CherryPickOf:
		case x.Merges[row].OnReleaseBranch || link.Row == NoRow || !x.Merges[link.Row].OnReleaseBranch,
			last != NoRow && x.Merges[last].Into != x.Merges[link.Row].Into:
			return NoRow
		case last == NoRow || link.Row < last:
			last = link.Row
		}
	}
	return last
}

// lastTurn lets the newest of the turns that a history holds decide.
func (x *Index) lastTurn(turns []turn, holds func(CommitID) bool) Presence {
	for _, t := range turns {
		if holds(x.Merges[t.row].Commit) {
			if t.adds {
				return Presence{Present, t.row}
			}
			return Presence{Undone, t.row}
		}
	}
	return Presence{Missing, NoRow}
}

// PresenceIn says how a change stands in the history of the marked commits. A
// backport is also wherever all its sources are.
func (x *Index) PresenceIn(held []bool, row Row) Presence {
	holds := func(id CommitID) bool { return held[id] }
	own := x.lastTurn(x.turns(row), holds)
	if own.Standing != Missing {
		return own
	}
	bySource := own
	for _, link := range x.Merges[row].Links {
		switch {
		case link.Relation != CherryPickOf:
		case link.Row == NoRow:
			return own
		// Beside a link to a backport there is one to its origin, unless only a part was taken.
		case x.Merges[link.Row].Has(CherryPickOf) && len(x.Linked(row, CherryPickOf)) > 1:
		default:
			if bySource = x.lastTurn(x.turns(link.Row), holds); bySource.Standing != Present {
				return bySource
			}
		}
	}
	return bySource
}
