package release

import (
	"maps"
	"slices"

	"mergelog/model"
)

// Compare returns a snapshot whose rows are the changes that only one of two commits has. The commit
// at the far end is the Tip of h. The comparison that is given needs only its names and its Base.
func Compare(h *model.Snapshot, c model.Comparison, contents Contents) *model.Snapshot {
	s := ShippingOf(h)
	from, to := h.Graph.Find(c.Base), h.Graph.Find(h.Tip)
	heldFrom, heldTo := h.Graph.Ancestors(from), h.Graph.Ancestors(to)
	c.Sides, c.Doubts = map[model.Row]model.Side{}, map[model.Row]model.Row{}
	add := func(side model.Side, tip model.CommitID, here, there []bool) {
		for _, row := range h.Select(tip, nil) {
			// Of the history that the two share, only what one has since reverted can differ.
			if m := &h.Merges[row]; there[m.Commit] && m.Links == nil {
				continue
			}
			other := s.PresenceIn(there, row)
			if other.Standing == Present || !s.standsFor(row, here) || s.undoesNothingIn(there, row) {
				continue
			}
			c.Sides[row] = side
			if other.Standing == Likely {
				c.Doubts[row] = other.By
			}
		}
	}
	add(model.Gained, to, heldTo, heldFrom)
	add(model.Lost, from, heldFrom, heldTo)
	dropAdapted(h, &c, contents, map[model.Side]model.Hash{model.Gained: h.Graph.Commits[from].Tree, model.Lost: h.Graph.Commits[to].Tree})
	compared := *h
	compared.Rows, compared.Comparison = slices.Sorted(maps.Keys(c.Sides)), &c
	return model.NewSnapshot(compared)
}

// standsFor reports whether a history has a row's change, and has no better row to show for it.
func (s *Shipping) standsFor(row model.Row, held []bool) bool {
	isHeld := func(m *model.Merge) bool { return held[m.Commit] }
	if s.PresenceIn(held, row).Standing != Present || slices.ContainsFunc(s.index.Linked(row, model.RelandedBy), isHeld) {
		return false
	}
	// A release branch that is merged up brings its backport to where the original already is.
	original := s.Original(row)
	return original == row || s.index.Merges[row].Has(model.Relands) || !s.standsAlone(original, held)
}

// standsAlone reports whether a history has a row itself, and no revert of it.
func (s *Shipping) standsAlone(row model.Row, held []bool) bool {
	isHeld := func(m *model.Merge) bool { return held[m.Commit] }
	return isHeld(&s.index.Merges[row]) && !slices.ContainsFunc(s.index.Linked(row, model.RevertedBy), isHeld)
}

// undoesNothingIn reports whether a row only reverts changes that a history does not have.
func (s *Shipping) undoesNothingIn(held []bool, row model.Row) bool {
	targets, only := s.Undoes(row)
	return only && !slices.ContainsFunc(targets, func(target model.Row) bool {
		standing := s.PresenceIn(held, target).Standing
		return standing == Present || standing == Likely
	})
}
