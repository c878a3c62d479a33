// Package release knows a project's releases: which tags are its own, which
// branches take backports, and which of both have a change.
package release

import (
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
	families *Families
	changes  func() changes
}

// ShippingOf returns the Shipping of a snapshot.
var ShippingOf = model.Derive(func(h *model.Snapshot) *Shipping {
	s := &Shipping{index: h.Index, refs: h.Refs, families: FamiliesOf(h)}
	s.Refs, s.Branches = sync.OnceValue(s.listRefs), sync.OnceValue(s.findBranches)
	s.changes = sync.OnceValue(func() changes { return groupRows(h.Index) })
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
	// Likely is for a change that is missing, unless a row that may be the same change really is.
	Likely
)

// Presence is a change's standing, with the row that decided it: the change itself,
// another row of the same change, or a revert. By is NoRow for Missing.
type Presence struct {
	Standing Standing
	By       model.Row
}

// PresenceIn says how a row's change stands in the history of the marked commits.
func (s *Shipping) PresenceIn(held []bool, row model.Row) Presence {
	return s.presence(s.changeOf(row), func(id model.CommitID) bool { return held[id] })
}

func (s *Shipping) presence(c change, holds func(model.CommitID) bool) Presence {
	own := s.decide(s.events(c), holds)
	if own.Standing == Present || own.Standing == Undone {
		return own
	}
	// A bundle of backports, or a partial one, is also wherever all its sources are.
	for _, source := range s.sourcesOf(c) {
		bySource := s.decide(s.events(source), holds)
		if bySource.Standing == Missing {
			return Presence{Missing, model.NoRow}
		}
		if own.Standing == Missing || bySource.Standing != Present {
			own = bySource
		}
	}
	return own
}

// decide lets the newest of the events that a history holds decide. A sure one beats a likely one.
func (s *Shipping) decide(events []event, holds func(model.CommitID) bool) Presence {
	for _, e := range events {
		switch {
		case !holds(s.index.Merges[e.row].Commit):
		case e.unproven && e.adds:
			return Presence{Likely, e.row}
		case e.unproven:
			return Presence{Missing, model.NoRow}
		case e.adds:
			return Presence{Present, e.row}
		default:
			return Presence{Undone, e.row}
		}
	}
	return Presence{Missing, model.NoRow}
}
